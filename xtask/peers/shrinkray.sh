#!/bin/sh
# Shrink Ray, without its language model or a formatter.
set -eu

set_up() {
    once python create_python 3.12
    # Its declared dependencies would compile a runtime for the model, so the others are listed here.
    once shrinkray pip_install --no-deps shrinkray==26.9.13.0
    once dependencies pip_install --no-warn-conflicts binaryornot black==26.12.0 chardet==7.7.0 click==8.5.1 \
        exceptiongroup humanize libcst==1.10.0 textual==8.2.8 textual-plotext==1.0.1 tree-sitter==0.27.0 \
        tree-sitter-language-pack==0.13.0 trio==0.35.0
}

reduce() {
    # This release of the language pack has its grammars built in, and so lacks the function that lists the downloads.
    exec "$prefix/bin/python" -c '
import typing
import tree_sitter_language_pack as languages

built_in = list(typing.get_args(languages.SupportedLanguage))
setattr(languages, "downloaded_languages", built_in.copy)

import shrinkray.__main__

shrinkray.__main__.main()
' --no-llm --formatter none --assume-deterministic --parallelism 1 --no-history --ui basic ./test.sh "$2"
}

# shellcheck source-path=SCRIPTDIR source=common.sh
. "$(dirname "$0")/common.sh"

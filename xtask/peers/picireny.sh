#!/bin/sh
# Picireny: HDD with hoisting. GRAMMARS_V4 is the absolute path of antlr/grammars-v4 at commit 80346f3b6b,
# which is as old as its ANTLR.
set -eu

# Sets the start rule, the grammar files, and the language of the parser that is generated from them.
choose_grammar() {
    target=java
    case $1 in
        c) start=compilationUnit files=c/C.g4 ;;
        javascript) start=program files=javascript/ecmascript/Python/ECMAScript.g4 target=python ;;
        json) start=json files=json/JSON.g4 ;;
        lua) start=chunk files=lua/Lua.g4 ;;
        python) start=file_input files=python/python3-py/Python3.g4 target=python ;;
        sql) start=parse files="sql/sqlite/SQLiteLexer.g4 sql/sqlite/SQLiteParser.g4" ;;
        xml) start=document files="xml/XMLLexer.g4 xml/XMLParser.g4" ;;
        *) unsupported ;;
    esac
}

set_up() {
    choose_grammar "$1"
    : "${GRAMMARS_V4:?set it to a checkout of antlr/grammars-v4 at commit 80346f3b6b}"
    need javac "which compiles Picireny's parsers"
    once python create_python 3.9
    once picireny pip_install picireny==21.8 'setuptools<81'
    once antlr micromamba create --quiet --yes --channel conda-forge --prefix "$prefix-antlr" --no-deps antlr=4.9.2_1
}

reduce() {
    choose_grammar "$1"
    input=$2
    set --
    for file in $files; do set -- "$@" "$GRAMMARS_V4/$file"; done
    "$prefix/bin/picireny" --input "$input" --test ./test.sh --out result --encoding utf-8 \
        --antlr "$prefix-antlr/lib/antlr4-4.9.2_1-complete.jar" --parser "$target" --start "$start" --grammar "$@" \
        --phase prune+hoist --flatten-recursion --sys-recursion-limit 20000 \
        --subset-iterator skip --complement-iterator backward --cache content
    mv "result/$input" "$input"
}

# shellcheck source-path=SCRIPTDIR source=common.sh
. "$(dirname "$0")/common.sh"

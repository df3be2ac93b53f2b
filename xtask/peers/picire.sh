#!/bin/sh
# Picire: ddmin on lines and then on characters, with complements only, from the end.
set -eu

set_up() {
    once python create_python 3.9
    once picire pip_install picire==21.8 'setuptools<81'
}

reduce() {
    "$prefix/bin/picire" --input "$2" --test ./test.sh --out result --encoding utf-8 --atom both \
        --subset-iterator skip --complement-iterator backward --cache content
    mv "result/$2" "$2"
}

# shellcheck source-path=SCRIPTDIR source=common.sh
. "$(dirname "$0")/common.sh"

#!/bin/sh
# C-Vise, from Debian's package.
set -eu

set_up() {
    need cvise "from your system's packages"
}

reduce() {
    if [ "$1" = c ]; then passes=--renaming; else passes=--not-c; fi
    exec cvise "$passes" --n 1 --skip-key-off --tidy test.sh "$2"
}

# shellcheck source-path=SCRIPTDIR source=common.sh
. "$(dirname "$0")/common.sh"

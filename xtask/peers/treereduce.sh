#!/bin/sh
# treereduce, which has a crate for each language, in its most thorough mode.
set -eu

set_up() {
    case $1 in
        c | java | javascript | lua | rust) ;;
        *) unsupported ;;
    esac
    once "$1" cargo install --quiet --root "$prefix" --version 0.4.1 "treereduce-$1"
}

reduce() {
    "$prefix/bin/treereduce-$1" --slow --jobs 1 --source "$2" --output result -- ./test.sh @@
    mv result "$2"
}

# shellcheck source-path=SCRIPTDIR source=common.sh
. "$(dirname "$0")/common.sh"

# shellcheck shell=sh
# Each peer's script defines two functions, and then sources this file:
#
#   PEER.sh install LANGUAGE FILE   `set_up` installs the peer under $prefix, or calls `unsupported`
#   PEER.sh reduce LANGUAGE FILE    `reduce` shrinks FILE in place, with ./test.sh and one job
#
# Both get LANGUAGE and FILE as their arguments.

prefix=$DDSET_BENCH_HOME/reducers/$(basename "$0" .sh)
export LC_ALL=C.UTF-8

unsupported() {
    exit 3
}

need() {
    command -v "$1" >/dev/null || { echo "install $1, $2" >&2; exit 1; }
}

# once STEP COMMAND...: a step counts as done only if it got to its end.
once() {
    mark=$prefix/$1.done
    shift
    if [ ! -e "$mark" ]; then
        "$@"
        touch "$mark"
    fi
}

# The peers need different versions of Python, so each has its own.
create_python() {
    need micromamba "which fetches Python $1"
    rm -rf "$prefix"
    micromamba create --quiet --yes --channel conda-forge --prefix "$prefix" "python=$1" pip
}

pip_install() {
    "$prefix/bin/python" -m pip install --quiet --root-user-action ignore "$@"
}

case $1 in
    install) set_up "$2" "$3" ;;
    reduce) reduce "$2" "$3" ;;
    *) echo "usage: $0 install|reduce LANGUAGE FILE" >&2; exit 2 ;;
esac

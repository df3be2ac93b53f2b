#!/bin/sh
# Gives the JavaScript cases their parser and their buggy printer, as Duktape bytecode: it loads in milliseconds.
set -eu
tools=$DDSET_BENCH_HOME/js
if [ -s "$tools/esprima.bc" ] && [ -s "$tools/uglify.bc" ]; then exit 0; fi
command -v npm >/dev/null || { echo "install npm, which fetches esprima and uglify-js" >&2; exit 1; }

unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
cd "$unpacked"
for package in esprima@1.0.4 uglify-js@1.0.6; do
    tar -xzf "$(npm pack --silent "$package")"
    mv package "${package%@*}"
done

# Duktape has no modules, so both files export into one global.
as_module() {
    printf '(function (exports, require) {\n%s\n})(uglify, function () { return uglify; });\n' "$(cat "$1")"
}
{
    echo 'var uglify = {};'
    as_module uglify-js/lib/parse-js.js
    as_module uglify-js/lib/process.js
} >bundle.js

duk -c esprima.bc esprima/esprima.js
duk -c uglify.bc bundle.js
mkdir -p "$tools"
mv esprima.bc uglify.bc "$tools"

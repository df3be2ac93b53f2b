#!/bin/sh
# The calculator after a fix that handles only a number or a name in doubled parentheses.
sed -E 's/ //g; s/\(\(([a-z0-9.]+)\)\)/\1/g' "$1" | "$(dirname "$0")/test.sh" -

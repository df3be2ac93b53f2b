#!/bin/sh
# A calculator that crashes on doubled parentheses. Exit 0 means that the crash is there.
# The innermost pair is taken away until one is left that stands directly in another.
exec awk '{ gsub(/ /, ""); do { if (/\(\([^()]*\)\)/) found = 1 } while (sub(/\([^()]*\)/, "x")) } END { exit !found }' "$1"

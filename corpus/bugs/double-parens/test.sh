#!/bin/sh
# A calculator that crashes on doubled parentheses. Exit 0 means that the crash is there.
grep -q '((.*))' "$1"

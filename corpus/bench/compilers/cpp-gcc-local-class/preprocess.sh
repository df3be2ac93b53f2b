#!/bin/sh
# The input is mostly the text of libstdc++, so it is made here and never committed.
set -eu
cd "$(dirname "$0")"
g++-12 -std=c++20 -E -P -o input.cpp source.cpp

#!/bin/sh
# shellcheck disable=SC3045 # dash, bash and BusyBox all have -t.
ulimit -t 5
mir=$(rustc --crate-type lib --cap-lints allow --cfg 'feature="std"' --emit mir=- - <"${1:-input.rs}" 2>/dev/null) || exit 1
printf '%s\n' "$mir" | mawk '
    # The last name of the path before the first parenthesis, without generic arguments.
    function last_name(line) {
        line = substr(line, 1, index(line, "(") - 1)
        while (gsub(/<[^<>]*>/, "", line)) continue
        sub(/:+$/, "", line); sub(/.*[: ]/, "", line)
        return line
    }
    /^[^ ]/ { name = ""; variant = sum = 0 }
    /^fn / { name = last_name($0); defined[name] }
    name == "" { next }
    /"index out of bounds/ { indexes[name] }
    / = AddWithOverflow\(/ { sum = 1 }
    /\(\(\*_[0-9]+\)\.[0-9]+: .* as [A-Za-z0-9_]+\)\./ { variant = 1 }
    sum && variant { steps = 1 }
    /^ +_[0-9]+ = .*\) -> \[return: / {
        if (name ~ /^[{]closure/) from_closure[last_name($0)]
        else calls[name, last_name($0)]
    }
    END {
        for (first in from_closure) for (second in defined)
            if (first in indexes && first != second && (first, second) in calls) chained = 1
        exit !(chained && steps)
    }'

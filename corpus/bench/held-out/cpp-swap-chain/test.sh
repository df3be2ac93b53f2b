#!/bin/sh
# shellcheck disable=SC3045 # dash, bash and BusyBox all have -t.
ulimit -t 5
asm=$(g++-12 -xc++-cpp-output -std=c++14 -Wfatal-errors -S -o - "${1:-input.ii}" 2>/dev/null) || exit 1
# Mangled names: St is std::, an I after a name opens its template arguments, and aS is operator=.
printf '%s\n' "$asm" | mawk '
    function reaches(from, step, last,    callees, count, i) {
        if (!(from in calls) || from !~ chain[step]) return 0
        if (step == last) return 1
        count = split(calls[from], callees, " ")
        for (i = 1; i <= count; i++) if (reaches(callees[i], step + 1, last)) return 1
        return 0
    }
    function has_chain(patterns,    last, name) {
        last = split(patterns, chain, " ")
        for (name in calls) if (reaches(name, 1, last)) return 1
        return 0
    }
    /^_Z[A-Za-z0-9_]+:$/ { caller = substr($0, 1, length($0) - 1); calls[caller] = "" }
    $1 == "call" { calls[caller] = calls[caller] " " $2 }
    $1 == ".set" && split($2, names, ",") == 2 && names[2] in calls { calls[names[1]] = calls[names[2]] }
    END {
        exit !(has_chain("^_ZNSt4pairI.*4swapE ^_ZSt4swapI ^_ZN.*aSE ^_ZSt8exchangeI ^_ZSt10__exchangeI ^_ZSt4moveI") &&
            has_chain("^_ZSt9make_pairI ^_ZNSt4pairI.*C[12]I ^_ZSt7forwardI"))
    }'

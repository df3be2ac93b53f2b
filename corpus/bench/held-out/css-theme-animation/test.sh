#!/bin/sh
# esbuild prints the sheet in one layout, whatever the layout of the candidate.
css=$(esbuild --loader=css --log-level=warning --color=false --legal-comments=none <"${1:-input.css}" 2>&1) || exit 1
printf '%s\n' "$css" | mawk '
    /\[WARNING\]/ { warned = 1 }
    /^[^ ]/ { block = /^@media / ? "media" : /^@keyframes / ? "keyframes" : /^@/ ? "other" : "rule" }
    /^@keyframes / { frames = $2 }
    block == "keyframes" && /^    transform: [^;]/ { transforms[frames] }
    block == "rule" && /^  animation(-name)?: / { name = $2; sub(/;$/, "", name); animated[name] }
    /^ +--[A-Za-z0-9_-]+: [^;]/ {
        name = substr($1, 1, length($1) - 1)
        if (block == "rule") plain[name]
        if (block == "media") themed[name]
        if (block == "rule" && match($0, /var\(--[A-Za-z0-9_-]+\)/)) alias[name] = substr($0, RSTART + 4, RLENGTH - 5)
    }
    block == "rule" && /^  [a-z][a-z-]*: / && match($0, /var\(--[A-Za-z0-9_-]+\)/) { used[substr($0, RSTART + 4, RLENGTH - 5)] }
    END {
        for (name in animated) if (name in transforms) moves = 1
        for (name in alias) if (name in used && alias[name] != name && alias[name] in plain && alias[name] in themed) chained = 1
        exit !(moves && chained && !warned)
    }'

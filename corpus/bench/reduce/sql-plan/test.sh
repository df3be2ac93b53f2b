#!/bin/sh
# shellcheck disable=SC3045 # dash, bash and BusyBox all have -t.
ulimit -t 5
out=$(sqlite3 -safe -bail -init /dev/null :memory: < "${1:-input.sql}" 2>/dev/null) || exit 1
printf '%s\n' "$out" | mawk '
    /^QUERY PLAN$/ { made = auto = rowid = correlated = indexed = 0 }
    /--MATERIALIZE / { made = 1 }
    /--SEARCH .* USING AUTOMATIC / { auto = 1 }
    /--SEARCH .* USING INTEGER PRIMARY KEY / { rowid = 1 }
    /--CORRELATED SCALAR SUBQUERY/ { correlated = NR }
    /--SEARCH .* USING (COVERING )?INDEX / && correlated && NR == correlated + 1 { indexed = 1 }
    made && auto && rowid && indexed { kept = 1 }
    END { exit !kept }'

#!/bin/sh
# usage: carm_figures.sh SUMMARY REGION STATE GFLOPS [INTENSITY]
# Checks a row of travert carm's summary to its four digits. A figure that starts with ~ must be
# marked as an estimate, and any other must not.
awk -F '  +' -v region="$2" -v state="$3" -v gflops="$4" -v intensity="${5:-}" '
    function agrees(cell, figure) {
        if (sub(/^~/, "", cell) != sub(/^~/, "", figure) || cell !~ /^[0-9.]+$/)
            return 0
        return (cell - figure) ^ 2 <= (0.0006 * figure) ^ 2
    }
    $1 == region && $2 == state {
        rows++
        good = agrees($5, gflops) && (intensity == "" || agrees($6, intensity))
    }
    END { exit !(rows == 1 && good) }
' "$1" && exit
echo "$2, $3: not $4 ${5:-} in $(cat "$1")" >&2
exit 1

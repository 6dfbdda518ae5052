#!/usr/bin/env bash
# Usage: bench/instructions.sh DIRECTORY_OF_THE_BUILT_BENCHMARKS
# Counts Ontic's instructions against the same work written by hand; see counted.hpp.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Usage: count PROGRAM WORK ROUTE. Leaves the outcome's hash in $scratch/ROUTE.
count() {
    valgrind --quiet --tool=callgrind --toggle-collect=measured \
        --callgrind-out-file="$scratch/counts" "$@" >"$scratch/$3"
    awk '$1 == "totals:" { print $2 }' "$scratch/counts"
}

# Usage: compare PROGRAM TITLE
compare() {
    local work ontic by_hand
    printf '\n%s\n' "$2"
    for work in $("$1"); do
        ontic=$(count "$1" "$work" ontic)
        by_hand=$(count "$1" "$work" hand)
        if ! cmp -s "$scratch/ontic" "$scratch/hand"; then
            echo "$work: the two routes gave different states" >&2
            exit 1
        fi
        awk "BEGIN { printf \"  %-16s %6.3f\\n\", \"$work\", $ontic / $by_hand }"
    done
}

printf '\nInstructions, as a multiple of hand-written code (target 1.03)\n'
compare "$1/adapter_cost" "The EnTT adapter"
compare "$1/adapter_cost_local" "The EnTT adapter, with file-local components"
compare "$1/table_cost" "Table, against parallel vectors"
compare "$1/share_cost" "Reading a share, against a constant (target 1.05)"

#!/usr/bin/env bash
# Usage: bench/adapter_cost.sh DIRECTORY_OF_THE_BUILT_BENCHMARKS
# Counts the EnTT adapter's instructions against the same work written by hand.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Usage: count PROGRAM WORK ROUTE. Leaves the outcome's hash in $scratch/ROUTE.
count() {
    valgrind --quiet --tool=callgrind --toggle-collect=measured \
        --callgrind-out-file="$scratch/counts" "$@" >"$scratch/$3"
    awk '$1 == "totals:" { print $2 }' "$scratch/counts"
}

printf '\nInstructions of the EnTT adapter, as a multiple of hand-written code (target 1.03)\n\n'
printf '%-20s %8s %22s\n' "" "" "file-local components"
for work in $("$1/adapter_cost"); do
    ratios=()
    for program in adapter_cost adapter_cost_local; do
        ontic=$(count "$1/$program" "$work" ontic)
        by_hand=$(count "$1/$program" "$work" entt)
        if ! cmp -s "$scratch/ontic" "$scratch/entt"; then
            echo "$work: the two routes gave different states" >&2
            exit 1
        fi
        ratios+=("$(awk "BEGIN { printf \"%.3f\", $ontic / $by_hand }")")
    done
    printf '%-20s %8s %22s\n' "$work" "${ratios[@]}"
done

# shellcheck shell=bash
# Counts the instructions of a program that is built on counted.hpp.

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Usage: count PROGRAM WORK ROUTE. Prints the count, and then the outcome's hash.
count() {
    local hash
    hash=$(valgrind --quiet --tool=callgrind --toggle-collect=measured \
        --callgrind-out-file="$scratch/counts" "$@") || return
    awk -v hash="$hash" '$1 == "totals:" { print $2, hash }' "$scratch/counts"
}

# Usage: compare TITLE PROGRAM [OTHER_PROGRAM]
# Prints each work's count as a multiple of that of its twin by hand, or of the other program's.
compare() {
    local work ours theirs route=${3:+ontic}
    printf '\n%s\n' "$1"
    for work in $("$2"); do
        ours=$(count "$2" "$work" ontic)
        theirs=$(count "${3:-$2}" "$work" "${route:-hand}")
        if [[ ${ours#* } != "${theirs#* }" ]]; then
            echo "$work: the two routes gave different states" >&2
            exit 1
        fi
        awk "BEGIN { printf \"  %-16s %6.3f\\n\", \"$work\", ${ours% *} / ${theirs% *} }"
    done
}

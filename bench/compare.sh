#!/usr/bin/env bash
# Usage: bench/compare.sh REVISION JOBS
# Counts the instructions of world_cost.cpp in the work tree against those at a git revision.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=bench/counting.sh
source bench/counting.sh

commit=$(git rev-parse --verify --quiet "$1^{commit}") || {
    echo "compare: '$1' is no commit of this repository" >&2
    exit 2
}
jobs=$2

# Usage: build SOURCE DIRECTORY
build() {
    cmake -S "$1" -B "$2" --log-level=ERROR -DCMAKE_BUILD_TYPE=Release \
        -DONTIC_BUILD_EXAMPLES=OFF >/dev/null
    cmake --build "$2" --target ontic --parallel "$jobs" >/dev/null
    "${CXX:-c++}" -std=c++20 -O3 -DNDEBUG -I "$1/include" bench/world_cost.cpp "$2/libontic.a" \
        -pthread -o "$2/world_cost"
}

old=build/compare/$commit
mkdir -p "$old/source"
git archive "$commit" | tar -x -C "$old/source"
build "$old/source" "$old/build"
build . build/compare/work_tree
compare "Instructions, as a multiple of those at $1" \
    build/compare/work_tree/world_cost "$old/build/world_cost"

#!/usr/bin/env bash
# Usage: bench/instructions.sh DIRECTORY_OF_THE_BUILT_BENCHMARKS
# Counts Ontic's instructions against the same work written by hand; see counted.hpp.
set -euo pipefail
# shellcheck source=bench/counting.sh
source "$(dirname "${BASH_SOURCE[0]}")/counting.sh"

printf '\nInstructions, as a multiple of hand-written code (target 1.03)\n'
compare "The EnTT adapter" "$1/adapter_cost"
compare "The EnTT adapter, with file-local components" "$1/adapter_cost_local"
if [[ -x $1/flecs_cost ]]; then compare "The Flecs adapter" "$1/flecs_cost"; fi
if [[ -x $1/bevy_cost ]]; then
    compare "Bevy's supported route, against the bridge's Bundle (no target)" "$1/bevy_cost"
fi
compare "Table, against parallel vectors" "$1/table_cost"
compare "Reading a share, against a constant (target 1.05)" "$1/share_cost"
compare "AnyBackend, against an array and against find (targets 1.03 and 3)" "$1/any_cost"
compare "Ten times as many, against the smaller run (target 12)" "$1/scaling_cost"
if [[ -x $1/profile_cost ]]; then
    compare "The arena's frame with the profiler on or off, against none (target 1.02)" \
        "$1/profile_cost"
fi

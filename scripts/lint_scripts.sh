#!/usr/bin/env bash
# Usage: scripts/lint_scripts.sh [--fix]
# Checks the Python, and the inspector's page, with the tools in build/linters. --fix only rewrites
# the formatting.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CONDA_PREFIX=$PWD/build/linters
PATH=$CONDA_PREFIX/bin:$PATH

mapfile -d '' python < <(git ls-files -z '*.py')
mapfile -d '' typed < <(git ls-files -z '*.py' ':!tests')
typed+=(tests/by_hand/*.py tests/gdb/*.py)

if [[ ${1:-} == --fix ]]; then
    ruff format --quiet "${python[@]}"
    biome format --write src/inspect/page
    exit
fi

ruff check --quiet "${python[@]}"
ruff format --quiet --diff "${python[@]}"
mypy --strict --cache-dir build/mypy "${typed[@]}"
biome check --error-on-warnings src/inspect/page
tsc --project src/inspect/page/jsconfig.json

#!/usr/bin/env bash
# Usage: scripts/tidy.sh BUILD_DIR JOBS [--deep]
# Runs clang-tidy on every source file. A file that passed is passed over until its preprocessed
# text, its flags, the checks or the tool change.
#
# Four things take most of the time, and are left to --deep: the path-sensitive analyser, the check
# modernize-use-using, taking each file of a batch by itself, and checking Ontic's templates anew for
# each program's types. Without it, the public headers are checked all together once, and as the library
# and the tests in `instantiating` use them. Those tests are in no batch.
set -euo pipefail

build=$1
export TIDY_DEEP=${TIDY_DEEP:-}
if [[ ${3:-} == --deep ]]; then TIDY_DEEP=true; fi
instantiating='world/conformance_test|entt_conformance_test|io/values_test|schedule/schedule_test'
passed=${XDG_CACHE_HOME:-$HOME/.cache}/ontic/tidy

check_file() {
    local file=$1 tidy=(clang-tidy-22) command key
    if [[ -z $TIDY_DEEP ]]; then
        tidy+=('--checks=-clang-analyzer-*,-bugprone-suspicious-include,-modernize-use-using')
        if [[ ${file#"$build"/} =~ ^(tests|examples|bench)/ && $file != */after_windows.cpp && ! $file =~ $instantiating ]]; then
            tidy+=(--extra-arg=--system-header-prefix=ontic/)
        fi
    fi
    # The file's compile command, as CMake wrote it, less its output and JSON's escapes.
    command=$(grep -F -m 1 -- "-c $PWD/$file\"" "$build/compile_commands.json" |
        sed -e 's/^ *"command": "//' -e 's/",\{0,1\}$//' -e 's/ -o [^ ]*//' -e 's/\\\(.\)/\1/g') || true
    if [[ -z $command && $file =~ flecs|gaia ]]; then
        echo "tidy: skipping $file, since its library was not found" >&2
        return
    fi
    key=$({
        clang-tidy-22 --version
        "${tidy[@]}" --dump-config "$file" --
        echo "${tidy[*]} $command"
        eval "${command:-date +%s%N #} -E -frewrite-includes"
    } | sed "s|$PWD||g" | sha256sum)
    if [[ -e $passed/${key%% *} ]]; then return; fi
    "${tidy[@]}" -p "$build" --quiet "$file" 2> >(grep -v ' generated\.$' >&2)
    touch "$passed/${key%% *}"
}

if [[ $2 == --file ]]; then
    check_file "$3"
else
    mkdir -p "$passed"
    mapfile -t batches < <(sed -n "s|^ *\"file\": \"$PWD/\(.*/Unity/.*\)\".*|\1|p" "$build/compile_commands.json")
    {
        printf '%s\n' "${batches[@]}" "$build/tests/headers/after_windows.cpp"
        find tests examples bench tools src -name '*.cpp' |
            grep -vxF -f <(sed -n "s|^#include \"$PWD/\(.*\)\"|\1|p" /dev/null "${batches[@]}")
    } | grep . | xargs -n 1 -P "$2" "$0" "$build" --file
fi

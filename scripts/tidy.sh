#!/usr/bin/env bash
# Usage: scripts/tidy.sh BUILD_DIR JOBS
# Runs clang-tidy on every source file. A file that passed is passed over until its preprocessed
# text, its flags, the checks or the tool change.
set -euo pipefail

build=$1
passed=${XDG_CACHE_HOME:-$HOME/.cache}/ontic/tidy

check_file() {
    local file=$1 command key
    # The file's compile command, as CMake wrote it, less its output and JSON's escapes.
    command=$(grep -F -m 1 -- "-c $PWD/$file\"" "$build/compile_commands.json" |
        sed -e 's/^ *"command": "//' -e 's/",\{0,1\}$//' -e 's/ -o [^ ]*//' -e 's/\\\(.\)/\1/g') || true
    if [[ -z $command && $file =~ flecs|gaia ]]; then
        echo "tidy: skipping $file, since its library was not found" >&2
        return
    fi
    key=$({
        clang-tidy-22 --version
        clang-tidy-22 --dump-config "$file" --
        echo "$command"
        eval "${command:-date +%s%N #} -E -frewrite-includes"
    } | sed "s|$PWD||g" | sha256sum)
    if [[ -e $passed/${key%% *} ]]; then return; fi
    clang-tidy-22 -p "$build" --quiet "$file" 2> >(grep -v ' generated\.$' >&2)
    touch "$passed/${key%% *}"
}

if [[ $2 == --file ]]; then
    check_file "$3"
else
    mkdir -p "$passed"
    find src tools tests examples bench -name '*.cpp' -print0 | xargs -0 -n 1 -P "$2" "$0" "$build" --file
fi

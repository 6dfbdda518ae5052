# shellcheck shell=bash
# ./dev platforms: the core's tests and the arena elsewhere, and saves carried between all.

# Shows the other platforms the three header-only libraries that saves need, and nothing else.
link_portable_headers() {
    mkdir -p build/platforms/include
    ln -sfn /usr/include/nlohmann build/platforms/include/nlohmann
    ln -sfn /usr/include/fast_float build/platforms/include/fast_float
    ln -sfn /usr/include/xxhash.h build/platforms/include/xxhash.h
}

# One server for the whole run, so that Wine boots only once.
#
# Wine needs its preloader, which Debian packages apart and `need mingw` installs. Without that, Linux
# puts the heap at random over 0x7ffe0000 in about one start of 10,000. Windows has a page there, so
# Wine exits with 1 before it loads the program. Its errors stay on, since nothing else would say so.
start_wine() {
    export WINEPREFIX=$PWD/build/platforms/wine WINEDEBUG=-all,err+all
    # A program that crashes into Wine's debugger may exit with 0.
    export WINEDLLOVERRIDES=winedbg.exe=d
    mkdir -p "$WINEPREFIX"
    wineserver --wait
    wineserver --persistent
    trap 'wineserver --kill' EXIT
    wineboot >"$WINEPREFIX.log" 2>&1
}

# Usage: expect_same WHAT FILE FILE
expect_same() {
    if diff "$2" "$3" >&2; then return; fi
    say "$1 differ: $2, $3"
    exit 1
}

# Usage: compare_platforms PRESET...   The first is what the others are held to.
compare_platforms() {
    local found=build/platforms/found reader writer
    rm -rf "$found"
    for writer in "$@"; do
        mkdir -p "$found/$writer"
        sh "build/$writer/run.sh" examples/arena --size 2000 --frames 100 --backend world | tr -d '\r' |
            awk '$1 == "world" { print $NF }' | sort -u >"$found/$writer.hash"
        [[ -s $found/$writer.hash ]]
        expect_same "the arena's hashes" "$found/$1.hash" "$found/$writer.hash"
        sh "build/$writer/run.sh" tests/platforms/travel write "$found/$writer"
    done
    for reader in "$@"; do
        for writer in "$@"; do
            sh "build/$reader/run.sh" tests/platforms/travel read "$found/$writer" |
                tr -d '\r' >"$found/$reader-from-$writer"
            expect_same "the loaded worlds" "$found/$1-from-$1" "$found/$reader-from-$writer"
        done
        printf '%-8s arena %s, loads the saves of: %s\n' "$reader" "$(<"$found/$reader.hash")" "$*"
    done
}

run_platforms() {
    local all=(libcxx mingw aarch64) platform
    if (($# == 0)); then set -- "${all[@]}"; fi
    for platform in "$@"; do
        if [[ " ${all[*]} " != *" $platform "* ]]; then
            say "no platform '$platform'; there are: ${all[*]}"
            exit 2
        fi
    done
    need compiler cmake gtest gtest-source json xxhash fast-float "$@"
    want ninja ccache
    link_portable_headers
    if [[ " $* " == *" mingw "* ]]; then start_wine; fi
    for platform in native "$@"; do
        say "$platform"
        configure "$platform" -DONTIC_REQUIRE_ALL=OFF -DONTIC_WARNINGS_AS_ERRORS=ON
        build "$platform"
        if [[ $platform != native ]]; then ctest --preset "$platform" --parallel "${cores:?}"; fi
    done
    compare_platforms native "$@"
}

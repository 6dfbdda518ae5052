# shellcheck shell=bash
# Finds what ./dev needs, and installs it on Debian and Ubuntu. Source it from the project's root.

say() { printf 'dev: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
in_ci() { [[ ${CI:-} == true ]]; }

# Whether the compiler finds a header, also under the prefixes that CMake will search.
has_header() {
    local flags=(-I build/deps/include) prefixes=() prefix
    IFS=: read -r -a prefixes <<<"${CMAKE_PREFIX_PATH:-}:${EnTT_ROOT:-}"
    for prefix in "${prefixes[@]}"; do
        if [[ -n $prefix ]]; then flags+=(-I "$prefix/include"); fi
    done
    printf '#include <%s>\n%s\n' "$1" "${2:-}" |
        "${CXX:-c++}" -std=c++20 "${flags[@]}" -E -x c++ - >/dev/null 2>&1
}

is_present() {
    case $1 in
        compiler) have "${CXX:-c++}" && { have make || have ninja; } ;;
        clang) have clang++-19 ;;
        clang-format) have clang-format-19 ;;
        clang-tidy) have clang-tidy-22 ;;
        sanitizers) have clang++-19 &&
            echo 'int main() {}' | clang++-19 -fsanitize=address -x c++ - -o /dev/null 2>/dev/null ;;
        mold) echo 'int main() {}' | "${CXX:-c++}" -fuse-ld=mold -x c++ - -o /dev/null 2>/dev/null ;;
        gtest) has_header gtest/gtest.h ;;
        rapidcheck) has_header rapidcheck.h ;;
        benchmark) has_header benchmark/benchmark.h ;;
        bullet) has_header bullet/LinearMath/btScalar.h ;;
        tbb) has_header oneapi/tbb/version.h ;;
        json) has_header nlohmann/json_fwd.hpp ;;
        xxhash) has_header xxhash.h ;;
        fast-float) has_header fast_float/fast_float.h ;;
        cli11) has_header CLI/Version.hpp ;;
        glm) has_header glm/glm.hpp ;;
        eigen) has_header eigen3/signature_of_eigen3_matrix_library ;;
        tinygltf) has_header tiny_gltf.h ;;
        sndfile | png) has_header "$1.h" ;;
        jpeg) has_header jpeglib.h ;;
        osg) has_header osg/Version ;;
        httplib) has_header httplib.h ;;
        sdl2) has_header SDL2/SDL_version.h ;;
        xvfb) have xvfb-run && have xauth ;;
        graphviz) have dot ;;
        browser) have chromium && have chromedriver && /usr/bin/python3 -c 'import selenium' 2>/dev/null ;;
        jsonschema) /usr/bin/python3 -c 'import jsonschema' 2>/dev/null ;;
        linters | matplotlib) build/linters/bin/python -c 'import matplotlib, mypy' 2>/dev/null ;;
        godot) have godot3-server ;;
        gcc16) have g++-16 || [[ -x build/gcc16/bin/g++ ]] ;;
        gtest-source) [[ -e /usr/src/googletest/CMakeLists.txt ]] ;;
        libcxx) have clang++-19 && echo '#include <version>
            int main() {}' | clang++-19 -stdlib=libc++ -x c++ - -o /dev/null 2>/dev/null ;;
        mingw) have x86_64-w64-mingw32-g++-posix && have wine &&
            [[ ! -e /usr/lib/wine/wine64 || -e /usr/lib/wine/wine64-preloader ]] ;;
        aarch64) have aarch64-linux-gnu-g++ && have qemu-aarch64 ;;
        rust) have cargo && have rustc && printf '1.95\n%s\n' "$(rustc --version | cut -d ' ' -f 2)" |
            sort --version-sort --check=quiet ;;
        clippy) cargo clippy --version >/dev/null 2>&1 ;;
        rustfmt) cargo fmt --version >/dev/null 2>&1 ;;
        entt) has_header entt/config/version.h \
            $'#if ENTT_VERSION_MAJOR != 3 || ENTT_VERSION_MINOR < 16\n#error\n#endif' ;;
        *) have "$1" ;;
    esac
}

debian_packages() {
    case $1 in
        compiler) echo g++ make ;;
        clang | clang-format) echo "$1-19" ;;
        sanitizers) echo libclang-rt-19-dev ;;
        gtest) echo libgtest-dev libgmock-dev ;;
        rapidcheck | benchmark | bullet | tbb | xxhash | fast-float | cli11 | glm | tinygltf | png | jpeg)
            echo "lib$1-dev"
            ;;
        json) echo nlohmann-json3-dev ;;
        eigen) echo libeigen3-dev ;;
        sndfile) echo libsndfile1-dev ;;
        osg) echo libopenscenegraph-dev ;;
        godot) echo godot3-server ;;
        httplib) echo libcpp-httplib-dev pkgconf ;;
        sdl2) echo libsdl2-dev ;;
        xvfb) echo xvfb xauth ;;
        browser) echo chromium chromium-driver python3-selenium fonts-dejavu-core ;;
        jsonschema) echo python3-jsonschema ;;
        gtest-source) echo googletest ;;
        libcxx) echo clang-19 libc++-19-dev libc++abi-19-dev ;;
        mingw) echo g++-mingw-w64-x86-64-posix wine wine64 wine64-preloader ;;
        aarch64) echo g++-aarch64-linux-gnu qemu-user ;;
        ninja) echo ninja-build ;;
        *) echo "$1" ;;
    esac
}

how_to_get() {
    if [[ $1 == entt ]]; then
        echo "EnTT 3.16: put micromamba, mamba or conda on PATH, or set EnTT_ROOT to an installed copy"
    elif [[ $1 == gcc16 ]]; then
        echo "GCC 16: put g++-16, or micromamba, mamba or conda, on PATH"
    elif [[ $1 == clang-tidy ]]; then
        echo "clang-tidy-22: put it, or micromamba, mamba or conda, on PATH"
    elif [[ $1 =~ ^(linters|matplotlib)$ ]]; then
        echo "Ruff, mypy, Biome, TypeScript and Matplotlib: put micromamba, mamba or conda on PATH"
    elif [[ $1 =~ ^(rust|clippy|rustfmt)$ ]]; then
        echo "$1: Rust 1.95 or later, from rustup; or put micromamba, mamba or conda on PATH"
    else
        echo "$1: on Debian and Ubuntu the packages are $(debian_packages "$1")"
    fi
}

apt_updated=false

install_with_apt() {
    local run=(env DEBIAN_FRONTEND=noninteractive apt-get -qq) packages
    have apt-get || return 1
    if ((EUID != 0)); then
        have sudo || return 1
        run=(sudo "${run[@]}")
    fi
    read -r -a packages <<<"$(debian_packages "$1")"
    say "installing ${packages[*]}"
    if ! $apt_updated; then
        "${run[@]}" update || true # one broken source needn't stop the others
        apt_updated=true
    fi
    "${run[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
}

# Usage: install_with_conda DIRECTORY [flags] PACKAGE
install_with_conda() {
    local tool
    for tool in micromamba mamba conda; do
        have "$tool" || continue
        say "installing ${*: -1} from conda-forge into $1, with $tool"
        "$tool" create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge \
            "${@:2}" >/dev/null
        return
    done
    return 1
}

# Puts a Rust that was installed here on PATH, without the C compilers that come with it.
use_own_rust() {
    local tool
    [[ -x build/rust/bin/cargo ]] || return 0
    mkdir -p build/rust/tools
    for tool in cargo cargo-clippy cargo-fmt clippy-driver rustc rustdoc rustfmt; do
        ln -sf "../bin/$tool" build/rust/tools/
    done
    PATH=$PWD/build/rust/tools:$PATH
}
use_own_rust

# Likewise. Unlike earlier ones, this clang-tidy passes over system headers, and is four times as fast.
use_own_tidy() {
    [[ -x build/tidy/bin/clang-tidy ]] || return 0
    mkdir -p build/tidy/tools
    ln -sf ../bin/clang-tidy build/tidy/tools/clang-tidy-22
    PATH=$PWD/build/tidy/tools:$PATH
}
use_own_tidy

provide() {
    if is_present "$1"; then return; fi
    # Debian 12 has no EnTT, and its GCC, Rust and clang-tidy are too old. The presets look in build/deps.
    case $1 in
        entt) install_with_conda build/deps --no-deps entt=3.16 ;;
        gcc16) install_with_conda build/gcc16 gxx=16 ;;
        rust) install_with_conda build/rust 'rust>=1.95' && use_own_rust ;;
        clang-tidy) install_with_conda build/tidy clang-22 clang-tools=22 && use_own_tidy ;;
        linters | matplotlib) # together, for mypy to see the chart's types
            install_with_conda build/linters ruff mypy biome typescript matplotlib-base
            ;;
        clippy | rustfmt) have rustup && rustup component add "$1" ;;
        *) install_with_apt "$1" ;;
    esac
    is_present "$1"
}

# Installs each of these that is missing, and ends the run if one can't be had.
need() {
    local name missing=false
    for name in "$@"; do
        if ! provide "$name"; then
            say "missing $(how_to_get "$name")"
            missing=true
        fi
    done
    if $missing; then exit 1; fi
}

# Like need, but outside CI the run goes on without it.
want() {
    local name
    if in_ci; then need "$@"; fi
    for name in "$@"; do
        provide "$name" || say "going on without $(how_to_get "$name")"
    done
}

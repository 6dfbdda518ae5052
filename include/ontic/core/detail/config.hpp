#pragma once

// The compiler-specific spellings that the rest of the library uses.

// Unlike #error, a missing file stops the compiler before the thousands of errors that follow.
#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#include <ontic/needs C++20: compile with -std=c++20 or later>
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define ONTIC_NOINLINE __declspec(noinline)
#define ONTIC_COLD __declspec(noinline)
#define ONTIC_PURE
#define ONTIC_PREFETCH(address) static_cast<void>(address)
#define ONTIC_SIGNATURE __FUNCSIG__
#else
#define ONTIC_NOINLINE [[gnu::noinline]]
#define ONTIC_COLD [[gnu::cold, gnu::noinline]]
#define ONTIC_PURE [[gnu::pure]]
#define ONTIC_PREFETCH(address) __builtin_prefetch(address)
#define ONTIC_SIGNATURE __PRETTY_FUNCTION__
#endif

// Inlining is forced only when optimising: in a debug build it would double the time to compile.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define ONTIC_INLINE [[gnu::always_inline]] inline
#define ONTIC_INLINE_LAMBDA __attribute__((always_inline))
#define ONTIC_FLATTEN [[gnu::flatten]]
#else
#if defined(_MSC_VER)
#define ONTIC_INLINE __forceinline
#else
#define ONTIC_INLINE inline
#endif
#define ONTIC_INLINE_LAMBDA
#define ONTIC_FLATTEN
#endif

// An empty member that takes no room. MSVC's ABI ignores the standard spelling, under Clang too.
#if __has_cpp_attribute(msvc::no_unique_address)
#define ONTIC_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#elif __has_cpp_attribute(no_unique_address)
#define ONTIC_NO_UNIQUE_ADDRESS [[no_unique_address]]
#else
#define ONTIC_NO_UNIQUE_ADDRESS
#endif

// A variable with one copy in each shared library, and one that the loader merges where it can.
#if defined(_WIN32)
#define ONTIC_PER_LIBRARY
#define ONTIC_PER_PROCESS
#else
#define ONTIC_PER_LIBRARY [[gnu::visibility("hidden")]]
#define ONTIC_PER_PROCESS [[gnu::visibility("default")]]
#endif

// For aggregate initialisation that gives an array its elements without braces of their own.
#if defined(__GNUC__)
#define ONTIC_BEGIN_BRACE_ELISION                                                                  \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")
#define ONTIC_END_BRACE_ELISION _Pragma("GCC diagnostic pop")
#else
#define ONTIC_BEGIN_BRACE_ELISION
#define ONTIC_END_BRACE_ELISION
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define ONTIC_EXCEPTIONS 1
#else
#define ONTIC_EXCEPTIONS 0
#endif

// Whether attributes are also read from C++26 annotations.
#if defined(__cpp_impl_reflection) && __has_include(<meta>)
#define ONTIC_ANNOTATIONS 1
#else
#define ONTIC_ANNOTATIONS 0
#endif

// Whether the compiler takes annotations at all. GCC 16 does without -freflection too, and then
// drops them in silence.
#if defined(__cpp_impl_reflection) || (defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 16)
#define ONTIC_PARSES_ANNOTATIONS 1
#else
#define ONTIC_PARSES_ANNOTATIONS 0
#endif

// Whether the compiler can be asked how many names a structured binding of a class takes.
#if defined(__has_builtin)
#if __has_builtin(__builtin_structured_binding_size)
#define ONTIC_HAS_BINDING_SIZE
#endif
#endif
#if defined(ONTIC_HAS_BINDING_SIZE) || (defined(__clang__) && __clang_major__ >= 19)
#define ONTIC_COUNTS_MEMBERS 1
#else
#define ONTIC_COUNTS_MEMBERS 0
#endif

// Whether a query's loop may get a second copy for processors with AVX2. MinGW's GCC doesn't
// align the stack for it, and with -ffast-math the two copies could give different results.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && defined(__x86_64__) && !defined(__AVX2__) &&     \
    !defined(_WIN32) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define ONTIC_CHOOSES_AVX2 1
#else
#define ONTIC_CHOOSES_AVX2 0
#endif

// At -O2, GCC vectorises only a loop that needs neither a test for overlap nor a remainder. This
// lifts that for one function, and unrolls its small loops as Clang does. Before version 12 it
// would also reset the other options.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12 && defined(__OPTIMIZE__) &&         \
    !defined(__OPTIMIZE_SIZE__)
#define ONTIC_VECTORISE [[gnu::optimize("vect-cost-model=dynamic", "unroll-loops")]]
#else
#define ONTIC_VECTORISE
#endif

// A function for the widest vectors, which may be called if ONTIC_HAS_WIDE_VECTORS. AVX2 brings no
// fused multiply-add, so its results are the same bit for bit.
#if ONTIC_CHOOSES_AVX2
#define ONTIC_WIDE [[gnu::target("avx2")]] ONTIC_VECTORISE ONTIC_NOINLINE
#define ONTIC_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define ONTIC_WIDE ONTIC_VECTORISE ONTIC_NOINLINE
#define ONTIC_HAS_WIDE_VECTORS true
#endif

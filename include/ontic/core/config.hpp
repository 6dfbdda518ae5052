#pragma once

// The compiler-specific spellings that the rest of the library uses.

#if defined(_MSC_VER) && !defined(__clang__)
#define ONTIC_NOINLINE __declspec(noinline)
#define ONTIC_COLD __declspec(noinline)
#define ONTIC_PURE
#define ONTIC_SIGNATURE __FUNCSIG__
#else
#define ONTIC_NOINLINE [[gnu::noinline]]
#define ONTIC_COLD [[gnu::cold, gnu::noinline]]
#define ONTIC_PURE [[gnu::pure]]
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

// Whether a parallel system's loop gets a second copy for processors with AVX2. MinGW's GCC doesn't
// align the stack for it.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && defined(__x86_64__) && !defined(__AVX2__) &&     \
    !defined(_WIN32)
#define ONTIC_CHOOSES_AVX2 1
#else
#define ONTIC_CHOOSES_AVX2 0
#endif

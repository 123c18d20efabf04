#pragma once

// Compiles a function of plain loops again for AVX2 and AVX-512, and picks one when the program loads.
// That adds no fused multiply-add, so all give the same bits. The thread sanitizer cannot run that early,
// and Clang 19 fails to link a constructor that only such a function calls.
#if defined(__x86_64__) && !defined(__clang__) && !defined(SEEDREEL_NO_CLONES)
#define SEEDREEL_VECTOR_CODE [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define SEEDREEL_VECTOR_CODE
#endif

// For a function that such loops call, which must be inlined for them to become vector code.
#define SEEDREEL_INLINE [[gnu::always_inline]] inline

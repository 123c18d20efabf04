#pragma once

// SEEDREEL_VECTOR_CODE compiles a function of plain loops again for AVX2 and AVX-512, and picks one version
// when the program loads. It adds no fused multiply-add, so all versions give the same bits. It is off for
// the thread sanitizer, which cannot run that early.
#if defined(__x86_64__) && !defined(SEEDREEL_NO_CLONES)
#define SEEDREEL_VECTOR_CODE [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define SEEDREEL_VECTOR_CODE
#endif

// SEEDREEL_INLINE marks a function that vectorised loops call. The compiler can vectorise such a loop only if
// the function is inlined.
#define SEEDREEL_INLINE [[gnu::always_inline]] inline

#pragma once

// Marks for arithmetic that both the C++ compiler and nvcc compile. JIBAN_SIMD stands before a short loop
// over points: a processor gives each a lane, and a GPU's thread keeps them all in registers.
// JIBAN_KERNEL marks a lambda that runs where its vectors are.

#define JIBAN_PRAGMA(words) _Pragma(#words)

#if defined(__CUDACC__)
#define JIBAN_INLINE __host__ __device__ __forceinline__
#define JIBAN_KERNEL __device__
#if defined(__CUDA_ARCH__)
#define JIBAN_UNROLL _Pragma("unroll")
#else
#define JIBAN_UNROLL
#endif
#define JIBAN_SIMD JIBAN_UNROLL
#define JIBAN_SIMD_MAX(variable) JIBAN_UNROLL
#else
#define JIBAN_INLINE [[gnu::always_inline]] inline
#define JIBAN_KERNEL
#define JIBAN_UNROLL _Pragma("GCC unroll 16")
#define JIBAN_SIMD _Pragma("omp simd")
// NOLINTNEXTLINE(bugprone-macro-parentheses): the clause takes only a bare name.
#define JIBAN_SIMD_MAX(variable) JIBAN_PRAGMA(omp simd reduction(max : variable))
#endif

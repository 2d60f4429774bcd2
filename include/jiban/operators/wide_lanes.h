#pragma once

// Debian builds deal.II without SIMD. Raising the width after its configuration is read keeps the default
// VectorizedArray as the library has it, and makes the wide ones available by name. Jiban's library holds the
// templates that deal.II's then lacks.
//
// This header must come before any other that includes vectorization.h, so no other public header includes
// that.

#include <deal.II/base/config.h>

#if defined(__AVX512F__)
#define JIBAN_VECTOR_BITS 512
#elif defined(__AVX__)
#define JIBAN_VECTOR_BITS 256
#elif defined(__SSE2__)
#define JIBAN_VECTOR_BITS 128
#else
#define JIBAN_VECTOR_BITS 0
#endif

#if DEAL_II_VECTORIZATION_WIDTH_IN_BITS < JIBAN_VECTOR_BITS
#ifdef dealii_vectorization_h
#error "Include <jiban/operators/own_kernel.h> before the headers of deal.II, or their lanes stay narrow."
#endif
#define JIBAN_WIDENS_DEAL_II
#undef DEAL_II_VECTORIZATION_WIDTH_IN_BITS
#define DEAL_II_VECTORIZATION_WIDTH_IN_BITS JIBAN_VECTOR_BITS
#endif

#include <deal.II/base/vectorization.h>

namespace jiban {

/// One number per cell, for as many cells as a vector register holds.
template <typename Number>
using Wide =
    dealii::VectorizedArray<Number, (JIBAN_VECTOR_BITS > 0 ? JIBAN_VECTOR_BITS / 8 / sizeof(Number) : 1)>;

} // namespace jiban

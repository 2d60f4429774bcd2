#pragma once

#include "base/portable.h"

#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>

// The algorithms of this folder are templates on the type of their vectors, which may live in the memory of a
// processor or of a GPU. A vector has begin(), size() and swap(), and its type has an Executor.
//
// A lambda that is marked JIBAN_KERNEL sees only copies, so it must not capture `this`. nvcc also wants the
// function around it to be public, and no constructor.

namespace jiban {

/// Runs loops over the owned entries of vectors of a type. A specialisation has the type `Number`, and the
/// functions for_each, sum, sum_over_ranks and allocate that those below call. Its sum_two_and_update sums
/// two terms over this rank, and then changes what they have read.
template <typename V>
struct Executor {};

/// Calls `work(i)` for each owned entry of a vector. The calls must not depend on each other.
template <typename V, typename Work>
void for_each_entry(const V &layout, const Work &work) {
  Executor<V>::for_each(layout, work);
}

/// The sum of `term(i)` over the owned entries of this rank.
template <typename V, typename Term>
double sum_own_entries(const V &layout, const Term &term) {
  return Executor<V>::sum(layout, term);
}

template <std::size_t n, typename V>
std::array<double, n> sum_over_ranks(std::array<double, n> values, const V &layout) {
  Executor<V>::sum_over_ranks(layout, values.data(), n);
  return values;
}

/// The sum of `term(i)` over the owned entries of all ranks.
template <typename V, typename Term>
double sum_entries(const V &layout, const Term &term) {
  return sum_over_ranks(std::array<double, 1>{sum_own_entries(layout, term)}, layout)[0];
}

/// Makes each of the vectors a zero vector with the layout of the first argument.
template <typename V, typename... Vectors>
void allocate_like(const V &layout, Vectors &...vectors) {
  (Executor<V>::allocate(layout, vectors), ...);
}

template <typename V, typename Number = typename Executor<V>::Number>
double dot(const V &a, const V &b) {
  assert(a.size() == b.size());
  const Number *const x = a.begin(), *const y = b.begin();
  return sum_entries(a, [=] JIBAN_KERNEL(const std::size_t i) { return x[i] * y[i]; });
}

template <typename V, typename Number = typename Executor<V>::Number>
double norm(const V &a) {
  return std::sqrt(dot(a, a));
}

/// y = factor x, in the wider of their precisions.
template <typename To, typename From, typename Number = typename Executor<To>::Number>
void assign(To &y, const double factor, const From &x) {
  assert(y.size() == x.size());
  Number *const to = y.begin();
  const auto *const from = x.begin();
  const auto a = static_cast<decltype(*to * *from)>(factor);
  for_each_entry(y, [=] JIBAN_KERNEL(const std::size_t i) { to[i] = a * from[i]; });
}

/// y = x + factor z. Any of the vectors may be the same.
template <typename V, typename Number = typename Executor<V>::Number>
void combine(V &y, const V &x, const double factor, const V &z) {
  assert(y.size() == x.size() && y.size() == z.size());
  Number *const to = y.begin();
  const Number *const first = x.begin(), *const second = z.begin(), a = factor;
  for_each_entry(y, [=] JIBAN_KERNEL(const std::size_t i) { to[i] = first[i] + a * second[i]; });
}

/// y += factor x
template <typename V, typename Number = typename Executor<V>::Number>
void add(V &y, const double factor, const V &x) {
  combine(y, y, factor, x);
}

template <typename V, typename Number = typename Executor<V>::Number>
void set_zero(V &y) {
  Number *const to = y.begin();
  for_each_entry(y, [=] JIBAN_KERNEL(const std::size_t i) { to[i] = 0; });
}

} // namespace jiban

#include "base/tasks.h"
#include "kernels/short_formats.h"
#include "kernels/thread_sets.h"
#include "kernels/threaded_forecast.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace jiban::kernels {
namespace {

TEST(ShortFormats, RoundToTheirLastBit) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  for (unsigned int k = 0; k < 10000; ++k) {
    std::array<float, 3> node;
    for (float &value : node)
      value = uniform(random) * std::pow(10.F, 25 * uniform(random));
    const std::array<float, 3> back = unpack_node(pack_node(node[0], node[1], node[2]));
    for (unsigned int c = 0; c < 3; ++c)
      ASSERT_NEAR(back[c], node[c], std::ldexp(std::abs(node[c]), -13));
    const float value = uniform(random) * std::pow(2.F, 15 * uniform(random));
    ASSERT_NEAR(from_fp16(to_fp16(value)), value, std::ldexp(std::abs(value), -11) + 0x1p-24);
  }
  // These are the bits that IEEE 754 gives.
  EXPECT_EQ(to_fp16(1), 0x3c00);
  EXPECT_EQ(to_fp16(-2), 0xc000);
  EXPECT_EQ(to_fp16(65504), 0x7bff);
  EXPECT_EQ(pack_node(0, 0, 0), 0U);
}

TEST(ShortFormats, KeepEveryKindOfNaN) {
  for (const std::uint32_t bits : {0x7fffffffU, 0xffffffffU, 0x7fc00000U, 0x7f800001U}) {
    float value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    const std::array<float, 3> back = unpack_node(pack_node(value, 1, HUGE_VALF));
    EXPECT_TRUE(std::isnan(back[0]) && back[1] == 1 && std::isinf(back[2])) << bits;
  }
}

TEST(ThreadSets, HoldEachPieceOnceAndShareNoNodeBetweenThreads) {
  for (const unsigned int n_threads : {1, 2, 3, 8})
    for (const unsigned int edge : {0, 1, 3, 9}) {
      std::vector<Piece> pieces;
      for (unsigned int k = 0; k < edge * edge * edge; ++k) {
        pieces.push_back({1 + k % 3, {}});
        for (unsigned int corner = 0; corner < 8; ++corner)
          pieces.back().nodes.push_back(k % edge + corner % 2 + 10 * (k / edge % edge + corner / 2 % 2) +
                                        100 * (k / edge / edge + corner / 4));
      }
      std::vector<unsigned int> uses(pieces.size());
      std::size_t widest = 0;
      for (const ThreadSet &set : make_thread_sets(pieces, n_threads)) {
        widest = std::max(widest, set.size());
        std::map<unsigned int, unsigned int> thread_of;
        for (unsigned int thread = 0; thread < set.size(); ++thread)
          for (const unsigned int piece : set[thread]) {
            ++uses[piece];
            for (const unsigned int node : pieces[piece].nodes)
              ASSERT_EQ(thread_of.try_emplace(node, thread).first->second, thread);
          }
      }
      EXPECT_EQ(uses, std::vector<unsigned int>(pieces.size(), 1));
      EXPECT_LE(widest, n_threads);
      EXPECT_TRUE(edge < 9 || widest == n_threads);
    }
}

TEST(Tasks, CoverARangeOnceAndHandBackAFailure) {
  set_thread_count(3);
  for (const std::size_t size : {0, 5, 1000, 12345}) {
    const auto sums = sum_ranges<2>(size, 100, [](const std::size_t begin, const std::size_t end) {
      return std::array<double, 2>{1. * (end - begin), 1. * end * end - 1. * begin * begin};
    });
    EXPECT_EQ(sums, (std::array<double, 2>{1. * size, 1. * size * size}));
  }
  const auto fail_in_the_last = [](const unsigned int task) {
    if (task == 2)
      throw std::range_error("the last");
  };
  EXPECT_THROW(run_tasks(3, fail_in_the_last), std::range_error);
  set_thread_count(1);
}

/// Errors that are a few oscillations, and a multiple of a drive that is pure noise.
TEST(ErrorForecast, ForetellsOscillationsAndWhatItsDriveExplains) {
  constexpr std::size_t size = 7000;
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  std::vector<std::array<double, 4>> shapes(size);
  for (auto &shape : shapes)
    for (double &value : shape)
      value = normal(random);

  for (const double driven : {0, 1}) {
    ThreadedForecast forecast(size);
    double missed = 0, total = 0;
    for (unsigned int step = 0; step < 40; ++step) {
      const ErrorForecast::Drive drive = {driven * normal(random), 0, 0};
      std::vector<double> error, guess(size);
      error.reserve(size);
      for (const auto &[a, b, c, d] : shapes)
        error.push_back(std::sin(0.3 * step + a) + b * std::pow(0.97, step) * std::cos(1.1 * step + c) +
                        d * drive[0]);
      forecast.correct(guess.data(), drive);
      for (std::size_t i = 0; i < size && step >= 20; ++i) {
        missed += std::pow(error[i] - guess[i], 2);
        total += std::pow(error[i], 2);
      }
      forecast.learn(error.data(), error.data(), drive);
    }
    EXPECT_LT(std::sqrt(missed / total), 1e-4) << driven;

    forecast.forget();
    std::vector<double> guess(size, 7);
    forecast.correct(guess.data(), {});
    EXPECT_EQ(guess, std::vector<double>(size, 7));
  }
}

TEST(ErrorForecast, ExpectsNothingAfterSilence) {
  ThreadedForecast forecast(100);
  std::vector<double> zeros(100), guess(100);
  for (unsigned int step = 0; step < 20; ++step)
    forecast.learn(zeros.data(), zeros.data(), {});
  forecast.correct(guess.data(), {1, 2, 3});
  EXPECT_EQ(guess, zeros);
}

} // namespace
} // namespace jiban::kernels

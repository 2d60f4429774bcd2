#pragma once

#include "signal/sample_files.h"

namespace jiban {

class Record : public testing::Test {
protected:
  Channel read(const std::string &content, const std::string &unit = "",
               const std::string &choice = "") const {
    return read_channel(folder.write("record", content), choice, {unit, "the unit"});
  }

  auto reading(const std::string &content, const std::string &unit = "",
               const std::string &choice = "") const {
    return [=] { read(content, unit, choice); };
  }

  ScratchFolder folder;
};

inline void expect_channel(const Channel &channel, const double step, std::vector<double> values,
                           const double unit) {
  for (double &value : values)
    value *= unit;
  EXPECT_DOUBLE_EQ(channel.step, step);
  EXPECT_THAT(channel.acceleration, testing::Pointwise(testing::DoubleNear(1e-12), values));
}

} // namespace jiban

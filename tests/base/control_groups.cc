#include "base/control_groups.h"

#include "support/scratch_folder.h"

#include <gtest/gtest.h>

#include <cmath>

namespace jiban {
namespace {

TEST(ControlGroups, TheTightestLimitOnThePathCounts) {
  const ScratchFolder root;
  EXPECT_EQ(control_groups::memory_limit(root.path()), HUGE_VAL);
  root.write("proc/self/cgroup", "0::/system.slice/job_7/step_0\n");
  root.write("sys/fs/cgroup/system.slice/memory.max", "8000\n");
  root.write("sys/fs/cgroup/system.slice/job_7/memory.max", "2000\n");
  root.write("sys/fs/cgroup/system.slice/job_7/cpu.max", "300000 100000\n");
  root.write("sys/fs/cgroup/system.slice/job_7/step_0/memory.max", "max\n");
  root.write("sys/fs/cgroup/system.slice/job_7/step_0/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/system.slice/job_8/memory.max", "10\n");
  EXPECT_EQ(control_groups::memory_limit(root.path()), 2000);
  EXPECT_EQ(control_groups::core_limit(root.path()), 3);
}

TEST(ControlGroups, VersionOneHasAPathForEachController) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/batch\n4:memory:/slurm/job_7\n3:cpuset:/other\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "4000\n");
  for (const auto &[group, quota] : {std::pair{"batch", "200000"}, {"other", "50000"}}) {
    root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us", quota);
    root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(control_groups::memory_limit(root.path()), 4000);
  EXPECT_EQ(control_groups::core_limit(root.path()), 2);
}

} // namespace
} // namespace jiban

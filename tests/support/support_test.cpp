#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/budget.hpp"
#include "support/machine.hpp"
#include "support/pages.hpp"
#include "support/text.hpp"
#include "support/workers.hpp"
#include "worlds/source/edits.hpp"

namespace clew {
namespace {

namespace fs = std::filesystem;

TEST(DidYouMean, OffersSlipsButNotStrangers) {
  EXPECT_EQ(did_you_mean("lanturn", {"coat", "lantern"}), "did you mean 'lantern'?");
  EXPECT_EQ(did_you_mean("tkae", {"take", "talk"}), "did you mean 'take'?");
  EXPECT_EQ(did_you_mean("NOFLAG", {"flag", "noflag"}), "did you mean 'noflag'?");
  EXPECT_EQ(did_you_mean("destroy", {"drop", "gone"}), "");
}

TEST(PageArray, KeepsItsContentsAndAddsZerosAsItGrows) {
  PageArray<std::size_t> array;
  std::size_t filled = 0;
  for (const std::size_t size : {10U, 100'000U, 300'000U, 2'000'000U}) {
    array.grow(size);
    for (std::size_t i = 0; i < size; ++i) ASSERT_EQ(array[i], i < filled ? i + 1 : 0);
    for (; filled < size; ++filled) array[filled] = filled + 1;
  }
}

TEST(Workers, AnExceptionReachesTheCallerAndTheyStillWork) {
  Workers workers(4);
  EXPECT_THROW(workers.run([](unsigned worker) {
    if (worker == 3) throw OutOfBudget{};
  }),
               OutOfBudget);
  std::vector<int> visits(1000);
  workers.for_each(visits.size(), true, [&](std::size_t item, unsigned /*worker*/) { ++visits[item]; });
  EXPECT_EQ(visits, std::vector<int>(1000, 1));
}

TEST(Budget, GrantsGraceAfterTheFirstInterruptOnly) {
  std::atomic<int> interrupts = 1;
  Budget budget({.interrupts = &interrupts});
  EXPECT_TRUE(budget.attempt([&] { budget.require(); }));
  EXPECT_EQ(budget.reason(), Stop::interrupt);
  interrupts = 2;
  EXPECT_FALSE(budget.attempt([&] { budget.require(); }));
}

TEST(Budget, TheFirstInterruptEndsTheGraceOfAnotherLimit) {
  std::atomic<int> interrupts = 0;
  Budget budget({.interrupts = &interrupts});
  budget.stop(Stop::memory);
  EXPECT_TRUE(budget.attempt([&] { budget.require(); }));
  interrupts = 1;
  EXPECT_FALSE(budget.attempt([&] { budget.require(); }));
}

class FreeBytes : public ::testing::Test {
 protected:
  void SetUp() override { write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"); }
  void TearDown() override { fs::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }
  [[nodiscard]] std::uint64_t measured() const { return free_bytes(root_); }
  [[nodiscard]] unsigned threads_on(unsigned cores) const { return cores_within_quota(cores, root_); }

 private:
  fs::path root_ = fs::temp_directory_path() / ("clew-test-" + std::to_string(getpid()));
};

TEST_F(FreeBytes, IsWhatTheMachineHasWhenNoCgroupBinds) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(measured(), 8000U * 1024);
}

TEST_F(FreeBytes, HeedsAnAncestorCgroupButNotItsCache) {
  write("proc/self/cgroup", "0::/team/job\n");
  write("sys/fs/cgroup/team/job/memory.max", "5000000\n");
  write("sys/fs/cgroup/team/memory.max", "3000000\n");
  write("sys/fs/cgroup/team/memory.current", "2000000\n");
  write("sys/fs/cgroup/team/memory.stat", "anon 1500000\ninactive_file 500000\n");
  EXPECT_EQ(measured(), 1'500'000U);
}

TEST_F(FreeBytes, ReadsAVersion1CgroupFromInsideAContainer) {
  write("proc/self/cgroup", "5:cpu:/box\n4:memory:/box\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700000\n");
  EXPECT_EQ(measured(), 700'000U);
}

TEST_F(FreeBytes, StaysBelowThePointAtWhichAnyAncestorThrottles) {
  write("proc/self/cgroup", "0::/team/job\n");
  write("sys/fs/cgroup/team/job/memory.max", "5000000\n");
  write("sys/fs/cgroup/team/job/memory.high", "max\n");
  write("sys/fs/cgroup/team/memory.max", "max\n");
  write("sys/fs/cgroup/team/memory.high", "3000000\n");
  write("sys/fs/cgroup/team/memory.current", "1000000\n");
  EXPECT_EQ(measured(), 2'000'000U);
  write("sys/fs/cgroup/team/memory.current", "3000001\n");
  EXPECT_EQ(measured(), 0U);
}

using CpuQuota = FreeBytes;

TEST_F(CpuQuota, IsTheLeastOfAnyAncestorRoundedUp) {
  write("proc/self/cgroup", "0::/team/job\n");
  write("sys/fs/cgroup/team/job/cpu.max", "max 100000\n");
  EXPECT_EQ(threads_on(64), 64U);
  write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(threads_on(64), 8U);
  write("sys/fs/cgroup/team/cpu.max", "125000 50000\n");
  EXPECT_EQ(threads_on(64), 3U);
  EXPECT_EQ(threads_on(2), 2U);
  write("sys/fs/cgroup/team/job/cpu.max", "1000 100000\n");
  EXPECT_EQ(threads_on(64), 1U);
}

TEST_F(CpuQuota, ReadsAVersion1Cgroup) {
  write("proc/self/cgroup", "6:cpuset:/other\n5:cpu,cpuacct:/box\n");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
  for (const std::string group : {"other", "box", "."})
    write("sys/fs/cgroup/cpu/" + group + "/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(threads_on(64), 64U);
  write("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(threads_on(64), 4U);
}

TEST(FilesOfDiff, IsNotMisledByAChangeThatLooksLikeAHeader) {
  const std::string hunks = "@@ -1,2 +1,2 @@\n-a\n+b\n c\n@@ -9,1 +9,1 @@\n--- a/x\n+++ b/x\n";
  const std::string diff = "--- a/one\n+++ b/one\n" + hunks + "--- a/two\n+++ b/two\n" + hunks;
  const std::vector<FileDiff> files = files_of_diff(diff);
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(files[1].header, "--- a/two\n+++ b/two\n");
  EXPECT_EQ(files[0].hunks, hunks);
  EXPECT_EQ(files[1].hunks, hunks);
}

}  // namespace
}  // namespace clew

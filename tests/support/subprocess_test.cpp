#include "support/subprocess.hpp"

#include <gtest/gtest.h>

namespace clew {
namespace {

using Result = Subprocess::Result;

constexpr std::chrono::minutes kPatience(1);

bool always() { return true; }

TEST(Subprocess, TakesAndGivesMoreThanAPipeHolds) {
  std::string lines;
  for (int line = 0; line < 50'000; ++line) lines += "a line\n";
  Subprocess sort({"sort"}, "sort");
  ASSERT_EQ(sort.write(lines, always), Result::done);
  sort.close_input();
  std::string sorted;
  while (sort.read(sorted, always) == Result::done) continue;

  EXPECT_TRUE(sorted == lines);
  EXPECT_EQ(sort.await_exit(kPatience).value().code, 0);
}

TEST(Subprocess, AWriteToOneThatCouldNotRunIsAResultAndNoSignal) {
  const Subprocess missing({"/no/such/program"}, "it");

  EXPECT_EQ(missing.await_exit(kPatience).value().code, Subprocess::kCannotRun);
  EXPECT_EQ(missing.write("hello", always), Result::closed);
}

TEST(Subprocess, AWaitEndsWhenTheCallerSaysAndASignalIsToldFromACode) {
  const Subprocess silent({"cat"}, "cat");
  std::string bytes;
  int asked = 0;

  EXPECT_EQ(silent.read(bytes, [&] { return ++asked < 3; }), Result::given_up);
  EXPECT_FALSE(silent.await_exit({}));
  silent.ask_to_end();
  EXPECT_TRUE(silent.await_exit(kPatience).value().is_by_signal);
}

}  // namespace
}  // namespace clew

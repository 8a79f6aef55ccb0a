// The external-memory search's containers against the standard library's.

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "engine/explicit/external/store/visited_shard.hpp"

namespace clew::testing {
namespace {

using external::Records;
/// A mask for each cell.
using Cells = std::map<std::vector<Word>, Word>;

Task model_of_flags(unsigned flags) {
  Task task;
  const DomainId both = task.domains.add(Domain(2));
  for (unsigned flag = 0; flag < flags; ++flag) {
    const VariableId variable = task.variables.add({"f", "f", Role::flag, both});
    task.start.push_back(0);
    task.actions.add(
        {.label = "raise", .cases = {{.outcomes = {{{Step{.variable = variable, .value = 1}}}}}}});
  }
  return task;
}

Cells cells_of(const external::SharedRun& run) {
  Cells cells;
  external::RunReader reader(run.get());
  for (external::RecordSpan block = reader.next(); !block.empty(); block = reader.next()) {
    for (const Word* record = block.data(); record != block.data() + block.size(); record += run->stride) {
      const std::vector<Word> cell(record, record + run->stride - 1);
      EXPECT_TRUE(cells.empty() || cells.rbegin()->first < cell);
      cells[cell] = record[run->stride - 1];
    }
  }
  return cells;
}

TEST(ExternalStore, ABlockGivesBackItsRecordsWhicheverBitsVary) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 2000; ++round) {
    const std::size_t stride = 2 + round % 4;
    std::vector<Word> varying(stride);
    for (Word& bits : varying) {
      bits = ~Word{0};
      if (round % 5 == 0) continue;
      for (int halving = 0; halving < 3; ++halving) bits &= random();
      bits >>= random() % 64;
    }
    std::vector<Word> records((1 + random() % 300) * stride);
    for (std::size_t at = 0; at < records.size(); ++at) records[at] = random() & varying[at % stride];

    external::Bytes bytes;
    external::append_block(records, stride, bytes);
    ASSERT_TRUE(external::are_whole_blocks(bytes, stride));
    ASSERT_FALSE(external::are_whole_blocks(std::span(bytes).first(bytes.size() - 1), stride));
    bytes.resize(bytes.size() + external::kBlockPadding);
    Records read;
    external::read_block(bytes.data(), stride, read);
    ASSERT_TRUE(std::ranges::equal(read.all(), records)) << round;
  }
}

TEST(ExternalStore, CellsWithOneHashAreKeptApart) {
  Budget budget;
  external::PageStore store(external::MemoryPlan::of(1 << 20, 1, 1), {}, budget);
  std::mt19937_64 random(2);
  external::RunSorter sorter(store, 3, 3000);
  Cells expected;
  for (int added = 0; added < 20'000; ++added) {
    const std::array<Word, 3> record{random() % 9 << 60, random() % 900, Word{1} << random() % 64};
    expected[{record[0], record[1]}] |= record[2];
    sorter.add(record);
  }
  const external::SharedRun run = sorter.finish();
  EXPECT_EQ(cells_of(run), expected);
  external::RunFinder finder(run);
  for (int sought = 0; sought < 3000; ++sought) {
    const std::array<Word, 3> record{random() % 10 << 60, random() % 1000, 0};
    ASSERT_EQ(finder.mask_of(record.data()), (expected[{record[0], record[1]}]));
  }
}

void fill_and_drain(unsigned flags, std::uint64_t bytes) {
  const Task task = model_of_flags(flags);
  const SuccessorGenerator packed(task);
  const external::CellCode code(packed);
  Budget budget;
  external::PageStore store(external::MemoryPlan::of(bytes, 1, 1), {}, budget);
  external::VisitedShard visited(code, 0, 1, store);
  std::mt19937_64 random(flags);
  std::vector<Word> key(code.words());
  std::vector<Word> record(code.stride());
  Cells held;
  for (unsigned layer = 0; layer < 12; ++layer) {
    const bool drains = layer >= 8;
    if (layer == 8) visited.start_draining();
    Cells changed;
    Records offered;
    for (int state = 0; state < 5000; ++state) {
      // So few that many come twice.
      std::minstd_rand which(static_cast<std::uint32_t>(1 + random() % 30'000));
      State values = task.start;
      for (Value& value : values) value = static_cast<Value>(which() >> 8 & 1);
      packed.layout().pack(values, key.data());
      code.write(key.data(), record.data());
      offered.add(record);
      const std::vector<Word> cell(record.begin(), record.end() - 1);
      if (((held[cell] & record.back()) != 0) != drains) continue;
      held[cell] ^= record.back();
      changed[cell] |= record.back();
    }
    visited.offer(offered.all());
    ASSERT_EQ(cells_of(visited.settle()), changed) << "layer " << layer;
  }
  EXPECT_TRUE(bytes < (1U << 30) || visited.is_in_memory());
  EXPECT_TRUE(bytes > 1 || !visited.is_in_memory());
}

TEST(ExternalStore, RecordsInOrderTakeNoMoreMemoryThanOthers) {
  const Task task = model_of_flags(41);
  const SuccessorGenerator packed(task);
  const external::CellCode code(packed);
  for (const std::uint64_t bytes : {std::uint64_t{1} << 30, std::uint64_t{4} << 20}) {
    Budget budget;
    external::PageStore store(external::MemoryPlan::of(bytes, 1, 1), {}, budget);
    external::RunSorter sorter(store, code.stride(), 1 << 20);
    std::mt19937_64 random(3);
    for (int state = 0; state < 200'000; ++state) {
      std::vector<Word> key(code.words());
      key[0] = random() >> 23;
      std::vector<Word> record(code.stride());
      code.write(key.data(), record.data());
      sorter.add(record);
    }
    const external::SharedRun run = sorter.finish();
    const auto offer_all = [&](external::VisitedShard& visited) {
      external::RunReader reader(run.get());
      for (external::RecordSpan block = reader.next(); !block.empty(); block = reader.next())
        visited.offer(block);
      return visited.settle();
    };
    external::VisitedShard accepting(code, 0, 1, store);
    external::VisitedShard offered(code, 0, 1, store);
    accepting.accept(run);
    EXPECT_EQ(cells_of(offer_all(offered)), cells_of(run));
    EXPECT_EQ(offer_all(accepting), nullptr);
    EXPECT_EQ(offer_all(offered), nullptr);
    EXPECT_EQ(offered.is_in_memory(), bytes > (4U << 20));
    EXPECT_TRUE(!offered.is_in_memory() || store.table_bytes() < (24U << 20));
  }
}

TEST(ExternalStore, AVisitedShardIsExactInAnyMemoryAndForAnyKey) {
  for (const unsigned flags : {18U, 41U, 64U, 90U, 200U}) {
    for (const std::uint64_t bytes : {1U, 500'000U, 1U << 30}) {
      SCOPED_TRACE(std::to_string(flags) + " flags in " + std::to_string(bytes));
      fill_and_drain(flags, bytes);
    }
  }
}

}  // namespace
}  // namespace clew::testing

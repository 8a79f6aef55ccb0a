#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "engine/successor/guard_table.hpp"
#include "engine/successor/key_table.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

// Every thread adds the same keys at about the same moment, which is the hardest case for the table.
TEST(KeyTable, GivesEachKeyOneIdWhileThreadsRaceAndItGrows) {
  constexpr std::size_t kKeys = 100'000;
  constexpr std::size_t kBatch = 50;
  constexpr unsigned kThreads = 8;
  std::vector<Word> keys;
  for (Word i = 0; i < kKeys; ++i) keys.insert(keys.end(), {i % 317, i / 317 << 40});
  Workers workers(kThreads);
  KeyTable table(2, keys.data(), 1024);
  std::vector<Range> hands(kThreads);
  std::vector<std::vector<KeyId>> ids(kThreads, std::vector<KeyId>(kKeys));
  std::vector<std::size_t> done(kThreads);

  while (std::ranges::min(done) < kKeys) {
    workers.run([&](unsigned worker) {
      std::vector<std::uint64_t> scratch(2 * kBatch);
      for (std::size_t& at = done[worker]; at < kKeys; at += kBatch) {
        if (!table.intern<2>(&keys[2 * at], kBatch, &ids[worker][at], hands[worker], scratch.data())) return;
      }
    });
    table.grow(table.ids().capacity() * 2, hands, workers);
  }

  for (const auto& seen : ids) EXPECT_EQ(seen, ids[0]);
  EXPECT_EQ(table.find(&keys[2 * 777]), ids[0][777]);
  EXPECT_EQ(table.find(std::array<Word, 2>{318, 0}.data()), std::nullopt);
  EXPECT_EQ(std::set(ids[0].begin(), ids[0].end()).size(), kKeys);
  for (std::size_t i = 0; i < kKeys; ++i) {
    ASSERT_TRUE(std::equal(&keys[2 * i], &keys[2 * i] + 2, table.key_of(ids[0][i])));
  }
}

TEST(GuardTable, AgreesWithItsTestsWithOrWithoutTables) {
  std::mt19937 random(1);  // NOLINT(cert-msc*): the test must repeat.
  ValueSets possible;
  for (const std::size_t size : {2U, 3U, 1U, 700U, 2U, 2U, 17U, 256U, 5U, 70'000U, 9U, 300U, 2U}) {
    possible.emplace_back(size).set();
  }
  const KeyLayout layout(possible);
  const auto any_value = [&](VariableId variable) {
    return static_cast<Value>(random() % std::min<std::size_t>(possible[variable].size(), 4));
  };
  std::vector<Condition> conditions(GuardTable::kWidth);
  std::vector<PackedCondition> packed;
  for (Condition& condition : conditions) {
    for (auto tests = random() % 4; tests > 0; --tests) {
      const auto variable = static_cast<VariableId>(random() % possible.size());
      const std::set values{any_value(variable), any_value(variable)};
      condition.push_back({variable, {values.begin(), values.end()}, random() % 2 == 0});
    }
    packed.push_back(pack_condition(layout, condition));
  }

  const GuardTable with_tables = GuardTableMaker().make_one(packed);
  const GuardTable without_tables = GuardTableMaker(false, 0).make_one(packed);
  const GuardTable by_bytes = GuardTableMaker(true).make_one(packed);
  for (int trial = 0; trial < 2000; ++trial) {
    State state;
    for (const VariableId variable : possible.ids()) state.push_back(any_value(variable));
    std::vector<Word> key(layout.words());
    layout.pack(state, key.data());
    std::uint64_t expected = 0;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      expected |= std::uint64_t{holds(conditions[i], state)} << i;
    }
    ASSERT_EQ(layout.unpack(key.data()), state);
    ASSERT_EQ(with_tables.holding(key.data()), expected);
    ASSERT_EQ(without_tables.holding(key.data()), expected);
    ASSERT_EQ(by_bytes.holding_by_bytes(key.data()), expected);
  }
}

}  // namespace
}  // namespace clew

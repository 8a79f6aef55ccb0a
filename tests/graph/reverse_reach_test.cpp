#include "graph/reachability.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/plain_search.hpp"

namespace clew {
namespace {

using Rows = std::vector<std::vector<std::uint32_t>>;

ActionGraph graph_of(const Rows& rows, std::uint32_t layer_size) {
  const auto states = static_cast<std::uint32_t>(rows.size());
  ActionGraph graph;
  graph.grow(states);
  std::vector<EdgeStore> stores(1);
  for (std::uint32_t layer = 0; layer < states; layer += layer_size) {
    std::vector<clew::Run> runs;
    const std::uint32_t layer_end = std::min(layer + layer_size, states);
    for (std::uint32_t first = layer; first < layer_end; first += 100) {
      const Range ids{first, std::min(first + 100, layer_end)};
      std::vector<StateId> targets;
      for (std::uint32_t id = ids.begin; id < ids.end; ++id) {
        for (const std::uint32_t target : rows[id]) targets.push_back(StateId{target});
        graph.states()[id] = StateId{id};
        graph.row_ends()[id] = static_cast<std::uint32_t>(targets.size());
      }
      StateId* stored = stores[0].reserve(targets.size());
      std::ranges::copy(targets, stored);
      stores[0].commit(targets.size());
      runs.push_back({ids, stored});
    }
    graph.add_layer(runs);
  }
  graph.seal(states, std::move(stores));
  return graph;
}

/// Returns how many states reach `goal`.
std::uint64_t expect_plain_answer(const Rows& rows, std::uint32_t goal, std::uint32_t layer_size) {
  PlainSpace plain{.states = std::vector<State>(rows.size())};
  for (std::size_t from = 0; from < rows.size(); ++from) {
    for (const std::uint32_t to : rows[from]) plain.edges.push_back({from, to, {}});
  }
  std::vector<bool> expected(rows.size());
  expected[goal] = true;
  expected = plain.reaching(expected);

  const ActionGraph graph = graph_of(rows, layer_size);
  std::uint64_t reaching = 0;
  for (const unsigned threads : {1U, 2U, 8U}) {
    Workers workers(threads);
    Budget budget;
    Sweeper sweeper(workers, budget);
    StateSet marked(rows.size());
    marked.insert(StateId{goal});
    add_states_reaching(graph, marked, sweeper);
    std::vector<bool> found;
    for (std::uint32_t id = 0; id < rows.size(); ++id) found.push_back(marked.contains(StateId{id}));
    EXPECT_EQ(found, expected) << threads << " threads";
    reaching = marked.size();
  }
  return reaching;
}

TEST(ReverseReach, AgreesWithAPlainSearchOnRandomGraphs) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::mt19937 random(seed);
    Rows rows(20'000);
    for (auto& row : rows) {
      for (auto edges = random() % (3 + seed % 3); edges > 0; --edges) {
        row.push_back(static_cast<std::uint32_t>(random() % rows.size()));
      }
    }
    expect_plain_answer(rows, rows[seed].empty() ? 0 : rows[seed][0], seed % 2 == 0 ? 5000 : 7);
  }
}

// Each sweep gains one step here, so only turning the edges round can finish it in reasonable time.
TEST(ReverseReach, FollowsAPathThatTurnsAtEveryStep) {
  constexpr std::uint32_t kHalf = 100'000;
  constexpr std::uint32_t kFan = 5000;
  Rows rows(2 * kHalf + 2 * kFan + 1);
  for (std::uint32_t i = 0; i < kHalf; ++i) {
    rows[i] = {kHalf + i};
    if (i + 1 < kHalf) rows[kHalf + i] = {i + 1};
  }
  // A wide fan leads into the far end, so that the search backward is shared among threads too.
  for (std::uint32_t i = 0; i < kFan; ++i) {
    rows[2 * kHalf + i] = {0};
    rows[2 * kHalf + kFan + i] = {2 * kHalf + i, 2 * kHalf + (i + 1) % kFan};
  }
  EXPECT_EQ(expect_plain_answer(rows, 2 * kHalf - 1, kHalf), rows.size() - 1);
}

std::uint64_t states_forced_into(const Rows& rows, std::uint32_t goal, std::uint32_t layer_size,
                                 unsigned threads) {
  Workers workers(threads);
  Budget budget;
  Sweeper sweeper(workers, budget);
  StateSet marked(rows.size());
  marked.insert(StateId{goal});
  add_states_forced_into(graph_of(rows, layer_size), marked, sweeper);
  return marked.size();
}

// The same turning path, so the edges are turned round here too.
TEST(ReverseReach, AStateIsForcedInOnlyIfAllItsEdgesAre) {
  constexpr std::uint32_t kHalf = 50'000;
  constexpr std::uint32_t kFan = 5000;
  constexpr std::uint32_t kDeadEnd = 2 * kHalf + 3 * kFan;
  Rows rows(kDeadEnd + 1);
  for (std::uint32_t i = 0; i < kHalf; ++i) {
    rows[i] = {kHalf + i, kHalf + i, 2 * kHalf - 1};
    if (i + 1 < kHalf) rows[kHalf + i] = {i + 1};
  }
  for (std::uint32_t i = 0; i < kFan; ++i) {
    rows[2 * kHalf + i] = {0, i};
    rows[2 * kHalf + kFan + i] = {2 * kHalf + i, 2 * kHalf + kFan + (i + 1) % kFan};
    rows[2 * kHalf + 2 * kFan + i] = {2 * kHalf + i, kDeadEnd};
  }
  for (const unsigned threads : {1U, 2U, 8U})
    EXPECT_EQ(states_forced_into(rows, 2 * kHalf - 1, kHalf, threads), 2 * kHalf + kFan);
}

}  // namespace
}  // namespace clew

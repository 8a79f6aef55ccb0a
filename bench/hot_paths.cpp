// The engine's hot paths, one at a time. compare.py measures whole runs.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "engine/explicit/explorer.hpp"
#include "graph/reachability.hpp"
#include "worlds/formats.hpp"

namespace clew {
namespace {

/// A ring of rooms, and `things` things that can be dropped in any of them.
std::string ring_tale(int rooms, int things) {
  std::string text = "const WORLD = { start: 'r0', win: { flag: 'won' }, rooms: {\n";
  for (int room = 0; room < rooms; ++room) {
    text += fmt::format("r{}: {{ exits: {{ on: {{ to: 'r{}' }}, back: {{ to: 'r{}' }} }} }},\n", room,
                        (room + 1) % rooms, (room + rooms - 1) % rooms);
  }
  text += "}, things: {\n";
  for (int thing = 0; thing < things; ++thing) {
    text += fmt::format(
        "t{0}: {{ at: 'r{1}', verbs: {{ take: {{ do: [{{ take: 't{0}' }}] }}, "
        "drop: {{ where: 'inv', do: [{{ drop: 't{0}' }}] }} }} }},\n",
        thing, thing % rooms);
  }
  return text +
         "bell: { at: 'r1', verbs: { ring: { if: { has: ['t0', 't1'] }, do: [{ win: true }] } } } } };";
}

World read_text(const std::string& text) {
  Diagnostics ignored;
  return read_world("ring.js", {.texts = {{"ring.js", text}}}, ignored).value();
}

/// A world of two million states, explored.
struct Explored {
  explicit Explored(std::int64_t threads) : workers(static_cast<unsigned>(threads)) {}

  World world = read_text(ring_tale(10, 5));
  SuccessorGenerator generator{world};
  Workers workers;
  Budget budget;
  std::unique_ptr<StateGraph> space = explore(generator, {}, workers, budget);
};

void count_items(benchmark::State& state, std::uint64_t each_time) {
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(each_time));
}

void BM_ReadLantern(benchmark::State& state) {
  const std::string text = ring_tale(500, 200);
  while (state.KeepRunning()) benchmark::DoNotOptimize(read_text(text));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}
BENCHMARK(BM_ReadLantern)->Unit(benchmark::kMillisecond);

// Items are edges.
void BM_Expand(benchmark::State& state) {
  const Explored ring(1);
  KeyReader key_of(ring.space->cells);
  while (state.KeepRunning()) {
    for (const Run& run : ring.space->graph.runs()) {
      for (const StateId id : ring.space->graph.states(run)) {
        const Word* key = key_of(id);
        ring.generator.for_each_rule(ring.generator.page(key), key, [&](const PackedRule& rule) {
          benchmark::DoNotOptimize(rule.effect.first.of(key[0]));
        });
      }
    }
  }
  count_items(state, ring.space->graph.edge_count());
}
BENCHMARK(BM_Expand)->Unit(benchmark::kMillisecond);

// Items are lookups of random keys. The arguments are the keys in the table, and in one batch.
void BM_InternBatch(benchmark::State& state) {
  const auto size = static_cast<std::size_t>(state.range(0));
  const auto batch = static_cast<std::size_t>(state.range(1));
  const Word start = 0;
  KeyTable table(1, &start, size + 2 * KeyTable::kLargestBlock);
  Range hand;
  std::vector<Word> keys(batch);
  std::vector<KeyId> ids(batch);
  std::vector<std::uint64_t> scratch(2 * batch);
  const auto intern = [&](const auto& next_key) {
    for (Word& key : keys) key = next_key() & (size - 1);
    benchmark::DoNotOptimize(table.intern<1>(keys.data(), batch, ids.data(), hand, scratch.data()));
  };
  for (Word key = 0; key < size;) intern([&] { return key++; });
  Word random = 1;
  while (state.KeepRunning()) intern([&] { return (random = random * 6364136223846793005U + 1) >> 24; });
  count_items(state, batch);
}
BENCHMARK(BM_InternBatch)->ArgsProduct({{1 << 14, 1 << 24}, {1, 256}});

// In these two, items are edges, and the argument is threads.
void BM_Explore(benchmark::State& state) {
  Explored ring(state.range(0));
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(explore(ring.generator, {}, ring.workers, ring.budget));
  }
  count_items(state, ring.space->graph.edge_count());
}
BENCHMARK(BM_Explore)->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

void BM_ReverseReach(benchmark::State& state) {
  Explored ring(state.range(0));
  Sweeper sweeper(ring.workers, ring.budget);
  while (state.KeepRunning()) {
    StateSet goals(ring.space->graph.id_limit());
    goals.insert_all(ring.space->won);
    add_states_reaching(ring.space->graph, goals, sweeper);
  }
  count_items(state, ring.space->graph.edge_count());
}
BENCHMARK(BM_ReverseReach)->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace clew

#include "engine/random/walk_graph.hpp"

#include <algorithm>
#include <limits>

#include "engine/explicit/key_table.hpp"

namespace clew {
namespace {

/// The moves of some neighbouring states, with keys for targets. Positions count from the first of them.
struct alignas(kThreadAlignment) Sheaf {
  std::vector<std::uint64_t> row_ends;
  std::vector<double> round_chance;
  std::vector<Word> targets;
  std::vector<double> chances;
  std::vector<WalkGraph::Blame> blames;
  std::uint64_t edges = 0;
};

class WalkGraphMaker {
 public:
  WalkGraphMaker(const PackedRules& packed, std::uint64_t max_states, Workers& workers, Budget& budget)
      : packed_(packed),
        words_(packed.layout().words()),
        max_states_(std::min(max_states, kMostStates)),
        workers_(workers),
        budget_(budget),
        table_(words_, packed.start().data(), kFirstCapacity) {}

  // Threads make the moves, and one numbers their targets, so that no number depends on a race.
  WalkGraph make() && {
    std::vector<Sheaf> sheaves(kSheavesAtOnce);
    for (std::size_t done = 0; done < states();) {
      if (states() > max_states_) budget_.stop(Stop::capacity);
      budget_.count_states(states());
      budget_.require();
      const std::size_t end = std::min(states(), done + kSheavesAtOnce * kStatesInSheaf);
      const std::size_t count = (end - done + kStatesInSheaf - 1) / kStatesInSheaf;
      workers_.for_each(count, count >= 8, [&](std::size_t sheaf, unsigned /*worker*/) {
        const std::size_t first = done + sheaf * kStatesInSheaf;
        budget_.require();
        expand(first, std::min(first + kStatesInSheaf, end), sheaves[sheaf]);
      });
      for (std::size_t sheaf = 0; sheaf < count; ++sheaf) take(sheaves[sheaf]);
      done = end;
    }
    make_room(graph_.keys, states() * words_);
    for (std::size_t state = 0; state < states(); ++state) {
      graph_.keys.insert(graph_.keys.end(), key_of(state), key_of(state) + words_);
    }
    // Two quotients and their product are each rounded by half an epsilon, and so may be two totals.
    graph_.chain.chance_error = 3 * std::numeric_limits<double>::epsilon();
    return std::move(graph_);
  }

 private:
  static constexpr std::size_t kStatesInSheaf = 256;
  static constexpr std::size_t kSheavesAtOnce = 64;
  static constexpr std::size_t kFirstCapacity = 1024;
  static constexpr std::uint64_t kMostStates = std::uint64_t{1} << 30;
  // The table's first block holds only the start.
  static constexpr std::uint32_t kUnusedIds = KeyTable::kLargestBlock - 1;

  [[nodiscard]] std::size_t states() const { return hand_.begin - kUnusedIds; }
  [[nodiscard]] const Word* key_of(std::size_t state) const {
    return table_.keys().at(static_cast<KeyId>(state == 0 ? 0 : state + kUnusedIds));
  }

  void expand(std::size_t first, std::size_t end, Sheaf& sheaf) const {
    sheaf.row_ends.clear();
    sheaf.round_chance.clear();
    sheaf.targets.clear();
    sheaf.chances.clear();
    sheaf.blames.clear();
    sheaf.edges = 0;
    std::vector<const PackedRules::Choice*> choices(packed_.rules().task.actions.size());
    std::vector<Word> spare(words_);
    for (std::size_t state = first; state < end; ++state) {
      const Word* const key = key_of(state);
      const PackedRules::Menu menu = packed_.list(packed_.page(key), key, choices.data(), spare.data());
      const std::size_t size = packed_.end_at(key, menu).stops() ? 0 : menu.size;
      std::uint64_t total = 0;
      std::uint64_t starting = 0;
      for (std::size_t at = 0; at < size; ++at) {
        total += choices[at]->weight.in(key);
        if (choices[at]->starts_round) starting += choices[at]->weight.in(key);
      }
      for (std::size_t at = 0; at < size; ++at) {
        add_moves(state, *choices[at], choices[at]->weight.in(key) / static_cast<double>(total), sheaf);
      }
      sheaf.round_chance.push_back(size == 0 ? 0
                                             : static_cast<double>(starting) / static_cast<double>(total));
      sheaf.row_ends.push_back(sheaf.chances.size());
    }
  }

  void add_moves(std::size_t state, const PackedRules::Choice& choice, double chance, Sheaf& sheaf) const {
    const Word* const key = key_of(state);
    const auto& finding_of = packed_.rules().finding_of;
    std::uint64_t total = 0;
    for (const PackedOutcome& outcome : choice.outcomes) total += outcome.weight.in(key);
    const std::size_t first = sheaf.targets.size();
    for (const PackedOutcome& outcome : choice.outcomes) {
      const std::uint32_t weight = outcome.weight.in(key);
      if (weight == 0) continue;
      if (!finding_of.empty() && finding_of[choice.action]) {
        sheaf.blames.push_back({*finding_of[choice.action], sheaf.chances.size()});
      }
      sheaf.chances.push_back(chance * (weight / static_cast<double>(total)));
      for (std::size_t word = 0; word < words_; ++word) sheaf.targets.push_back(0);
      Word* const next = sheaf.targets.data() + sheaf.targets.size() - words_;
      bool is_edge = outcome.effect.apply(key, next, words_);
      for (const Word* other = sheaf.targets.data() + first; is_edge && other != next; other += words_) {
        is_edge = !std::equal(next, next + words_, other);
      }
      if (is_edge) ++sheaf.edges;
    }
  }

  void take(const Sheaf& sheaf) {
    const std::size_t moves = sheaf.chances.size();
    ids_.resize(moves);
    scratch_.resize(2 * moves);
    while (!table_.intern<0>(sheaf.targets.data(), moves, ids_.data(), hand_, scratch_.data())) {
      if (states() > max_states_) budget_.stop(Stop::capacity);
      const std::size_t capacity = 2 * table_.ids().capacity();
      budget_.require(KeyTable::index_bytes(capacity) + capacity / 2 * words_ * sizeof(Word));
      table_.grow(capacity, {}, workers_);
    }

    MarkovChain& chain = graph_.chain;
    const std::uint64_t before = chain.targets.size();
    make_room(chain.targets, moves);
    for (const KeyId id : ids_) {
      chain.targets.push_back(id == KeyId{0} ? 0 : static_cast<std::uint32_t>(id) - kUnusedIds);
    }
    make_room(chain.chances, moves);
    chain.chances.insert(chain.chances.end(), sheaf.chances.begin(), sheaf.chances.end());
    make_room(chain.row_starts, sheaf.row_ends.size());
    for (const std::uint64_t end : sheaf.row_ends) chain.row_starts.push_back(before + end);
    make_room(graph_.round_chance, sheaf.round_chance.size());
    graph_.round_chance.insert(graph_.round_chance.end(), sheaf.round_chance.begin(),
                               sheaf.round_chance.end());
    make_room(graph_.blames, sheaf.blames.size());
    for (const WalkGraph::Blame& blame : sheaf.blames) {
      graph_.blames.push_back({blame.finding, before + blame.move});
    }
    graph_.edges += sheaf.edges;
  }

  template <class T>
  void make_room(std::vector<T>& items, std::size_t more) {
    if (items.size() + more <= items.capacity()) return;
    budget_.require((items.size() + more) * sizeof(T));
    items.reserve(2 * items.size() + more);
  }

  const PackedRules& packed_;
  std::size_t words_;
  std::uint64_t max_states_;
  Workers& workers_;
  Budget& budget_;
  KeyTable table_;
  Range hand_{KeyTable::kLargestBlock, KeyTable::kLargestBlock};
  std::vector<KeyId> ids_;
  std::vector<std::uint64_t> scratch_;
  WalkGraph graph_;
};

}  // namespace

WalkGraph walk_graph(const PackedRules& packed, std::uint64_t max_states, Workers& workers, Budget& budget) {
  return WalkGraphMaker(packed, max_states, workers, budget).make();
}

}  // namespace clew

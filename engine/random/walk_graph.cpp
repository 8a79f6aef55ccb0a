#include "engine/random/compiled_walks.hpp"

#include <limits>

#include "engine/successor/key_table.hpp"

namespace clew {
namespace {

/// The moves of some neighbouring states, with keys for targets. Positions count from the first of them.
struct alignas(kThreadAlignment) Rows {
  std::vector<std::uint64_t> ends;
  std::vector<double> round_chance;
  std::vector<Word> targets;
  std::vector<double> chances;
  std::vector<WalkGraph::Blame> blames;
  std::uint64_t edges = 0;
};

class WalkGraphMaker {
 public:
  WalkGraphMaker(const CompiledWalks& walks, std::uint64_t max_states, Workers& workers, Budget& budget)
      : walks_(walks), max_states_(std::min(max_states, kMostStates)), workers_(workers), budget_(budget) {}

  // Threads make the moves, and one numbers their targets, so that no number depends on a race.
  WalkGraph make() && {
    std::vector<Rows> pieces(kPiecesAtOnce);
    for (std::size_t done = 0; done < states();) {
      if (states() > max_states_) budget_.stop(Stop::capacity);
      budget_.count_states(states());
      budget_.require();
      const std::size_t end = std::min(states(), done + kPiecesAtOnce * kStatesInAPiece);
      const std::size_t count = (end - done + kStatesInAPiece - 1) / kStatesInAPiece;
      workers_.for_each(count, count >= 8, [&](std::size_t piece, unsigned /*worker*/) {
        const std::size_t first = done + piece * kStatesInAPiece;
        budget_.require();
        expand(first, std::min(first + kStatesInAPiece, end), pieces[piece]);
      });
      for (std::size_t piece = 0; piece < count; ++piece) take(pieces[piece]);
      done = end;
    }
    make_room(graph_.keys, states() * walks_.words);
    for (std::size_t state = 0; state < states(); ++state)
      graph_.keys.insert(graph_.keys.end(), key_of(state), key_of(state) + walks_.words);
    // Two quotients and their product are each rounded by half an epsilon, and so may be two totals.
    graph_.chain.chance_error = 3 * std::numeric_limits<double>::epsilon();
    return std::move(graph_);
  }

 private:
  static constexpr std::size_t kStatesInAPiece = 256;
  static constexpr std::size_t kPiecesAtOnce = 64;
  static constexpr std::size_t kFirstCapacity = 1024;
  static constexpr std::uint64_t kMostStates = std::uint64_t{1} << 30;
  // The table's first block holds only the start.
  static constexpr std::uint32_t kUnusedIds = KeyTable::kLargestBlock - 1;

  [[nodiscard]] std::size_t states() const { return hand_.begin - kUnusedIds; }
  [[nodiscard]] const Word* key_of(std::size_t state) const {
    return table_.key_of(static_cast<KeyId>(state == 0 ? 0 : state + kUnusedIds));
  }

  void expand(std::size_t first, std::size_t end, Rows& rows) const {
    MoveFinder finder(walks_);
    for (std::size_t state = first; state < end; ++state) {
      const Word* const key = key_of(state);
      const MoveFinder::Rules rules = finder.at(key).first;
      std::uint64_t total = 0;
      std::uint64_t starting = 0;
      for (const PackedRule* rule : rules) {
        total += walks_.weight_of(*rule, key);
        if (rule->starts_round) starting += walks_.weight_of(*rule, key);
      }
      const auto share = [&](std::uint64_t weight) {
        return static_cast<double>(weight) / static_cast<double>(total);
      };
      for (const PackedRule* rule : rules) add_moves(key, *rule, share(walks_.weight_of(*rule, key)), rows);
      rows.round_chance.push_back(rules.empty() ? 0 : share(starting));
      rows.ends.push_back(rows.chances.size());
    }
  }

  void add_moves(const Word* key, const PackedRule& rule, double chance, Rows& rows) const {
    const std::size_t words = walks_.words;
    const std::span<const PackedOutcome> outcomes = walks_.generator.outcomes_of(rule, key);
    std::uint64_t total = 0;
    for (const PackedOutcome& outcome : outcomes) total += outcome.weight.in(key);
    const std::size_t first = rows.targets.size();
    for (const PackedOutcome& outcome : outcomes) {
      const std::uint32_t weight = outcome.weight.in(key);
      if (weight == 0) continue;
      if (const auto finding = walks_.rules.finding_with(rule.action))
        rows.blames.push_back({*finding, rows.chances.size()});
      rows.chances.push_back(chance * (weight / static_cast<double>(total)));
      for (std::size_t word = 0; word < words; ++word) rows.targets.push_back(0);
      Word* const next = &rows.targets[rows.targets.size() - words];
      if (walks_.generator.apply(outcome, key, next) &&
          is_first_of_its_value(&rows.targets[first], next, words))
        ++rows.edges;
    }
  }

  /// Empties `rows`.
  void take(Rows& rows) {
    const std::size_t moves = rows.chances.size();
    ids_.resize(moves);
    scratch_.resize(2 * moves);
    while (!table_.intern<0>(rows.targets.data(), moves, ids_.data(), hand_, scratch_.data())) {
      if (states() > max_states_) budget_.stop(Stop::capacity);
      const std::size_t capacity = 2 * table_.ids().capacity();
      budget_.require(KeyTable::index_bytes(capacity) + capacity / 2 * walks_.words * sizeof(Word));
      table_.grow(capacity, {}, workers_);
    }
    rows.targets.clear();

    MarkovChain& chain = graph_.chain;
    for (std::uint64_t& end : rows.ends) end += chain.targets.size();
    for (WalkGraph::Blame& blame : rows.blames) blame.move += chain.targets.size();
    make_room(chain.targets, moves);
    for (const KeyId id : ids_)
      chain.targets.push_back(id == KeyId{0} ? 0 : static_cast<std::uint32_t>(id) - kUnusedIds);
    move_into(chain.chances, rows.chances);
    move_into(chain.row_starts, rows.ends);
    move_into(graph_.round_chance, rows.round_chance);
    move_into(graph_.blames, rows.blames);
    graph_.edges += std::exchange(rows.edges, 0);
  }

  template <class T>
  void make_room(std::vector<T>& items, std::size_t more) {
    if (items.size() + more <= items.capacity()) return;
    budget_.require((items.size() + more) * sizeof(T));
    items.reserve(2 * items.size() + more);
  }

  template <class T>
  void move_into(std::vector<T>& items, std::vector<T>& more) {
    make_room(items, more.size());
    items.insert(items.end(), more.begin(), more.end());
    more.clear();
  }

  const CompiledWalks& walks_;
  std::uint64_t max_states_;
  Workers& workers_;
  Budget& budget_;
  KeyTable table_{walks_.words, walks_.start.data(), kFirstCapacity};
  Range hand_{KeyTable::kLargestBlock, KeyTable::kLargestBlock};
  std::vector<KeyId> ids_;
  std::vector<std::uint64_t> scratch_;
  WalkGraph graph_;
};

}  // namespace

WalkGraph walk_graph(const CompiledWalks& walks, std::uint64_t max_states, Workers& workers, Budget& budget) {
  return WalkGraphMaker(walks, max_states, workers, budget).make();
}

}  // namespace clew

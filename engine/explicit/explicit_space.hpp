#pragma once

// What the search in memory and the external-memory search answer alike. Each only hands out keys and edges.

#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/explicit/external/ranks/communicator.hpp"
#include "engine/state_space.hpp"
#include "engine/successor/successor_generator.hpp"
#include "support/workers.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// An edge between two keys, which it does not own.
struct EdgeView {
  Choice choice;
  const Word* from;
  const Word* to;
  std::uint32_t depth = 0;  ///< Of `from`, where that is known.
};

/// No search keeps the labels of edges, so this makes them again. For one thread.
class LabelledEdges {
 public:
  explicit LabelledEdges(const SuccessorGenerator& generator) : generator_(generator) {}

  /// In the order of the state's row. Valid until the next call.
  const std::vector<EdgeView>& from(const Word* key) {
    generator_.expand_labelled(key, actions_, targets_);
    edges_.clear();
    for (std::size_t edge = 0; edge < actions_.size(); ++edge) {
      const bool is_further_result = edge > 0 && actions_[edge - 1] == actions_[edge];
      const Choice choice{actions_[edge], is_further_result ? edges_.back().choice.result + 1 : 0};
      edges_.push_back({choice, key, &targets_[edge * generator_.layout().words()]});
    }
    return edges_;
  }

 private:
  const SuccessorGenerator& generator_;
  std::vector<ActionId> actions_;
  std::vector<Word> targets_;
  std::vector<EdgeView> edges_;
};

// These are called from any worker.
using KeyTest = std::function<bool(const Word* key)>;
/// Takes up to 64 states: `key` with the position of each bit of `mask` in its low bits. It may change those,
/// and returns whether it wants more.
using BatchVisitor = std::function<bool(Word* key, Word mask, unsigned worker)>;
using EdgeVisitor = std::function<void(const EdgeView& edge, unsigned worker)>;

/// Some edges that have been found and kept. It shows the visitor those of one action, or all.
using EdgeSet = std::function<void(std::optional<ActionId>, const EdgeVisitor&)>;

/// Shows `visit` each key of a batch that passes `filter`, until it returns false.
template <class Visit>
bool for_keys_in(Word* key, Word mask, const GuardTable& filter, const Visit& visit) {
  for (const Word first = key[0]; mask != 0; mask &= mask - 1) {
    key[0] = first | static_cast<unsigned>(std::countr_zero(mask));
    if (filter.holding(key) != 0 && !visit(key)) return false;
  }
  return true;
}

/// As the interpreter's holds(), but it reads only the variables that `condition` tests.
[[nodiscard]] bool holds_in_key(const Condition& condition, const KeyLayout& layout, const Word* key);

/// Numbers the parts that a quotient may have, one for each group and fate. Safe from any worker.
class QuotientSlots {
 public:
  static constexpr std::size_t kFates = 4;

  QuotientSlots(const KeyLayout& layout, const std::vector<Condition>& groups, unsigned workers)
      : links(workers), groups_(groups.size()), tables_(guard_tables_for(layout, groups)) {}

  [[nodiscard]] std::size_t of(const Word* key, Fate fate) const {
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      if (const std::uint64_t holding = tables_[table].holding(key); holding != 0) {
        return (table * GuardTable::kWidth + static_cast<unsigned>(std::countr_zero(holding))) * kFates +
               index_of(fate);
      }
    }
    return groups_ * kFates + index_of(fate);
  }
  void link(std::size_t from, std::size_t to, ActionId action, unsigned worker) {
    ActionId& first = links[worker].try_emplace(from << 32 | to, action).first->second;
    first = std::min(first, action);
  }

  /// The first action of any edge between each two slots, by `from << 32 | to`.
  PerWorker<std::unordered_map<std::uint64_t, ActionId>> links;

 private:
  std::size_t groups_;
  std::vector<GuardTable> tables_;
};

/// Where several ranks share the states, each has one of these, and all make each call together.
class ExplicitSpace : public StateSpace {
 public:
  ValueSets values_of(const Selection& states, std::optional<VariableId> only) final;
  std::vector<bool> answer(const std::vector<Question>& questions) final;
  std::optional<Count> blocked_states() final;
  std::vector<Departure> departures(const Condition& condition) final;
  std::vector<State> safe_examples(const Condition& condition) final;
  std::optional<Quotient> quotient(const std::vector<Condition>& groups, bool with_links) final;
  std::vector<ActionId> fatal_actions() final;
  std::optional<FatalMove> fatal_move(ActionId action, const std::vector<Condition>& causes) final;

 protected:
  using Key = std::vector<Word>;
  /// The first four are the fates. Until find_stuck(), all that is no ending is safe.
  enum class Among { safe, stuck, won, lost, all, dead_ends };

  /// `ranks` is null if this one has all the states.
  ExplicitSpace(std::unique_ptr<const SuccessorGenerator> generator, unsigned workers,
                external::Communicator* ranks);

  /// Shows `visit` this rank's states, but for cells in which none can meet `condition`. A dead end is no
  /// ending, and has no edge.
  virtual void scan(Among states, const Condition& condition, const BatchVisitor& visit) = 0;
  [[nodiscard]] virtual EdgeSet find_fatal_edges() = 0;
  /// The edges of `action` from a safe state to one that is not stuck. Only their sources are asked for, and
  /// all of those meet `offered`.
  [[nodiscard]] virtual EdgeSet find_harmless_edges(ActionId action, const Condition& offered) = 0;
  /// The edges that departures() is about.
  [[nodiscard]] virtual EdgeSet find_departing_edges(const Condition& condition) = 0;
  /// Links the slots at the ends of each edge, where they differ.
  virtual void link_slots(QuotientSlots& slots) = 0;

  /// Calls `visit(key, worker)` for this rank's states that meet `condition`, until it returns false.
  template <class Visit>
  void for_each_key(Among states, const Condition& condition, const Visit& visit) {
    const GuardTable filter = guard_table_for(layout_, condition);
    scan(states, condition, [&](Word* first, Word mask, unsigned worker) {
      return for_keys_in(first, mask, filter, [&](Word* key) { return visit(key, worker); });
    });
  }
  /// Drops the edges that were found. They are found again when they are needed.
  void forget_edges() { fatal_ = harmless_ = nullptr; }
  /// Tells the endings that `target` is about. It must outlive the test.
  [[nodiscard]] KeyTest ending_test(const Target& target) const;

  std::unique_ptr<const SuccessorGenerator> generator_;
  const KeyLayout& layout_ = generator_->layout();
  unsigned workers_;
  bool has_seen_all_cases_ = true;  ///< Whether `generator_` has expanded every state that some rank has.

 private:
  struct KeptEdge;

  /// The items of all ranks.
  template <class T>
  [[nodiscard]] std::vector<T> gathered(std::vector<T> own) {
    if (ranks_ == nullptr) return own;
    std::vector<T> all;
    for (const std::vector<T>& some : ranks_->gather(own)) all.insert(all.end(), some.begin(), some.end());
    return all;
  }
  [[nodiscard]] const EdgeSet& fatal_edges() { return fatal_ ? fatal_ : fatal_ = find_fatal_edges(); }
  [[nodiscard]] const EdgeSet& harmless_edges(ActionId action);
  /// The values at one end of `edges` or, if that is empty, in `states` themselves.
  [[nodiscard]] ValueSets tally_values(const Selection& states, const EdgeSet& edges,
                                       std::optional<VariableId> only);
  /// For each action, or just for `only`: its soonest edge, and of those the one from the least state.
  [[nodiscard]] std::map<ActionId, FatalMove> first_moves(const EdgeSet& edges,
                                                          std::optional<ActionId> only = {});

  external::Communicator* ranks_;
  EdgeSet fatal_;
  std::map<ActionId, FatalMove> first_fatal_;
  EdgeSet harmless_;
  ActionId harmless_for_{};
};

}  // namespace clew

#include "engine/explicit/quotient.hpp"

#include <algorithm>
#include <unordered_map>

namespace clew {
namespace {

/// Gives each state its slot. Safe from any thread.
class Sorter {
 public:
  Sorter(const QuotientSlots& slots, const StateGraph& space, const StateSet* not_stuck)
      : slots_(slots), space_(space), not_stuck_(not_stuck) {}

  [[nodiscard]] std::size_t slots() const { return slots_.count(); }
  [[nodiscard]] std::size_t slot(StateId id, KeyReader& key_of) const {
    const Fate fate = space_.won.contains(id)                             ? Fate::won
                      : space_.lost.contains(id)                          ? Fate::lost
                      : not_stuck_ == nullptr || not_stuck_->contains(id) ? Fate::safe
                                                                          : Fate::stuck;
    return slots_.of(key_of(id), fate);
  }

 private:
  const QuotientSlots& slots_;
  const StateGraph& space_;
  const StateSet* not_stuck_;
};

// By id, which reads the keys and the sets in the order that they lie in.
std::vector<std::uint64_t> count_slots(const Sorter& sorter, const StateGraph& space, Sweeper& sweeper) {
  constexpr std::size_t kStretch = 1 << 16;
  const std::size_t ids = space.graph.id_limit();
  std::vector<std::uint64_t> totals(sorter.slots());
  // With room behind each list, so that no two threads count in one cache line.
  PerWorker<std::vector<std::uint64_t>> counts(sweeper.workers().count(),
                                               std::vector<std::uint64_t>(totals.size() + kThreadAlignment));
  sweeper.workers().for_each((ids + kStretch - 1) / kStretch, space.graph.state_count() > kStretch,
                             [&](std::size_t stretch, unsigned worker) {
                               sweeper.budget().require();
                               KeyReader key_of(space.cells);
                               std::uint64_t* const own = counts[worker].data();
                               (void)space.seen.all_of(
                                   stretch * kStretch, std::min(ids, (stretch + 1) * kStretch),
                                   [&](StateId id) { return ++own[sorter.slot(id, key_of)] > 0; });
                             });
  counts.for_each([&](const std::vector<std::uint64_t>& some) {
    std::transform(totals.begin(), totals.end(), some.begin(), totals.begin(), std::plus());
  });
  return totals;
}

QuotientSlots::Links link_slots(const Sorter& sorter, const SuccessorGenerator& generator,
                                const StateGraph& space, Sweeper& sweeper) {
  PerWorker<std::unordered_map<std::uint64_t, ActionId>> found(sweeper.workers().count());
  sweeper.for_each(space.graph.runs(), [&](const Run& run, unsigned worker) {
    KeyReader key_of(space.cells);
    std::vector<ActionId> actions;
    std::vector<Word> targets;
    for (std::uint32_t position = run.positions.begin; position < run.positions.end; ++position) {
      const StateId id = space.graph.state(position);
      const std::uint64_t from = sorter.slot(id, key_of);
      const auto row = space.graph.row(run, position);
      actions.clear();
      for (std::size_t edge = 0; edge < row.size(); ++edge) {
        const std::size_t to = sorter.slot(row[edge], key_of);
        if (to == from) continue;
        if (actions.empty()) generator.expand_labelled(key_of(id), actions, targets);
        QuotientSlots::link(found[worker], from << 32 | to, actions[edge]);
      }
    }
  });
  QuotientSlots::Links links;
  found.for_each([&](const auto& some) {
    for (const auto& [ends, action] : some) QuotientSlots::link(links, ends, action);
  });
  return links;
}

}  // namespace

Quotient QuotientSlots::assemble(const std::vector<std::uint64_t>& counts, const Links& links) {
  Quotient quotient;
  std::vector<std::size_t> part_of(counts.size());
  std::uint64_t in_group = 0;
  for (std::size_t slot = 0; slot < counts.size(); ++slot) {
    part_of[slot] = quotient.parts.size();
    if (counts[slot] > 0)
      quotient.parts.push_back({slot / kFates, static_cast<Fate>(slot % kFates), counts[slot]});
    in_group += counts[slot];
    if (slot % kFates == kFates - 1) quotient.group_states.emplace_back(std::exchange(in_group, 0));
  }
  for (const auto& [ends, action] : links) {
    quotient.links.push_back({part_of[ends >> 32], part_of[ends & UINT32_MAX], action});
  }
  return quotient;
}

Quotient quotient_of(const SuccessorGenerator& generator, const StateGraph& space, const StateSet* not_stuck,
                     const std::vector<Condition>& groups, bool with_links, Sweeper& sweeper) {
  const QuotientSlots slots(generator.layout(), groups);
  const Sorter sorter(slots, space, not_stuck);
  return QuotientSlots::assemble(
      count_slots(sorter, space, sweeper),
      with_links ? link_slots(sorter, generator, space, sweeper) : QuotientSlots::Links());
}

}  // namespace clew

#include "engine/quotient.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

namespace clew {
namespace {

constexpr std::size_t kFates = 4;

/// Gives each state a slot: its group times kFates, plus its fate. Safe from any thread.
class Sorter {
 public:
  Sorter(const PackedModel& packed, const StateSpace& space, const StateSet* not_stuck,
         const std::vector<Condition>& groups)
      : space_(space), not_stuck_(not_stuck), groups_(groups.size()) {
    for (const Condition& group : groups) conditions_.push_back(pack_condition(packed.layout(), group));
    panels_ = PanelMaker().make(conditions_);
  }

  [[nodiscard]] std::size_t slots() const { return (groups_ + 1) * kFates; }
  [[nodiscard]] std::size_t slot(StateId id, KeyReader& key_of) const {
    const Fate fate = space_.won.contains(id)                             ? Fate::won
                      : space_.lost.contains(id)                          ? Fate::lost
                      : not_stuck_ == nullptr || not_stuck_->contains(id) ? Fate::safe
                                                                          : Fate::stuck;
    const Word* key = key_of(id);
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
      if (const std::uint64_t holding = panels_[panel].holding(key); holding != 0) {
        return (panel * Panel::kWidth + static_cast<unsigned>(std::countr_zero(holding))) * kFates +
               index_of(fate);
      }
    }
    return groups_ * kFates + index_of(fate);
  }

 private:
  const StateSpace& space_;
  const StateSet* not_stuck_;
  std::size_t groups_;
  std::vector<PackedCondition> conditions_;
  std::vector<Panel> panels_;
};

// By id, which reads the keys and the sets in the order that they lie in.
std::vector<std::uint64_t> count_slots(const Sorter& sorter, const StateSpace& space, Sweeper& sweeper) {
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

/// The first action of any edge between each two slots.
std::map<std::uint64_t, ActionId> link_slots(const Sorter& sorter, const PackedModel& packed,
                                             const StateSpace& space, Sweeper& sweeper) {
  const auto note = [](auto& links, std::uint64_t ends, ActionId action) {
    ActionId& first = links.try_emplace(ends, action).first->second;
    first = std::min(first, action);
  };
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
        if (actions.empty()) packed.expand_labelled(key_of(id), actions, targets);
        note(found[worker], from << 32 | to, actions[edge]);
      }
    }
  });
  std::map<std::uint64_t, ActionId> links;
  found.for_each([&](const auto& some) {
    for (const auto& [ends, action] : some) note(links, ends, action);
  });
  return links;
}

}  // namespace

Quotient quotient_of(const PackedModel& packed, const StateSpace& space, const StateSet* not_stuck,
                     const std::vector<Condition>& groups, bool with_links, Sweeper& sweeper) {
  const Sorter sorter(packed, space, not_stuck, groups);
  const std::vector<std::uint64_t> counts = count_slots(sorter, space, sweeper);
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
  if (!with_links) return quotient;
  for (const auto& [ends, action] : link_slots(sorter, packed, space, sweeper)) {
    quotient.links.push_back({part_of[ends >> 32], part_of[ends & UINT32_MAX], action});
  }
  return quotient;
}

}  // namespace clew

#include "engine/nearby.hpp"

#include <algorithm>
#include <unordered_set>

namespace clew {

Choice choice_at(const std::vector<ActionId>& actions, std::size_t position) {
  Choice choice{actions[position]};
  while (choice.result < position && actions[position - choice.result - 1] == choice.action) ++choice.result;
  return choice;
}

const std::vector<Neighbours::Edge>& Neighbours::of(StateId state) {
  const std::size_t words = packed_.layout().words();
  packed_.expand_labelled(key_(state), actions_, targets_);
  edges_.clear();
  for (std::size_t edge = 0; edge < actions_.size(); ++edge) {
    target_.assign(targets_.data() + edge * words, targets_.data() + (edge + 1) * words);
    const auto to = space_.cells.find(target_);
    edges_.push_back({choice_at(actions_, edge), to && space_.seen.contains(*to) ? to : std::nullopt});
  }
  return edges_;
}

std::optional<Trace> trace_nearby(Neighbours& neighbours, StateId from, const StateSet& goals,
                                  const StateSet& within, std::size_t max_states) {
  struct Visit {
    StateId state;
    std::uint32_t parent;
    Choice choice;
  };
  std::vector<Visit> visits{{from, 0, {}}};
  std::unordered_set<StateId> seen{from};
  for (std::uint32_t next = 0; next < visits.size() && visits.size() < max_states; ++next) {
    for (const Neighbours::Edge& edge : neighbours.of(visits[next].state)) {
      if (!edge.to || !within.contains(*edge.to) || !seen.insert(*edge.to).second) continue;
      visits.push_back({*edge.to, next, edge.choice});
      if (!goals.contains(*edge.to)) continue;
      Trace trace;
      for (std::size_t at = visits.size() - 1; at != 0; at = visits[at].parent) {
        trace.push_back(visits[at].choice);
      }
      std::ranges::reverse(trace);
      return trace;
    }
  }
  return std::nullopt;
}

}  // namespace clew

#include "reports/maps/views/precedence.hpp"

#include <algorithm>

namespace clew {

Precedence::Precedence(const World& world, const FlatTask& flat, std::optional<PlainSpace> space)
    : world_(world), space_(std::move(space)), relaxed_(relax(flat)) {}

Precedence::Without Precedence::without(Write fact) const { return space_ ? search(fact) : spread(fact); }

Precedence::Without Precedence::search(Write fact) const {
  Without result{sets_of(world_, world_.start)};
  std::vector<bool> is_seen(space_->states.size());
  is_seen.front() = true;
  for (std::vector<std::size_t> pending{0}; !pending.empty();) {
    const std::size_t from = pending.back();
    pending.pop_back();
    const State& state = space_->states[from];
    for (const VariableId variable : state.ids()) result.values[variable].set(state[variable]);
    const Ending* ending = ending_of(world_, state);
    result.can_win = result.can_win || (ending != nullptr && ending->won);
    const auto& edges = space_->edges;
    for (auto edge = std::ranges::lower_bound(edges, from, {}, &PlainSpace::Edge::from);
         edge != edges.end() && edge->from == from; ++edge) {
      if (is_seen[edge->to] || space_->states[edge->to][fact.variable] == fact.value) continue;
      is_seen[pending.emplace_back(edge->to)] = true;
    }
  }
  return result;
}

Precedence::Without Precedence::spread(Write fact) const {
  RelaxedExploration exploration(relaxed_);
  exploration.explore(world_.start, fact);
  Without result{exploration.values(world_)};
  result.can_win = may_meet(world_, Requirement::win, result.values);
  return result;
}

}  // namespace clew

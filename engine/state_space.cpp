#include "engine/state_space.hpp"

#include <algorithm>

namespace clew {

Trace StateSpace::trace_through(const FatalMove& move) {
  Trace trace =
      shortest_path({.kind = Target::Kind::fatal_source, .action = move.choice.action}).value().trace;
  trace.push_back(move.choice);
  return trace;
}

WayOut StateSpace::way_out(const FatalMove& move) {
  WayOut way = way_out_from(move.from);
  // After a search that was cut short, only reaching an ending shows that a move is safe.
  if (!is_complete() && !std::exchange(way.is_whole, false)) return {};
  return way;
}

IdVector<FeatureId, bool> StateSpace::features_met() {
  std::vector<Question> questions;
  for (const FeatureId id : task_.features.ids())
    questions.push_back({task_.features[id].ways, task_.features[id].kind == Feature::Kind::room, id});
  const std::vector<bool> met = answer(questions);
  return {met.begin(), met.end()};
}

std::vector<VariableId> StateSpace::variables_of(std::optional<VariableId> only) const {
  if (only) return {*only};
  std::vector<VariableId> all;
  for (const VariableId variable : task_.variables.ids()) all.push_back(variable);
  return all;
}

std::uint64_t StateSpace::audit_sample_size(std::uint64_t states, bool whole) const {
  // The interpreter is hundreds of times slower than the engine. Work is counted in actions tried, and
  // these amounts come to a few milliseconds.
  constexpr std::uint64_t kWorkForWhole = 4'000'000;
  constexpr std::uint64_t kWorkForSample = 50'000;
  constexpr std::uint64_t kMostWorkForSample = 200'000;
  constexpr std::uint64_t kStatesForEachUnitOfWork = 64;
  const std::uint64_t work_per_state = task_.actions.size() + 4 * task_.variables.size();
  if (whole || states <= kWorkForWhole / work_per_state) return states;
  const std::uint64_t work = std::min(kWorkForSample + states / kStatesForEachUnitOfWork, kMostWorkForSample);
  return std::min(states, 16 + work / work_per_state);
}

bool StateSpace::interpreter_agrees(const State& state, const std::vector<Move>& moves, bool is_won,
                                    bool is_lost) const {
  const Ending* ending = ending_of(task_, state);
  const auto gives_them = [&] { return moves_from(task_, state) == moves; };
  return is_won == (ending != nullptr && ending->won) && is_lost == (ending != nullptr && !ending->won) &&
         gives_them() && gives_them();  // NOLINT(misc-redundant-expression): it must not vary.
}

}  // namespace clew

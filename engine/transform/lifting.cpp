#include "engine/transform/lifting.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/analysis/steps.hpp"
#include "engine/search.hpp"

namespace clew {
namespace {

/// Adds the first move of `action` whose result is `expected` in each variable that `matters`.
void play_real_move(const Task& whole, ActionId action, const State& expected,
                    const std::function<bool(VariableId)>& matters, Lifted& lifted) {
  std::vector<Move> moves;
  if (ending_of(whole, lifted.end) == nullptr) append_moves(whole, action, lifted.end, moves);
  const auto move = std::ranges::find_if(moves, [&](const Move& one) {
    for (const VariableId variable : expected.ids()) {
      if (one.next[variable] != expected[variable] && matters(variable)) return false;
    }
    return true;
  });
  if (move == moves.end()) throw std::logic_error("a move of a transformed task is not a real one");
  lifted.trace.push_back({action, static_cast<std::uint32_t>(move - moves.begin())});
  lifted.before_last = std::exchange(lifted.end, std::move(move->next));
}

/// The fewest free moves from `state` that meet `bound` with a value of the same stand-in.
std::vector<const Rule*> free_moves_to(const Bound& bound, const Reduction& reduction, const State& state) {
  const FlatTask& flat = reduction.flat;
  const VariableId variable = bound.variable;
  // The room, and the variable's value.
  using Spot = std::pair<Value, Value>;
  const auto will_do = [&](const Spot& spot) {
    return std::ranges::binary_search(bound.values, spot.second) &&
           reduction.stand_in(variable, spot.second) == reduction.stand_in(variable, state[variable]);
  };
  const auto successors = [&](const Spot& spot) {
    std::vector<Transition<Spot, const Rule*>> next;
    for (const Rule& rule : reduction.undoable) {
      const auto [changed, value] = rule.writes.front();
      const bool walks = changed == flat.room;
      const bool helps = walks ? reduction.stand_in(changed, value) == reduction.stand_in(changed, spot.first)
                               : changed == variable;
      if (helps && std::ranges::binary_search(flat.rooms_of(rule.guard), spot.first) &&
          std::ranges::binary_search(flat.allowed(rule.guard, variable), spot.second))
        next.push_back({&rule, {walks ? value : spot.first, changed == variable ? value : spot.second}});
    }
    return next;
  };
  const Spot start{flat.room_of(state), state[variable]};
  if (will_do(start)) return {};
  Search<Spot, const Rule*> search(start);
  const auto end = search.breadth_first(successors, will_do);
  if (!end) throw std::logic_error("merged states do not lead to each other");
  return search.trace_to(*end);
}

}  // namespace

Lifted lift(const Task& whole, const Reduction& reduction, State from, const Trace& reduced) {
  const FlatTask& flat = reduction.flat;
  Lifted lifted{.end = std::move(from)};
  const auto play = [&](const Rule& rule) {
    const State expected = state_after(rule, lifted.end);
    const auto matters = [&](VariableId variable) {
      return !reduction.is_forgotten(variable, flat.room_of(expected));
    };
    play_real_move(whole, rule.action, expected, matters, lifted);
  };
  for (const Choice& choice : reduced) {
    const Rule& rule = flat.rules[index_of(choice.action)];
    // The room goes last, since fetching a thing means walking.
    for (const bool room : {false, true}) {
      for (const Bound& bound : rule.guard) {
        if ((bound.variable == flat.room) != room) continue;
        for (const Rule* free : free_moves_to(bound, reduction, lifted.end)) play(*free);
      }
    }
    play(rule);
  }
  return lifted;
}

Trace lift_from_slice(const Task& whole, const Task& sliced, const Trace& trace) {
  IdVector<VariableId, bool> is_shared(sliced.variables.size());
  for_each_step_list(sliced, [&](const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (is_write(step))
        is_shared[step.variable] =
            sliced.variables[step.variable].role == whole.variables[step.variable].role;
    }
  });
  Lifted real{.end = whole.start};
  State expected = sliced.start;
  const auto matters = [&](VariableId variable) -> bool { return is_shared[variable]; };
  for (const Choice& choice : trace) {
    expected = replay(sliced, std::move(expected), {choice});
    play_real_move(whole, choice.action, expected, matters, real);
  }
  return std::move(real.trace);
}

}  // namespace clew

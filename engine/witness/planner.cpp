#include "engine/witness/planner.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace clew {
namespace {

constexpr std::size_t kStatesInFirstTry = 300;
constexpr std::array<std::size_t, 3> kStatesForAPart{100, 400, 2500};
constexpr std::size_t kCautiousTries = 2;
constexpr std::size_t kOrdersTried = 3;

}  // namespace

Aim aim_for(const Circuit& circuit, Requirement requirement) {
  const auto is_met = [&model = circuit.model, requirement](const State& state) {
    const Ending* ending = ending_of(model, state);
    return ending != nullptr && (ending->won || requirement == Requirement::ending);
  };
  return {{requirement == Requirement::win ? circuit.win : circuit.any_ending}, is_met};
}

// A greedy search either does well or is lost for long, so it starts again often.
Plan Planner::plan(const State& from, const Aim& aim, Nerve nerve, std::size_t most_states) {
  std::size_t states = 0;
  for (std::size_t attempt = 0, allowed = kStatesInFirstTry; states < most_states; ++attempt) {
    if (attempt == kCautiousTries) nerve = Nerve::bold;
    kit_.estimator.set_mood(nerve, seed_ + attempt);
    Plan plan = search_by_errands(kit_, from, aim, nerve, std::min(allowed, most_states - states), budget_);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::unknown) return plan;
    allowed += allowed / 2;
  }
  return {.states = states};
}

Plan Planner::win_by_parts(State state, Nerve nerve, std::size_t most_states) {
  const Circuit& circuit = kit_.circuit;
  const Condition& tests = std::ranges::find(circuit.model.endings, true, &Ending::won)->when;
  const Aim win = aim_for(circuit, Requirement::win);
  // How often each has been put off, and which it is.
  std::vector<std::pair<std::size_t, std::size_t>> left;
  for (std::size_t part = 0; part < tests.size(); ++part) left.emplace_back(0, part);
  setbacks_.resize(tests.size());
  Condition wanted;
  Aim aim{{}, [&](const State& there) { return holds(wanted, there); }, true, circuit.win};
  Plan whole;
  while (!left.empty()) {
    kit_.estimator.set_mood(nerve, seed_);
    if (whole.states >= most_states || !kit_.estimator.to_all(state, circuit.parts_of_win)) return whole;
    const auto next = std::ranges::min_element(left, {}, [&](const auto& part) {
      return std::tuple(part.first, setbacks_[part.second],
                        kit_.estimator.cost_of(circuit.parts_of_win[part.second]));
    });
    if (next->first == kStatesForAPart.size()) return whole;
    wanted.push_back(tests[next->second]);
    aim.gates.push_back(circuit.parts_of_win[next->second]);
    const Plan part = plan(state, aim, nerve, kStatesForAPart.at(next->first));
    whole.states += part.states;
    if (part.kind == Plan::Kind::impossible) return whole;
    if (part.kind == Plan::Kind::unknown) {
      // It may be easier once another is done.
      ++next->first;
      ++setbacks_[next->second];
      wanted.pop_back();
      aim.gates.pop_back();
      continue;
    }
    left.erase(next);
    state = replay(circuit.model, std::move(state), part.trace);
    whole.trace.insert(whole.trace.end(), part.trace.begin(), part.trace.end());
  }
  if (win.is_met(state)) whole.kind = Plan::Kind::found;
  return whole;
}

Plan Planner::finish(const State& from, Requirement requirement, Nerve nerve, std::size_t most_states) {
  const Aim aim = aim_for(kit_.circuit, requirement);
  if (aim.is_met(from)) return {Plan::Kind::found};
  if (!kit_.horizon.may_reach(from, aim.gates.front())) return {Plan::Kind::impossible};
  std::size_t states = 0;
  const bool has_parts = requirement == Requirement::win && kit_.circuit.parts_of_win.size() > 1;
  for (seed_ = 0; has_parts && seed_ < kOrdersTried && states < most_states / 2; ++seed_) {
    Plan plan = win_by_parts(from, nerve, most_states / 2 - states);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::found) continue;
    seed_ = 0;
    return plan;
  }
  seed_ = 0;
  Plan whole = plan(from, aim, nerve, most_states - states);
  whole.states += states;
  return whole;
}

}  // namespace clew

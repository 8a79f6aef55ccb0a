#include "engine/analysis/relaxed_game.hpp"

#include <algorithm>

namespace clew {

RelaxedGame::RelaxedGame(const FlatModel& flat) : flat_(flat) {
  for (const Values& values : flat.possible) {
    first_numbers_.push_back(waiting_.size());
    waiting_.resize(waiting_.size() + values.size());
  }
  for (const Rule& rule : flat.rules) add_goal(rule.guard);
  for (const Cube& cube : flat.won) add_goal(cube);
}

void RelaxedGame::add_goal(const Cube& cube) {
  for (const Bound& bound : cube) {
    for (const Value value : bound.values)
      waiting_[number_of(bound.variable, value)].push_back({bounds_of_.size(), bounds_});
    ++bounds_;
  }
  bounds_of_.push_back(cube.size());
}

std::size_t RelaxedGame::number_of(VariableId variable, Value value) const {
  const Values& values = flat_.possible[variable];
  return first_numbers_[variable] +
         static_cast<std::size_t>(std::ranges::lower_bound(values, value) - values.begin());
}

RelaxedGame::Play RelaxedGame::play(const State& from, std::optional<Write> banned) const {
  std::vector<std::size_t> ready;
  for (std::size_t goal = 0; goal < bounds_of_.size(); ++goal) {
    if (bounds_of_[goal] == 0) ready.push_back(goal);
  }
  std::vector<std::size_t> unmet = bounds_of_;
  std::vector<double> costs(bounds_of_.size());
  std::vector<char> is_met(bounds_);
  std::vector<char> has_come(waiting_.size());
  const auto bring_about = [&](VariableId variable, Value value, double cost) {
    const std::size_t number = number_of(variable, value);
    if (std::exchange(has_come[number], 1) != 0) return;
    for (const Wait& wait : waiting_[number]) {
      if (std::exchange(is_met[wait.bound], 1) != 0) continue;
      costs[wait.goal] += cost;
      if (--unmet[wait.goal] == 0) ready.push_back(wait.goal);
    }
  };
  for (const VariableId variable : from.ids()) bring_about(variable, from[variable], 0);
  std::ranges::sort(ready);

  Play play;
  for (std::size_t next = 0; next < ready.size(); ++next) {
    const std::size_t goal = ready[next];
    if (goal >= flat_.rules.size()) {
      play.win_distance = std::min(costs[goal], play.win_distance.value_or(costs[goal]));
    } else if (const Rule& rule = flat_.rules[goal];
               !banned || written(rule, banned->variable) != banned->value) {
      play.rules.push_back(&rule);
      for (const Write& one : rule.writes) bring_about(one.variable, one.value, costs[goal] + 1);
    }
  }
  return play;
}

}  // namespace clew

#pragma once

#include <algorithm>
#include <iterator>
#include <map>

#include "worlds/model/building.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

/// An Either that is indexed by room. "Within reach" has a condition for each room, so comparing two of them
/// pair by pair would take the square of the rooms. The results are those of building.hpp, in its order.
class Ways {
 public:
  /// With `limits`, long work throws OutOfBudget.
  Ways(VariableId room, const Either& any, const DiagnosticLog* limits) : room_(room), limits_(limits) {
    for (const Condition& way : any) add(way);
  }

  void add(Condition way) {
    const std::vector<Value> rooms = rooms_of(way);
    for (const Value room : rooms) by_room_[room].push_back(static_cast<Value>(any_.size()));
    if (rooms.empty()) anywhere_.push_back(static_cast<Value>(any_.size()));
    any_.push_back(std::move(way));
  }

  /// Whether one of them holds wherever `given` does.
  [[nodiscard]] bool covers(const Condition& given) const {
    return std::ranges::any_of(near(given), [&](Value way) { return implies(given, any_[way]); });
  }

  /// both(given, *this)
  [[nodiscard]] Either joined_to(const Either& given) const {
    Either result;
    for (const Condition& one : given) {
      Either candidates;
      for (const Value way : near(one)) candidates.push_back(any_[way]);
      std::ranges::move(both(Either{one}, candidates), std::back_inserter(result));
    }
    return result;
  }

  /// only_where(cases, *this)
  [[nodiscard]] std::vector<Case> narrow(const std::vector<Case>& cases) const {
    std::vector<Case> narrowed;
    for (const Case& option : cases) {
      Either joint = joined_to({option.when});
      if (limits_ != nullptr)
        limits_->heed_limits(joint.size() * option.outcomes.front().steps.size() * sizeof(Step));
      for (Condition& when : joint) narrowed.emplace_back(option).when = std::move(when);
    }
    return narrowed;
  }

 private:
  [[nodiscard]] std::vector<Value> rooms_of(const Condition& way) const {
    const auto test = std::ranges::find(way, room_, &Test::variable);
    return test != way.end() ? test->values : std::vector<Value>();
  }

  /// In order, the positions of those that can hold in a room where `given` does.
  [[nodiscard]] std::vector<Value> near(const Condition& given) const {
    if (limits_ != nullptr) limits_->heed_limits();
    const std::vector<Value> rooms = rooms_of(given);
    if (rooms.size() != 1) return values_between(0, static_cast<Value>(any_.size()));
    const auto here = by_room_.find(rooms.front());
    if (here == by_room_.end()) return anywhere_;
    std::vector<Value> found;
    std::ranges::merge(anywhere_, here->second, std::back_inserter(found));
    return found;
  }

  VariableId room_;
  const DiagnosticLog* limits_;
  Either any_;
  std::vector<Value> anywhere_;
  std::map<Value, std::vector<Value>> by_room_;
};

}  // namespace clew::halfstreet

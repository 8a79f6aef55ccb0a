#pragma once

#include <map>
#include <vector>

#include "worlds/model/building.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

/// An Either that is indexed by room. "Within reach" has a condition for each room, so comparing two of them
/// pair by pair would take the square of the rooms. The results are those of worlds/model/building.hpp, in
/// its order.
class Ways {
 public:
  /// With `limits`, long work throws OutOfBudget.
  Ways(VariableId room, const Either& any, const DiagnosticLog* limits);

  void add(Condition way);
  /// Whether one of them holds wherever `given` does.
  [[nodiscard]] bool covers(const Condition& given) const;
  /// both(given, *this)
  [[nodiscard]] Either joined_to(const Either& given) const;
  /// only_where(cases, *this)
  [[nodiscard]] std::vector<Case> narrow(const std::vector<Case>& cases) const;

 private:
  /// In order, those that can hold in a room where `given` does.
  [[nodiscard]] std::vector<std::size_t> near(const Condition& given) const;
  void heed_limits(std::size_t bytes = 0) const {
    if (limits_ != nullptr) limits_->heed_limits(bytes);
  }

  VariableId room_;
  const DiagnosticLog* limits_;
  Either any_;
  std::vector<std::size_t> anywhere_;
  std::map<Value, std::vector<std::size_t>> by_room_;
};

}  // namespace clew::halfstreet

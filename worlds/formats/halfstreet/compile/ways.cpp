#include "worlds/formats/halfstreet/compile/ways.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace clew::halfstreet {

Ways::Ways(VariableId room, const Either& any, const DiagnosticLog* limits) : room_(room), limits_(limits) {
  for (const Condition& way : any) add(way);
}

void Ways::add(Condition way) {
  if (const auto test = std::ranges::find(way, room_, &Test::variable);
      test == way.end() || test->values.empty()) {
    anywhere_.push_back(any_.size());
  } else {
    for (const Value room : test->values) by_room_[room].push_back(any_.size());
  }
  any_.push_back(std::move(way));
}

std::vector<std::size_t> Ways::near(const Condition& given) const {
  heed_limits();
  const auto test = std::ranges::find(given, room_, &Test::variable);
  if (test == given.end() || test->values.size() != 1) {
    std::vector<std::size_t> all(any_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  const auto here = by_room_.find(test->values.front());
  if (here == by_room_.end()) return anywhere_;
  std::vector<std::size_t> found;
  std::ranges::merge(anywhere_, here->second, std::back_inserter(found));
  return found;
}

bool Ways::covers(const Condition& given) const {
  return std::ranges::any_of(near(given), [&](std::size_t way) { return implies(given, any_[way]); });
}

Either Ways::joined_to(const Either& given) const {
  Either result;
  for (const Condition& one : given) {
    Either candidates;
    for (const std::size_t way : near(one)) candidates.push_back(any_[way]);
    std::ranges::move(both(Either{one}, candidates), std::back_inserter(result));
  }
  return result;
}

std::vector<Case> Ways::narrow(const std::vector<Case>& cases) const {
  std::vector<Case> narrowed;
  for (const Case& option : cases) {
    Either joint = joined_to({option.when});
    heed_limits(joint.size() * option.outcomes.front().steps.size() * sizeof(Step));
    for (Condition& when : joint) narrowed.emplace_back(option).when = std::move(when);
  }
  return narrowed;
}

}  // namespace clew::halfstreet

#include "worlds/formats/dungeon/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/model/phrasing.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostHelpersNamed = 6;

/// A step of `action` that moves the variable of `need` toward it from `values`, or null.
const Step* step_toward(const Action& action, const Test& need, const std::vector<Value>& values) {
  for (const Case& option : action.cases) {
    for (const Step& step : option.outcomes.front().steps) {
      if (step.kind == Step::Kind::say || step.variable != need.variable) continue;
      const bool helps = step.kind == Step::Kind::set ? std::ranges::binary_search(need.values, step.value)
                         : step.amount > 0            ? values.front() < need.values.back()
                                                      : values.back() > need.values.front();
      if (helps) return &step;
    }
  }
  return nullptr;
}

/// What would meet `need` in the room, and why it does not.
std::vector<Remark> why_unmet(const World& world, const Test& room, const Test& need,
                              const std::function<bool(const Condition&)>& ever_holds) {
  const Variable& variable = world.variables[need.variable];
  std::vector<Value> seen;
  for (Value value = 0; value < world.domain(need.variable).size(); ++value) {
    if (ever_holds({room, {need.variable, {value}}})) seen.push_back(value);
  }
  if (need.values.empty() || seen.empty())
    return {{fmt::format("no value of {} meets it", variable.name), world.locate(variable.source)}};
  std::vector<Remark> why{
      {fmt::format("there, {}", phrase(world, need.variable, seen)), world.locate(variable.source)}};
  std::size_t helpers = 0;
  for (const Action& action : world.actions) {
    const Step* step = step_toward(action, need, seen);
    const auto is_elsewhere = [&](const Test& test) {
      return test.variable == room.variable && test.values != room.values;
    };
    if (step == nullptr || std::ranges::any_of(action.offered, is_elsewhere) || ++helpers > kMostHelpersNamed)
      continue;
    auto bar = std::ranges::find(action.offered, need.variable, &Test::variable);
    const auto never = std::ranges::find_if(action.offered, [&](const Test& test) {
      return !ever_holds({room, test});
    });
    if (never != action.offered.end()) bar = never;
    const std::string but = bar == action.offered.end()
                                ? "not enough"
                                : fmt::format("it needs that {}{}", phrase(world, *bar),
                                              bar == never ? ", which is never so there" : "");
    why.push_back({fmt::format("{} would help, but {}", in_quotes(action.label), but),
                   world.locate(bar == action.offered.end() ? step->source : bar->source)});
  }
  if (helpers > kMostHelpersNamed)
    why.push_back(
        {fmt::format("and {} that would help", counted(helpers - kMostHelpersNamed, "more move")), {}});
  if (helpers == 0) why.push_back({"nothing that can happen there would help", {}});
  return why;
}

}  // namespace

std::optional<Finding> impassable_gate(const World& world,
                                       const std::function<bool(const Condition&)>& ever_holds) {
  for (const Feature& gate : world.features) {
    if (gate.kind != Feature::Kind::gate || ever_holds(gate.ways.front())) continue;
    const Condition& way = gate.ways.front();
    const Test& room = way.front();
    if (!ever_holds({room})) continue;
    const auto unmet = std::find_if(way.begin() + 1, way.end(), [&](const Test& test) {
      return !ever_holds({room, test});
    });
    const bool is_alone = unmet != way.end();
    const std::string need =
        is_alone ? phrase(world, *unmet) : phrase(world, Condition(way.begin() + 1, way.end()));
    Finding root{
        .code = "gate-impassable",
        .cause = fmt::format("{} can never be passed: it needs that {}, {} there", gate.description, need,
                             is_alone ? "which is never so" : "and these are never so together"),
        .why = {{fmt::format("the gate needs that {}", need),
                 world.locate(is_alone ? unmet->source : gate.source)}}};
    if (!is_alone) return root;
    for (Remark& remark : why_unmet(world, room, *unmet, ever_holds)) root.why.push_back(std::move(remark));
    return root;
  }
  return std::nullopt;
}

}  // namespace clew

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"
#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew::dungeon {
namespace {

constexpr std::size_t kMostHelpersNamed = 6;
constexpr std::size_t kMostMovesAhead = 30;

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
                              const EverHolds& ever_holds) {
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

std::optional<Fault> impassable_gate(const World& world, const OwnCheck& gates, const EverHolds& ever_holds) {
  for (const FeatureId id : gates.features) {
    const Feature& gate = world.features[id];
    const Condition& way = gate.ways.front();
    const Test& room = way.front();
    if (ever_holds(way) || !ever_holds({room})) continue;
    const auto unmet = std::find_if(way.begin() + 1, way.end(), [&](const Test& test) {
      return !ever_holds({room, test});
    });
    const bool is_alone = unmet != way.end();
    const std::string need =
        is_alone ? phrase(world, *unmet) : phrase(world, Condition(way.begin() + 1, way.end()));
    Fault root{.code = "gate-impassable",
               .words = fmt::format("{} can never be passed: it needs that {}, {} there", gate.description,
                                    need, is_alone ? "which is never so" : "and these are never so together"),
               .why = {{fmt::format("the gate needs that {}", need),
                        world.locate(is_alone ? unmet->source : gate.source)}}};
    if (is_alone) extend(root.why, why_unmet(world, room, *unmet, ever_holds));
    return root;
  }
  return std::nullopt;
}

/// Of the gates whose room may still be seen.
std::optional<FeatureId> gate_barred(const World& world, const OwnCheck& gates, const EverHolds& may_hold) {
  const auto may_be_met = [&](FeatureId id) {
    return std::ranges::any_of(world.features[id].ways, may_hold);
  };
  for (const FeatureId gate : gates.features) {
    if (!may_be_met(gate) && may_be_met(world.features[gate].needs.front())) return gate;
  }
  return std::nullopt;
}

// A move may be fatal for what it makes certain, such as a card that must now be cast. So this plays on until
// the lock is plain to see.
Fault explain_lock(const World& world, const OwnCheck& gates, const Trace& trace, const Condition& cause,
                   const std::function<EverHolds(const State&)>& after) {
  const std::string label = in_quotes(world.actions[trace.back().action].label);
  State state = replay(world, world.start, trace);
  for (std::size_t ahead = 0; ahead < kMostMovesAhead; ++ahead) {
    const EverHolds may_hold = after(state);
    if (const auto gate = gate_barred(world, gates, may_hold)) {
      const std::string harm = fmt::format("lock {} for good", world.features[*gate].description);
      const auto stuck = std::find_if(cause.rbegin(), cause.rend(), [&](const Test& fact) {
        return world.variables[fact.variable].role == Role::choice &&
               !may_hold({{.variable = fact.variable, .values = {state[fact.variable]}, .negated = true}});
      });
      if (stuck == cause.rend()) return {"gate-locks", fmt::format("{} can {}", label, harm), {}, gate};
      const Variable& marker = world.variables[stuck->variable];
      const std::string& mark = world.domain(stuck->variable)[state[stuck->variable]].name;
      return {"tracker-sticks",
              fmt::format("{} can stick at {}, and {}", marker.name, mark, harm),
              {{fmt::format("nothing can move {} off {} any more", marker.name, mark),
                world.locate(marker.source)}},
              gate};
    }
    std::vector<Move> moves = moves_from(world, state);
    if (moves.empty()) break;
    state = std::move(moves.front().next);
  }
  return {"gate-locks", label + " can put the win out of reach for good"};
}

}  // namespace

OwnCheck check_of_gates() {
  return {.name = "gates",
          .if_passed = "every gate can be passed, and none can be locked for good",
          .noun = "gate",
          .participle = "passed",
          .locks = LockWords{"a gate can be locked for good", "no gate can be locked for good",
                             "the win is out of reach, however long the Party lasts", explain_lock},
          .explain_unwinnable = impassable_gate};
}

OwnCheck check_of_cards(std::vector<FeatureId> cards) {
  return {.name = "cards",
          .if_passed = "every card can be cast",
          .features = std::move(cards),
          .noun = "card",
          .participle = "cast",
          // Where the states were counted, a card is left open only if its turn does come.
          .why_missed = "whenever it could be cast, another card goes first",
          .why_missed_uncounted = "in every game, another card goes first or the end comes too soon"};
}

}  // namespace clew::dungeon

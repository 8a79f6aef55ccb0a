#include "worlds/goals.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <string_view>

#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr Span kNowhere{.file = UINT32_MAX};

/// What comes before the first `separator`. That and the separator are taken from `text`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return trimmed(part);
}

class GoalReader {
 public:
  GoalReader(const World& world, Diagnostics& diagnostics) : world_(world), diagnostics_(diagnostics) {}

  Ending read(const std::string& goal, bool won) {
    option_ = fmt::format("--{} {}", won ? "win" : "lose", in_quotes(goal));
    Ending ending{.id = goal, .won = won, .source = kNowhere};
    std::string_view rest = goal;
    do {
      const std::string_view text = take_until(rest, ',');
      if (std::string_view id = text;
          !world_.subgoals.empty() && take_until(id, ':') == world_.glossary.achieved) {
        add_subgoal(trimmed(id), ending.when);
      } else if (auto test = term(text)) {
        test->source = kNowhere;
        ending.when.push_back(std::move(*test));
      }
    } while (!rest.empty());
    return ending;
  }

 private:
  std::nullopt_t refuse(const std::string& message, std::string hint) {
    const std::string path = world_.sources.empty() ? "" : world_.sources.front().path();
    diagnostics_.emplace_back(file_error(path, "bad-goal", option_ + ": " + message)).hint = std::move(hint);
    return std::nullopt;
  }

  void add_subgoal(std::string_view id, Condition& when) {
    std::vector<std::string_view> ids;
    for (const Subgoal& subgoal : world_.subgoals) {
      if (as_typed(ids.emplace_back(subgoal.id)) == as_typed(id) || subgoal.name == "the " + as_typed(id))
        return extend(when, subgoal.when);
    }
    const std::string hint = did_you_mean(id, ids);
    refuse(fmt::format("there is no {} {}", world_.glossary.subgoal, in_quotes(id)),
           hint.empty()
               ? fmt::format("the {}s are {}", world_.glossary.subgoal, listed({ids.begin(), ids.end()}))
               : hint);
  }

  std::optional<Test> term(std::string_view text) {
    const std::string_view whole = text;
    const std::string_view kind = take_until(text, ':');
    if (kind == "flag" || kind == "noflag") {
      const auto flag = variable(Role::flag, "flag", trimmed(text));
      return flag ? std::optional(Test{*flag, {kind == "flag" ? 1U : 0U}}) : std::nullopt;
    }
    if (const auto room = world_.room_variable(); room && kind == "at")
      return value(*room, "room", trimmed(text));
    if (kind == "thingAt") {
      const auto thing = variable(Role::place, "thing", take_until(text, ':'));
      if (thing && world_.variables[*thing].role == Role::hand && trimmed(text) != "inv")
        return copy_in(*thing, trimmed(text));
      return thing ? value(*thing, "place", trimmed(text)) : std::nullopt;
    }
    if (kind == "has" || kind == "lacks") {
      const auto thing = variable(Role::place, "thing", trimmed(text));
      if (!thing) return std::nullopt;
      return Test{*thing, {carried_value(world_, *thing)}, kind == "lacks"};
    }
    return refuse_term(whole, kind);
  }

  std::nullopt_t refuse_term(std::string_view whole, std::string_view kind) {
    const Glossary& words = world_.glossary;
    std::vector<std::string_view> known{"at", "has", "lacks", "flag", "noflag", "thingAt"};
    std::string others;
    if (!world_.subgoals.empty()) {
      known.push_back(words.achieved);
      others = fmt::format("{}:{}, ", words.achieved, boost::to_upper_copy(std::string(words.subgoal)));
    }
    std::vector<std::string> endings;
    for (const Ending& ending : world_.endings) endings.emplace_back(known.emplace_back(ending.id));
    if (world_.endings_are_neutral) others = fmt::format("an ending ({}), ", some_of(endings, 8));
    std::string hint = did_you_mean(kind, known);
    if (hint.empty())
      hint = "write " + others +
             "at:ROOM, has:THING, lacks:THING, flag:FLAG, noflag:FLAG or thingAt:THING:PLACE";
    const char* const is_not = world_.endings_are_neutral ? "neither an ending nor" : "not";
    return refuse(fmt::format("{} is {} a term of a goal", in_quotes(whole), is_not), hint);
  }

  std::optional<VariableId> variable(Role role, std::string_view noun, std::string_view id) {
    std::vector<std::string_view> ids;
    for (const VariableId found : world_.variables.ids()) {
      const Variable& one = world_.variables[found];
      if (role == Role::place ? !one.is_thing() : one.role != role) continue;
      if (ids.emplace_back(world_.variables[found].id) == id) return found;
    }
    return refuse(fmt::format("there is no {} {}", noun, in_quotes(id)), did_you_mean(id, ids));
  }

  std::optional<Test> copy_in(VariableId thing, std::string_view room_id) {
    const auto room = value(*world_.room_variable(), "room", room_id);
    if (!room) return std::nullopt;
    for (const VariableId id : world_.variables.ids()) {
      const Variable& floor = world_.variables[id];
      if (floor.role == Role::floor && floor.thing == thing && floor.room == room->values.front())
        return Test{id, {0}, true};
    }
    return Test{thing, {}};
  }

  std::optional<Test> value(VariableId of, std::string_view noun, std::string_view id) {
    std::vector<std::string_view> ids;
    for (const DomainValue& value : world_.domain(of)) {
      if (ids.emplace_back(value.id) == id) return Test{of, {static_cast<Value>(ids.size() - 1)}};
    }
    return refuse(fmt::format("there is no {} {}", noun, in_quotes(id)), did_you_mean(id, ids));
  }

  const World& world_;
  Diagnostics& diagnostics_;
  std::string option_;
};

}  // namespace

bool set_goals(World& world, const std::vector<std::string>& win, const std::vector<std::string>& lose,
               Diagnostics& diagnostics) {
  GoalReader reader(world, diagnostics);
  std::vector<Ending> endings;
  std::vector<Ending> losses;
  for (const bool won : {true, false}) {
    for (const std::string& goal : won ? win : lose) {
      if (std::ranges::count(world.endings, goal, &Ending::id) == 0)
        (won ? endings : losses).push_back(reader.read(goal, won));
    }
  }
  for (Ending& own : world.endings) {
    own.won = std::ranges::count(win, own.id) > 0 ||
              (own.won && win.empty() && std::ranges::count(lose, own.id) == 0);
    endings.push_back(std::move(own));
  }
  endings.insert(endings.end(), losses.begin(), losses.end());
  world.endings = std::move(endings);
  if (world.endings_are_neutral && win.empty()) {
    world.assumptions.push_back(fmt::format("every {}ending is a win, since no --win names those that are",
                                            lose.empty() ? "" : "other "));
  }
  return !has_errors(diagnostics);
}

}  // namespace clew

#include "reports/exports/model_json.hpp"

#include <array>

#include "reports/exports/exports.hpp"

namespace clew {
namespace {

constexpr std::array kRoles{"room",   "place", "flag",  "mark", "counter",
                            "choice", "hand",  "floor", "fact", "rivals"};
constexpr std::array kValueKinds{"plain", "carried", "gone"};

template <class Id>
Json number_of(const std::optional<Id>& id) {
  return id ? Json(index_of(*id)) : Json();
}

Json condition_json(const Condition& condition) {
  return list(condition, [](const Test& test) {
    return Json{{"variable", index_of(test.variable)},
                {"values", test.values},
                {"same_as", number_of(test.same_as)},
                {"negated", test.negated}};
  });
}

Json steps_json(const World& world, const std::vector<Step>& steps) {
  return list(steps, [&](const Step& step) {
    Json json{{"when", condition_json(step.when)}};
    if (step.kind != Step::Kind::say) json["variable"] = index_of(step.variable);
    switch (step.kind) {
      case Step::Kind::set: json["set"] = step.value; break;
      case Step::Kind::copy: json["copy"] = index_of(step.from); break;
      case Step::Kind::add: json["add"] = step.amount; break;
      case Step::Kind::say:
        json["say"] = world.prose[step.prose].first;
        json["prose"] = index_of(step.prose);
        break;
    }
    return json;
  });
}

Json action_json(const World& world, const Action& action) {
  const auto outcome_json = [&](const Outcome& outcome) {
    return Json{{"weight", outcome.weight},
                {"weight_from", number_of(outcome.weight_from)},
                {"steps", steps_json(world, outcome.steps)}};
  };
  const auto case_json = [&](const Case& option) {
    return Json{{"when", condition_json(option.when)},
                {"outcomes", list(option.outcomes, outcome_json)},
                {"detour", option.detour}};
  };
  const Location place = world.locate(action.source);
  return {{"label", action.label},
          {"automatic", action.automatic},
          {"weight", action.weight},
          {"weight_from", number_of(action.weight_from)},
          {"die", action.die},
          {"starts_round", action.starts_round},
          {"file", place.file},
          {"line", place.line},
          {"offered", condition_json(action.offered)},
          {"cases", list(action.cases, case_json)},
          {"object", number_of(action.object)}};
}

}  // namespace

Json model_json(const World& world) {
  const auto domain_json = [](const Domain& domain) {
    return list(domain, [](const DomainValue& value) {
      return Json{{"id", value.id}, {"name", value.name}, {"kind", kValueKinds.at(index_of(value.kind))}};
    });
  };
  const auto variable_json = [&](VariableId id) {
    const Variable& variable = world.variables[id];
    Json json{{"id", variable.id},
              {"name", variable.name},
              {"role", kRoles.at(index_of(variable.role))},
              {"domain", index_of(variable.domain)},
              {"is_gauge", world.is_gauge(id)}};
    if (variable.role == Role::floor) {
      json["thing"] = index_of(variable.thing);
      json["room"] = variable.room;
    }
    return json;
  };
  const auto ending_json = [&](const Ending& ending) {
    return Json{{"id", ending.id},
                {"won", ending.won},
                {"is_limit", ending.is_limit},
                {"when", condition_json(ending.when)},
                {"title", world.epilogue_of(ending).title},
                {"text", world.epilogue_of(ending).text}};
  };
  const auto prose_json = [](const Prose& prose) {
    return Json{{"first", prose.first}, {"later", or_null(prose.later)}};
  };
  const auto room_json = [](const RoomProse& room) {
    return Json{{"art", room.art}, {"description", number_of(room.description)}, {"region", room.region}};
  };
  return {{"schema", kSchema},
          {"title", world.about.title},
          {"require", name_of(world.requirement)},
          {"domains", list(world.domains, domain_json)},
          {"variables", list(world.variables.ids(), variable_json)},
          {"start", std::vector<Value>(world.start.begin(), world.start.end())},
          {"actions", list(world.actions, [&](const Action& action) { return action_json(world, action); })},
          {"after_move", steps_json(world, world.after_move)},
          {"endings", list(world.endings, ending_json)},
          {"treasures", list(world.subgoals,
                             [](const Subgoal& prize) {
                               return Json{{"id", prize.id}, {"home", condition_json(prize.when)}};
                             })},
          {"assumptions", world.assumptions},
          {"endings_are_neutral", world.endings_are_neutral},
          {"prose", list(world.prose, prose_json)},
          {"rooms", list(world.rooms, room_json)}};
}

std::string as_model_json(const World& world) { return bytes_of(model_json(world)); }

}  // namespace clew

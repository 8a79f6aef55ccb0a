#include <array>

#include "reports/exports/exports.hpp"
#include "reports/json_values.hpp"

namespace clew {

static void to_json(Json& json, const Test& test) {
  json = {{"variable", test.variable},
          {"values", test.values},
          {"same_as", test.same_as},
          {"negated", test.negated}};
}

namespace {

constexpr std::array kRoles{"room",   "place", "flag",  "mark", "counter",
                            "choice", "hand",  "floor", "fact", "rivals"};
constexpr std::array kValueKinds{"plain", "carried", "gone"};

Json steps_json(const World& world, const std::vector<Step>& steps) {
  return list(steps, [&](const Step& step) {
    Json json{{"when", step.when}};
    if (step.kind != Step::Kind::say) json["variable"] = step.variable;
    switch (step.kind) {
      case Step::Kind::set: json["set"] = step.value; break;
      case Step::Kind::copy: json["copy"] = step.from; break;
      case Step::Kind::add: json["add"] = step.amount; break;
      case Step::Kind::say: json.update({{"say", world.prose[step.prose].first}, {"prose", step.prose}});
    }
    return json;
  });
}

Json action_json(const World& world, const Action& action) {
  const auto outcome_json = [&](const Outcome& outcome) {
    return Json{{"weight", outcome.weight},
                {"weight_from", outcome.weight_from},
                {"steps", steps_json(world, outcome.steps)}};
  };
  const auto case_json = [&](const Case& option) {
    return Json{
        {"when", option.when}, {"outcomes", list(option.outcomes, outcome_json)}, {"detour", option.detour}};
  };
  const Location place = world.locate(action.source);
  return {{"label", action.label},     {"automatic", action.automatic},
          {"weight", action.weight},   {"weight_from", action.weight_from},
          {"die", action.die},         {"starts_round", action.starts_round},
          {"file", place.file},        {"line", place.line},
          {"offered", action.offered}, {"cases", list(action.cases, case_json)},
          {"object", action.object}};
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
              {"domain", variable.domain},
              {"is_gauge", world.is_gauge(id)}};
    if (variable.role == Role::floor) json.update({{"thing", variable.thing}, {"room", variable.room}});
    return json;
  };
  const auto ending_json = [&](const Ending& ending) {
    return Json{{"id", ending.id},
                {"won", ending.won},
                {"is_limit", ending.is_limit},
                {"when", ending.when},
                {"title", world.epilogue_of(ending).title},
                {"text", world.epilogue_of(ending).text}};
  };
  const auto prose_json = [](const Prose& prose) {
    return Json{{"first", prose.first}, {"later", prose.later}};
  };
  const auto subgoal_json = [](const Subgoal& one) { return Json{{"id", one.id}, {"home", one.when}}; };
  const auto room_json = [](const RoomProse& room) {
    return Json{{"art", room.art}, {"description", room.description}, {"region", room.region}};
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
          {"treasures", list(world.subgoals, subgoal_json)},
          {"assumptions", world.assumptions},
          {"endings_are_neutral", world.endings_are_neutral},
          {"prose", list(world.prose, prose_json)},
          {"rooms", list(world.rooms, room_json)}};
}

std::string as_model_json(const World& world) { return bytes_of(model_json(world)); }

}  // namespace clew

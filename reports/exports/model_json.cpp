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

Json steps_json(const Model& model, const std::vector<Step>& steps) {
  return list(steps, [&](const Step& step) {
    Json json{{"when", condition_json(step.when)}};
    if (step.kind != Step::Kind::say) json["variable"] = index_of(step.variable);
    switch (step.kind) {
      case Step::Kind::set: json["set"] = step.value; break;
      case Step::Kind::copy: json["copy"] = index_of(step.from); break;
      case Step::Kind::add: json["add"] = step.amount; break;
      case Step::Kind::say:
        json["say"] = model.prose[step.prose].first;
        json["prose"] = index_of(step.prose);
        break;
    }
    return json;
  });
}

Json action_json(const Model& model, const Action& action) {
  const auto outcome_json = [&](const Outcome& outcome) {
    return Json{{"weight", outcome.weight},
                {"weight_from", number_of(outcome.weight_from)},
                {"steps", steps_json(model, outcome.steps)}};
  };
  const auto case_json = [&](const Case& option) {
    return Json{{"when", condition_json(option.when)},
                {"outcomes", list(option.outcomes, outcome_json)},
                {"detour", option.detour}};
  };
  const Location place = model.locate(action.source);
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

Json model_json(const Model& model) {
  const auto domain_json = [](const Domain& domain) {
    return list(domain, [](const DomainValue& value) {
      return Json{{"id", value.id}, {"name", value.name}, {"kind", kValueKinds.at(index_of(value.kind))}};
    });
  };
  const auto variable_json = [](const Variable& variable) {
    Json json{{"id", variable.id},
              {"name", variable.name},
              {"role", kRoles.at(index_of(variable.role))},
              {"domain", index_of(variable.domain)},
              {"is_gauge", variable.is_gauge}};
    if (variable.role == Role::floor) {
      json["thing"] = index_of(variable.thing);
      json["room"] = variable.room;
    }
    return json;
  };
  const auto ending_json = [](const Ending& ending) {
    return Json{{"id", ending.id},
                {"won", ending.won},
                {"is_limit", ending.is_limit},
                {"when", condition_json(ending.when)},
                {"title", ending.title},
                {"text", ending.text}};
  };
  const auto prose_json = [](const Prose& prose) {
    return Json{{"first", prose.first}, {"later", or_null(prose.later)}};
  };
  const auto room_json = [](const RoomProse& room) {
    return Json{{"art", room.art}, {"description", number_of(room.description)}, {"region", room.region}};
  };
  return {{"schema", kSchema},
          {"title", model.about.title},
          {"require", name_of(model.requirement)},
          {"domains", list(model.domains, domain_json)},
          {"variables", list(model.variables, variable_json)},
          {"start", std::vector<Value>(model.start.begin(), model.start.end())},
          {"actions", list(model.actions, [&](const Action& action) { return action_json(model, action); })},
          {"after_move", steps_json(model, model.after_move)},
          {"endings", list(model.endings, ending_json)},
          {"treasures", list(model.prizes,
                             [](const Prize& prize) {
                               return Json{{"id", prize.id}, {"home", condition_json(prize.home)}};
                             })},
          {"assumptions", model.assumptions},
          {"endings_are_neutral", model.endings_are_neutral},
          {"prose", list(model.prose, prose_json)},
          {"rooms", list(model.rooms, room_json)}};
}

std::string as_model_json(const Model& model) { return bytes_of(model_json(model)); }

}  // namespace clew

#include "worlds/formats/cave/compile/rule_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clew::cave {
namespace {

bool is_plain(const Test& test) { return !test.negated && !test.same_as; }

/// Returns false if `condition` can then never hold.
bool tighten(Condition& condition, const Test& test) {
  for (Test& twin : condition) {
    if (twin.variable != test.variable) continue;
    if (twin.values == test.values && twin.same_as == test.same_as) return twin.negated == test.negated;
    if (!is_plain(twin) || !is_plain(test)) continue;
    std::erase_if(twin.values, [&](Value value) { return !std::ranges::binary_search(test.values, value); });
    return !twin.values.empty();
  }
  condition.push_back(test);
  return true;
}

When cited(Either any, Span source) {
  for (Condition& condition : any) {
    for (Test& test : condition) test.source = source;
  }
  return {std::move(any)};
}

}  // namespace

When operator&(const When& a, const When& b) {
  When result;
  for (const Condition& one : a.any) {
    for (const Condition& other : b.any) {
      Condition joint = one;
      if (std::ranges::all_of(other, [&](const Test& test) { return tighten(joint, test); }))
        result.any.push_back(std::move(joint));
    }
  }
  return result;
}

const Object* Workshop::object(std::string_view id) const {
  const auto found = database.object(id);
  return found ? &database.objects[*found] : nullptr;
}

const Layout::Thing* Workshop::thing(std::string_view id) const {
  const auto found = database.object(id);
  return found ? &layout.things[*found] : nullptr;
}

std::vector<ObjectId> Workshop::portables() const {
  std::vector<ObjectId> ids;
  for (const ObjectId id : database.objects.ids()) {
    if (layout.things[id].place && layout.things[id].loose) ids.push_back(id);
  }
  return ids;
}

std::optional<Value> Workshop::room(std::string_view location) const {
  const auto found = database.site(location);
  return found ? layout.rooms[*found] : std::nullopt;
}

std::optional<Value> Workshop::home_of(std::string_view id) const {
  const Object* found = object(id);
  return found != nullptr ? layout.rooms[found->place] : std::nullopt;
}

std::optional<Value> Workshop::state_of(std::string_view id, std::string_view state) const {
  const Layout::Thing* found = thing(id);
  if (found == nullptr || !found->state) return std::nullopt;
  const Domain& states = world.domain(*found->state);
  const auto value = std::ranges::find(states, state, &DomainValue::id);
  return value == states.end() ? std::nullopt : std::optional(static_cast<Value>(value - states.begin()));
}

When Workshop::is_in(std::optional<Value> room) const { return room ? has(layout.room, *room) : When(); }

When Workshop::at(std::string_view id) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr ? cited(found->at, source_) : When();
}

When Workshop::carried(std::string_view id) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr && found->carried ? cited({*found->carried}, source_) : When();
}

When Workshop::here(std::string_view id) const {
  When result = at(id);
  if (result.any.empty() || carried(id).any.empty() || result.any.front().size() != 1 ||
      !result.any.front().front().same_as)
    return result | carried(id);
  result.any.front().front().values = {layout.carried};
  return result;
}

When Workshop::loose(std::string_view id) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr && found->loose ? cited({*found->loose}, source_) : When();
}

When Workshop::lies_in(std::string_view id, std::optional<Value> place) const {
  const Layout::Thing* found = thing(id);
  if (found == nullptr || !place) return {};
  if (found->place) return has(*found->place, *place);
  return home_of(id).value_or(layout.gone) == *place ? When::always() : When();
}

When Workshop::is(std::string_view id, std::string_view state) const {
  const auto value = state_of(id, state);
  return value ? has(*thing(id)->state, *value) : When();
}

When Workshop::is_not(std::string_view id, std::string_view state) const {
  const auto value = state_of(id, state);
  return value ? is_not(*database.object(id), *value) : When();
}

When Workshop::is_not(ObjectId id, Value state) const {
  const Layout::Thing& found = layout.things[id];
  if (!found.state) return state == 0 ? When() : When::always();
  if (found.is_gem) ++state;
  std::vector<Value> others;
  for (Value value = 0; value < world.domain(*found.state).size(); ++value) {
    if (value != state) others.push_back(value);
  }
  return When::of(among(*found.state, std::move(others), source_));
}

When Workshop::gem_is(std::string_view id, GemState state) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr && found->is_gem ? has(*found->state, state) : When();
}

Steps Workshop::count(VariableId variable, std::int32_t amount) const {
  return {{.kind = Step::Kind::add, .variable = variable, .amount = amount, .source = source_}};
}

Steps Workshop::become(std::string_view id, std::string_view state) const {
  const auto value = state_of(id, state);
  return value ? set(*thing(id)->state, *value) : Steps();
}

Steps Workshop::change(std::string_view id, std::string_view state) {
  const auto value = state_of(id, state);
  if (!value || *value >= object(id)->changes.size()) return become(id, state);
  return become(id, state) + tell(object(id)->changes[*value]);
}

Steps Workshop::set_gem(std::string_view id, GemState state) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr && found->is_gem ? set(*found->state, state) : Steps();
}

Steps Workshop::put(std::string_view id, std::optional<Value> place) const {
  const Layout::Thing* found = thing(id);
  return found != nullptr && found->place ? set(*found->place, place.value_or(layout.gone)) : Steps();
}

Steps Workshop::put_here(std::string_view id) const {
  const Layout::Thing* found = thing(id);
  if (found == nullptr || !found->place) return {};
  return {{.kind = Step::Kind::copy, .variable = *found->place, .from = layout.room, .source = source_}};
}

// The bird weighs nothing, since it is in its cage.
Steps Workshop::pick_up(std::string_view id) const {
  return (id == "BIRD" ? Steps() : count(layout.held, 1)) + put(id, layout.carried);
}

Steps Workshop::let_go(std::string_view id) const { return id == "BIRD" ? Steps() : count(layout.held, -1); }

Steps Workshop::remove(std::string_view id, std::optional<Value> to) const {
  return where(carried(id), let_go(id)) + put(id, to);
}

Steps Workshop::tell(const std::string& text) {
  if (text.empty()) return {};
  const auto [entry, is_new] = prose_.try_emplace(text);
  if (is_new) entry->second = world.prose.add({text});
  return {say(entry->second, source_)};
}

Steps Workshop::refuse(std::string_view verb) {
  const auto found = database.verb(verb);
  return found ? tell(database.verbs[*found].message) : Steps();
}

Steps Workshop::describe(std::string_view id, std::size_t state) {
  const Object* found = object(id);
  return found != nullptr && state < found->descriptions.size() ? tell(found->descriptions[state]) : Steps();
}

Steps Workshop::where(const When& when, const Steps& steps) {
  Steps result;
  for (const Condition& condition : when.any) {
    for (const Step& step : steps) extend(result.emplace_back(step).when, condition);
  }
  return result;
}

void Workshop::cite(std::string_view object_id) {
  if (const Object* found = object(object_id)) source_ = found->source;
}

ActionId Workshop::add_action(std::string label, const When& offered, const std::vector<Clause>& clauses) {
  complaints.heed_limits();
  Action action{.label = std::move(label), .source = source_};
  const bool is_simple = offered.any.size() == 1;
  if (is_simple) action.offered = offered.any.front();
  if (!mentions(action.offered, layout.asked))
    action.offered.push_back(equals(layout.asked, kNoQuestion, source_));
  for (const Clause& clause : clauses) {
    When applies = is_simple ? clause.when : offered & clause.when;
    for (Condition& when : applies.any) {
      Case& option = action.cases.emplace_back(certain(std::move(when), clause.steps, source_));
      if (clause.or_else) option.outcomes.push_back({*clause.or_else});
      option.detour = clause.detour;
    }
  }
  return world.actions.add(std::move(action));
}

void Workshop::add_command(std::string_view verb, std::string_view word, std::string_view id,
                           const When& offered, const std::vector<Clause>& clauses) {
  const auto verb_id = database.verb(verb);
  const auto object_id = database.object(id);
  if (!verb_id || database.verbs[*verb_id].only_speaks || (!id.empty() && !object_id)) return;
  const std::string first = namer.word_for(*verb_id, word);
  // There is only one thing to fly, and players say it so.
  const bool is_alone = !object_id || verb == "FLY";
  const std::string second = is_alone ? "" : namer.word_for(*object_id);
  if (first.empty() || (!is_alone && second.empty())) return;
  const ActionId action =
      add_action(is_alone ? first : fmt::format("{} {}", first, second), offered, clauses);
  if (std::ranges::none_of(world.actions[action].cases, has_effect)) return world.actions.pop_back();
  if (object_id) world.actions[action].object = layout.things[*object_id].place;
  game.commands[{std::string(verb), object_id}] = action;
}

}  // namespace clew::cave

#include "worlds/formats/cave/play/playthrough.hpp"

#include <algorithm>

#include "worlds/model/interpreter.hpp"

namespace clew::cave {
namespace {

/// %S is a plural's ending, which goes by the filler before it. The game's texts are compiled as C strings,
/// so a few have C's escapes.
std::string filled_in(std::string_view text, const std::vector<std::string>& fillers) {
  std::string result;
  std::size_t used = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if ((pair == "%d" || pair == "%s") && used < fillers.size()) {
      result += fillers[used++];
    } else if (pair == "%S") {
      if (used > 0 && fillers[used - 1] != "1") result += 's';
    } else if (pair == "%V") {
      result += "1.7";
    } else if (pair == "\\n" || pair == "\\t") {
      result += pair == "\\n" ? "\n" : "        ";
    } else {
      result += text[i];
      continue;
    }
    ++i;
  }
  return result;
}

std::string for_outdoors(std::string text) {
  constexpr std::string_view kFloor = "floor";
  for (std::size_t at = text.find(kFloor); at != std::string::npos; at = text.find(kFloor, at + 1)) {
    const char next = text[at + kFloor.size()];
    if (next == ' ' || next == '.' || next == '\0') text.replace(at, kFloor.size(), "ground");
  }
  return text;
}

}  // namespace

Playthrough::Playthrough(const Game& compiled, const World& rules)
    : game(compiled),
      database(compiled.database),
      layout(compiled.layout),
      world(rules),
      state(rules.start),
      asides_(database.objects.size()),
      arrivals_(2 * database.objects.size()) {
  for (const ObjectId id : database.objects.ids()) {
    const Object& object = database.objects[id];
    objects_.emplace(object.id, id);
    // At first, things are listed in the file's order, but those with two places last.
    asides_[id].arrival = (object.second_place == kLimbo ? arrivals_ : arrivals_ / 2) - index_of(id);
    asides_[id].is_unseen = object.is_treasure;
    if (object.is_treasure) ++left_to_find_;
  }
}

std::optional<ObjectId> Playthrough::find(std::string_view object) const {
  const auto found = objects_.find(object);
  return found == objects_.end() ? std::nullopt : std::optional(found->second);
}

bool Playthrough::is_home_of(std::string_view object) const {
  const auto id = find(object);
  return id && database.objects[*id].place == location();
}

bool Playthrough::is_dark() const { return !site().is_lit && !(is_here("LAMP") && state_of("LAMP") != 0); }

std::string_view Playthrough::liquid_here() const {
  if (!site().has_fluid) return "";
  return site().is_oily ? "OIL" : "WATER";
}

std::string_view Playthrough::liquid_in_bottle() const {
  if (is("BOTTLE", "WATER_BOTTLE")) return "WATER";
  return is("BOTTLE", "OIL_BOTTLE") ? "OIL" : "";
}

bool Playthrough::is_carried(std::string_view object) const {
  const auto id = find(object);
  if (!id) return false;
  const std::optional<Condition>& when = layout.things[*id].carried;
  return when && holds(*when, state);
}

bool Playthrough::is_at(ObjectId object, const State& when) const {
  return std::ranges::any_of(layout.things[object].at,
                             [&](const Condition& way) { return holds(way, when); });
}

bool Playthrough::is_at(std::string_view object) const {
  const auto id = find(object);
  return id && is_at(*id, state);
}

bool Playthrough::is_gone(std::string_view object) const {
  const auto id = find(object);
  if (!id) return true;
  if (const auto place = layout.things[*id].place) return state[*place] == layout.gone;
  return database.objects[*id].place == kLimbo;
}

bool Playthrough::is_loose(std::string_view object) const {
  const auto id = find(object);
  if (!id) return false;
  const std::optional<Condition>& when = layout.things[*id].loose;
  return when && holds(*when, state);
}

bool Playthrough::lies_in(std::string_view object, std::string_view site_id) const {
  const auto id = find(object);
  const LocationId wanted = site_named(site_id);
  if (!id || wanted == kLimbo) return false;
  if (const auto place = layout.things[*id].place) return layout.rooms[wanted] == state[*place];
  return database.objects[*id].place == wanted;
}

std::vector<std::string_view> Playthrough::lying_at(LocationId place) const {
  const std::optional<Value> room = layout.rooms[place];
  if (!room) return {};
  State there = state;
  there[layout.room] = *room;
  std::vector<ObjectId> found;
  for (const ObjectId id : database.objects.ids()) {
    if (is_at(id, there)) found.push_back(id);
  }
  std::ranges::stable_sort(found, std::greater(), [&](ObjectId id) { return asides_[id].arrival; });
  std::vector<std::string_view> ids;
  for (const ObjectId id : found) ids.emplace_back(database.objects[id].id);
  return ids;
}

std::vector<std::string> Playthrough::carried() const {
  std::vector<std::string> ids;
  for (const Object& object : database.objects) {
    if (is_carried(object.id) && object.id != "WATER" && object.id != "OIL") ids.push_back(object.id);
  }
  return ids;
}

std::size_t Playthrough::state_of(std::string_view object) const {
  const auto id = find(object);
  if (!id) return 0;
  const Layout::Thing& thing = layout.things[*id];
  if (!thing.state) return asides_[*id].state;
  return thing.is_gem ? (state[*thing.state] == kGemInCavity ? 1 : 0) : state[*thing.state];
}

bool Playthrough::is(std::string_view object, std::string_view state_id) const {
  const auto id = find(object);
  const std::size_t position = state_of(object);
  return id && position < database.objects[*id].states.size() &&
         database.objects[*id].states[position] == state_id;
}

bool Playthrough::is_unseen(std::string_view object) const {
  const auto id = find(object);
  return id && asides_[*id].is_unseen;
}

void Playthrough::discover(std::string_view object) {
  const auto id = find(object);
  if (id && std::exchange(asides_[*id].is_unseen, false)) --left_to_find_;
}

void Playthrough::reconcile_gems() {
  for (const ObjectId id : database.objects.ids()) {
    const Layout::Thing& thing = layout.things[id];
    if (thing.is_gem && thing.state && database.objects[id].is_treasure &&
        state[*thing.state] != kGemInCavity)
      state[*thing.state] = asides_[id].is_unseen ? kGemUnseen : kGemLoose;
  }
}

const Case* Playthrough::case_of(std::string_view verb, std::string_view object) const {
  const auto action = game.commands.find({std::string(verb), find(object)});
  return action == game.commands.end() ? nullptr : case_taken(world.actions[action->second], state);
}

void Playthrough::run(const Outcome& outcome) {
  std::vector<const Step*> ran;
  State after = state_after(world, outcome, state, &ran);
  for (const Step* step : ran) {
    if (step->kind == Step::Kind::say) {
      say(world.prose[step->prose].first);
    } else {
      note_handling(*step);
    }
  }
  state = std::move(after);
}

void Playthrough::note_handling(const Step& step) {
  for (const ObjectId id : database.objects.ids()) {
    const Layout::Thing& thing = layout.things[id];
    if (thing.place == step.variable) list_first(database.objects[id].id);
    // The game marks a treasure as unseen in its state, so any change of state counts as seeing it.
    const bool is_changed = thing.is_gem ? thing.place == step.variable && step.kind == Step::Kind::set &&
                                               step.value == layout.carried
                                         : thing.state == step.variable;
    if (is_changed) asides_[id].is_unseen = false;
  }
}

void Playthrough::put(std::string_view object, LocationId place) {
  const auto id = find(object);
  if (!id) return;
  list_first(object);
  const auto variable = layout.things[*id].place;
  if (!variable) return;
  if (state[*variable] == layout.carried && object != "BIRD") --state[layout.held];
  state[*variable] = layout.rooms[place].value_or(layout.gone);
}

void Playthrough::set(std::string_view object, std::string_view state_id) {
  const auto id = find(object);
  if (!id) return;
  const std::vector<std::string>& states = database.objects[*id].states;
  const auto position = static_cast<Value>(std::ranges::find(states, state_id) - states.begin());
  if (position == states.size()) return;
  asides_[*id].state = position;
  const auto variable = layout.things[*id].state;
  if (variable && position < world.domain(*variable).size()) state[*variable] = position;
}

void Playthrough::list_first(std::string_view object) {
  if (const auto id = find(object)) asides_[*id].arrival = ++arrivals_;
  if (object != "TROLL") return;
  list_first("TROLL2");
  list_first("CHASM");
}

void Playthrough::say(std::string_view text, const std::vector<std::string>& fillers) {
  if (text.empty()) return;
  const bool is_outdoors = site().is_outside() && !is_in("LOC_BUILDING");
  said.push_back(filled_in(is_outdoors ? for_outdoors(std::string(text)) : std::string(text), fillers));
}

void Playthrough::tell(std::string_view message, const std::vector<std::string>& fillers) {
  say(database.message(message), fillers);
}

void Playthrough::tell_of(std::string_view object, std::vector<std::string> Object::*texts,
                          std::optional<std::size_t> position, const std::vector<std::string>& fillers) {
  const auto id = find(object);
  if (!id) return;
  const std::vector<std::string>& list = database.objects[*id].*texts;
  if (const std::size_t chosen = position.value_or(state_of(object)); chosen < list.size())
    say(list[chosen], fillers);
}

}  // namespace clew::cave

#include "worlds/formats/cave/play/playthrough.hpp"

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
      last_arrival_(2 * database.objects.size()) {
  for (const Object& object : database.objects) {
    // At first, things are listed in the file's order, but those with two places last.
    arrivals_.add((object.second_place == kLimbo ? last_arrival_ : last_arrival_ / 2) - arrivals_.size());
    if (object.is_treasure) unseen_.insert(object.id);
  }
  left_to_find_ = unseen_.size();
}

bool Playthrough::holds_any(const Either& ways, const State& when) {
  return std::ranges::any_of(ways, [&](const Condition& way) { return holds(way, when); });
}

std::string_view Playthrough::liquid_here() const {
  if (!site().has_fluid) return "";
  return site().is_oily ? "OIL" : "WATER";
}

std::string_view Playthrough::liquid_in_bottle() const {
  if (is("BOTTLE", "WATER_BOTTLE")) return "WATER";
  return is("BOTTLE", "OIL_BOTTLE") ? "OIL" : "";
}

bool Playthrough::is_gone(std::string_view object) const {
  const auto place = game.thing(object).place;
  return place ? state[*place] == layout.gone : database.objects.named(object).place == kLimbo;
}

bool Playthrough::lies_in(std::string_view object, std::string_view site_id) const {
  const LocationId wanted = database.location(site_id);
  if (const auto place = game.thing(object).place) return layout.rooms[wanted] == state[*place];
  return wanted != kLimbo && database.objects.named(object).place == wanted;
}

std::vector<std::string_view> Playthrough::lying_at(LocationId place) const {
  const std::optional<Value> room = layout.rooms[place];
  if (!room) return {};
  State there = state;
  there[layout.room] = *room;
  std::vector<ObjectId> found;
  for (const ObjectId id : database.objects.ids()) {
    if (holds_any(layout.things[id].at, there)) found.push_back(id);
  }
  std::ranges::stable_sort(found, std::greater(), [&](ObjectId id) { return arrivals_[id]; });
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
  const Layout::Thing& thing = game.thing(object);
  if (thing.is_gem) return state[*thing.state] == kGemInCavity ? 1 : 0;
  if (thing.state) return state[*thing.state];
  const auto other = other_states_.find(object);
  return other != other_states_.end() ? other->second : 0;
}

bool Playthrough::is(std::string_view object, std::string_view state_id) const {
  return position_in(database.objects.named(object).states, state_id) == state_of(object);
}

void Playthrough::reconcile_gems() {
  for (const ObjectId id : database.objects.ids()) {
    const Object& object = database.objects[id];
    const Layout::Thing& thing = layout.things[id];
    if (thing.is_gem && object.is_treasure && state[*thing.state] != kGemInCavity)
      state[*thing.state] = is_unseen(object.id) ? kGemUnseen : kGemLoose;
  }
}

const Case* Playthrough::case_of(std::string_view verb, std::string_view object) const {
  const auto action = game.commands.find({std::string(verb), database.objects.find(object)});
  return action == game.commands.end() ? nullptr : case_taken(world.actions[action->second], state);
}

void Playthrough::run(const Case* rule, std::size_t outcome) {
  if (rule == nullptr) return;
  std::vector<const Step*> ran;
  State after = state_after(world, rule->outcomes[outcome], state, &ran);
  for (const Step* step : ran)
    step->kind == Step::Kind::say ? say(world.prose[step->prose].first) : note_handling(*step);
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
    if (is_changed) unseen_.erase(database.objects[id].id);
  }
}

void Playthrough::put(std::string_view object, LocationId place) {
  list_first(object);
  const auto variable = game.thing(object).place;
  if (!variable) return;
  if (state[*variable] == layout.carried && object != "BIRD") --state[layout.held];
  state[*variable] = layout.rooms[place].value_or(layout.gone);
}

void Playthrough::set(std::string_view object, std::string_view state_id) {
  const Object& changed = database.objects.named(object);
  const auto variable = game.thing(object).state;
  if (const auto position = position_in(changed.states, state_id))
    (variable ? state[*variable] : other_states_[changed.id]) = *position;
}

void Playthrough::list_first(std::string_view object) {
  if (const auto id = database.objects.find(object)) arrivals_[*id] = ++last_arrival_;
  if (object != "TROLL") return;
  list_first("TROLL2");
  list_first("CHASM");
}

void Playthrough::say(std::string_view text, const std::vector<std::string>& fillers) {
  if (text.empty()) return;
  const bool is_outdoors = site().is_outside() && !is_in("LOC_BUILDING");
  said.push_back(filled_in(is_outdoors ? for_outdoors(std::string(text)) : std::string(text), fillers));
}

void Playthrough::tell_of(std::string_view object, std::vector<std::string> Object::*texts,
                          std::optional<std::size_t> position, const std::vector<std::string>& fillers) {
  const std::vector<std::string>& list = database.objects.named(object).*texts;
  if (const std::size_t chosen = position.value_or(state_of(object)); chosen < list.size())
    say(list[chosen], fillers);
}

}  // namespace clew::cave

#include "worlds/formats/lantern/names.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew::lantern {
namespace {

// Analyses keep a bit for each place of each thing.
constexpr std::size_t kMaxRoomsTimesThings = 100'000'000;

bool is_whole(const Node* node) {
  return node != nullptr && node->kind == Node::Kind::object && !node->has_gaps;
}

}  // namespace

void Names::Roster::add(std::string_view id) {
  positions.emplace(id, static_cast<std::uint32_t>(ids.size()));
  ids.push_back(id);
}

Names::Names(World& world, Shape& shape, const Node* rooms, const Node* things)
    : world_(world), shape_(shape) {
  const std::span<const Node> room_nodes = shape.members(rooms);
  const std::span<const Node> thing_nodes = shape.members(things);
  if (room_nodes.size() * thing_nodes.size() > kMaxRoomsTimesThings) {
    shape.log().give_up(things->key_span, "too-large",
                        "rooms times things is more than " + with_commas(kMaxRoomsTimesThings));
  }
  rooms_.is_whole = is_whole(rooms);
  things_.is_whole = things == nullptr || is_whole(things);
  flag_domain_ = world.domains.add({{"clear", "clear"}, {"set", "set"}});
  declare_rooms(room_nodes);
  declare_things(thing_nodes);
}

// Three things called "a small key" must still be told apart in a finding.
std::vector<std::string> Names::display_names(std::span<const Node> nodes) {
  std::vector<std::string> names;
  std::unordered_map<std::string, std::size_t> bearers;
  for (const Node& node : nodes) {
    shape_.log().heed_limits();
    const std::string name = shape_.text(given(node, "name")).value_or("");
    ++bearers[names.emplace_back(name.empty() ? node.key : name)];
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (bearers[names[i]] > 1) names[i] += fmt::format(" ({})", nodes[i].key);
  }
  return names;
}

void Names::declare_rooms(std::span<const Node> rooms) {
  Domain domain;
  for (std::string& name : display_names(rooms)) {
    shape_.log().heed_limits();
    const Node& room = rooms[domain.size()];
    if (room.key == "inv" || room.key == "_gone") {
      shape_.log().error(room.key_span, "reserved-id",
                         fmt::format("{} cannot name a room", in_quotes(room.key)),
                         "'inv' and '_gone' are the places of things that are carried or out of play");
    }
    rooms_.add(room.key);
    domain.push_back({room.key, std::move(name)});
  }
  shape_.log().heed_limits(2 * domain.size() * sizeof(DomainValue));
  room_count_ = static_cast<Value>(rooms.size());
  room_ = declare({"room", "the room", Role::room, world_.domains.add(domain)});
  domain.push_back({"inv", "carried", DomainValue::Kind::carried});
  domain.push_back({"_gone", "out of play", DomainValue::Kind::gone});
  places_domain_ = world_.domains.add(std::move(domain));
}

void Names::declare_things(std::span<const Node> things) {
  for (std::string& name : display_names(things)) {
    const Node& thing = things[things_.ids.size()];
    things_.add(thing.key);
    declare({thing.key, std::move(name), Role::place, places_domain_, thing.key_span});
  }
}

VariableId Names::declare(Variable variable) {
  heed_growth(world_.variables, shape_.log());
  world_.start.push_back(0);
  return world_.variables.add(std::move(variable));
}

std::optional<std::uint32_t> Names::find(const Roster& roster, const std::string& id, Span at,
                                         std::string_view kind) {
  if (const auto found = roster.positions.find(id); found != roster.positions.end()) return found->second;
  if (!roster.is_whole || shape_.unread().keys.contains(id)) return std::nullopt;
  DiagnosticLog& log = shape_.log();
  std::string hint = log.suggest(id, roster.ids);
  if (hint.empty() && kind == "place") hint = did_you_mean(id, {"inv", "_gone"});
  if (hint.empty() && kind == "place") hint = "a place is a room, 'inv' or '_gone'";
  if (hint.empty() && flags_.contains(id)) hint = fmt::format("{} is a flag", in_quotes(id));
  log.error(at, fmt::format("unknown-{}", kind), fmt::format("there is no {} {}", kind, in_quotes(id)), hint);
  return std::nullopt;
}

std::optional<Value> Names::find_room(const Node* id) {
  if (!shape_.is(id, Node::Kind::string, "a room's id")) return std::nullopt;
  return find(rooms_, id->text, id->span, "room");
}

std::optional<Value> Names::find_place(const Node* id) {
  if (!shape_.is(id, Node::Kind::string, "a room's id, 'inv' or '_gone'")) return std::nullopt;
  if (id->text == "inv") return carried();
  if (id->text == "_gone") return gone();
  return find(rooms_, id->text, id->span, "place");
}

std::optional<VariableId> Names::find_thing(const Node* id) {
  if (!shape_.is(id, Node::Kind::string, "a thing's id")) return std::nullopt;
  return find_thing(id->text, id->span);
}

std::optional<VariableId> Names::find_thing(const std::string& id, Span at) {
  const auto position = find(things_, id, at, "thing");
  if (!position) return std::nullopt;
  return static_cast<VariableId>(index_of(room_) + 1 + *position);
}

VariableId Names::flag(const std::string& id, Span at) {
  const auto [entry, is_new] = flags_.try_emplace(id);
  if (is_new) entry->second = declare({id, id, Role::flag, flag_domain_, at});
  return entry->second;
}

VariableId Names::flag(const std::string& id, Span at, FlagUse use) {
  return uses_.emplace_back(Use{flag(id, at), at, use}).flag;
}

VariableId Names::new_mark(const std::string& label, Span at) {
  return declare(
      {"once:" + label, fmt::format("the one-time {}", in_quotes(label)), Role::mark, flag_domain_, at});
}

void Names::report_unset_flags() {
  IdVector<VariableId, bool> is_set(world_.variables.size());
  std::vector<std::string_view> set_ids;
  std::vector<Span> set_at;
  for (const Use& use : uses_) {
    if (use.kind != FlagUse::set || is_set[use.flag]) continue;
    is_set[use.flag] = true;
    set_ids.emplace_back(world_.variables[use.flag].id);
    set_at.push_back(use.at);
  }
  DiagnosticLog& log = shape_.log();
  for (const Use& use : uses_) {
    const std::string& id = world_.variables[use.flag].id;
    if (is_set[use.flag] || shape_.unread().strings.contains(id)) continue;
    log.heed_limits();
    std::string hint = log.suggest(id, set_ids);
    if (!hint.empty()) {
      hint.insert(hint.size() - 1,
                  fmt::format(", set on line {}", log.file().line_of(set_at[*closest(id, set_ids)])));
    }
    if (use.kind == FlagUse::needed) {
      log.error(use.at, "flag-never-set",
                fmt::format("this needs the flag {}, which nothing sets", in_quotes(id)), hint);
    } else if (use.kind == FlagUse::wins) {
      log.warn(use.at, "win-never-set", fmt::format("nothing sets the win flag {}", in_quotes(id)),
               hint.empty() ? "the effect { win: true } sets it" : hint);
    } else {
      log.warn(use.at, "flag-never-set",
               fmt::format("nothing sets the flag {}, so this has no effect", in_quotes(id)), hint);
    }
  }
}

}  // namespace clew::lantern

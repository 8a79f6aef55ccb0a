#pragma once

#include <fmt/format.h>

#include <unordered_map>

#include "support/text.hpp"
#include "worlds/formats/lantern/shape.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/world.hpp"
#include "worlds/source/name_table.hpp"

namespace clew::lantern {

// Analyses keep a bit for each place of each thing.
inline constexpr std::size_t kMaxRoomsTimesThings = 100'000'000;

inline bool is_whole(const Node* node) { return has_kind(node, Node::Kind::object) && !node->has_gaps; }

/// A tale's ids, and the variables that they stand for: the room, each thing's place, flags and once-marks.
/// A lookup that fails reports it, and gives nothing.
class Names {
 public:
  /// Declares the room and every thing in `world`. The nodes may be null.
  Names(World& world, Shape& shape, const Node* rooms, const Node* things) : world_(world), shape_(shape) {
    const std::span<const Node> room_nodes = shape.members(rooms);
    const std::span<const Node> thing_nodes = shape.members(things);
    if (room_nodes.size() * thing_nodes.size() > kMaxRoomsTimesThings) {
      shape.log().give_up(things->key_span, "too-large",
                          "rooms times things is more than " + with_commas(kMaxRoomsTimesThings));
    }
    rooms_.is_whole = is_whole(rooms);
    things_.is_whole = things == nullptr || is_whole(things);
    flag_domain_ = world.domains.add(domain_of({"clear", "set"}));
    Domain places = room_domain(room_nodes);
    room_ = declare({"room", "the room", Role::room, world.domains.add(places)});
    extend(places, {{"inv", "carried", DomainValue::Kind::carried},
                    {"_gone", "out of play", DomainValue::Kind::gone}});
    const DomainId domain = world.domains.add(std::move(places));
    for (std::string& name : display_names(thing_nodes)) {
      const Node& thing = thing_nodes[things_.names().size()];
      things_.add(thing.key, things_.names().size());
      declare({thing.key, std::move(name), Role::place, domain, thing.key_span});
    }
  }

  [[nodiscard]] VariableId room() const { return room_; }
  [[nodiscard]] Value carried() const { return static_cast<Value>(rooms_.names().size()); }
  [[nodiscard]] Value gone() const { return carried() + 1; }

  std::optional<Value> find_room(const Node* id) {
    if (!shape_.is(id, Node::Kind::string, "a room's id")) return std::nullopt;
    return find(rooms_, id->text, id->span, "room");
  }

  /// A room, 'inv' or '_gone'.
  std::optional<Value> find_place(const Node* id) {
    if (!shape_.is(id, Node::Kind::string, "a room's id, 'inv' or '_gone'")) return std::nullopt;
    if (id->text == "inv") return carried();
    if (id->text == "_gone") return gone();
    return find(rooms_, id->text, id->span, "place");
  }

  std::optional<VariableId> find_thing(const Node* id) {
    if (!shape_.is(id, Node::Kind::string, "a thing's id")) return std::nullopt;
    return find_thing(id->text, id->span);
  }

  std::optional<VariableId> find_thing(const std::string& id, Span at) {
    const auto position = find(things_, id, at, "thing");
    if (!position) return std::nullopt;
    return static_cast<VariableId>(index_of(room_) + 1 + *position);
  }

  enum class FlagUse { set, needed, wins, other };
  /// A flag is declared by its first use.
  VariableId flag(const std::string& id, Span at, FlagUse use) {
    return uses_.emplace_back(Use{flag(id, at), at, use}).flag;
  }

  /// The same for a flag that may well never be set.
  VariableId flag(const std::string& id, Span at) {
    const auto [entry, is_new] = flags_.try_emplace(id);
    if (is_new) entry->second = declare({id, id, Role::flag, flag_domain_, at});
    return entry->second;
  }

  VariableId new_mark(const std::string& label, Span at) {
    return declare(
        {"once:" + label, fmt::format("the one-time {}", in_quotes(label)), Role::mark, flag_domain_, at});
  }

  /// Reports flags that are used but never set. Call it when everything has been read.
  void report_unset_flags() {
    NameTable set_flags;  // With the position of the first use that sets each.
    for (std::size_t i = 0; i < uses_.size(); ++i) {
      if (uses_[i].kind == FlagUse::set) set_flags.add(world_.variables[uses_[i].flag].id, i);
    }
    const std::vector<std::string_view>& set_ids = set_flags.names();
    DiagnosticLog& log = shape_.log();
    for (const Use& use : uses_) {
      const std::string& id = world_.variables[use.flag].id;
      if (set_flags.find(id) || shape_.unread().strings.contains(id)) continue;
      log.heed_limits();
      std::string hint = log.suggest(id, set_ids);
      if (!hint.empty()) {
        const Span set_at = uses_[*set_flags.find(set_ids[*closest(id, set_ids)])].at;
        hint.insert(hint.size() - 1, fmt::format(", set on line {}", log.file().line_of(set_at)));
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

 private:
  struct Use {
    VariableId flag;
    Span at;
    FlagUse kind;
  };

  Domain room_domain(std::span<const Node> rooms) {
    Domain domain;
    for (std::string& name : display_names(rooms)) {
      shape_.log().heed_limits();
      const Node& room = rooms[domain.size()];
      if (room.key == "inv" || room.key == "_gone") {
        shape_.log().error(room.key_span, "reserved-id",
                           fmt::format("{} cannot name a room", in_quotes(room.key)),
                           "'inv' and '_gone' are the places of things that are carried or out of play");
      }
      rooms_.add(room.key, domain.size());
      domain.push_back({room.key, std::move(name)});
    }
    shape_.log().heed_limits(2 * domain.size() * sizeof(DomainValue));
    return domain;
  }

  // Three things called "a small key" must still be told apart in a finding.
  std::vector<std::string> display_names(std::span<const Node> nodes) {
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

  std::optional<std::uint32_t> find(const NameTable& table, const std::string& id, Span at,
                                    std::string_view kind) {
    if (const auto found = table.find(id)) return found;
    if (!table.is_whole || shape_.unread().keys.contains(id)) return std::nullopt;
    DiagnosticLog& log = shape_.log();
    std::string hint = log.suggest(id, table.names());
    if (hint.empty() && kind == "place") hint = did_you_mean(id, {"inv", "_gone"});
    if (hint.empty() && kind == "place") hint = "a place is a room, 'inv' or '_gone'";
    if (hint.empty() && flags_.contains(id)) hint = fmt::format("{} is a flag", in_quotes(id));
    log.error(at, fmt::format("unknown-{}", kind), fmt::format("there is no {} {}", kind, in_quotes(id)),
              hint);
    return std::nullopt;
  }

  VariableId declare(Variable variable) {
    shape_.heed_growth(world_.variables);
    return add_variable(world_, std::move(variable));
  }

  World& world_;
  Shape& shape_;
  VariableId room_{};
  DomainId flag_domain_{};
  NameTable rooms_;
  NameTable things_;
  std::unordered_map<std::string, VariableId> flags_;
  std::vector<Use> uses_;
};

}  // namespace clew::lantern

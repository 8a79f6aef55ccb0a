#pragma once

// What a tale's values must look like (Shape), and what its ids stand for (Names).
//
// Lantern ignores a key that it does not know. That is harmless for `author`, and a bug for `exit` or `iff`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <unordered_map>

#include "support/text.hpp"
#include "worlds/formats/lantern/literal_parser.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/field_reader.hpp"
#include "worlds/source/name_table.hpp"
#include "worlds/source/words.hpp"
#include "worlds/world.hpp"

namespace clew::lantern {

using Keys = std::initializer_list<std::string_view>;

/// Whether the name marks it as the author's own: `_notes`, `$schema`.
[[nodiscard]] inline bool is_private_key(std::string_view key) {
  return key.starts_with('_') || key.starts_with('$');
}

/// The member `key`, unless it is left out, `null` or `undefined`, which are all the same to Lantern.
[[nodiscard]] inline const Node* given(const Node& object, std::string_view key) {
  return unless_null(object.find(key));
}

/// The one of `keys` that `member` is spelt much like, if `object` lacks it. Otherwise it is empty.
inline std::string_view slip_for(const Node& member, const Node& object, Keys keys) {
  const auto likely = closest(member.key, keys);
  return likely && object.find(keys.begin()[*likely]) == nullptr ? keys.begin()[*likely] : "";
}

inline bool is_rule_key(std::string_view key) {
  constexpr auto kRuleKeys = std::to_array<std::string_view>(
      {"start",   "win",   "rooms", "things", "allowSoftlock", "exits",  "onEnter", "to",   "at",
       "verbs",   "useOn", "if",    "do",     "once",          "has",    "lacks",   "flag", "noflag",
       "thingAt", "take",  "drop",  "move",   "gone",          "unflag", "goto"});
  return std::ranges::any_of(kRuleKeys, [&](std::string_view rule) {
    return std::ranges::equal(key, rule, {}, ascii_lower, ascii_lower);
  });
}

inline bool holds_rule(const Node& node) {
  return is_rule_key(node.key) || std::ranges::any_of(node.children, holds_rule);
}

/// Checks that values have the types and keys that the format asks for.
/// A null node is one that the author left out: it draws no error, and gives the empty value.
class Shape final : public FieldReader {
 public:
  Shape(DiagnosticLog& errors, Unread& unread) : FieldReader(errors), unread_(unread) {}

  /// Heeds the run's limits before `list` gets one more item, for which it may copy all the others at once.
  template <class List>
  void heed_growth(const List& list) const {
    log().heed_limits(list.size() == list.capacity() ? list.size() * sizeof(typename List::value_type) : 0);
  }

  void refuse_type(const Node& node, std::string_view expected, std::string hint = "") {
    if (node.kind == Node::Kind::broken) return;
    unread_.add(node);
    log().error(node.span, "wrong-type",
                fmt::format("{} must be {}, not {}", node.key_span.length > 0 ? in_quotes(node.key) : "this",
                            expected, kind_name(node)),
                std::move(hint));
  }

  /// Whether `node` is an object. Of its members that are not among `keys`, it refuses those that may be
  /// meant to change the play: a rule's key that is misplaced, misspelt or held within. It ignores the
  /// others.
  bool is_object_of(const Node* node, Keys keys, std::string_view owner,
                    std::string_view expected = "an object") {
    if (!is(node, Node::Kind::object, expected)) return false;
    const Node& object = *node;
    for (const Node& member : object.children) {
      if (is_among(member.key, keys) || is_private_key(member.key)) continue;
      // 'id' is one letter from 'if', but a word of its own.
      const std::string_view meant = member.key != "id" ? slip_for(member, object, keys) : "";
      if (holds_rule(member) || is_rule_key(meant) || meant == "where") {
        refuse(member, object, keys, owner, "key");
      } else {
        ignore(member, owner, meant.empty() ? "" : did_you_mean(member.key, keys));
      }
    }
    return true;
  }

  /// Reports `member` as an error. `what` is the name for its kind of key, such as "effect".
  void refuse(const Node& member, const Node& object, Keys keys, std::string_view owner,
              std::string_view what) {
    if (const std::string_view meant = slip_for(member, object, keys); !meant.empty() && what == "key") {
      member.meant = meant;
    } else if (member.kind != Node::Kind::string || what == "effect") {
      unread_.add(member);
    }
    std::string hint = did_you_mean(member.key, keys);
    if (hint.empty()) hint = fmt::format("the {}s are: {}", what, fmt::join(keys.begin(), keys.end(), ", "));
    std::string code = fmt::format("unknown-{}", what);
    std::ranges::replace(code, ' ', '-');
    log().error(member.key_span, std::move(code),
                fmt::format("unknown {} {} in {}", what, in_quotes(member.key), owner), std::move(hint));
  }

  /// Notes that Lantern does not read `member`.
  void ignore(const Node& member, std::string_view owner, std::string hint) {
    log().heed_limits();
    if (is_private_key(member.key)) return;
    Ignored& ignored = ignored_[member.key];
    if (ignored.places == 0 || member.key_span.offset < ignored.first.offset)
      ignored = {member.key_span, std::string(owner), std::move(hint), ignored.places};
    ++ignored.places;
  }

  /// Warns once of each ignored key, however many objects have it. Call it when everything has been read.
  void report_ignored() {
    for (const auto& [key, ignored] : ignored_) {
      log().heed_limits();
      const std::string others =
          ignored.places > 1 ? ", and in " + counted(ignored.places - 1, "other place") : "";
      log().warn(ignored.first, "ignored-key",
                 fmt::format("Lantern ignores the key {} in {}{}", in_quotes(key), ignored.owner, others),
                 ignored.hint.empty() ? "if it is for your own use, begin its name with _" : ignored.hint);
    }
  }

  /// The member `key`; its absence is an error.
  const Node* required(const Node& object, std::string_view key, std::string_view owner) {
    if (const Node* member = object.find(key)) return member;
    if (!object.has_gaps) {
      log().error(object.key_span.length > 0 ? object.key_span : object.span, "missing-key",
                  fmt::format("{} has no '{}'", owner, key));
    }
    return nullptr;
  }

  std::span<const Node> members(const Node* node) { return children(node, Node::Kind::object, "an object"); }
  std::optional<std::string> text(const Node* node) {
    return is(node, Node::Kind::string, "a string") ? std::optional(node->text) : std::nullopt;
  }
  bool truth(const Node* node) {
    const bool is_bit = has_kind(node, Node::Kind::number) && (node->text == "0" || node->text == "1");
    return is_bit ? node->text == "1" : is(node, Node::Kind::boolean, "true or false") && node->truth;
  }

  [[nodiscard]] const Unread& unread() const { return unread_; }

 private:
  struct Ignored {
    Span first;
    std::string owner;
    std::string hint;
    std::size_t places = 0;
  };

  void wrong_type(const Node& node, Node::Kind /*wanted*/, std::string_view expected) override {
    refuse_type(node, expected);
  }

  Unread& unread_;
  std::map<std::string, Ignored> ignored_;
};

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
    shape.log().limit(room_nodes.size() * thing_nodes.size(), kMaxRoomsTimesThings,
                      things != nullptr ? things->key_span : Span(), "rooms times things is more than {}");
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
  /// A flag is declared by its first mention. One with no `use` may well never be set.
  VariableId flag(const std::string& id, Span at, std::optional<FlagUse> use = std::nullopt) {
    const auto [entry, is_new] = flags_.try_emplace(id);
    if (is_new) entry->second = declare({id, id, Role::flag, flag_domain_, at});
    if (use) uses_.push_back({entry->second, at, *use});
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

#pragma once

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/lantern/names.hpp"

namespace clew::lantern {

inline std::span<const Node> one_or_many(const Node& node) {
  return node.kind == Node::Kind::array ? std::span<const Node>(node.children)
                                        : std::span<const Node>(&node, 1);
}

/// Any other key in an effect may be meant as one.
inline bool is_remark(std::string_view key) {
  return is_among(key, {"say", "note", "comment"}) || is_private_key(key);
}

/// Compiles guards (`if`) and effects (`do`). A clause that Lantern lacks is an error, never a no-op.
/// `owner` names the verb or exit in messages. A null node gives the empty result.
class Clauses {
 public:
  Clauses(Shape& shape, Names& names, std::string win_flag)
      : shape_(shape), names_(names), win_flag_(std::move(win_flag)) {}

  [[nodiscard]] Condition guard(const Node* node, const std::string& owner) {
    Condition tests;
    if (!shape_.is(node, Node::Kind::object, "a guard such as { has: 'key' }")) return tests;
    const Keys keys{"has", "lacks", "flag", "noflag", "at", "thingAt"};
    for (const Node& clause : node->children) {
      if (!is_among(clause.key, keys)) {
        shape_.refuse(clause, *node, keys, owner, "guard clause");
      } else if (clause.kind != Node::Kind::null) {
        add_tests(clause, tests);
      }
    }
    return tests;
  }

  [[nodiscard]] std::vector<Step> effects(const Node* node, const std::string& owner) {
    std::vector<Step> steps;
    if (!has_kind(node, Node::Kind::object) &&
        !shape_.is(node, Node::Kind::array, "a list of effects such as [{ take: 'key' }]"))
      return steps;
    for (const Node& item : one_or_many(*node)) {
      if (shape_.is(&item, Node::Kind::object, "an effect such as { take: 'key' }"))
        add_steps(item, owner, steps);
    }
    return steps;
  }

 private:
  void add_tests(const Node& clause, Condition& tests) {
    if (clause.key == "has" || clause.key == "lacks") {
      for (const Node& id : one_or_many(clause)) {
        shape_.heed_growth(tests);
        if (const auto thing = names_.find_thing(&id)) {
          tests.emplace_back(equals(*thing, names_.carried(), id.span)).negated = clause.key == "lacks";
        }
      }
    } else if (clause.key == "flag" || clause.key == "noflag") {
      const bool needed = clause.key == "flag";
      for (const Node& id : one_or_many(clause)) {
        shape_.heed_growth(tests);
        if (!shape_.is(&id, Node::Kind::string, "a flag's name")) continue;
        const VariableId flag =
            names_.flag(id.text, id.span, needed ? Names::FlagUse::needed : Names::FlagUse::other);
        tests.push_back(equals(flag, needed ? 1 : 0, id.span));
      }
    } else if (clause.key == "at") {
      if (const auto room = names_.find_room(&clause))
        tests.push_back(equals(names_.room(), *room, clause.span));
    } else if (clause.key == "thingAt") {
      if (const auto at = placement(clause)) tests.push_back(equals(at->first, at->second, clause.key_span));
    }
  }

  void add_steps(const Node& item, const std::string& owner, std::vector<Step>& steps) {
    const Keys keys{"take", "drop", "move", "gone", "flag", "unflag", "goto", "win"};
    std::size_t effects = 0;
    for (const Node& clause : item.children) {
      if (is_among(clause.key, keys)) {
        ++effects;
        shape_.heed_growth(steps);
        if (auto step = effect(clause)) steps.push_back(std::move(*step));
      } else if (effects > 0 && is_remark(clause.key)) {
        // Lantern's validation looks only at the first key.
        shape_.ignore(clause, owner, clause.key == "say" ? "'say' goes beside 'do', not in it" : "");
      } else {
        shape_.refuse(clause, item, keys, owner, "effect");
      }
    }
    if (effects > 1 || item.children.empty()) {
      shape_.log().error(item.span, "wrong-type", "an effect must have exactly one key",
                         effects > 1 ? "Lantern would apply only one of these; give each its own braces, in "
                                       "the order that they apply"
                                     : "");
    }
  }

  [[nodiscard]] std::optional<Step> effect(const Node& clause) {
    const std::string& key = clause.key;
    const Span at = clause.key_span;
    if (key == "take" || key == "gone" || key == "drop") {
      const auto thing = names_.find_thing(&clause);
      if (!thing) return std::nullopt;
      if (key == "drop") return copy_of(*thing, names_.room(), at);
      return assign(*thing, key == "take" ? names_.carried() : names_.gone(), at);
    }
    if (key == "move") {
      if (const auto to = placement(clause)) return assign(to->first, to->second, at);
    } else if (key == "goto") {
      if (const auto room = names_.find_room(&clause)) return assign(names_.room(), *room, at);
    } else if (key == "flag" || key == "unflag") {
      if (!shape_.is(&clause, Node::Kind::string, "one flag's name")) return std::nullopt;
      const bool sets = key == "flag";
      return assign(names_.flag(clause.text, clause.span, sets ? Names::FlagUse::set : Names::FlagUse::other),
                    sets ? 1 : 0, at);
    } else if (key == "win") {
      if (!clause.truth && (clause.kind != Node::Kind::number || clause.text != "1"))
        shape_.refuse_type(clause, "true", "Lantern ends the game whatever the value is");
      return assign(names_.flag(win_flag_, at, Names::FlagUse::set), 1, at);
    }
    return std::nullopt;
  }

  /// A thing, and a place for it.
  [[nodiscard]] std::optional<std::pair<VariableId, Value>> placement(const Node& pair) {
    if (!shape_.is(&pair, Node::Kind::array, "a pair such as ['key', 'hall']")) return std::nullopt;
    if (pair.children.size() != 2) {
      shape_.log().error(
          pair.span, "wrong-type",
          fmt::format("{} takes one thing and one place, such as ['key', 'hall']", in_quotes(pair.key)));
      return std::nullopt;
    }
    const auto thing = names_.find_thing(&pair.children.front());
    const auto place = names_.find_place(&pair.children.back());
    if (!thing || !place) return std::nullopt;
    return std::pair(*thing, *place);
  }

  Shape& shape_;
  Names& names_;
  std::string win_flag_;
};

}  // namespace clew::lantern

#include "worlds/lantern/clauses.hpp"

#include <fmt/format.h>

#include <span>

#include "support/text.hpp"

namespace clew::lantern {
namespace {

std::span<const Node> one_or_many(const Node& node) {
  return node.kind == Node::Kind::array ? std::span<const Node>(node.children)
                                        : std::span<const Node>(&node, 1);
}

}  // namespace

Condition Clauses::guard(const Node* node, const std::string& owner) {
  Condition tests;
  if (!shape_.is(node, Node::Kind::object, "a guard such as { has: 'key' }")) return tests;
  shape_.only(*node, {"has", "lacks", "flag", "noflag", "at", "thingAt"}, owner, "guard clause");
  for (const Node& clause : node->children) add_tests(clause, tests);
  return tests;
}

void Clauses::add_tests(const Node& clause, Condition& tests) {
  if (clause.key == "has" || clause.key == "lacks") {
    for (const Node& id : one_or_many(clause)) {
      if (const auto thing = names_.find_thing(&id)) {
        tests.emplace_back(equals(*thing, names_.carried(), id.span)).negated = clause.key == "lacks";
      }
    }
  } else if (clause.key == "flag" || clause.key == "noflag") {
    const bool needed = clause.key == "flag";
    for (const Node& id : one_or_many(clause)) {
      if (!shape_.is(&id, Node::Kind::string, "a flag's name")) continue;
      const VariableId flag =
          names_.flag(id.text, id.span, needed ? Names::FlagUse::needed : Names::FlagUse::other);
      tests.push_back(equals(flag, needed ? 1 : 0, id.span));
    }
  } else if (clause.key == "at") {
    if (const auto room = names_.find_room(&clause)) {
      tests.push_back(equals(names_.room(), *room, clause.span));
    }
  } else if (clause.key == "thingAt") {
    if (const auto at = placement(clause)) tests.push_back(equals(at->thing, at->place, clause.key_span));
  }
}

std::optional<Clauses::Placement> Clauses::placement(const Node& pair) {
  if (!shape_.is(&pair, Node::Kind::array, "a pair such as ['key', 'hall']")) return std::nullopt;
  if (pair.children.size() != 2) {
    shape_.complaints().error(
        pair.span, "wrong-type",
        fmt::format("{} takes one thing and one place, such as ['key', 'hall']", in_quotes(pair.key)));
    return std::nullopt;
  }
  const auto thing = names_.find_thing(&pair.children.front());
  const auto place = names_.find_place(&pair.children.back());
  if (!thing || !place) return std::nullopt;
  return Placement{*thing, *place};
}

std::vector<Step> Clauses::effects(const Node* node, const std::string& owner) {
  std::vector<Step> steps;
  // One effect without its brackets is an error, but is read on for others.
  const bool is_list = shape_.is(node, Node::Kind::array, "a list of effects such as [{ take: 'key' }]");
  if (!is_list && (node == nullptr || node->kind != Node::Kind::object)) return steps;
  for (const Node& item : one_or_many(*node)) {
    if (!shape_.is(&item, Node::Kind::object, "an effect such as { take: 'key' }")) continue;
    shape_.only(item, {"take", "drop", "move", "gone", "flag", "unflag", "goto", "win"}, owner, "effect");
    if (item.children.size() != 1) {
      // The format gives the keys of one object no order, and the order of effects can change a verdict.
      shape_.complaints().error(
          item.span, "wrong-type", "an effect must have exactly one key",
          item.children.empty() ? "" : "give each its own braces, in the order that they apply");
    }
    for (const Node& clause : item.children) {
      if (auto step = effect(clause)) steps.push_back(std::move(*step));
    }
  }
  return steps;
}

std::optional<Step> Clauses::effect(const Node& clause) {
  const std::string& key = clause.key;
  const Span at = clause.key_span;
  if (key == "take" || key == "gone" || key == "drop") {
    const auto thing = names_.find_thing(&clause);
    if (!thing) return std::nullopt;
    if (key == "drop") {
      return Step{.kind = Step::Kind::copy, .variable = *thing, .from = names_.room(), .source = at};
    }
    return assign(*thing, key == "take" ? names_.carried() : names_.gone(), at);
  }
  if (key == "move") {
    if (const auto to = placement(clause)) return assign(to->thing, to->place, at);
  } else if (key == "goto") {
    if (const auto room = names_.find_room(&clause)) return assign(names_.room(), *room, at);
  } else if (key == "flag" || key == "unflag") {
    if (!shape_.is(&clause, Node::Kind::string, "one flag's name")) return std::nullopt;
    const bool sets = key == "flag";
    return assign(names_.flag(clause.text, clause.span, sets ? Names::FlagUse::set : Names::FlagUse::other),
                  sets ? 1 : 0, at);
  } else if (key == "win") {
    if (clause.kind != Node::Kind::boolean || !clause.truth) shape_.wrong_type(clause, "true");
    return assign(names_.flag(win_flag_, at, Names::FlagUse::set), 1, at);
  }
  return std::nullopt;
}

}  // namespace clew::lantern

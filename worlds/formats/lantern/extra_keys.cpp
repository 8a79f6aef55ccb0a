#include "worlds/formats/lantern/extra_keys.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace clew::lantern {
namespace {

bool is_rule_key(std::string_view key) {
  constexpr auto kRuleKeys = std::to_array<std::string_view>(
      {"start",   "win",   "rooms", "things", "allowSoftlock", "exits",  "onEnter", "to",   "at",
       "verbs",   "useOn", "if",    "do",     "once",          "has",    "lacks",   "flag", "noflag",
       "thingAt", "take",  "drop",  "move",   "gone",          "unflag", "goto"});
  return std::ranges::any_of(kRuleKeys, [&](std::string_view rule) {
    return std::ranges::equal(key, rule, {}, ascii_lower, ascii_lower);
  });
}

bool holds_rule(const Node& node) {
  return is_rule_key(node.key) || std::ranges::any_of(node.children, holds_rule);
}

}  // namespace

bool is_private_key(std::string_view key) { return key.starts_with('_') || key.starts_with('$'); }

bool may_be_rule(const Node& member, const Node& object, Keys keys) {
  if (holds_rule(member)) return true;
  // It is one letter from 'if', but a word of its own.
  if (member.key == "id") return false;
  const auto likely = closest(member.key, keys);
  if (!likely) return false;
  const std::string_view meant = keys.begin()[*likely];
  return (is_rule_key(meant) || meant == "where") && object.find(meant) == nullptr;
}

}  // namespace clew::lantern

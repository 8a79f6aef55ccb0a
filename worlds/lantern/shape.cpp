#include "worlds/lantern/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew::lantern {

bool Shape::is(const Node* node, Node::Kind kind, std::string_view expected) {
  if (node != nullptr && node->kind != kind) wrong_type(*node, expected);
  return node != nullptr && node->kind == kind;
}

void Shape::wrong_type(const Node& node, std::string_view expected, std::string hint) {
  if (node.kind == Node::Kind::broken) return;
  unread_.add(node);
  complaints_.error(
      node.span, "wrong-type",
      fmt::format("{} must be {}, not {}", node.key_span.length > 0 ? in_quotes(node.key) : "this", expected,
                  kind_name(node)),
      std::move(hint));
}

void Shape::only(const Node& object, Keys keys, std::string_view owner, std::string_view what) {
  for (const Node& member : object.children) {
    if (std::ranges::find(keys, member.key) != keys.end()) continue;
    const auto likely = closest(member.key, keys);
    if (likely && what == "key" && object.find(keys.begin()[*likely]) == nullptr) {
      member.meant = keys.begin()[*likely];
    } else if (member.kind != Node::Kind::string || what == "effect") {
      unread_.add(member);
    }
    std::string hint = did_you_mean(member.key, keys);
    if (hint.empty()) hint = fmt::format("the {}s are: {}", what, fmt::join(keys, ", "));
    std::string code = fmt::format("unknown-{}", what);
    std::ranges::replace(code, ' ', '-');
    complaints_.error(member.key_span, std::move(code),
                      fmt::format("unknown {} {} in {}", what, in_quotes(member.key), owner),
                      std::move(hint));
  }
}

const Node* Shape::required(const Node& object, std::string_view key, std::string_view owner) {
  if (const Node* member = object.find(key)) return member;
  if (!object.has_gaps) {
    complaints_.error(object.key_span.length > 0 ? object.key_span : object.span, "missing-key",
                      fmt::format("{} has no '{}'", owner, key));
  }
  return nullptr;
}

std::span<const Node> Shape::members(const Node* node) {
  if (!is(node, Node::Kind::object, "an object")) return {};
  return node->children;
}

std::optional<std::string> Shape::text(const Node* node) {
  if (!is(node, Node::Kind::string, "a string")) return std::nullopt;
  return node->text;
}

bool Shape::truth(const Node* node) { return is(node, Node::Kind::boolean, "true or false") && node->truth; }

}  // namespace clew::lantern

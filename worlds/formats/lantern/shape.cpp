#include "worlds/formats/lantern/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew::lantern {

const Node* given(const Node& object, std::string_view key) {
  const Node* member = object.find(key);
  return member != nullptr && member->kind != Node::Kind::null ? member : nullptr;
}

bool Shape::is(const Node* node, Node::Kind kind, std::string_view expected) {
  if (node != nullptr) log_.heed_limits(node->text.size());
  if (node != nullptr && node->kind != kind) wrong_type(*node, expected);
  return node != nullptr && node->kind == kind;
}

void Shape::wrong_type(const Node& node, std::string_view expected, std::string hint) {
  if (node.kind == Node::Kind::broken) return;
  unread_.add(node);
  log_.error(node.span, "wrong-type",
             fmt::format("{} must be {}, not {}", node.key_span.length > 0 ? in_quotes(node.key) : "this",
                         expected, kind_name(node)),
             std::move(hint));
}

void Shape::only(const Node& object, Keys keys, std::string_view owner) {
  for (const Node& member : object.children) {
    if (std::ranges::find(keys, member.key) != keys.end() || is_private_key(member.key)) continue;
    if (may_be_rule(member, object, keys)) {
      refuse(member, object, keys, owner, "key");
    } else {
      const auto likely = closest(member.key, keys);
      const bool is_slip = likely && member.key != "id" && object.find(keys.begin()[*likely]) == nullptr;
      ignore(member, owner, is_slip ? did_you_mean(member.key, keys) : "");
    }
  }
}

void Shape::refuse(const Node& member, const Node& object, Keys keys, std::string_view owner,
                   std::string_view what) {
  const auto likely = closest(member.key, keys);
  if (likely && what == "key" && object.find(keys.begin()[*likely]) == nullptr) {
    member.meant = keys.begin()[*likely];
  } else if (member.kind != Node::Kind::string || what == "effect") {
    unread_.add(member);
  }
  std::string hint = did_you_mean(member.key, keys);
  if (hint.empty()) hint = fmt::format("the {}s are: {}", what, fmt::join(keys.begin(), keys.end(), ", "));
  std::string code = fmt::format("unknown-{}", what);
  std::ranges::replace(code, ' ', '-');
  log_.error(member.key_span, std::move(code),
             fmt::format("unknown {} {} in {}", what, in_quotes(member.key), owner), std::move(hint));
}

void Shape::ignore(const Node& member, std::string_view owner, std::string hint) {
  log_.heed_limits();
  if (is_private_key(member.key)) return;
  Ignored& ignored = ignored_[member.key];
  if (ignored.places == 0 || member.key_span.offset < ignored.first.offset)
    ignored = {member.key_span, std::string(owner), std::move(hint), ignored.places};
  ++ignored.places;
}

void Shape::report_ignored() {
  for (const auto& [key, ignored] : ignored_) {
    log_.heed_limits();
    const std::string others =
        ignored.places > 1 ? ", and in " + counted(ignored.places - 1, "other place") : "";
    log_.warn(ignored.first, "ignored-key",
              fmt::format("Lantern ignores the key {} in {}{}", in_quotes(key), ignored.owner, others),
              ignored.hint.empty() ? "if it is for your own use, begin its name with _" : ignored.hint);
  }
}

const Node* Shape::required(const Node& object, std::string_view key, std::string_view owner) {
  if (const Node* member = object.find(key)) return member;
  if (!object.has_gaps) {
    log_.error(object.key_span.length > 0 ? object.key_span : object.span, "missing-key",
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

bool Shape::truth(const Node* node) {
  const bool is_bit =
      node != nullptr && node->kind == Node::Kind::number && (node->text == "0" || node->text == "1");
  return is_bit ? node->text == "1" : is(node, Node::Kind::boolean, "true or false") && node->truth;
}

}  // namespace clew::lantern

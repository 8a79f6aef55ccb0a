#include "worlds/formats/halfstreet/read/fields.hpp"

#include <fmt/format.h>

#include <charconv>
#include <climits>
#include <cmath>

#include "support/text.hpp"

namespace clew::halfstreet {
namespace {

constexpr std::size_t kMostChoicesListed = 30;
// JavaScript's Number.MAX_SAFE_INTEGER.
constexpr double kLargestWhole = 9'007'199'254'740'991;

double number_in(const Node& node) {
  double number = 0;
  std::from_chars(node.text.data(), node.text.data() + node.text.size(), number);
  return number;
}

std::string subject_of(const Node& node) { return node.key.empty() ? "this" : in_quotes(node.key); }

std::string hint_for_string(const Node& node) {
  if (node.kind == Node::Kind::boolean || node.kind == Node::Kind::number) return "put it in quotes";
  if (node.kind != Node::Kind::array || node.children.size() != 1) return "";
  const Node& inner = node.children.front();
  if (inner.children.size() != 1 && !node.key.empty()) return "";
  return "a link needs quotes, as in \"[[hall]]\", or YAML takes it for a list";
}

}  // namespace

bool Fields::is(const Node* node, Node::Kind kind, std::string_view expected) {
  if (node == nullptr || node->kind == Node::Kind::broken) return false;
  log_.heed_limits();
  if (node->kind == kind) return true;
  log_.error(node->span, "wrong-type",
             fmt::format("{} must be {}, not {}", subject_of(*node), expected, kind_name(*node)),
             kind == Node::Kind::string ? hint_for_string(*node) : "");
  return false;
}

const Node* Fields::needed(const Node* object, std::string_view key) {
  if (object == nullptr || object->kind != Node::Kind::object) return nullptr;
  if (const Node* member = object->find(key)) return member;
  for (const Node& member : object->children) {
    // The six exits differ by one letter, and none is a slip for another.
    if (!closest(member.key, {key}) ||
        (member.key.starts_with("exit") && member.key.size() == 5 && member.key[4] < 'a'))
      continue;
    log_.error(member.key_span, "missing-key", fmt::format("the field '{}' is missing", key),
               fmt::format("is {} a slip for it?", in_quotes(member.key)));
    return nullptr;
  }
  log_.error(object->key.empty() ? object->span : object->key_span, "missing-key",
             fmt::format("the field '{}' is missing", key));
  return nullptr;
}

const Node* Fields::object(const Node* node) {
  if (node != nullptr && node->has_gaps) {
    log_.error(node->span, "wrong-type", subject_of(*node) + " must be a map of fields, with no tag");
    return nullptr;
  }
  return is(node, Node::Kind::object, "a map of fields") ? node : nullptr;
}

std::span<const Node> Fields::members(const Node* node) {
  if (object(node) == nullptr) return {};
  return node->children;
}

std::span<const Node> Fields::list(const Node* node, bool may_be_empty) {
  if (!is(node, Node::Kind::array, "a list")) return {};
  if (node->children.empty() && !may_be_empty)
    log_.error(node->span, "wrong-type", subject_of(*node) + " must not be empty");
  return node->children;
}

std::optional<Name> Fields::name(const Node* node) {
  if (!is(node, Node::Kind::string, "a string")) return std::nullopt;
  if (!node->text.empty()) return Name{node->text, node->span};
  log_.error(node->span, "wrong-type", subject_of(*node) + " must not be empty");
  return std::nullopt;
}

std::optional<Name> Fields::any_string(const Node* node) {
  return is(node, Node::Kind::string, "a string") ? std::optional(Name{node->text, node->span})
                                                  : std::nullopt;
}

std::optional<Name> Fields::word(const Node* node) {
  auto found = name(node);
  if (!found) return std::nullopt;
  found->id = std::string(without_spaces(found->id));
  if (!found->id.empty()) return found;
  log_.error(node->span, "wrong-type", subject_of(*node) + " must not be blank");
  return std::nullopt;
}

void Fields::refuse_reserved(const Name& name) {
  // Every object of JavaScript has these, so the game would find one in any table of things or flags.
  constexpr std::array kInherited{
      "constructor",      "hasOwnProperty",   "isPrototypeOf",    "propertyIsEnumerable",
      "toLocaleString",   "toString",         "valueOf",          "__proto__",
      "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"};
  if (!has_word(kInherited, name.id)) return;
  log_.error(name.at, "reserved-name", in_quotes(name.id) + " has a meaning of its own in JavaScript",
             "choose another name");
}

std::vector<Name> Fields::names(const Node* node, bool may_be_empty) {
  std::vector<Name> found;
  for (const Node& child : list(node, may_be_empty)) {
    if (auto one = name(&child)) found.push_back(std::move(*one));
  }
  return found;
}

std::string Fields::text(const Node* node) { return name(node).value_or(Name{}).id; }

std::optional<Value> Fields::one_of(const std::optional<Name>& word, const Words& allowed,
                                    std::string_view noun) {
  if (!word) return std::nullopt;
  if (const auto found = std::ranges::find(allowed, word->id); found != allowed.end())
    return static_cast<Value>(found - allowed.begin());
  std::string hint = did_you_mean(word->id, allowed);
  if (hint.empty() && !allowed.empty() && allowed.size() <= kMostChoicesListed)
    hint = "it can be " + listed({allowed.begin(), allowed.end()}, "or");
  log_.error(word->at, "unknown-word", fmt::format("{} is not {}", in_quotes(word->id), noun), hint);
  return std::nullopt;
}

bool Fields::truth(const Node* node, bool otherwise) {
  return is(node, Node::Kind::boolean, "true or false") ? node->truth : otherwise;
}

int Fields::whole(const Node* node, int least, int most, int otherwise) {
  if (!is(node, Node::Kind::number, "a number")) return otherwise;
  const double number = number_in(*node);
  const double limit = most == INT_MAX ? kLargestWhole : most;
  if (number == std::floor(number) && number >= least && number <= limit)
    return static_cast<int>(std::min<double>(number, most));
  log_.error(node->span, "out-of-range",
             fmt::format("{} must be a whole number from {} to {:.0f}", subject_of(*node), least, limit));
  return otherwise;
}

Settings Fields::settings(const Node* node, bool allows_lists) {
  Settings found;
  for (const Node& member : members(node)) {
    log_.heed_limits();
    refuse_reserved({member.key, member.key_span});
    Datum value;
    if (member.kind == Node::Kind::boolean) {
      value = {member.truth};
    } else if (member.kind == Node::Kind::number) {
      value = {number_in(member)};
      if (!std::isfinite(number_in(member)))
        log_.error(member.span, "out-of-range", subject_of(member) + " must be a finite number");
    } else if (member.kind == Node::Kind::array && allows_lists) {
      Datum::List strings;
      for (const Node& one : member.children) strings.push_back({any_string(&one).value_or(Name{}).id});
      value = {std::move(strings)};
    } else if (is(&member, Node::Kind::string, "a string, a number, true or false")) {
      value = {member.text};
    }
    found.push_back({member.key, std::move(value), member.key_span});
  }
  return found;
}

}  // namespace clew::halfstreet

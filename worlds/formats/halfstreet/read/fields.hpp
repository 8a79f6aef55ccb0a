#pragma once

// Typed access to front matter. What is wrong draws an error, and gives a harmless value. So does a null
// node, which is a field that was left out.

#include <fmt/format.h>

#include <climits>
#include <cmath>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/read/note.hpp"
#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/source/field_reader.hpp"

namespace clew::halfstreet {

using Words = std::vector<std::string_view>;

inline constexpr std::size_t kMostChoicesListed = 30;
// JavaScript's Number.MAX_SAFE_INTEGER.
inline constexpr double kLargestWhole = 9'007'199'254'740'991;

inline std::string hint_for_string(const Node& node) {
  if (node.kind == Node::Kind::boolean || node.kind == Node::Kind::number) return "put it in quotes";
  if (node.kind != Node::Kind::array || node.children.size() != 1) return "";
  const Node& inner = node.children.front();
  if (inner.children.size() != 1 && !node.key.empty()) return "";
  return "a link needs quotes, as in \"[[hall]]\", or YAML takes it for a list";
}

class Fields : public FieldReader {
 public:
  using FieldReader::FieldReader;

  const Node* needed(const Node* parent, std::string_view key) {
    if (!has_kind(parent, Node::Kind::object)) return nullptr;
    if (const Node* member = parent->find(key)) return member;
    const auto slip = std::ranges::find_if(parent->children, [&](const Node& member) {
      // The six exits differ by one letter, and none is a slip for another.
      const bool is_exit = member.key.starts_with("exit") && member.key.size() == 5 && member.key[4] < 'a';
      return !is_exit && closest(member.key, {key});
    });
    const bool has_slip = slip != parent->children.end();
    log().error(has_slip              ? slip->key_span
                : parent->key.empty() ? parent->span
                                      : parent->key_span,
                "missing-key", fmt::format("the field '{}' is missing", key),
                has_slip ? fmt::format("is {} a slip for it?", in_quotes(slip->key)) : "");
    return nullptr;
  }

  /// `node`, if it is an object.
  const Node* object(const Node* node) {
    if (node == nullptr || !node->has_gaps) return of_kind(node, Node::Kind::object, "a map of fields");
    demand(*node, "be a map of fields, with no tag");
    return nullptr;
  }

  std::span<const Node> members(const Node* node) { return children(object(node), Node::Kind::object, ""); }
  std::span<const Node> list(const Node* node, bool may_be_empty = true) {
    if (!is(node, Node::Kind::array, "a list")) return {};
    if (node->children.empty() && !may_be_empty) demand(*node, "not be empty");
    return node->children;
  }

  std::optional<Name> name(const Node* node, bool may_be_empty = false) {
    if (!is(node, Node::Kind::string, "a string")) return std::nullopt;
    if (node->text.empty() && !may_be_empty) return demand(*node, "not be empty");
    return Name{node->text, node->span};
  }

  /// A name, without the spaces round it.
  std::optional<Name> word(const Node* node) {
    auto found = name(node);
    if (found) found->id = std::string(without_spaces(found->id));
    return found && found->id.empty() ? demand(*node, "not be blank") : found;
  }

  /// Of an id, or the key of a flag.
  void refuse_reserved(const Name& id) {
    // Every object of JavaScript has these, so the game would find one in any table of things or flags.
    constexpr std::array kInherited{
        "constructor",      "hasOwnProperty",   "isPrototypeOf",    "propertyIsEnumerable",
        "toLocaleString",   "toString",         "valueOf",          "__proto__",
        "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"};
    if (!contains(kInherited, id.id)) return;
    log().error(id.at, "reserved-name", in_quotes(id.id) + " has a meaning of its own in JavaScript",
                "choose another name");
  }

  std::vector<Name> names(const Node* node, bool may_be_empty = true) {
    std::vector<Name> found;
    for (const Node& child : list(node, may_be_empty)) {
      if (auto one = name(&child)) found.push_back(std::move(*one));
    }
    return found;
  }

  std::string text(const Node* node) { return name(node).value_or(Name{}).id; }
  /// Its position in `allowed`.
  std::optional<Value> one_of(const std::optional<Name>& given, const Words& allowed, std::string_view noun) {
    if (!given) return std::nullopt;
    if (const auto found = position_in(allowed, given->id)) return found;
    std::string hint = did_you_mean(given->id, allowed);
    if (hint.empty() && !allowed.empty() && allowed.size() <= kMostChoicesListed)
      hint = "it can be " + listed({allowed.begin(), allowed.end()}, "or");
    log().error(given->at, "unknown-word", fmt::format("{} is not {}", in_quotes(given->id), noun), hint);
    return std::nullopt;
  }

  bool truth(const Node* node, bool otherwise = false) {
    return is(node, Node::Kind::boolean, "true or false") ? node->truth : otherwise;
  }
  /// A `most` of INT_MAX allows any larger number too, and gives INT_MAX for it.
  int whole(const Node* node, int least, int most, int otherwise) {
    if (!is(node, Node::Kind::number, "a number")) return otherwise;
    const double number = number_in(*node);
    const double limit = most == INT_MAX ? kLargestWhole : most;
    if (number == std::floor(number) && number >= least && number <= limit)
      return static_cast<int>(std::min<double>(number, most));
    demand(*node, fmt::format("be a whole number from {} to {:.0f}", least, limit), "out-of-range");
    return otherwise;
  }

  Settings settings(const Node* node, bool allows_lists) {
    Settings found;
    for (const Node& member : members(node)) {
      log().heed_limits();
      refuse_reserved({member.key, member.key_span});
      Datum value;
      if (member.kind == Node::Kind::boolean) {
        value = {member.truth};
      } else if (member.kind == Node::Kind::number) {
        value = {number_in(member)};
        if (!std::isfinite(number_in(member))) demand(member, "be a finite number", "out-of-range");
      } else if (member.kind == Node::Kind::array && allows_lists) {
        Datum::List strings;
        for (const Node& one : member.children) strings.push_back({name(&one, true).value_or(Name{}).id});
        value = {std::move(strings)};
      } else if (is(&member, Node::Kind::string, "a string, a number, true or false")) {
        value = {member.text};
      }
      found.push_back({member.key, std::move(value), member.key_span});
    }
    return found;
  }

 private:
  void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) override {
    demand(node, fmt::format("be {}, not {}", expected, kind_name(node)), "wrong-type",
           wanted == Node::Kind::string ? hint_for_string(node) : "");
  }

  /// Says that `node` must, for instance, "not be empty".
  std::nullopt_t demand(const Node& node, std::string_view what, const char* code = "wrong-type",
                        std::string hint = "") {
    log().error(node.span, code, fmt::format("{} must {}", subject_of(node), what), std::move(hint));
    return std::nullopt;
  }
};

}  // namespace clew::halfstreet

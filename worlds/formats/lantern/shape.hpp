#pragma once

// Lantern ignores a key that it does not know. That is harmless for `author`, and a bug for `exit` or `iff`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>

#include "support/text.hpp"
#include "worlds/formats/lantern/literal_parser.hpp"
#include "worlds/source/field_reader.hpp"
#include "worlds/source/words.hpp"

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

/// Whether `member`, whose key is not among the `keys` of `object`, may have been meant to change the play:
/// it is a rule's key in the wrong place, it is spelt much like one that `object` lacks, or it holds one.
inline bool may_be_rule(const Node& member, const Node& object, Keys keys) {
  if (holds_rule(member)) return true;
  // It is one letter from 'if', but a word of its own.
  if (member.key == "id") return false;
  const auto likely = closest(member.key, keys);
  if (!likely) return false;
  const std::string_view meant = keys.begin()[*likely];
  return (is_rule_key(meant) || meant == "where") && object.find(meant) == nullptr;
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
  /// rules, and ignores the others.
  bool is_object_of(const Node* node, Keys keys, std::string_view owner,
                    std::string_view expected = "an object") {
    if (!is(node, Node::Kind::object, expected)) return false;
    const Node& object = *node;
    for (const Node& member : object.children) {
      if (is_among(member.key, keys) || is_private_key(member.key)) continue;
      if (may_be_rule(member, object, keys)) {
        refuse(member, object, keys, owner, "key");
      } else {
        const auto likely = closest(member.key, keys);
        const bool is_slip = likely && member.key != "id" && object.find(keys.begin()[*likely]) == nullptr;
        ignore(member, owner, is_slip ? did_you_mean(member.key, keys) : "");
      }
    }
    return true;
  }

  /// Reports `member` as an error. `what` is the name for its kind of key, such as "effect".
  void refuse(const Node& member, const Node& object, Keys keys, std::string_view owner,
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

}  // namespace clew::lantern

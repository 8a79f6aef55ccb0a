#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "worlds/formats/lantern/extra_keys.hpp"
#include "worlds/formats/lantern/unread.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::lantern {

/// The member `key`, unless it is left out, `null` or `undefined`, which are all the same to Lantern.
[[nodiscard]] const Node* given(const Node& object, std::string_view key);

/// Heeds the run's limits before `list` gets one more item, for which it may copy all the others at once.
template <class List>
void heed_growth(const List& list, const DiagnosticLog& log) {
  log.heed_limits(list.size() == list.capacity() ? list.size() * sizeof(typename List::value_type) : 0);
}

/// Checks that values have the types and keys that the format asks for.
/// A null node is one that the author left out: it draws no error, and gives the empty value.
class Shape {
 public:
  Shape(DiagnosticLog& log, Unread& unread) : log_(log), unread_(unread) {}

  /// Whether `node` is there and of that kind. `expected` finishes "... must be", such as "a string".
  /// Every value passes through here, so it also heeds the run's limits, and may throw OutOfBudget.
  bool is(const Node* node, Node::Kind kind, std::string_view expected);
  void wrong_type(const Node& node, std::string_view expected, std::string hint = "");

  /// Refuses each member of `object` that is not among `keys` but may be a rule, and ignores the others.
  void only(const Node& object, Keys keys, std::string_view owner);
  /// Reports `member` as an error. `what` is the name for its kind of key, such as "effect".
  void refuse(const Node& member, const Node& object, Keys keys, std::string_view owner,
              std::string_view what);
  /// Notes that Lantern does not read `member`.
  void ignore(const Node& member, std::string_view owner, std::string hint);
  /// Warns once of each ignored key, however many objects have it. Call it when everything has been read.
  void report_ignored();
  /// The member `key`; its absence is an error.
  const Node* required(const Node& object, std::string_view key, std::string_view owner);

  std::span<const Node> members(const Node* node);
  std::optional<std::string> text(const Node* node);
  bool truth(const Node* node);

  [[nodiscard]] DiagnosticLog& log() const { return log_; }
  [[nodiscard]] const Unread& unread() const { return unread_; }

 private:
  struct Ignored {
    Span first;
    std::string owner;
    std::string hint;
    std::size_t places = 0;
  };

  DiagnosticLog& log_;
  Unread& unread_;
  std::map<std::string, Ignored> ignored_;
};

}  // namespace clew::lantern

#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "worlds/complaints.hpp"
#include "worlds/lantern/unread.hpp"

namespace clew::lantern {

/// Checks that values have the types and keys that the format asks for.
/// A null node is one that the author left out: it draws no error, and gives the empty value.
class Shape {
 public:
  using Keys = std::initializer_list<std::string_view>;

  Shape(Complaints& complaints, Unread& unread) : complaints_(complaints), unread_(unread) {}

  /// Whether `node` is there and of that kind. `expected` finishes "... must be", such as "a string".
  bool is(const Node* node, Node::Kind kind, std::string_view expected);
  void wrong_type(const Node& node, std::string_view expected, std::string hint = "");

  /// Reports each member of `object` that is not among `keys`. `what` is its name for them, such as "key".
  void only(const Node& object, Keys keys, std::string_view owner, std::string_view what = "key");
  /// The member `key`; its absence is an error.
  const Node* required(const Node& object, std::string_view key, std::string_view owner);

  std::span<const Node> members(const Node* node);
  std::optional<std::string> text(const Node* node);
  bool truth(const Node* node);

  [[nodiscard]] Complaints& complaints() const { return complaints_; }
  [[nodiscard]] const Unread& unread() const { return unread_; }

 private:
  Complaints& complaints_;
  Unread& unread_;
};

}  // namespace clew::lantern

#pragma once

// Typed access to front matter. What is wrong is complained of, and gives a harmless value. So does a null
// node, which is a field that was left out.

#include <span>

#include "worlds/halfstreet/note.hpp"
#include "worlds/halfstreet/vault.hpp"

namespace clew::halfstreet {

using Words = std::vector<std::string_view>;

class Fields {
 public:
  explicit Fields(Complaints& complaints) : complaints_(complaints) {}

  /// A member of `object`, which may be null.
  static const Node* optional(const Node* object, std::string_view key) {
    return object != nullptr ? object->find(key) : nullptr;
  }
  const Node* needed(const Node* object, std::string_view key);

  /// `node`, if it is an object.
  const Node* object(const Node* node);
  std::span<const Node> members(const Node* node);
  std::span<const Node> list(const Node* node, bool may_be_empty = true);

  std::optional<Name> name(const Node* node);
  std::optional<Name> name_or_null(const Node* node);
  std::vector<Name> names(const Node* node, bool may_be_empty = true);
  std::string text(const Node* node);
  /// Its position in `allowed`.
  std::optional<Value> one_of(const std::optional<Name>& word, const Words& allowed, std::string_view noun);
  bool truth(const Node* node, bool otherwise = false);
  int whole(const Node* node, int least, int most, int otherwise);
  Settings settings(const Node* node, bool allows_lists);

  [[nodiscard]] Complaints& complaints() { return complaints_; }

 private:
  bool is(const Node* node, Node::Kind kind, std::string_view expected);

  Complaints& complaints_;
};

}  // namespace clew::halfstreet

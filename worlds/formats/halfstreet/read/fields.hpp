#pragma once

// Typed access to front matter. What is wrong is complained of, and gives a harmless value. So does a null
// node, which is a field that was left out.

#include <span>

#include "worlds/formats/halfstreet/read/note.hpp"
#include "worlds/formats/halfstreet/vault.hpp"

namespace clew::halfstreet {

using Words = std::vector<std::string_view>;

class Fields {
 public:
  explicit Fields(DiagnosticLog& log) : log_(log) {}

  /// A member of `object`, which may be null.
  static const Node* optional(const Node* object, std::string_view key) {
    return object != nullptr ? object->find(key) : nullptr;
  }
  static const Node* unless_null(const Node* node) {
    return node != nullptr && node->kind == Node::Kind::null ? nullptr : node;
  }
  const Node* needed(const Node* object, std::string_view key);

  /// `node`, if it is an object.
  const Node* object(const Node* node);
  std::span<const Node> members(const Node* node);
  std::span<const Node> list(const Node* node, bool may_be_empty = true);

  std::optional<Name> name(const Node* node);
  /// Unlike a name, it may be empty.
  std::optional<Name> any_string(const Node* node);
  /// A name, without the spaces round it.
  std::optional<Name> word(const Node* node);
  /// Of an id, or the key of a flag.
  void refuse_reserved(const Name& name);
  std::vector<Name> names(const Node* node, bool may_be_empty = true);
  std::string text(const Node* node);
  /// Its position in `allowed`.
  std::optional<Value> one_of(const std::optional<Name>& word, const Words& allowed, std::string_view noun);
  bool truth(const Node* node, bool otherwise = false);
  /// A `most` of INT_MAX allows any larger number too, and gives INT_MAX for it.
  int whole(const Node* node, int least, int most, int otherwise);
  Settings settings(const Node* node, bool allows_lists);

  [[nodiscard]] DiagnosticLog& log() { return log_; }

 private:
  bool is(const Node* node, Node::Kind kind, std::string_view expected);

  DiagnosticLog& log_;
};

}  // namespace clew::halfstreet

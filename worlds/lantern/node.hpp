#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "support/source_file.hpp"

namespace clew::lantern {

/// One value of a world file, with where it was typed.
struct Node {
  /// A `broken` node has been complained of already, and draws no second error.
  enum class Kind { broken, null, boolean, number, string, array, object };

  Kind kind = Kind::broken;
  bool truth = false;
  Span span;  ///< Of an array or an object, its opening bracket.
  std::string text;
  std::vector<Node> children;
  /// Of a member of an object.
  std::string key;
  Span key_span;
  /// The key that a misspelt one was taken for, so that the errors under it are found in the same run.
  mutable std::string_view meant;
  /// Of an object: code among its members may have added others.
  bool has_gaps = false;

  [[nodiscard]] const Node* find(std::string_view wanted) const {
    for (const Node& child : children) {
      if (kind == Kind::object && (child.key == wanted || child.meant == wanted)) return &child;
    }
    return nullptr;
  }
};

/// Names from parts of the file that drew an error and were not read. A flag may be set there, or a room
/// declared, so "nothing sets this" or "there is no such room" would be a false second error.
struct Unread {
  std::unordered_set<std::string> strings;
  std::unordered_set<std::string> keys;

  void add(const Node& node) {
    if (node.kind == Node::Kind::string) strings.insert(node.text);
    if (node.kind == Node::Kind::object) keys.insert(node.key);
    for (const Node& child : node.children) add(child);
  }
};

}  // namespace clew::lantern

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worlds/source/source_file.hpp"

namespace clew {

/// One value of a world file, with where it was typed.
struct Node {
  /// A `broken` node has been reported already, and draws no second error.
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

/// "a list", "null".
[[nodiscard]] inline const char* kind_name(const Node& node) {
  switch (node.kind) {
    case Node::Kind::null: return "null";
    case Node::Kind::boolean: return node.truth ? "true" : "false";
    case Node::Kind::number: return "a number";
    case Node::Kind::string: return "a string";
    case Node::Kind::array: return "a list";
    default: return "an object";
  }
}

}  // namespace clew

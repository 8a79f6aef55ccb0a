#pragma once

// Typed access to the values of a file. A null pointer stands for one that is absent or has been reported.
// It is passed on without a word, so that one mistake draws one error.

#include <span>

#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/node.hpp"

namespace clew {

[[nodiscard]] inline const Node* member_of(const Node* object, std::string_view key) {
  return object != nullptr ? object->find(key) : nullptr;
}
[[nodiscard]] inline const Node* unless_null(const Node* node) {
  return node != nullptr && node->kind != Node::Kind::null ? node : nullptr;
}
[[nodiscard]] inline bool has_kind(const Node* node, Node::Kind kind) {
  return node != nullptr && node->kind == kind;
}

/// What a message calls `node`: its key in quotes, if it has one.
[[nodiscard]] std::string subject_of(const Node& node, std::string_view otherwise = "this");
/// The value of a number, or `otherwise` if a double cannot hold it.
[[nodiscard]] double number_in(const Node& node, double otherwise = 0);

/// A format derives from it to add its own types, and its own words for a wrong one.
class FieldReader {
 public:
  explicit FieldReader(DiagnosticLog& errors) : log_(errors) {}
  virtual ~FieldReader() = default;

  /// `node`, if it is of that kind. `expected` finishes "... must be". Throws OutOfBudget.
  const Node* of_kind(const Node* node, Node::Kind kind, std::string_view expected);
  bool is(const Node* node, Node::Kind kind, std::string_view expected) {
    return of_kind(node, kind, expected) != nullptr;
  }
  /// Of an array or an object.
  std::span<const Node> children(const Node* node, Node::Kind kind, std::string_view expected) {
    return is(node, kind, expected) ? node->children : std::span<const Node>();
  }

  [[nodiscard]] DiagnosticLog& log() const { return log_; }

 private:
  virtual void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) = 0;

  DiagnosticLog& log_;
};

}  // namespace clew

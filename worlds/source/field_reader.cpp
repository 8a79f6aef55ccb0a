#include "worlds/source/field_reader.hpp"

#include <charconv>

#include "support/text.hpp"

namespace clew {

std::string subject_of(const Node& node, std::string_view otherwise) {
  return node.key.empty() ? std::string(otherwise) : in_quotes(node.key);
}

double number_in(const Node& node, double otherwise) {
  std::from_chars(node.text.data(), node.text.data() + node.text.size(), otherwise);
  return otherwise;
}

const Node* FieldReader::of_kind(const Node* node, Node::Kind kind, std::string_view expected) {
  if (node == nullptr || node->kind == Node::Kind::broken) return nullptr;
  log_.heed_limits(node->text.size());
  if (node->kind == kind) return node;
  wrong_type(*node, kind, expected);
  return nullptr;
}

}  // namespace clew

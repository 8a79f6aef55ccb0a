#pragma once

#include "worlds/source/field_reader.hpp"

namespace clew::cave {

/// What is wrong gives a harmless value. A field that is left out, or null, gives that value in silence.
class Fields : public FieldReader {
 public:
  using Keys = std::vector<std::string_view>;
  using FieldReader::FieldReader;

  /// `node`, if it is a map, or else an empty one. A key that seems a slip for one that is `needed` or
  /// `optional` is an error, and is then found under that name. `of_others` is for any other strange key.
  const Node& record(const Node* node, const Keys& needed, const Keys& optional = {},
                     Severity of_others = Severity::warning);
  std::span<const Node> list(const Node* node) {
    return children(unless_null(node), Node::Kind::array, "a list");
  }
  /// The members of an `!!omap`, or of a plain map, with no key twice.
  std::vector<const Node*> entries(const Node* node, std::size_t most);

  /// Whether `node` is a string that is not empty. Null is an error here.
  bool is_name(const Node* node);
  std::string text(const Node* node) {
    return is(unless_null(node), Node::Kind::string, "text") ? node->text : "";
  }
  std::vector<std::string> texts(const Node* node);
  bool truth(const Node* node);
  /// `least` after an error. Null is one here.
  int whole(const Node* node, int least, int most, std::string_view subject = "this");

 private:
  void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) override;
};

}  // namespace clew::cave

#pragma once

// Typed access to the file's values. What is wrong is complained of, and gives a harmless value. A field that
// is left out, or null, gives that value in silence.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/source/complaints.hpp"
#include "worlds/source/node.hpp"

namespace clew::cave {

class Shapes {
 public:
  using Keys = std::vector<std::string_view>;

  explicit Shapes(Complaints& complaints) : complaints_(complaints) {}

  /// `node`, if it is a map, or else an empty one. A key that seems a slip for one that is `needed` or
  /// `optional` is an error, and is then found under that name. `of_others` is for any other strange key.
  const Node& record(const Node* node, const Keys& needed, const Keys& optional = {},
                     Severity of_others = Severity::warning);
  std::span<const Node> list(const Node* node);
  /// The members of an `!!omap`, or of a plain map, with no key twice.
  std::vector<const Node*> entries(const Node* node, std::size_t most);

  /// `node`, if it is a string that is not empty. Null is an error here.
  const Node* name(const Node* node);
  std::string text(const Node* node);
  std::vector<std::string> texts(const Node* node);
  bool truth(const Node* node);
  /// `least` after an error. Null is one here.
  int whole(const Node* node, int least, int most, std::string_view subject = "");

 private:
  bool is(const Node* node, Node::Kind kind, std::string_view expected);
  void refuse(const Node& node, std::string_view expected);

  Complaints& complaints_;
};

}  // namespace clew::cave

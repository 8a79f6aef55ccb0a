#pragma once

#include <string>
#include <vector>

#include "worlds/model/building.hpp"
#include "worlds/formats/lantern/names.hpp"
#include "worlds/formats/lantern/shape.hpp"

namespace clew::lantern {

/// Compiles guards (`if`) and effects (`do`). A clause that Lantern lacks is an error, never a no-op.
/// `owner` names the verb or exit in messages. A null node gives the empty result.
class Clauses {
 public:
  Clauses(Shape& shape, Names& names, std::string win_flag)
      : shape_(shape), names_(names), win_flag_(std::move(win_flag)) {}

  [[nodiscard]] Condition guard(const Node* node, const std::string& owner);
  [[nodiscard]] std::vector<Step> effects(const Node* node, const std::string& owner);

 private:
  struct Placement {
    VariableId thing;
    Value place;
  };

  void add_tests(const Node& clause, Condition& tests);
  void add_steps(const Node& item, const std::string& owner, std::vector<Step>& steps);
  [[nodiscard]] std::optional<Step> effect(const Node& clause);
  [[nodiscard]] std::optional<Placement> placement(const Node& pair);

  Shape& shape_;
  Names& names_;
  std::string win_flag_;
};

}  // namespace clew::lantern

#pragma once

#include "worlds/formats/linear/ground/net.hpp"
#include "worlds/formats/linear/scripts.hpp"
#include "worlds/model/building.hpp"

namespace clew::linear {

/// One action for each instance of a rule, and one ending for each instance of a goal.
[[nodiscard]] World compile(const Program& program, const Net& net, std::optional<Script> script,
                            Budget& budget);

/// Which variables of the world hold a net's facts.
class Packing {
 public:
  /// Makes the variables and the start. All of these must outlive it.
  Packing(const Program& program, const Net& net, Budget& budget);

  /// Where all of `needs` is there; nothing if that is nowhere. `at` gives each fact its place in the file.
  [[nodiscard]] std::optional<Condition> having(const Multiset& needs,
                                                const std::function<Span(FactId)>& at) const;
  /// What `change` does where it is enabled. The first cases do nothing if they would pass the net's bound.
  [[nodiscard]] std::vector<Case> changing(const Multiset& change, Span at) const;

 protected:
  const Program& program_;
  const Net& net_;
  Budget& budget_;
  World world_;

 private:
  struct Encoding {
    VariableId variable{};
    /// In a variable for rivals, its own value, and the one for none of them.
    std::optional<Value> value;
    std::optional<Value> none;
  };

  void add_rivals(const std::vector<FactId>& facts, bool is_exact);
  void add_count(FactId fact);
  void choose_room();
  [[nodiscard]] std::string spelt(FactId fact) const;
  [[nodiscard]] Value size_of(VariableId variable) const {
    return static_cast<Value>(world_.domain(variable).size());
  }

  std::set<std::string> ids_;  ///< Of the variables.
  std::map<FactId, Span> sources_;
  std::map<FactId, Encoding> encodings_;
  /// A fact that holds just where none of some others does needs no variable: a cell that is empty.
  std::map<FactId, std::vector<FactId>> implied_;
};

}  // namespace clew::linear

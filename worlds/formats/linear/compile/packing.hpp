#pragma once

// Which variables of the model hold a net's facts.

#include "worlds/formats/linear/ground/net.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/world.hpp"

namespace clew::linear {

class Packing {
 public:
  /// Adds the variables and the start to `world`. `program`, `net` and `budget` must outlive this.
  Packing(const Program& program, const Net& net, World& world, Budget& budget);

  /// Where all of `needs` is there; nothing if that is nowhere. `at` gives each fact its place in the file.
  [[nodiscard]] std::optional<Condition> having(const Tally& needs,
                                                const std::function<Span(FactId)>& at) const;
  /// What `change` does where it is enabled. The first cases do nothing if they would pass the net's bound.
  [[nodiscard]] std::vector<Case> changing(const Tally& change, Span at) const;

 private:
  struct Home {
    VariableId variable{};
    /// In a variable for rivals, its own value, and the one for none of them.
    std::optional<Value> value;
    std::optional<Value> none;
  };

  void add_rivals(const std::vector<FactId>& facts, bool is_exact, World& world);
  void add_count(FactId fact, World& world);
  void choose_room(World& world) const;
  [[nodiscard]] std::string spelt(FactId fact) const;
  [[nodiscard]] Test absent(FactId fact, Span at) const;

  const Program& program_;
  const Net& net_;
  Budget& budget_;
  std::set<std::string> ids_;  ///< Of the variables.
  std::map<FactId, std::int32_t> start_;
  std::map<FactId, Span> sources_;
  std::map<FactId, Home> homes_;
  /// A fact that holds just where none of some others does needs no variable: a cell that is empty.
  std::map<FactId, std::vector<FactId>> implied_;
  IdVector<VariableId, Value> sizes_;
};

}  // namespace clew::linear

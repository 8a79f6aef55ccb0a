#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include <unordered_map>
#include <vector>

#include "engine/symbolic/transition_system.hpp"
#include "support/count.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew::symbolic {

using BigCount =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

[[nodiscard]] inline Count as_count(const BigCount& number) { return Count::from_decimal(number.str()); }

/// The nodes of one set, by level, for many questions about it. A question about a cube starts at the
/// cube's highest level, since every node there is on some path.
class LevelIndex {
 public:
  /// `system` must be exact, and outlive this.
  LevelIndex(TransitionSystem& system, Node set);

  [[nodiscard]] std::size_t node_count() const { return tallies_.size(); }
  [[nodiscard]] bool meets(const Cube& cube);
  /// The values that `variable` has in some state, as a set of `domain_size`.
  [[nodiscard]] ValueSet values_of(VariableId variable, std::size_t domain_size) const;

  [[nodiscard]] BigCount size();
  /// Of the states that meet `cube`.
  [[nodiscard]] BigCount size(const Cube& cube);
  /// Each index below size() gives another state.
  [[nodiscard]] State state_at(BigCount index);

 private:
  struct Tally {
    BigCount above;  ///< Paths from the top to the node.
    BigCount below;
  };

  void count();
  BigCount size(Relation relation, Node node);

  TransitionSystem& system_;
  Node set_;
  std::vector<std::vector<Node>> by_level_;
  std::unordered_map<Node, Tally> tallies_;
  bool is_counted_ = false;
  std::unordered_map<std::uint64_t, BigCount> sizes_;
};

/// By the values of the variables in their own order, which is not that of the levels.
[[nodiscard]] State least_state(TransitionSystem& system, Node set);

}  // namespace clew::symbolic

#pragma once

// What all the views draw from, and the words that they share.

#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "engine/effort.hpp"
#include "engine/plain_search.hpp"
#include "engine/state_space.hpp"
#include "reports/maps/map.hpp"
#include "reports/maps/views/request.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// A world whose check has finished.
class Scene {
 public:
  explicit Scene(const Solved& solved);

  const World& world;
  const Report& report;
  StateSpace* solution;  ///< Null if the engine only found routes, and knows nothing of other states.
  Effort& effort;
  const Trace& win;
  const std::optional<VariableId> room;
  /// There just if `solution` is: a world that no engine can solve may be too large to flatten.
  const std::optional<FlatTask> flat;
  /// The variables that a reader of a map cares about: all but whose turn it is, and the counts of a deck.
  const IdVector<VariableId, bool> is_telling;

  [[nodiscard]] Fate fate_of(const State& state) const;
  /// The start, and the state after each move.
  [[nodiscard]] std::vector<State> states_along(const Trace& trace) const;
  /// The number, from 0, of the finding that `action` is in.
  [[nodiscard]] std::optional<std::size_t> finding_of(ActionId action) const;

  /// With a title and the verdict, and no nodes.
  [[nodiscard]] Map blank(const std::string& view, const std::string& what) const;
  /// What is wrong, for the finding with this number.
  [[nodiscard]] Map::Node finding_node(std::size_t number) const;
  /// The facts of `state` that are not so in `base`, but for the room, as "has: a, b" and the like.
  /// Only the variables that `shown` marks count, unless it is empty.
  [[nodiscard]] std::vector<std::string> differences(const State& base, const State& state,
                                                     const IdVector<VariableId, bool>& shown = {}) const;
  /// "the hall", "the hall and the shed", "the hall and 3 more rooms".
  [[nodiscard]] std::string name_rooms(const std::vector<Value>& rooms) const;

 private:
  IdVector<ActionId, std::optional<std::size_t>> findings_;
};

[[nodiscard]] Map::Node::Kind kind_of(Fate fate);

/// "1,234 states", or "3.2 x 10^60 states".
[[nodiscard]] std::string counted_briefly(const Count& count, std::string_view noun);
/// Gives `node` its count, and a line that says it.
void set_states(Map::Node& node, const Count& states);
/// Lines of a width that suits a box or a label.
[[nodiscard]] std::vector<std::string> box_lines(const std::string& text);

}  // namespace clew

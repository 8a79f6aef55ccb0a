#pragma once

// The views: what a map shows. None has more than `max_nodes` nodes, and none gives a stuck state and a safe
// one the same node unless it is of rooms, which say their share. Each may throw OutOfBudget.

#include "engine/analysis/flat_task.hpp"
#include "engine/plain_search.hpp"
#include "engine/state_space.hpp"
#include "graph/components.hpp"
#include "reports/lists.hpp"
#include "reports/maps/views/request.hpp"
#include "worlds/world.hpp"

namespace clew {

struct ViewInput {
  const Solved& solved;
  /// There just if the states are: a world that no engine can solve may be too large to flatten.
  const FlatTask* flat;
  const MapRequest& request;
};

/// One win as a chain of what it settles. It is all that can be drawn of progress without the states.
[[nodiscard]] Map itinerary_view(const ViewInput& input);
[[nodiscard]] Map rooms_view(const ViewInput& input);
/// What rooms_view() gives for a world of compass exits that is large or has regions. Nothing for any other,
/// or if it has too many rooms outside its mazes.
[[nodiscard]] std::optional<Map> wall_view(const ViewInput& input);

// The rest need the states.

/// The stages that the player can wander freely, and the moves between them. Nothing if they are too many.
[[nodiscard]] std::optional<Map> stages_view(const ViewInput& input);
/// The states grouped by how far along one win they are.
[[nodiscard]] Map milestones_view(const ViewInput& input);
[[nodiscard]] Map puzzles_view(const ViewInput& input);
/// `request.around` must be a finding with a trace.
[[nodiscard]] Map states_view(const ViewInput& input);
/// Nothing if the world was reduced, and so its states are not known.
[[nodiscard]] std::optional<Map> projected_view(const ViewInput& input, const std::vector<VariableId>& kept);

// phrases.cpp: the author's words, cut down to fit beside a line or in a small box.

/// Lines of a width that suits a box or a label.
[[nodiscard]] Strings box_lines(const std::string& text);
/// The label of an arrow that stands for so many moves, given that of the first.
[[nodiscard]] Strings or_others(Strings label, std::size_t moves);
[[nodiscard]] inline std::string in_brackets(const std::string& text) {
  return text.empty() ? "" : '(' + text + ')';
}
/// The variable that has the name of the thing which `id` places.
[[nodiscard]] const Variable& thing_of(const World& world, VariableId id);

/// "lamp" of "the lamp".
[[nodiscard]] std::string bare(std::string_view name);
/// "Hall of mists" of "the hall of mists".
[[nodiscard]] std::string as_heading(std::string_view name);

/// "loses the vase", or nothing if no subgoal is known to be lost.
[[nodiscard]] std::string loss_words(const Finding& finding);

/// "grate open", "no troll", "key".
[[nodiscard]] std::string brief_words(const World& world, const Test& test);
/// The same for conditions of which any one will do. Empty if one asks nothing.
[[nodiscard]] std::string brief_words(const World& world, const std::vector<Condition>& needs);
/// The facts of `state` that are not so in `base`, but for the room, as "has: a, b" and the like.
/// Only the variables that `shown` marks count, unless it is empty.
[[nodiscard]] Strings differences(const World& world, const State& base, const State& state,
                                  const IdVector<VariableId, bool>& shown = {});

/// What every view draws from, and the map that it adds to. That starts with a title and the verdict.
class MapBuilder {
 public:
  explicit MapBuilder(const ViewInput& input);

 protected:
  using Node = Map::Node;
  using Edge = Map::Edge;

  [[nodiscard]] Fate fate_of(const State& state) const;
  [[nodiscard]] static Node::Kind kind_of(Fate fate);
  /// The start, and the state after each move.
  [[nodiscard]] std::vector<State> states_on(const Trace& trace) const;
  /// Every state, if listing them takes no more than `work` actions tried.
  [[nodiscard]] std::optional<PlainSpace> small_space(std::size_t work) const;
  /// The first of `groups` that holds in `state`, or their number.
  [[nodiscard]] static std::size_t group_of(const std::vector<Condition>& groups, const State& state);
  /// Whether the report says that the player can never get there.
  [[nodiscard]] bool is_unreached(Value room) const;
  [[nodiscard]] Links links() const;

  [[nodiscard]] Strings lines_of(ActionId action) const { return box_lines(world_.actions[action].label); }
  /// "the hall", or "the hall + 3 rooms". Nothing if the world has none.
  [[nodiscard]] std::string name_rooms(const Values& rooms) const;
  [[nodiscard]] std::string room_in(const State& state) const {
    return room_ ? name_rooms({state[*room_]}) : "";
  }
  /// What is wrong, for the finding with this number.
  [[nodiscard]] Node finding_node(std::size_t number) const;

  /// With an arrow from the node `from`, unless it is a root cause.
  Node& add_finding(std::size_t number, std::size_t from, Strings label);
  void note_left_out(std::size_t count, std::string_view noun);
  /// Gives the node of each group of rooms its count of states, its stuck share and its endings, if known.
  void count_states_in(const std::vector<Values>& groups);
  /// Gives `node` its count, and a line that says it.
  static void set_states(Node& node, const Count& states);
  void size_by_states();

  const World& world_;
  const Report& report_;
  StateSpace* const space_;  ///< Null if the engine only found routes, and knows nothing of other states.
  const FlatTask* const flat_;
  Effort& effort_;
  Budget& budget_ = effort_.budget();
  const std::size_t max_nodes_;
  const Trace& win_ = report_.win_choices;
  const std::optional<VariableId> room_ = world_.room_variable();
  /// The variables that a reader of a map cares about: all but whose turn it is, and the weights of actions.
  IdVector<VariableId, bool> is_telling_;
  IdVector<ActionId, std::optional<std::size_t>> finding_of_;  ///< Its number, from 0.
  Map map_;
};

}  // namespace clew

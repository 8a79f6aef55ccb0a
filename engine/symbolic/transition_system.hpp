#pragma once

// A world on decision diagrams: its sets of states, and what its moves do to them.
//
// Reachability is by saturation (Ciardo, Luettgen and Siminiceanu, 2001). A move belongs to the highest
// level that it touches, and a node is closed under the moves of its own level before any higher one sees it.

#include <vector>

#include "engine/symbolic/encoding.hpp"

namespace clew::symbolic {

/// The top link of a move, for one code; `rest` is what it does further down.
struct Arc {
  Code from;
  Code to;
  Relation rest;
  /// The same, but from anywhere in the zone. Where walking is allowed before and after, that comes to the
  /// same, and the fifty places where a thing can be dropped share a few relations.
  Relation rest_in_zone;
  const Rule* rule = nullptr;
};

class TransitionSystem {
 public:
  /// `zones` are sets of rooms that the player can always walk between.
  TransitionSystem(Encoding encoding, const std::vector<Values>& zones, Effort& effort);
  TransitionSystem(const TransitionSystem&) = delete;

  [[nodiscard]] const Encoding& encoding() const { return encoding_; }
  [[nodiscard]] Forest& forest() { return forest_; }
  [[nodiscard]] Relations& relations() { return relations_; }
  /// Each of one rule.
  [[nodiscard]] const std::vector<Arc>& arcs_from(Level level, Code code) const {
    return levels_[level].single[code];
  }
  /// Bundled, and so without a rule.
  [[nodiscard]] const std::vector<Arc>& arcs_into(Level level, Code code) const {
    return levels_[level].into[code];
  }

  [[nodiscard]] Node only(const State& state);
  /// It looks at the node's own level and those below.
  [[nodiscard]] bool contains(Node set, const State& state) const;
  /// The states of `set` that meet `cube`.
  [[nodiscard]] Node where(Node set, const Cube& cube) { return forward<false>(relations_.make(cube), set); }
  [[nodiscard]] Node where_any(Node set, const std::vector<Cube>& cubes);
  /// Whether `relation`, which has no play test, allows some state of `set`.
  [[nodiscard]] bool meets(Relation relation, Node set);
  /// The states here that share their values with a state of `set`, as far as either encoding can tell.
  [[nodiscard]] Node translate(TransitionSystem& source, Node set);

  /// `set`, and all that any number of moves lead to.
  [[nodiscard]] Node reachable(Node set);
  /// Where `rule` leads from `set`, whether or not the game goes on there.
  [[nodiscard]] Node after(const Rule& rule, Node set) {
    return forward<false>(relations_.make(rule.guard, rule.writes), set);
  }
  /// `set`, and all that one move leads to.
  [[nodiscard]] Node spread(Node set);

  /// What follows gives only states of `within`. Paths are those that stay inside it.
  /// The states that lead to `set`, which must lie in `within`, in any number of moves.
  [[nodiscard]] Node reaching(Node set, Node within);
  /// The states that lead to `set` in one move. A state of `set` may be given though its move changes
  /// nothing.
  [[nodiscard]] Node previous(Node set, Node within);
  /// The same for one relation; with `Closed`, for any number of moves and then that relation.
  template <bool Closed>
  [[nodiscard]] Node backward(Relation relation, Node set, Node within);

 private:
  struct LevelMoves {
    std::vector<std::vector<Arc>> single;
    /// One bundle for each pair of codes.
    std::vector<std::vector<Arc>> from;
    std::vector<std::vector<Arc>> into;
    Row row;
    bool has_arcs = false;
  };

  void add_arcs(Relation relation, Relation in_zone, const Rule& rule);
  void bundle_arcs(LevelMoves& moves);
  template <bool Closed>
  Node forward(Relation relation, Node set);
  /// For these two, the children of `set` must be closed already.
  Node close(Node set);
  Node close_back(Node set, Node within);

  Encoding encoding_;
  Forest forest_;
  Relations relations_;
  std::vector<LevelMoves> levels_;
  Node in_play_ = kEmpty;  ///< What a play test lets through.
};

}  // namespace clew::symbolic

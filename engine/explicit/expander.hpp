#pragma once

// The hot loop: one worker's part in expanding a layer.
//
// It works in batches, one stage at a time: make the successors, look up those that leave their cell, and
// mark those not seen before. Each stage is a short loop with few branches, whose cache misses overlap.
// A batch that runs out of cells has marked nothing yet, and is simply done again.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/explicit/explorer.hpp"
#include "engine/successor/successor_generator.hpp"
#include "support/number_supply.hpp"

namespace clew {

class alignas(kThreadAlignment) Expander {
 public:
  Expander(const Successors& successors, StateGraph& space, bool tally_actions);

  /// Expands the states at `positions`, and takes them off its front, until the cells run out.
  void expand(Range& positions) { (this->*expand_)(positions); }

  /// The states found since the last forget_found().
  [[nodiscard]] std::span<const StateId> found() const { return {found_.data(), found_count_}; }
  void forget_found() { found_count_ = 0; }

  Range cell_hand;
  EdgeStore edges;
  std::vector<Run> runs;
  ActionTally tally;
  bool saw_win = false;

 private:
  struct Batch {
    std::uint32_t end = 0;  ///< The position after its last state.
    std::size_t edges = 0;
    std::size_t far = 0;  ///< Edges that leave their cell.
  };

  template <std::size_t Words>
  void expand_with(Range& positions);
  /// The first stage: by the rules of a compiled task, or else one state at a time.
  template <std::size_t Words>
  [[nodiscard]] Batch make_successors(Range positions);
  [[nodiscard]] Batch ask_for_successors(Range positions);
  template <std::size_t Words>
  [[nodiscard]] bool look_up_cells(const Batch& batch);
  void mark_new(std::size_t count);
  void record(Range positions, std::size_t count);

  void make_room(std::size_t moves_of_a_state);
  /// Takes so many `more` edges, whose targets have been written to far_keys_.
  [[nodiscard]] Batch add_far(std::size_t more, Batch batch);
  void note_ending(const Ending& ending, StateId id);
  void count_actions(Range positions, std::span<const StateId> fresh);

  const Successors& successors_;
  const SuccessorGenerator* generator_;  ///< The same, if it is one.
  StateGraph& space_;
  void (Expander::*expand_)(Range&);

  PageArray<StateId> found_;
  std::size_t found_count_ = 0;
  std::size_t found_room_ = 0;

  // One batch. The target of a far edge has only its low bits until its cell has been looked up.
  std::size_t room_for_moves_ = 0;
  std::vector<StateId> targets_;
  std::vector<std::uint32_t> row_ends_;
  std::vector<std::uint32_t> far_edges_;
  std::vector<Word> far_keys_;
  std::vector<KeyId> far_cells_;
  std::vector<StateId> unseen_;
  std::vector<std::uint64_t> scratch_;
  std::vector<Word> long_key_;
  std::vector<ActionId> actions_;
  std::vector<Word> keys_;
  std::uint64_t batches_ = 0;
};

}  // namespace clew

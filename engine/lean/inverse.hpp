#pragma once

#include <memory>

#include "engine/packed_model.hpp"
#include "support/effort.hpp"

namespace clew::lean {

/// A world's rules, turned round: a move leads from a state to each one that has an edge to it.
///
/// It also leads to states that cannot be reached, and to endings from which the rule would have applied if
/// the game went on. Whoever follows it must leave those out.
class Inverse {
 public:
  /// Null if there would be too many rules, or if `effort` ends the work.
  [[nodiscard]] static std::unique_ptr<Inverse> of(const PackedModel& packed, Effort& effort);

  Inverse(Model model, std::vector<ActionId> undone, const PackedModel& forward)
      : model_(std::move(model)), undone_(std::move(undone)), packed_(model_, forward) {}

  [[nodiscard]] const PackedModel& rules() const { return packed_; }
  /// The world's action that one of these undoes.
  [[nodiscard]] ActionId undone_by(ActionId action) const { return undone_[index_of(action)]; }

 private:
  Model model_;
  std::vector<ActionId> undone_;
  PackedModel packed_;
};

}  // namespace clew::lean

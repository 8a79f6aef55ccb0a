#pragma once

// The Encounter cards' way from the library through the Reserve.

#include <vector>

#include "worlds/formats/dungeon/compile/turn_order.hpp"

namespace clew::dungeon {

class Deck {
 public:
  Deck(Tabletop& table, Agenda& agenda);

  void offer_reveals(const Slot& slot);
  /// `is_last` says that no other cast step follows in the round.
  void offer_casts(const Slot& slot, int dungeon_turn, bool is_last);

  /// One for each card, shown by the cases that cast it. Its ways also hold where another card goes first.
  /// After all the offers.
  [[nodiscard]] std::vector<FeatureId> finish_features();

 private:
  /// No card of a chapter after `chapter` is in the library.
  [[nodiscard]] Condition nothing_above(int chapter) const;
  void offer_recycling(const Slot& slot, const Condition& is_empty);
  void offer_pass(const Slot& slot, const Condition& none_held, const Either& castable, bool is_last);

  Tabletop& table_;
  Agenda& agenda_;
  const Scenario& scenario_;
  std::vector<std::size_t> cast_order_;
  std::vector<FeatureId> features_;
};

}  // namespace clew::dungeon

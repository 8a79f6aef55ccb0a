#pragma once

// All the walks of a small world, written out, so that a move is one multiplication and one load. The
// interpreter is at its fastest on such a world, and a panel cannot beat it twenty times over.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/random/compiled_walks.hpp"
#include "engine/random/walk_sink.hpp"

namespace clew {

struct WalkChart {
  /// A move, and what the next one needs to know of the state after it. An action or an outcome of weight w
  /// has w neighbouring slots.
  struct Slot {
    std::uint32_t first = 0;  ///< Of the slots to pick from next.
    std::uint32_t count = 0;  ///< 0 if walks stop here.
    std::uint32_t state = 0;
    std::uint16_t room = 0;  ///< A code.
    std::uint8_t die = 0;
    bool starts_round : 1 = false;
    bool awaits_outcome : 1 = false;  ///< Its slots are outcomes, and it has no state yet.
  };

  std::vector<Slot> slots;        ///< The first leads to the start.
  std::vector<ActionId> actions;  ///< By slot.
  std::vector<Word> keys;         ///< By state, end to end.
  std::vector<WalkEnd> ends;      ///< By state.
};

/// Nothing if the world is not small. Finding that out takes a few milliseconds.
[[nodiscard]] std::optional<WalkChart> chart_walks(const PackedRules& packed);

void walk_by_chart(const WalkChart& chart, const PackedRules& packed, Runs runs, WalkSink& sink);

}  // namespace clew

#pragma once

// What the two fast ways to walk share: scratch memory, and handing a finished walk to the caller.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "engine/random/compiled_walks.hpp"
#include "support/workers.hpp"

namespace clew {

/// An array of words that shares no cache line with other memory, such as a page that every thread reads.
template <class T>
class Secluded {
 public:
  explicit Secluded(std::size_t size) : items_(size + 2 * kMargin) {}
  [[nodiscard]] T* data() { return items_.data() + kMargin; }

 private:
  static constexpr std::size_t kMargin = kThreadAlignment / sizeof(std::uint64_t);
  std::vector<T> items_;
};

/// The runs that are still to be walked.
struct Runs {
  std::uint64_t seed;
  std::uint64_t first;
  std::uint64_t count;
};

/// Moves in its low half, and rounds in its high half.
using MoveTally = std::uint64_t;
[[nodiscard]] inline MoveTally one_move(bool starts_round) { return 1 + (MoveTally{starts_round} << 32); }

class WalkSink {
 public:
  using Take = std::function<void(std::uint64_t run, const Walk& walk)>;

  WalkSink(const PackedRules& packed, const Take& take)
      : packed_(packed), take_(take), walk_(walk_at_start(packed.rules().task)) {}

  /// How many tallies a walk needs: one for each code of the room.
  [[nodiscard]] std::size_t tallies() const { return std::max<std::size_t>(packed_.room_values().size(), 1); }

  /// Sets the last state of the next walk to be given.
  const State& stop_at(const Word* key) {
    packed_.unpack_changes(key, walk_.last);
    return walk_.last;
  }

  /// Clears `tallies`. `last_move` is null if there was none.
  void give(std::uint64_t run, const WalkEnd& end, const ActionId* last_move, MoveTally* tallies) {
    end.record(packed_.rules(), last_move, walk_);
    const std::vector<Value>& rooms = packed_.room_values();
    MoveTally total = rooms.empty() ? std::exchange(tallies[0], 0) : 0;
    for (std::size_t code = 0; code < rooms.size(); ++code) {
      const MoveTally tally = std::exchange(tallies[code], 0);
      walk_.moves_in[rooms[code]] = static_cast<std::uint32_t>(tally);
      walk_.rounds_in[rooms[code]] = static_cast<std::uint32_t>(tally >> 32);
      total += tally;
    }
    walk_.moves = static_cast<std::uint32_t>(total);
    walk_.rounds = static_cast<std::uint32_t>(total >> 32);
    take_(run, walk_);
  }

 private:
  const PackedRules& packed_;
  const Take& take_;
  Walk walk_;
};

}  // namespace clew

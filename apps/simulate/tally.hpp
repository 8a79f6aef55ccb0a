#pragma once

// What is kept of the runs. It is all whole numbers, and its size does not depend on how many there are.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/simulate/distribution.hpp"
#include "engine/random/walk.hpp"
#include "worlds/model/world.hpp"

namespace clew::simulation {

[[nodiscard]] inline Result result_of(const Walk& walk) {
  switch (walk.end) {
    case Walk::End::won: return Result::won;
    case Walk::End::lost: return Result::lost;
    case Walk::End::stuck: return Result::stuck;
    case Walk::End::unfinished: break;
  }
  return Result::unfinished;
}

/// The parts of a model that are reported on.
struct Outline {
  explicit Outline(const World& world);

  std::optional<VariableId> room;
  std::size_t rooms = 0;
  std::vector<std::string> regions;                   ///< In the order of their first rooms.
  std::vector<std::optional<std::size_t>> region_of;  ///< By room.
  std::vector<VariableId> gauges;
  bool has_rounds = false;
};

/// Of the runs that came to a room or a region.
struct Stay {
  Moments moves;
  Moments rounds;
};

/// What pairing needs of the first variant's run.
struct Partner {
  Result result = Result::won;
  std::uint32_t moves = 0;
  std::uint32_t rounds = 0;
};

class Tally {
 public:
  /// `outline` must outlive this.
  Tally(const World& world, const Outline& outline, std::size_t finding_count);

  void add(const Walk& walk);
  void compare(const Walk& walk, const Partner& partner);
  Tally& operator+=(const Tally& other);

  ByResult<Lengths> moves;
  ByResult<Lengths> rounds;
  std::vector<std::uint64_t> endings;
  std::vector<std::uint64_t> findings;
  std::vector<Stay> rooms;
  std::vector<Stay> regions;
  std::vector<ByResult<std::vector<std::uint64_t>>> gauges;  ///< Runs, by last value.

  /// Runs that had a result which their partner had not, and the other way round.
  ByResult<std::uint64_t> gained;
  ByResult<std::uint64_t> dropped;
  Moments more_moves;
  Moments more_rounds;

 private:
  struct Visit {
    bool came = false;
    std::uint32_t moves = 0;
    std::uint32_t rounds = 0;
  };

  void add_stays(const Walk& walk);

  const Outline* outline_;
  std::vector<Visit> visits_;  ///< By region; clear between runs.
};

}  // namespace clew::simulation

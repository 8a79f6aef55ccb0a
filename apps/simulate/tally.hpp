#pragma once

// What is kept of the runs. It is all whole numbers, and its size does not depend on how many there are.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/simulate/statistics.hpp"
#include "engine/random/walk.hpp"
#include "worlds/world.hpp"

namespace clew::simulation {

[[nodiscard]] inline Result result_of(const Walk& walk) {
  constexpr std::array kByEnd{Result::won, Result::lost, Result::stuck, Result::unfinished};
  return kByEnd[index_of(walk.end)];
}

/// One variant of a world, ready to be played, and the parts of it that are reported on.
struct Subject {
  /// `played` must outlive this.
  Subject(const World& played, WalkRules walk_rules, std::size_t finding_count, std::uint64_t its_seed);

  const World& world;
  WalkRules rules;
  std::size_t findings;
  std::uint64_t seed;
  std::optional<VariableId> room = world.room_variable();
  std::vector<std::string> regions;                   ///< In the order of their first rooms.
  std::vector<std::optional<std::size_t>> region_of;  ///< By room.
  std::vector<VariableId> gauges;
  bool has_rounds = world.has_rounds();
};

/// Of the runs that came to a room or a region.
struct Stay {
  Moments moves;
  Moments rounds;

  Stay& operator+=(const Stay& other) { return *this = {moves + other.moves, rounds + other.rounds}; }
};

/// What pairing needs of the first variant's run.
struct Partner {
  Result result = Result::won;
  std::uint32_t moves = 0;
  std::uint32_t rounds = 0;
};

class Tally {
 public:
  /// `subject` must outlive this.
  explicit Tally(const Subject& subject);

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

  const Subject* subject_;
  std::vector<Visit> visits_;  ///< By region; clear between runs.
};

/// Of all the runs, whatever their result.
[[nodiscard]] Moments moments_of(const ByResult<Lengths>& lengths);

}  // namespace clew::simulation

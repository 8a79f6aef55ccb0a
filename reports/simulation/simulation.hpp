#pragma once

// What a simulation found, as plain data. docs/reference/simulation.md explains each field.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clew/verdict.hpp"
#include "support/diagnostic.hpp"
#include "worlds/reading.hpp"

namespace clew::simulation {

enum class Result { won, lost, stuck, unfinished };

inline constexpr std::array kResults{Result::won, Result::lost, Result::stuck, Result::unfinished};

[[nodiscard]] inline const char* key_of(Result result) {
  constexpr std::array kKeys{"won", "lost", "stuck", "unfinished"};
  return kKeys.at(static_cast<std::size_t>(result));
}

template <class T>
struct ByResult {
  std::array<T, kResults.size()> items = {};

  T& operator[](Result result) { return items[static_cast<std::size_t>(result)]; }
  const T& operator[](Result result) const { return items[static_cast<std::size_t>(result)]; }
};

/// A 95% confidence interval.
struct Range {
  double low = 0;
  double high = 0;
};

/// What the runs say of a chance or a mean, and what the graph says. Each part is missing if it is unknown.
struct Figure {
  std::optional<double> sampled;
  std::optional<Range> interval;
  std::optional<double> exact;
  std::optional<double> error;  ///< The truth is within this of `exact`.
};

struct Rate {
  std::uint64_t runs = 0;
  Figure share;
};

struct Quantile {
  const char* key;
  unsigned percent;
};

inline constexpr std::array kQuantiles{Quantile{"min", 0},     Quantile{"p5", 5},   Quantile{"p25", 25},
                                       Quantile{"median", 50}, Quantile{"p75", 75}, Quantile{"p95", 95},
                                       Quantile{"max", 100}};

/// How a number varies over some runs.
struct Spread {
  std::uint64_t runs = 0;
  Figure mean;
  std::optional<double> deviation;
  std::array<std::int64_t, kQuantiles.size()> quantiles = {};  ///< Meaningless without runs.
};

/// The runs whose number is from `from` to `to`, both included.
struct Bin {
  std::int64_t from = 0;
  std::int64_t to = 0;
  ByResult<std::uint64_t> runs;
};

/// A number that each run ends with.
struct Measure {
  std::string id;
  std::string name;
  Spread all;
  ByResult<Spread> by_result;
  std::vector<Bin> histogram;  ///< Of one width, but that the last takes in a long tail.
};

/// A room or a region. The means are over all runs, whether or not they come here.
struct Place {
  std::string id;
  std::string name;
  Rate reached;
  Figure moves;
  Figure rounds;
};

struct EndingRate {
  std::string id;
  bool won = false;
  Rate rate;
};

struct FindingRate {
  std::string headline;
  Location location;
  Rate rate;
};

/// A variant's figure less that of the first.
struct Difference {
  std::string of;  ///< A result's key, "moves" or "rounds".
  Figure change;
  std::optional<Range> unpaired;  ///< What the interval would be for independent runs.
};

/// How far the check tells which runs are stuck.
struct Basis {
  std::optional<Verdict> verdict;  ///< Missing if there was no check.
  std::optional<std::string> stopped_by;
  std::optional<std::string> stuck_from_start;  ///< Why; it may be empty.
  std::optional<std::string> lower_bound;       ///< Why some stuck runs may not be known as such.
};

struct Solving {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  /// "time", "memory", "interrupt" or "capacity", if there are no exact figures.
  std::optional<std::string> stopped_by;
};

/// The world with one value of the swept parameter, or the only one.
struct Variant {
  std::string value;
  std::uint64_t seed = 0;
  std::uint32_t max_moves = 0;
  std::vector<std::string> assumptions;
  bool names_a_win = true;
  Basis basis;
  std::optional<Solving> solving;  ///< Missing unless exact figures were asked for.

  ByResult<Rate> results;
  Figure endless;  ///< Exact only: play goes on for ever, and is not known to be stuck.
  std::vector<EndingRate> endings;
  std::vector<FindingRate> findings;  ///< In the order of `clew check`, which counts from 1.
  Measure moves;
  std::optional<Measure> rounds;
  std::vector<Measure> gauges;
  std::vector<Place> regions;
  std::vector<Place> rooms;
  std::vector<Difference> differences;  ///< None for the first.
};

struct Timings {
  double check_seconds = 0;
  double run_seconds = 0;
  double exact_seconds = 0;
  std::uint64_t moves = 0;
  unsigned threads = 0;
  std::uint64_t peak_bytes = 0;
};

struct Simulation {
  std::string world;
  std::string title;
  std::string requirement;
  std::vector<std::string> win;
  std::vector<std::string> lose;
  std::optional<std::string> after;  ///< The file of moves that are played first.
  std::vector<Setting> settings;
  std::optional<std::string> parameter;  ///< The one that is swept.
  bool is_paired = true;
  std::uint64_t max_states = 0;
  std::uint64_t runs_asked = 0;
  std::uint64_t runs = 0;  ///< Of each variant: always the first so many.
  /// "time", "memory" or "interrupt", if that cut the reading or the runs short.
  std::optional<std::string> stopped_by;
  std::vector<Variant> variants;  ///< None if the world could not be read.
  Diagnostics diagnostics;
  Timings timings;
};

/// One line of a trace: a move, or else the end of a run.
struct TraceRecord {
  std::optional<std::string_view> value;  ///< Of the swept parameter.
  std::uint64_t run = 0;
  std::uint32_t moves = 0;  ///< So far.
  std::uint32_t rounds = 0;
  std::optional<std::string_view> room;  ///< Where the move is made, or the run ends.

  std::string_view action;
  std::optional<std::size_t> outcome;  ///< If chance chose among several.
  std::vector<std::pair<std::string_view, std::string_view>> changes;

  std::optional<Result> result;
  std::optional<std::string_view> ending;
  std::optional<std::size_t> finding;  ///< From 1.
};

}  // namespace clew::simulation

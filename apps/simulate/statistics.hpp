#pragma once

// Estimates from counts. Every interval is at 95%.

#include <cstdint>
#include <optional>

#include "reports/simulation/simulation.hpp"

namespace clew::simulation {

/// Sums of whole numbers. They are exact, so the order in which threads add them cannot show.
struct Moments {
  using Wide = __int128_t;

  std::uint64_t count = 0;
  Wide sum = 0;
  Wide squares = 0;

  void add(std::int64_t number) {
    ++count;
    sum += number;
    squares += Wide{number} * number;
  }
  void add(std::int64_t number, std::uint64_t times) {
    *this += {times, Wide{number} * times, Wide{number} * number * times};
  }
  Moments operator+(const Moments& other) const {
    return {count + other.count, sum + other.sum, squares + other.squares};
  }
  Moments& operator+=(const Moments& other) { return *this = *this + other; }

  /// Of the sample, so it needs two numbers.
  [[nodiscard]] std::optional<double> variance() const;
};

/// The 97.5th percentile of Student's t.
[[nodiscard]] double student_t(std::uint64_t degrees);

/// Wilson's score interval. `runs` is above 0, here and below.
[[nodiscard]] Range wilson_interval(std::uint64_t hits, std::uint64_t runs);

/// Tango's score interval (Statistics in Medicine 17, 1998) for a change in a chance, from pairs of runs:
/// in `gained` only the second is a hit, and in `dropped` only the first. It has a width even if both are 0.
[[nodiscard]] Range tango_interval(std::uint64_t gained, std::uint64_t dropped, std::uint64_t runs);

/// Newcombe's hybrid score interval for the second chance less the first, from independent runs.
[[nodiscard]] Range newcombe_interval(std::uint64_t first_hits, std::uint64_t second_hits,
                                      std::uint64_t runs);

/// Welch's interval for the second mean less the first, from as many independent runs of each.
[[nodiscard]] std::optional<Range> welch_interval(const Moments& first, const Moments& second);

[[nodiscard]] Rate rate_of(std::uint64_t hits, std::uint64_t runs);
/// With Student's interval.
[[nodiscard]] Figure mean_of(const Moments& moments);
/// `mean` with its interval cut off at 0.
[[nodiscard]] Figure never_negative(Figure mean);

}  // namespace clew::simulation

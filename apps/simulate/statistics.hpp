#pragma once

// Estimates from counts: rates, means, quantiles and histograms. Every interval is at 95%.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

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

/// Adds each of `more` to its place in `totals`, which has as many or more.
template <class Items>
void add_each(Items& totals, const Items& more) {
  for (std::size_t i = 0; i < more.size(); ++i) totals[i] += more[i];
}

struct Frequencies {
  Moments moments;
  std::map<std::int64_t, std::uint64_t> runs;  ///< By number; never 0.
};

/// Counts lengths in at most 1.5 MB. From 2^17 on, one is rounded down to 12 bits for the quantiles and the
/// histogram; the mean and the greatest are always exact.
class Lengths {
 public:
  void add(std::uint32_t length) {
    const std::size_t slot = length < kExactBelow ? length : slot_of_long(length);
    if (slot >= runs_.size()) runs_.resize(slot + 1);
    ++runs_[slot];
    moments_.add(length);
    greatest_ = std::max(greatest_, length);
  }
  Lengths& operator+=(const Lengths& other);

  [[nodiscard]] const Moments& moments() const { return moments_; }
  [[nodiscard]] Frequencies frequencies() const;

 private:
  static constexpr unsigned kExactBits = 17;
  static constexpr unsigned kKeptBits = 12;
  static constexpr std::uint32_t kExactBelow = 1U << kExactBits;

  static std::size_t slot_of_long(std::uint32_t length);
  static std::uint32_t length_in(std::size_t slot);

  std::vector<std::uint64_t> runs_;
  Moments moments_;
  std::uint32_t greatest_ = 0;
};

[[nodiscard]] Measure measure_of(std::string id, std::string name, const ByResult<Frequencies>& by_result);

}  // namespace clew::simulation

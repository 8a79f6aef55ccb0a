#pragma once

// How often each number came up, and what that says: mean, quantiles and histogram.

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "apps/simulate/statistics.hpp"

namespace clew::simulation {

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

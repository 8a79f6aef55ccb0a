#pragma once

// How figures are written for people.

#include <cstdint>
#include <optional>
#include <string>

#include "reports/simulation/simulation.hpp"

namespace clew::simulation {

/// The format of one kind of figure. Whatever is unknown is written as a dash.
class Notation {
 public:
  /// Chances, in percent, to as many places as `runs` deserve. One that is not 0 or 1 never looks so.
  [[nodiscard]] static Notation of_shares(std::uint64_t runs);
  /// Means of about the size `typical`.
  [[nodiscard]] static Notation of_means(double typical);

  /// With a sign, and without the percent sign, since a change in a chance is in points.
  [[nodiscard]] Notation for_changes() const;
  /// With the further places that an exact figure deserves.
  [[nodiscard]] Notation for_exact() const;

  [[nodiscard]] std::string of(const std::optional<double>& number) const;
  /// "39.16 to 41.08%"
  [[nodiscard]] std::string of(const std::optional<Range>& range) const;
  [[nodiscard]] std::string width_of(const std::optional<Range>& range) const;

 private:
  [[nodiscard]] std::string digits_of(double number) const;

  int places_ = 0;
  bool is_share_ = false;
  bool is_change_ = false;
};

/// An error bound, rounded up to one digit: "2e-12".
[[nodiscard]] std::string bound_words(double error);

}  // namespace clew::simulation

#include "reports/simulation/numbers.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clew::simulation {
namespace {

constexpr const char* kUnknown = "-";
constexpr int kMostPlaces = 7;

}  // namespace

Notation Notation::of_shares(std::uint64_t runs) {
  Notation notation;
  notation.is_share_ = true;
  notation.places_ = runs > 0 && runs <= 1000 ? 1 : runs <= 1'000'000 ? 2 : 3;
  return notation;
}

Notation Notation::of_means(double typical) {
  Notation notation;
  notation.places_ = std::abs(typical) < 100 ? 2 : std::abs(typical) < 10'000 ? 1 : 0;
  return notation;
}

Notation Notation::for_changes() const {
  Notation notation = *this;
  notation.is_change_ = true;
  notation.places_ += is_share_ ? 0 : 1;
  return notation;
}

Notation Notation::for_exact() const {
  Notation notation = *this;
  notation.places_ = is_share_ ? 4 : places_ + 2;
  return notation;
}

std::string Notation::digits_of(double number) const {
  const double shown = is_share_ ? number * 100 : number;
  if (is_change_) {
    const bool looks_zero = std::round(shown * std::pow(10, places_)) == 0;
    return looks_zero ? fmt::format("{:.{}f}", 0.0, places_) : fmt::format("{:+.{}f}", shown, places_);
  }
  const double margin = is_share_ ? std::min(shown, 100 - shown) : 0;
  for (int places = places_; margin > 0 && places <= kMostPlaces; ++places) {
    if (margin * std::pow(10, places) >= 1) return fmt::format("{:.{}f}", shown, places);
  }
  return margin > 0 && shown < 1 ? fmt::format("{:.1e}", shown) : fmt::format("{:.{}f}", shown, places_);
}

std::string Notation::of(const std::optional<double>& number) const {
  return number ? fmt::format("{}{}", digits_of(*number), is_share_ && !is_change_ ? "%" : "") : kUnknown;
}

std::string Notation::of(const std::optional<Range>& range) const {
  return range ? fmt::format("{} to {}", digits_of(range->low), of(range->high)) : kUnknown;
}

std::string Notation::width_of(const std::optional<Range>& range) const {
  return range ? fmt::format("{:.{}f}", (range->high - range->low) * (is_share_ ? 100 : 1), places_)
               : kUnknown;
}

std::string bound_words(double error) {
  if (error <= 0 || !std::isfinite(error)) return fmt::format("{}", error);
  const double unit = std::pow(10, std::floor(std::log10(error)));
  return fmt::format("{:.0e}", std::ceil(error / unit) * unit);
}

}  // namespace clew::simulation

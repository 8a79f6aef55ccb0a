#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>

namespace clew {

/// A whole number of any size, for comparing and printing. Arithmetic is the engines' business.
class Count {
 public:
  Count(std::uint64_t number = 0) : decimal_(std::to_string(number)) {}
  /// `decimal` has no sign and no leading zero.
  [[nodiscard]] static Count from_decimal(std::string decimal) {
    Count count;
    count.decimal_ = std::move(decimal);
    return count;
  }

  [[nodiscard]] const std::string& decimal() const { return decimal_; }
  /// Itself, or `most` if that is less.
  [[nodiscard]] std::uint64_t at_most(std::uint64_t most = UINT64_MAX) const {
    return *this > Count(most) ? most : std::stoull(decimal_);
  }

  bool operator==(const Count&) const = default;
  std::strong_ordering operator<=>(const Count& other) const {
    if (decimal_.size() != other.decimal_.size()) return decimal_.size() <=> other.decimal_.size();
    return decimal_.compare(other.decimal_) <=> 0;
  }

 private:
  std::string decimal_;
};

}  // namespace clew

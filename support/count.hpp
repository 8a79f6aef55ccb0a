#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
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

/// Counts of the whole world, each missing if a limit or a reduction left it unknown.
struct Counts {
  std::optional<Count> states;
  std::optional<Count> edges;
  std::optional<Count> win_states;
  std::optional<Count> loss_states;
  std::optional<Count> stuck_states;
  std::optional<Count> doomed_states;

  /// What the counts of a reduced model say of the whole: only that there are none.
  [[nodiscard]] Counts of_zeros() const {
    const auto if_none = [](const std::optional<Count>& count) { return count == 0U ? count : std::nullopt; };
    return {{}, {}, if_none(win_states), if_none(loss_states), if_none(stuck_states), if_none(doomed_states)};
  }

  bool operator==(const Counts&) const = default;
};

/// How far a search got, state by state.
struct Extent {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::size_t depth = 0;
};

/// A world of up to this many states always gets its counts and its shortest traces, whatever they cost.
inline constexpr std::uint64_t kCountableStates = std::uint64_t{1} << 27;

}  // namespace clew

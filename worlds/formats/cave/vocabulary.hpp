#pragma once

#include "worlds/formats/cave/database.hpp"

namespace clew::cave {

[[nodiscard]] std::string in_capitals(std::string word);

/// Release 1.7's random numbers. A seeded log replays only if they are drawn in the game's own order.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : next_(seed % kModulus) {}

  /// A number from 0 to `count` - 1.
  std::size_t below(std::size_t count) {
    const std::uint64_t drawn = next_;
    next_ = (kMultiplier * next_ + kIncrement) % kModulus;
    return count * drawn / kModulus;
  }

  bool chance(std::size_t percent) { return below(100) < percent; }

 private:
  static constexpr std::uint64_t kMultiplier = 1093;
  static constexpr std::uint64_t kIncrement = 221587;
  static constexpr std::uint64_t kModulus = 1 << 20;

  std::uint64_t next_;
};

struct TypedWord {
  enum class Kind { none, motion, object, verb, number, unknown };

  Kind kind = Kind::none;
  std::string_view id;  ///< Of the motion, object or verb.
  std::string text;

  [[nodiscard]] bool is(Kind wanted, std::string_view name) const { return kind == wanted && id == name; }
};

/// Only a word's first five letters count. A motion hides an object of the same name, and that a verb.
class Vocabulary {
 public:
  explicit Vocabulary(const Database& database);

  /// `text` is in lower case.
  [[nodiscard]] TypedWord look_up(const std::string& text) const;

  /// Makes up this game's word for parting the reservoir. The file's own goes on working.
  void draw_magic_word(Dice& dice);
  [[nodiscard]] const std::string& magic_word() const { return magic_word_; }

 private:
  std::map<std::string, TypedWord> by_stem_;
  std::string magic_word_;  ///< In capitals, as the bird says it.
};

}  // namespace clew::cave

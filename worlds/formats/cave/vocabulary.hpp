#pragma once

#include <map>
#include <string>
#include <string_view>

#include "worlds/formats/cave/database.hpp"
#include "worlds/formats/cave/dice.hpp"

namespace clew::cave {

[[nodiscard]] constexpr char ascii_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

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

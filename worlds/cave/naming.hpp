#pragma once

// The vocabulary keeps five letters of each word, and rooms have no names. These make readable ones.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/cave/database.hpp"

namespace clew::cave {

class Namer {
 public:
  /// `database` must outlive this.
  explicit Namer(const Database& database);

  /// What to type. Each is empty if the parser would take all of its words for something else.
  [[nodiscard]] std::string word_for(MotionId motion) const;
  [[nodiscard]] std::string word_for(ObjectId id) const;
  /// `preferred` is used if it is one of the verb's words.
  [[nodiscard]] std::string word_for(VerbId id, std::string_view preferred) const;

  /// "the Hall of Mists"
  [[nodiscard]] std::string name_of(LocationId location) const;
  /// "the emerald"
  [[nodiscard]] std::string name_of(ObjectId object) const;
  /// "forest", "surface", "maze, all alike" and the like, or nothing.
  [[nodiscard]] std::string region_of(LocationId location) const;

 private:
  void count_words(std::string_view text);
  [[nodiscard]] std::string in_full(const std::string& stem, std::string_view context = {}) const;
  [[nodiscard]] bool is_motion(std::string_view word) const;

  const Database& database_;
  std::map<std::string, std::size_t> uses_;
  std::map<std::string, std::size_t> rooms_described_;
};

}  // namespace clew::cave

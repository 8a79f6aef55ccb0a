#pragma once

// The vocabulary keeps five letters of each word, and rooms have no names. These make readable ones.

#include <set>

#include "worlds/formats/cave/vocabulary.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::cave {

class Namer {
 public:
  /// `database` must outlive this.
  Namer(const Database& database, const DiagnosticLog& log);

  /// What to type. Each is empty if the parser would take all of its words for something else.
  [[nodiscard]] const std::string& word_for(MotionId motion) const { return motion_words_[motion]; }
  [[nodiscard]] std::string word_for(ObjectId id) const;
  /// `preferred` is used if it is one of the verb's words.
  [[nodiscard]] std::string word_for(VerbId id, std::string_view preferred) const;

  /// "the Hall of Mists"
  [[nodiscard]] std::string name_of(LocationId location) const;
  /// "the emerald"
  [[nodiscard]] std::string name_of(ObjectId object) const;

 private:
  [[nodiscard]] std::string in_full(const std::string& stem, std::string_view context = {}) const;
  [[nodiscard]] std::string in_two_words(const std::string& stem) const;
  /// The first of `words` that the parser takes for this entry, or nothing.
  [[nodiscard]] std::string own_word(const std::vector<std::string>& words, TypedWord::Kind kind,
                                     std::string_view id) const;

  const Database& database_;
  Vocabulary vocabulary_;
  IdVector<MotionId, std::string> motion_words_;
  std::set<std::string> prose_words_;
  /// By phrase: how many rooms have it, and how many of those have no number in their id to tell them apart.
  std::map<std::string, std::size_t> rooms_described_;
  std::map<std::string, std::size_t> unnumbered_;
};

/// For a map: "forest", "surface", "maze, all alike" and the like. The file does not divide the rest of the
/// cave, so each other room goes with the nearest landmark, or has no region if none leads to it.
[[nodiscard]] IdVector<LocationId, std::string> regions_of(const Database& database);

}  // namespace clew::cave

#include "worlds/formats/cave/vocabulary.hpp"

#include "support/text.hpp"

namespace clew::cave {
namespace {

bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Vocabulary::Vocabulary(const Database& database) {
  const auto learn = [&](const auto& entries, TypedWord::Kind kind) {
    for (const auto& entry : entries) {
      for (const std::string& word : entry.words)
        by_stem_.try_emplace(word.substr(0, kLettersRead), TypedWord{kind, entry.id});
    }
  };
  learn(database.motions, TypedWord::Kind::motion);
  learn(database.objects, TypedWord::Kind::object);
  learn(database.verbs, TypedWord::Kind::verb);
  const auto part = database.verb("PART");
  if (part && !database.verbs[*part].words.empty()) magic_word_ = database.verbs[*part].words.front();
  for (char& letter : magic_word_) letter = ascii_upper(letter);
}

TypedWord Vocabulary::look_up(const std::string& text) const {
  if (const auto known = by_stem_.find(text.substr(0, kLettersRead)); known != by_stem_.end())
    return {known->second.kind, known->second.id, text};
  if (text == as_typed(magic_word_)) return {TypedWord::Kind::verb, "PART", text};
  return {is_whole_number(text) ? TypedWord::Kind::number : TypedWord::Kind::unknown, "", text};
}

void Vocabulary::draw_magic_word(Dice& dice) {
  magic_word_.assign(kLettersRead, 'A');
  for (char& letter : magic_word_) letter = static_cast<char>('A' + dice.below(26));
  magic_word_[1] = '\'';
}

}  // namespace clew::cave

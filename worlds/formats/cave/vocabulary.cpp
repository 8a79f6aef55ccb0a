#include "worlds/formats/cave/vocabulary.hpp"

#include "support/text.hpp"

namespace clew::cave {

std::string in_capitals(std::string word) {
  for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return word;
}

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
  if (const Verb& part = database.verbs.named("PART"); !part.words.empty())
    magic_word_ = in_capitals(part.words.front());
}

TypedWord Vocabulary::look_up(const std::string& text) const {
  if (const auto known = by_stem_.find(text.substr(0, kLettersRead)); known != by_stem_.end())
    return {known->second.kind, known->second.id, text};
  if (text == as_typed(magic_word_)) return {TypedWord::Kind::verb, "PART", text};
  const bool is_number = is_digits(text.substr(text.starts_with('-') ? 1 : 0));
  return {is_number ? TypedWord::Kind::number : TypedWord::Kind::unknown, "", text};
}

void Vocabulary::draw_magic_word(Dice& dice) {
  magic_word_.assign(kLettersRead, 'A');
  for (char& letter : magic_word_) letter = static_cast<char>('A' + dice.below(26));
  magic_word_[1] = '\'';
}

}  // namespace clew::cave

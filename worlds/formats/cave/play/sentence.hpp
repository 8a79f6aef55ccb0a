#pragma once

#include <optional>
#include <string_view>

#include "worlds/formats/cave/play/playthrough.hpp"
#include "worlds/formats/cave/vocabulary.hpp"

namespace clew::cave {

struct TwoWords {
  TypedWord first;
  TypedWord second;
};

/// `line` is as_typed(). A verb comes out first, and idioms such as "water plant" as what they stand for
/// here. Gives nothing if it has more than two words.
[[nodiscard]] std::optional<TwoWords> read_two_words(const Playthrough& play, const Vocabulary& vocabulary,
                                                     std::string_view line);

}  // namespace clew::cave

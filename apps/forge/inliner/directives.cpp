#include "apps/forge/inliner/directives.hpp"

#include <algorithm>

#include "apps/forge/html.hpp"
#include "apps/forge/inliner/mapped_text.hpp"
#include "support/text.hpp"

namespace clew::forge {

std::optional<Directive> directive_at(std::string_view text, std::size_t at) {
  // As a path's, so that one long line is not searched again and again.
  constexpr std::size_t kLongest = 4096;
  const std::size_t word = text.find_first_not_of(kBlanks, at + 4);
  if (word == kNone || !text.substr(word).starts_with("forge:")) return std::nullopt;
  const std::string_view near = text.substr(word, kLongest);
  const std::size_t closing = near.find("-->");
  const std::string_view words = trimmed(near.substr(0, closing));
  Directive directive{at, word + (closing == kNone ? 0 : closing + 3),
                      words.substr(0, words.find_first_of(kBlanks))};
  std::string_view& target = directive.target = trimmed(words.substr(directive.name.size()));
  // "forge: such and such" is only a remark.
  const auto is_spaced = [&](std::string_view name) { return target.starts_with(name); };
  if (directive.name == "forge:" && !is_spaced("include ") && !is_spaced("asset ") && !is_spaced("json "))
    return std::nullopt;
  directive.is_closed = closing != kNone && target.find('\n') == kNone;
  if (target.size() > 1 && target.front() == target.back() &&
      (target.front() == '"' || target.front() == '\''))
    target = target.substr(1, target.size() - 2);
  const std::size_t left = at == 0 ? kNone : text.find_last_not_of(" \t", at - 1);
  const std::size_t right = text.find_first_not_of(" \t", directive.end);
  if ((left == kNone || text[left] == '\n') &&
      (right == kNone || text[right] == '\n' || !directive.is_closed))
    directive.line = span_between(left == kNone ? 0 : left + 1, right == kNone ? text.size() : right + 1);
  return directive;
}

}  // namespace clew::forge

#include "apps/forge/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew::forge {
namespace {

constexpr std::string_view kEndsName = " \t\n\f\r/>";

std::string_view cut_before(std::string_view& text, std::size_t end) {
  const std::string_view front = text.substr(0, end);
  text.remove_prefix(front.size());
  return front;
}

struct Attribute {
  std::string_view name;
  std::string_view value;
};

/// Takes it from the front of `tag`. After the last, `tag` is empty or begins with '>'.
std::optional<Attribute> cut_attribute(std::string_view& tag) {
  cut_before(tag, tag.find_first_not_of(" \t\n\f\r/"));
  if (tag.empty() || tag.front() == '>') return std::nullopt;
  Attribute attribute{cut_before(tag, tag.find_first_of(" \t\n\f\r/>=", 1))};
  cut_before(tag, tag.find_first_not_of(kBlanks));
  if (!tag.starts_with('=')) return attribute;
  cut_before(tag, tag.find_first_not_of(kBlanks, 1));
  if (tag.starts_with('"') || tag.starts_with('\'')) {
    attribute.value = cut_before(tag, tag.find(tag.front(), 1)).substr(1);
    cut_before(tag, 1);
  } else {
    attribute.value = cut_before(tag, tag.find_first_of(" \t\n\f\r>"));
  }
  return attribute;
}

std::size_t length_of_tag(std::string_view text) {
  std::string_view rest = text;
  cut_before(rest, rest.find_first_of(kEndsName));
  while (cut_attribute(rest)) {
  }
  return text.size() - rest.size() + 1;
}

std::size_t length_through(std::string_view text, std::string_view closing) {
  return std::min(text.find(closing, 2), text.size()) + closing.size();
}

}  // namespace

bool equals_in_any_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, ascii_lower);
}

bool starts_with_any_case(std::string_view text, std::string_view lower) {
  return equals_in_any_case(text.substr(0, lower.size()), lower);
}

bool has_ending(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return text.size() >= ending.size() &&
           equals_in_any_case(text.substr(text.size() - ending.size()), ending);
  });
}

std::size_t find_tag(std::string_view text, std::string_view opening, std::size_t from) {
  for (; (from = text.find('<', from)) != std::string_view::npos; ++from) {
    if (starts_with_any_case(text.substr(from), opening) &&
        text.substr(from + opening.size(), 1).find_first_of(kEndsName) == 0)
      break;
  }
  return from;
}

bool is_alnum_or(char c, std::string_view others) {
  return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c >= '0' && c <= '9') ||
         others.find(c) != kNone;
}

bool is_plain_colour(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return is_alnum_or(c, "#(),.% "); });
}

std::string escaped_json(std::string_view json, JsonEscapes escapes) {
  std::string spelt;
  for (std::size_t at = 0; (at = json.find_first_of(escapes.specials)) != kNone; json.remove_prefix(at + 1)) {
    spelt += json.substr(0, at);
    switch (const char c = json[at]; escapes.form) {
      case JsonEscapes::Form::unicode: spelt += fmt::format("\\u{:04x}", static_cast<int>(c)); break;
      case JsonEscapes::Form::backslash: spelt += {'\\', c == '\n' ? 'n' : c}; break;
      case JsonEscapes::Form::entity: spelt += fmt::format("&#{};", static_cast<int>(c)); break;
    }
  }
  return spelt.append(json);
}

bool Piece::is_of(std::string_view name) const {
  return !tag.empty() && equals_in_any_case(tag.substr(1, tag.find_first_of(kEndsName) - 1), name);
}

std::string_view Piece::attribute(std::string_view name) const {
  std::string_view rest = tag;
  cut_before(rest, rest.find_first_of(kEndsName));
  while (const auto found = cut_attribute(rest)) {
    if (equals_in_any_case(found->name, name)) return found->value;
  }
  return {};
}

Piece HtmlScanner::take(Piece::Kind kind, std::size_t length) {
  const std::string_view text = cut_before(rest_, length);
  if (kind != Piece::Kind::raw_text) tag_ = kind == Piece::Kind::start_tag ? text : "";
  return {kind, text, tag_};
}

std::optional<Piece> HtmlScanner::next() {
  using Kind = Piece::Kind;
  if (!awaited_end_tag_.empty()) {
    const std::size_t length = find_tag(rest_, awaited_end_tag_);
    awaited_end_tag_ = {};
    return take(Kind::raw_text, length);
  }
  if (rest_.empty()) return std::nullopt;
  if (rest_.starts_with("<!--")) return take(Kind::comment, length_through(rest_, "-->"));
  if (rest_.starts_with("</") || rest_.starts_with("<!") || rest_.starts_with("<?"))
    return take(Kind::other, length_through(rest_, ">"));
  const char initial = rest_.size() > 1 && rest_.front() == '<' ? ascii_lower(rest_[1]) : ' ';
  if (initial < 'a' || initial > 'z') return take(Kind::text, rest_.find('<', 1));
  const Piece piece = take(Kind::start_tag, length_of_tag(rest_));
  for (const std::string_view end_tag : {"</script", "</style", "</title", "</textarea"}) {
    if (piece.is_of(end_tag.substr(2))) awaited_end_tag_ = end_tag;
  }
  return piece;
}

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

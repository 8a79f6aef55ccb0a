// libyaml reads YAML 1.1. It refuses or misreads a few characters that are ordinary text in 1.2, so it gets a
// copy in which each of those is masked by a stand-in, and the scalars that it gives are unmasked.

#include "worlds/source/yaml_events.hpp"

#include <fmt/format.h>
#include <utf8.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <exception>
#include <iterator>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr char32_t kStandIn = 0x10FFFD;
constexpr std::string_view kStandInBytes = "\U0010FFFD";
constexpr std::size_t kSurrogatePairBytes = 12;
constexpr std::size_t kYamlChunkBytes = 1 << 14;

struct Mask {
  std::uint32_t offset;
  char32_t character;
};

/// What `\ud83d\ude00`, at the start of `text`, means between double quotes.
std::optional<char32_t> surrogate_pair(std::string_view text) {
  const auto half = [&](std::size_t at, std::uint32_t least) -> std::optional<std::uint32_t> {
    std::uint32_t unit = 0;
    if (text.size() < at + 6 || text.substr(at, 2) != "\\u") return std::nullopt;
    std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
    return unit >= least && unit < least + 0x400 ? std::optional(unit - least) : std::nullopt;
  };
  const auto high = half(0, 0xD800);
  const auto low = half(6, 0xDC00);
  return high && low ? std::optional<char32_t>(0x10000 + (*high << 10) + *low) : std::nullopt;
}

bool is_foreign_to_libyaml(char32_t c) {
  return (c < ' ' && c != '\t' && c != '\n' && c != '\r') || (c >= 0x7F && c < 0xA0) || c == 0x2028 ||
         c == 0x2029 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF || c == kStandIn;
}

/// The tabs that libyaml may take for indentation: on a line with no content, and after a line's `-`.
std::vector<std::uint32_t> separating_tabs(std::string_view text) {
  std::vector<std::uint32_t> tabs;
  if (text.find('\t') == std::string_view::npos) return tabs;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    const auto past = [&](std::string_view set) {
      return std::min(text.find_first_not_of(set, at), text.size());
    };
    if (const std::size_t first = past(" \t"); first < text.size() && !is_one_of(text[first], "#\r\n")) {
      const std::size_t indent = at = past(" ");
      while (at + 1 < text.size() && is_one_of(text[at], "-?:") && is_one_of(text[at + 1], " \t")) {
        ++at;
        at = past(" ");
      }
      if (at == indent) continue;
    }
    for (const std::size_t end = past(" \t"); at < end; ++at) {
      if (text[at] == '\t') tabs.push_back(static_cast<std::uint32_t>(at));
    }
  }
  return tabs;
}

/// libyaml words the commonest slips in the terms of its parser.
std::string reworded(std::string message) {
  constexpr auto kCauses = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"found unexpected end of stream while scanning a quoted scalar", "this quote is not closed"},
      {"mapping values are not allowed",
       "text with ': ' in it needs quotes, or this line is indented too far"},
      {"found character that cannot start any token",
       "a tab cannot indent, and text that begins with '@', '`' or '%' needs quotes"},
      {"could not find expected ':'", "a field needs ': ' after its name"},
      {"did not find expected key",
       "this is not indented like the fields above, or follows a closing quote or bracket"},
  });
  for (const auto& [opening, cause] : kCauses) {
    if (message.starts_with(opening)) return std::string(cause);
  }
  return message;
}

class EventReader {
 public:
  /// The tabs at `spaces` are read as spaces.
  EventReader(std::string_view text, std::span<const std::uint32_t> spaces, const std::function<void()>& heed)
      : text_(text), spaces_(spaces), heed_(heed) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input(&parser_, feed, this);
  }
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;
  ~EventReader() { yaml_parser_delete(&parser_); }

  void run(const std::function<void(YamlEvent&)>& visit) {
    while (true) {
      yaml_event_t raw;
      if (yaml_parser_parse(&parser_, &raw) == 0) fail();
      const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owner(&raw, yaml_event_delete);
      if (raw.type == YAML_STREAM_END_EVENT) return;
      if (raw.type == YAML_STREAM_START_EVENT) continue;
      YamlEvent event = converted(raw);
      visit(event);
    }
  }

 private:
  // No exception may pass through libyaml's frames.
  static int feed(void* self, unsigned char* buffer, std::size_t room, std::size_t* size) {
    auto& reader = *static_cast<EventReader*>(self);
    try {
      reader.heed_();
      unsigned char* end = buffer;
      const unsigned char* const full = buffer + std::min(room, kYamlChunkBytes) - kStandInBytes.size();
      while (reader.fed_ < reader.text_.size() && end <= full)
        end = utf8::append(reader.next_character(), end);
      *size = static_cast<std::size_t>(end - buffer);
      return 1;
    } catch (...) {
      reader.failure_ = std::current_exception();
      return 0;
    }
  }

  char32_t next_character() {
    const std::size_t at = fed_;
    const char* rest = text_.data() + at;
    const char32_t c = utf8::unchecked::next(rest);
    fed_ = static_cast<std::size_t>(rest - text_.data());
    const bool is_masked = needs_mask(c, at);
    is_escaped_ = c == '\\' && !is_escaped_;
    if (!is_one_of(text_[at], " \t\r\n")) last_mark_ = text_[at];
    if (is_masked) masks_.push_back({static_cast<std::uint32_t>(at), c});
    if (spaces_.empty() || spaces_.front() != at) return is_masked ? kStandIn : c;
    spaces_ = spaces_.subspan(1);
    return ' ';
  }

  [[nodiscard]] bool needs_mask(char32_t c, std::size_t at) {
    if (c == '\\' && !is_escaped_ && at >= pair_end_ && surrogate_pair(text_.substr(at)))
      pair_end_ = at + kSurrogatePairBytes;
    if (at < pair_end_ || is_foreign_to_libyaml(c)) return true;
    if (c == '?' && at > 0 && text_[at - 1] == ':') return true;
    if ((c != '?' && c != ':') || fed_ == text_.size() || is_one_of(text_[fed_], " \t\r\n,[]{}"))
      return false;
    // Before other text these are text too, but for the colon of JSON's {"a":1}.
    return c == '?' || (at > 0 && is_one_of(text_[at - 1], " \t\n,[{") && !is_one_of(last_mark_, "\"']}"));
  }

  /// libyaml counts characters. Each place is near the last, so the walks add up to about the text's length.
  std::size_t offset_of(const yaml_mark_t& mark) {
    for (; characters_ < mark.index && offset_ < text_.size(); ++characters_) {
      for (++offset_; offset_ < text_.size() && continues_character(text_[offset_]);) ++offset_;
    }
    for (; characters_ > mark.index; --characters_) {
      for (--offset_; continues_character(text_[offset_]);) --offset_;
    }
    return offset_;
  }

  /// The masks of a scalar's value are the last before its end: a comment after `|` may have others.
  [[nodiscard]] std::string unmasked(std::string value, std::size_t end, bool has_escapes) const {
    std::vector<std::size_t> places;
    for (std::size_t at = 0; (at = value.find(kStandInBytes, at)) != std::string::npos; ++at)
      places.push_back(at);
    if (places.empty()) return value;
    auto mask = std::ranges::lower_bound(masks_, end, {}, &Mask::offset);
    if (std::cmp_less(mask - masks_.begin(), places.size()))
      throw YamlError{end, "U+10FFFD cannot be escaped"};
    mask -= static_cast<std::ptrdiff_t>(places.size());
    std::string whole;
    std::size_t done = 0;
    std::size_t pair_end = 0;
    for (const std::size_t place : places) {
      whole.append(value, done, place - done);
      done = place + kStandInBytes.size();
      const auto [offset, character] = *mask++;
      if (offset < pair_end) continue;
      const auto pair = has_escapes ? surrogate_pair(text_.substr(offset)) : std::nullopt;
      if (pair) pair_end = offset + kSurrogatePairBytes;
      utf8::append(pair.value_or(character), std::back_inserter(whole));
    }
    return whole.append(value, done);
  }

  YamlEvent converted(const yaml_event_t& raw) {
    using Kind = YamlEvent::Kind;
    using Style = YamlEvent::Style;
    YamlEvent event{.begin = offset_of(raw.start_mark), .end = offset_of(raw.end_mark)};
    const auto text = [](const yaml_char_t* bytes) {
      return bytes != nullptr ? reinterpret_cast<const char*>(bytes) : "";
    };
    const auto open = [&](Kind kind, Style style, const auto& data) {
      event.kind = kind;
      event.style = style;
      event.anchor = text(data.anchor);
      event.tag = text(data.tag);
    };
    if (raw.type == YAML_SCALAR_EVENT) {
      const auto& data = raw.data.scalar;
      const bool has_escapes = data.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
      const bool is_quoted = has_escapes || data.style == YAML_SINGLE_QUOTED_SCALAR_STYLE;
      open(Kind::scalar,
           data.style == YAML_PLAIN_SCALAR_STYLE ? Style::plain
           : is_quoted                           ? Style::quoted
                                                 : Style::block,
           data);
      event.value = unmasked({text(data.value), data.length}, event.end, has_escapes);
    } else if (raw.type == YAML_SEQUENCE_START_EVENT) {
      const auto& data = raw.data.sequence_start;
      open(Kind::list, data.style == YAML_FLOW_SEQUENCE_STYLE ? Style::flow : Style::block, data);
    } else if (raw.type == YAML_MAPPING_START_EVENT) {
      const auto& data = raw.data.mapping_start;
      open(Kind::map, data.style == YAML_FLOW_MAPPING_STYLE ? Style::flow : Style::block, data);
    } else if (raw.type == YAML_ALIAS_EVENT) {
      event.kind = Kind::alias;
      event.anchor = text(raw.data.alias.anchor);
    } else if (raw.type == YAML_DOCUMENT_END_EVENT) {
      event.kind = Kind::document_end;
    } else if (raw.type != YAML_DOCUMENT_START_EVENT) {
      event.kind = Kind::end;
    }
    return event;
  }

  [[noreturn]] void fail() {
    if (failure_) std::rethrow_exception(failure_);
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::string_view context = parser_.context != nullptr ? parser_.context : "";
    // The end of the text, or the line after a key without a colon, would say nothing of the cause.
    const std::size_t problem = offset_of(parser_.problem_mark);
    const bool is_far = !context.empty() && (problem == text_.size() || context.ends_with("simple key"));
    throw YamlError{is_far ? offset_of(parser_.context_mark) : problem,
                    reworded(fmt::format("{}{}{}", parser_.problem, context.empty() ? "" : " ", context))};
  }

  std::string_view text_;
  std::span<const std::uint32_t> spaces_;
  const std::function<void()>& heed_;
  yaml_parser_t parser_{};
  std::exception_ptr failure_;
  std::vector<Mask> masks_;
  // Of what libyaml has been fed.
  std::size_t fed_ = 0;
  std::size_t pair_end_ = 0;
  bool is_escaped_ = false;
  char last_mark_ = ' ';
  // One place, in both measures.
  std::size_t characters_ = 0;
  std::size_t offset_ = 0;
};

/// Those of `tabs` that are not part of a scalar's text.
std::vector<std::uint32_t> outside_scalars(std::string_view text, const std::vector<std::uint32_t>& tabs,
                                           const std::function<void()>& heed) {
  std::vector<std::uint32_t> outside;
  auto tab = tabs.begin();
  std::size_t depth = 0;
  const auto sort_out = [&](const YamlEvent& event) {
    if (event.kind == YamlEvent::Kind::list || event.kind == YamlEvent::Kind::map) ++depth;
    if (event.kind == YamlEvent::Kind::end) --depth;
    if (depth > kDeepestYaml) throw YamlError{};
    if (event.kind != YamlEvent::Kind::scalar) return;
    for (std::size_t next = 0; tab != tabs.end() && *tab < event.end; ++tab) {
      if (next <= *tab) next = std::min(text.find_first_not_of(" \t", *tab), text.size() - 1);
      const bool is_trailing = event.style == YamlEvent::Style::plain && is_one_of(text[next], "\r\n");
      if (*tab < event.begin || is_trailing) outside.push_back(*tab);
    }
  };
  try {
    if (!tabs.empty()) EventReader(text, tabs, heed).run(sort_out);
  } catch (const YamlError&) {
    // The real reading meets it too, or an earlier one.
  }
  outside.insert(outside.end(), tab, tabs.end());
  return outside;
}

constexpr double kInfinite = std::numeric_limits<double>::infinity();

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
}

bool is_yaml_integer(std::string_view text) {
  return is_digits(without_sign(text)) ||
         (text.starts_with("0o") && is_made_of(text.substr(2), "01234567")) ||
         (text.starts_with("0x") && is_made_of(text.substr(2), "0123456789abcdefABCDEF"));
}

std::optional<double> yaml_number(std::string_view text) {
  if (is_among(text, {".nan", ".NaN", ".NAN"})) return std::numeric_limits<double>::quiet_NaN();
  const std::string_view digits = without_sign(text);
  double number = 0;
  if (is_among(digits, {".inf", ".Inf", ".INF"})) {
    number = kInfinite;
  } else if (is_yaml_integer(text) && !is_digits(digits)) {
    for (const char c : text.substr(2))
      number = number * (text[1] == 'x' ? 16 : 8) + (c <= '9' ? c - '0' : (c & 7) + 9);
  } else {
    if (!is_made_of(digits, "0123456789+-.eE") || digits.starts_with('-')) return std::nullopt;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (end != digits.data() + digits.size()) return std::nullopt;
    if (error != std::errc() && digits.find('-') == std::string_view::npos) number = kInfinite;
  }
  return text.starts_with('-') ? -number : number;
}

std::string as_javascript(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  if (number == 0) return "0";
  const bool is_fixed = std::abs(number) >= 1e-6 && std::abs(number) < 1e21;
  std::array<char, 64> buffer{};
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format).ptr);
  if (const std::size_t padded = text.find("e-0"); padded != std::string::npos) text.erase(padded + 2, 1);
  return text;
}

}  // namespace

void parse_yaml(std::string_view text, const std::function<void(YamlEvent&)>& visit,
                const std::function<void()>& heed) {
  const std::vector<std::uint32_t> spaces = outside_scalars(text, separating_tabs(text), heed);
  EventReader(text, spaces, heed).run(visit);
}

std::string_view standard_tag(const YamlEvent& event) {
  constexpr std::string_view kPrefix = "tag:yaml.org,2002:";
  return event.tag.starts_with(kPrefix) ? std::string_view(event.tag).substr(kPrefix.size()) : "";
}

Node typed_scalar(YamlEvent& event) {
  const std::string& value = event.value;
  const auto may_be = [&](std::string_view type) {
    return event.tag.empty() ? event.style == YamlEvent::Style::plain : standard_tag(event) == type;
  };
  if (may_be("null") && is_among(value, {"", "~", "null", "Null", "NULL"}))
    return {.kind = Node::Kind::null, .text = "null"};
  if (may_be("bool") && is_among(value, {"true", "True", "TRUE"}))
    return {.kind = Node::Kind::boolean, .truth = true, .text = "true"};
  if (may_be("bool") && is_among(value, {"false", "False", "FALSE"}))
    return {.kind = Node::Kind::boolean, .text = "false"};
  if (const auto number =
          may_be(is_yaml_integer(value) ? "int" : "float") ? yaml_number(value) : std::nullopt)
    return {.kind = Node::Kind::number, .text = as_javascript(*number)};
  return {.kind = Node::Kind::string, .text = std::move(event.value)};
}

}  // namespace clew

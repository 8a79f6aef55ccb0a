// The types of scalars.

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "worlds/source/yaml_events.hpp"

namespace clew {
namespace {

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

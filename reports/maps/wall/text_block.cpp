#include "reports/maps/wall/wall.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew {
namespace {

double ems_of(char c) {
  const auto is_one_of = [&](std::string_view some) { return some.find(c) != std::string_view::npos; };
  if (continues_character(c)) return 0;
  if (is_one_of(" ijl.,:;'!|/IJ")) return 0.31;
  if (is_one_of("frt()-")) return 0.39;
  if (is_one_of("mwMW%") || (c & 0x80) != 0) return 0.92;
  return c >= 'A' && c <= 'Z' ? 0.71 : 0.62;
}

/// Close for DejaVu Sans and Verdana, and too much for most other faces.
double width_of(std::string_view text, const Font& font) {
  double ems = 0;
  for (const char c : text.substr(0, kLongestLine)) ems += ems_of(c);
  return ems * font.size * (font.is_bold ? 1.14 : 1);
}

Strings lines_within(const Strings& words, const Font& font, double width) {
  Strings lines;
  for (const std::string& word : words) {
    if (lines.empty() || width_of(lines.back() + ' ' + word, font) > width) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

}  // namespace

// Graphviz reads backslashes even in these labels, as in \N, and trips over brackets.
std::string label_text(std::string_view text) {
  const std::string out =
      escaped(xml_text(truncated(text, kLongestLine)), {{'[', "&#91;"}, {']', "&#93;"}, {'\\', "\\\\"}});
  return out.empty() ? " " : out;
}

void TextBlock::add(std::string_view text, const Font& font, double width) {
  Strings words = split(text, ' ');
  std::erase(words, "");
  // Lines of even length look better than a full one and a stub.
  const std::size_t fewest = lines_within(words, font, width).size();
  while (fewest > 1 && width > 4 * font.size && lines_within(words, font, width * 0.95).size() == fewest)
    width *= 0.95;
  for (const std::string& line : lines_within(words, font, width)) {
    std::string markup = label_text(line);
    if (font.is_bold) markup = fmt::format("<b>{}</b>", markup);
    if (font.is_italic) markup = fmt::format("<i>{}</i>", markup);
    rows_.push_back(
        {fmt::format(R"(<font point-size="{}" color="{}">{}</font>)", font.size, font.colour, markup),
         std::ceil(font.size * 1.25)});
    size_ = {std::max(size_.x, width_of(line, font)), size_.y + rows_.back().height};
  }
}

std::string TextBlock::markup(std::string_view align, double least_width) const {
  if (rows_.empty()) return " ";
  std::string out = R"(<table border="0" cellspacing="0" cellpadding="0">)";
  for (const Row& row : rows_)
    out += fmt::format(R"(<tr><td align="{}" width="{:.0f}" height="{}">{}</td></tr>)", align, least_width,
                       row.height, row.markup);
  return out + "</table>";
}

}  // namespace clew

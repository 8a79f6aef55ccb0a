#include "reports/maps/wall/text_block.hpp"

#include <fmt/format.h>

#include "reports/markup.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kLongestLine = 120;

double ems_of(char c) {
  const auto is_one_of = [&](std::string_view some) { return some.find(c) != std::string_view::npos; };
  if (continues_character(c)) return 0;
  if (is_one_of(" ijl.,:;'!|/IJ")) return 0.31;
  if (is_one_of("frt()-")) return 0.39;
  if (is_one_of("mwMW%") || (c & 0x80) != 0) return 0.92;
  return c >= 'A' && c <= 'Z' ? 0.71 : 0.62;
}

std::vector<std::string> lines_within(const std::vector<std::string>& words, const Type& type, double width) {
  std::vector<std::string> lines;
  for (const std::string& word : words) {
    const std::string longer = lines.empty() ? word : fmt::format("{} {}", lines.back(), word);
    if (lines.empty() || width_of(longer, type) > width) {
      lines.push_back(word);
    } else {
      lines.back() = longer;
    }
  }
  return lines;
}

}  // namespace

// Graphviz reads backslashes even in these labels, as in \N, and trips over brackets.
std::string label_text(std::string_view text) {
  std::string cut(text);
  if (cut.size() > kLongestLine) {
    std::size_t end = kLongestLine;
    while (end > 0 && continues_character(cut[end])) --end;
    cut = cut.substr(0, end) + "...";
  }
  std::string out;
  for (const char c : xml_text(cut)) {
    out += c == '[' ? "&#91;" : c == ']' ? "&#93;" : c == '\\' ? "\\\\" : std::string(1, c);
  }
  return out.empty() ? " " : out;
}

double width_of(std::string_view text, const Type& type) {
  double ems = 0;
  for (const char c : text.substr(0, kLongestLine)) ems += ems_of(c);
  return ems * type.size * (type.is_bold ? 1.14 : 1);
}

void Lettering::add(std::string_view text, const Type& type, double width) {
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  // Lines of even length look better than a full one and a stub.
  const std::size_t fewest = lines_within(words, type, width).size();
  while (fewest > 1 && width > 4 * type.size && lines_within(words, type, width * 0.95).size() == fewest)
    width *= 0.95;
  for (const std::string& line : lines_within(words, type, width)) {
    std::string markup = label_text(line);
    if (type.is_bold) markup = fmt::format("<b>{}</b>", markup);
    if (type.is_italic) markup = fmt::format("<i>{}</i>", markup);
    rows_.push_back(
        {fmt::format(R"(<font point-size="{}" color="{}">{}</font>)", type.size, type.colour, markup),
         std::ceil(type.size * 1.25)});
    size_ = {std::max(size_.x, width_of(line, type)), size_.y + rows_.back().height};
  }
}

std::string Lettering::markup(std::string_view align, double least_width) const {
  if (rows_.empty()) return " ";
  std::string out = R"(<table border="0" cellspacing="0" cellpadding="0">)";
  for (const Row& row : rows_)
    out += fmt::format(R"(<tr><td align="{}" width="{:.0f}" height="{}">{}</td></tr>)", align, least_width,
                       row.height, row.markup);
  return out + "</table>";
}

}  // namespace clew

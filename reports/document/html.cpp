// Documents as a page. page/ has its style, and the script that brings its maps and traces to life.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "reports/document/document.hpp"
#include "support/embedded.hpp"
#include "support/id_vector.hpp"
#include "support/text.hpp"

namespace clew::document {
namespace {

constexpr std::size_t kMostDiagnostics = 100;
constexpr std::size_t kMostMovesShown = 40;

const char* class_of(Tone tone) {
  return std::array{"", "", "note", "good", "bad", "wary"}.at(index_of(tone));
}
const char* class_of(Ink ink) {
  return std::array{"won", "lost", "stuck", "unfinished", "plain"}.at(index_of(ink));
}

std::string element(std::string_view tag, std::string_view html, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     html);
}

/// Nothing if there is no text.
std::string text_in(std::string_view tag, std::string_view text, std::string_view style = "") {
  return text.empty() ? "" : element(tag, xml_text(text), style);
}

template <class Range, class Convert>
std::string elements(std::string_view tag, const Range& items, const Convert& to_html,
                     std::string_view style = "") {
  std::string out;
  for (const auto& item : items) out += element(tag, to_html(item), style);
  return out;
}

std::string folded(const std::string& summary, const std::string& html, bool is_open,
                   const char* style = "") {
  return fmt::format(R"(<details class="{}"{}><summary>{}</summary>{}</details>)", style,
                     is_open ? " open" : "", xml_text(summary), html);
}

std::string place_html(const Location& at) {
  return at.line == 0 ? "" : ' ' + text_in("span", file_and_line(at), "place");
}

std::string source_html(const Location& at) {
  if (at.line == 0) return "";
  std::string before = at.before.substr(std::min(at.before.find_first_not_of(" \t"), at.before.size()));
  std::ranges::replace(before, '\t', ' ');
  return fmt::format(R"(<div class="source">{}<pre>{}<mark>{}</mark>{}</pre></div>)", place_html(at),
                     xml_text(before), xml_text(at.marked), xml_text(at.after));
}

std::string lists_html(const std::vector<List>& lists) {
  const auto item_html = [](const Remark& item) { return xml_text(item.text) + place_html(item.location); };
  std::string out;
  for (const List& list : lists) {
    const bool is_marked = list.mark == List::Mark::dash || list.mark == List::Mark::number;
    std::string items = elements(is_marked ? "li" : "p", list.items, item_html,
                                 list.mark == List::Mark::caution ? "caution" : "");
    if (is_marked) items = element(list.mark == List::Mark::dash ? "ul" : "ol", items);
    out += list.label.empty() ? items : text_in("dt", list.label) + element("dd", items, class_of(list.tone));
  }
  return lists.empty() || lists.front().label.empty() ? out : element("dl", out);
}

// Charts are placed in percent and have no viewBox, so they fit any width while their text keeps its size.

std::string bar_svg(const Bar& bar) {
  std::string parts;
  double left = 0;
  for (const Segment& segment : bar) {
    if (segment.share <= 0) continue;
    parts += fmt::format(R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" height="100%"/>)",
                         class_of(segment.ink), left, std::max(segment.share * 100, 0.5));
    left += segment.share * 100;
  }
  return bar.empty() ? "" : fmt::format(R"(<svg class="share" aria-hidden="true">{}</svg>)", parts);
}

/// The greatest distance from no change that a table's marks must show.
double reach_of(const Table& table) {
  double reach = 0;
  for (const Row& row : table.rows) {
    const auto [centre, interval, unpaired] = row.change.value_or(ErrorBar());
    for (const simulation::Range& range :
         {interval.value_or(simulation::Range()), unpaired.value_or(simulation::Range())})
      reach = std::max({reach, -range.low, range.high, std::abs(centre.value_or(0))});
  }
  return reach;
}

std::string change_svg(const ErrorBar& change, double reach) {
  const auto place_of = [&](double value) { return 50 + 46 * value / reach; };
  const auto line = [&](const std::optional<simulation::Range>& range, const char* style) {
    return !range ? ""
                  : fmt::format(R"(<line class="{}" x1="{:.2f}%" x2="{:.2f}%" y1="50%" y2="50%"/>)", style,
                                place_of(range->low), place_of(range->high));
  };
  return fmt::format(
      R"(<svg class="change" aria-hidden="true"><line class="zero" x1="50%" x2="50%" y2="100%"/>{}{}{}</svg>)",
      line(change.unpaired, "unpaired"), line(change.interval, "interval"),
      change.centre ? fmt::format(R"(<circle cx="{:.2f}%" cy="50%" r="3"/>)", place_of(*change.centre)) : "");
}

std::string legend_html(const Legend& legend) {
  std::string keys;
  for (const auto& [ink, name] : legend)
    keys += element("span", element("i", "", class_of(ink)) + xml_text(name));
  return legend.empty() ? "" : element("p", keys, "legend");
}

std::string histogram_html(const Histogram& histogram, const std::string& title) {
  constexpr double kTop = 20;
  constexpr double kBase = 170;
  constexpr std::size_t kMostTicks = 7;
  const std::size_t bins = histogram.bins.size();
  const double width = 100.0 / static_cast<double>(bins);
  const std::size_t tick_step = (bins + kMostTicks - 1) / kMostTicks;
  const auto text_at = [](double x, double y, const std::string& text) {
    return fmt::format(R"(<text x="{:.2f}%" y="{}">{}</text>)", x, y, xml_text(text));
  };
  std::string marks;
  std::string peak;
  double highest = kBase;
  for (std::size_t i = 0; i < bins; ++i) {
    const Histogram::Bin& bin = histogram.bins[i];
    const double left = width * static_cast<double>(i);
    std::string column = text_in("title", bin.label + ": " + bin.figure);
    double top = kBase;
    for (const Segment& segment : bin.bar) {
      if (segment.share <= 0) continue;
      const double height = std::max(segment.share * (kBase - kTop), 0.5);
      top -= height;
      column += fmt::format(R"(<rect class="{}" x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}"/>)",
                            class_of(segment.ink), left + width * 0.05, top, width * 0.9, height);
    }
    marks += element("g", column);
    // A bin of one number has it underneath; a wider one has its least at its left edge.
    if (histogram.has_tail && i + 1 == bins) {
      marks += text_at(left + width / 2, kBase + 16, bin.label);
    } else if (i % tick_step == 0 && (!histogram.has_tail || i + tick_step < bins)) {
      marks += text_at(left + (bin.label == bin.least ? width / 2 : 0), kBase + 16, bin.least);
    }
    if (top < highest) peak = text_at(left + width / 2, kTop - 6, bin.figure);
    highest = std::min(highest, top);
  }
  return fmt::format(
      R"(<figure><svg class="histogram" height="{0}" role="img" aria-label="{1}: a histogram">{2})"
      R"(<line x2="100%" y1="{3}" y2="{3}"/></svg>{4}</figure>)",
      kBase + 22, xml_text(title), marks + peak, kBase, legend_html(histogram.legend));
}

/// One document's part of the page. Every id in it starts with `id`.
class Article {
 public:
  Article(const Document& document, std::string id) : document_(document), id_(std::move(id)) {}

  bool needs_script = false;

  std::string html() {
    std::string tiles;
    for (const auto& [ink, name, figure, detail] : document_.tiles)
      tiles += element("li", text_in("span", name) + text_in("b", figure) + text_in("small", detail),
                       class_of(ink));
    const std::string headline =
        text_in("strong", document_.label + document_.qualifier) + ' ' + xml_text(document_.meaning);
    std::string header = text_in("h1", document_.title.empty() ? document_.world : document_.title);
    if (!document_.title.empty()) header += text_in("p", document_.world, "place");
    header += element("p", headline, fmt::format("verdict {}", class_of(document_.tone)));
    if (!tiles.empty()) header += element("ul", tiles, "tiles");
    std::string out = element("header", header + lists_html(document_.notes)) + html_of(document_.blocks);
    heading_ = "h3";
    for (const Chapter& chapter : document_.chapters)
      out += folded(chapter.title, html_of(chapter.blocks), chapter.is_open, "chapter");
    return fmt::format("<article id=\"{}\">{}</article>\n", id_, out);
  }

 private:
  [[nodiscard]] std::string section(const std::string& title, const std::string& html,
                                    const char* style = "") const {
    return element("section", text_in(heading_, title) + html, style) + '\n';
  }

  std::string html_of(const std::vector<Block>& blocks) {
    std::string out;
    for (const Block& block : blocks)
      out += std::visit([this](const auto& content) { return this->html_of(content); }, block.content);
    return out;
  }

  std::string html_of(const Section& part) {
    return section(part.title, text_in("p", part.aside, "note") + lists_html(part.lists));
  }

  static std::string html_of(const Paragraph& paragraph) {
    return text_in("p", paragraph.text, class_of(paragraph.tone));
  }

  static std::string html_of(Checks checks) {
    const auto check_html = [](const Check& check) {
      const auto [word, tone] = outcome_of(check);
      return element("b", word, class_of(tone)) + text_in("span", check.name) + text_in("span", check.detail);
    };
    return element("ul", elements("li", checks, check_html), "checks");
  }

  static std::string html_of(const Route& route) {
    return folded(route.title + ": " + counted(route.moves.size(), "move"),
                  element("ol", elements("li", route.moves, xml_text), "win"),
                  route.is_open && route.moves.size() <= kMostMovesShown);
  }

  std::string html_of(const Findings& findings) {
    std::string out;
    for (const Finding& finding : first_few(findings.items, kFindingsOnAPage)) {
      std::string body = lists_html(finding.details);
      if (!finding.trace.empty()) body = source_html(finding.location) + body + stepper(finding);
      out += section(finding.name + ": " + finding.headline, body, "finding");
    }
    if (findings.items.size() > kFindingsOnAPage) out += html_of(rest_of(findings, kFindingsOnAPage));
    return out;
  }

  std::string stepper(const Finding& finding) {
    if (finding.steps.empty()) return "<p>--json gives its trace.</p>";
    needs_script = true;
    const auto& boxes = document_.first<Pictures>().boxes;
    std::string steps;
    for (std::size_t i = 0; i < finding.steps.size(); ++i) {
      const auto& step = finding.steps[i];
      const auto box = boxes.find(step.room);
      steps += fmt::format(
          R"(<li data-box="{}"><code>{}</code>{}<div class="about"><ul>{}</ul>{}</div></li>)",
          box != boxes.end() ? fmt::format("{}-rooms-map-n{}", id_, box->second) : "",
          xml_text(finding.trace[i]), i + 1 == finding.steps.size() ? R"( <b class="bad">fatal</b>)" : "",
          elements("li", step.changes, xml_text), source_html(step.location));
    }
    return fmt::format(
        R"(<div class="stepper" data-rooms="{}-rooms"><div class="moves"><div class="bar">)"
        R"(<button data-step="-1">Back</button><button data-step="1">Next</button>)"
        R"(<input type="range" min="1" max="{}" value="1" aria-label="Move of the trace"><output></output></div>)"
        R"(<ol>{}</ol><div class="now" aria-live="polite"></div></div></div>)",
        id_, finding.steps.size(), steps);
  }

  std::string html_of(Messages diagnostics) {
    std::string out;
    std::size_t count = 0;
    for (const Diagnostic& one : diagnostics) {
      if (one.follows || ++count > kMostDiagnostics) continue;
      const bool is_error = one.severity == Severity::error;
      out += fmt::format(R"(<li><b class="{}">{}</b> {} {}{}</li>)", is_error ? "bad" : "wary",
                         is_error ? "error" : "warning", xml_text(with_hint(one)),
                         text_in("code", one.pointer.value_or("")), source_html(one.location));
    }
    if (count > kMostDiagnostics)
      out += fmt::format("<li>--json lists {} more.</li>", with_commas(count - kMostDiagnostics));
    const bool has_error = std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) > 0;
    return out.empty() ? "" : section(has_error ? "Errors" : "Warnings", element("ul", out, "diagnostics"));
  }

  std::string html_of(const Table& table) {
    const double reach = reach_of(table);
    const bool has_marks = reach > 0 || (!table.rows.empty() && !table.rows.front().bar.empty());
    const auto row_html = [&](const Row& row) {
      return fmt::format(
          R"(<th scope="row">{}{}{}</th>{}{})", xml_text(row.label), place_html(row.location),
          text_in("small", row.remark), elements("td", row.cells, xml_text),
          has_marks ? element("td", row.change ? change_svg(*row.change, reach) : bar_svg(row.bar), "mark")
                    : "");
    };
    std::string out =
        fmt::format(R"(<div class="scroll" tabindex="0"><table class="figures"><thead><tr><td></td>{}{})"
                    "</tr></thead><tbody>{}</tbody></table></div>",
                    elements("th", table.headings, xml_text), has_marks ? "<td></td>" : "",
                    elements("tr", table.rows, row_html));
    out += legend_html(table.legend) + elements("p", table.notes, xml_text, "note");
    const auto has_band = [](const Row& row) { return row.change && row.change->unpaired; };
    if (std::ranges::any_of(table.rows, has_band) && !std::exchange(explains_bands_, true)) {
      out += R"(<p class="note">A dot is the change, and the blue line its interval. )"
             "The grey band is the interval that unpaired runs would give.</p>";
    }
    const std::string chart = table.histogram ? histogram_html(*table.histogram, table.title) : "";
    return section(table.title, element("div", element("div", out) + chart, "beside"));
  }

  std::string html_of(const Series& series) {
    constexpr std::size_t kMostColumns = 160;
    const std::size_t columns = std::min(series.counts.size(), kMostColumns);
    const auto most = static_cast<double>(std::ranges::max(series.counts));
    Histogram histogram;
    for (std::size_t column = 0; column < columns; ++column) {
      const std::string least = with_commas(column * series.counts.size() / columns);
      const std::uint64_t count = series.peak_in(column, columns);
      histogram.bins.push_back({least, least, with_commas(count), {{static_cast<double>(count) / most}}});
    }
    const std::string aside =
        fmt::format("From 0 to {}; {}.", with_commas(series.counts.size() - 1), series.aside);
    return section(series.title, histogram_html(histogram, series.title) + text_in("p", aside, "note"));
  }

  static std::string html_of(const Patch& patch) {
    std::string lines;
    for (std::string_view rest = patch.text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      const char* style = line.starts_with('+') ? "good" : line.starts_with('-') ? "bad" : "";
      lines += text_in("span", line, style) + '\n';
    }
    return folded("The fixes, as --fix prints them", element("pre", lines), false);
  }

  std::string html_of(const Pictures& pictures) {
    const std::string note = text_in("p", pictures.note);
    if (pictures.svgs.empty()) return note.empty() ? "" : section("Maps", note);
    needs_script = true;
    std::string tabs;
    std::string panels;
    for (const auto& [view, svg] : pictures.svgs) {
      tabs += fmt::format(R"(<button role="tab" aria-controls="{0}-{1}">{1}</button>)", id_, view);
      panels += fmt::format(R"(<div role="tabpanel" id="{0}-{1}" aria-label="The {1} map">{2}</div>)", id_,
                            view, svg);
    }
    return section("Maps", fmt::format(R"({}<div role="tablist">{}</div>{})", note, tabs, panels), "maps");
  }

  const Document& document_;
  std::string id_;
  const char* heading_ = "h2";
  bool explains_bands_ = false;
};

}  // namespace

std::string as_html(std::span<const Document> documents) {
  std::string links;
  std::string body;
  bool needs_script = false;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    links += fmt::format(R"(<li><a href="#w{}">{}</a>: {}</li>)", i, xml_text(documents[i].world),
                         xml_text(documents[i].label));
    Article article(documents[i], fmt::format("w{}", i));
    body += article.html();
    needs_script = needs_script || article.needs_script;
  }
  const Document& first = documents.front();
  const std::string title = documents.size() > 1
                                ? counted(documents.size(), "world")
                                : first.world + ": " + (first.label.empty() ? first.meaning : first.label);
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
      "script-src 'unsafe-inline'; img-src data:\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n<title>{} - clew</title>\n<style>{}</style>\n</head>\n"
      "<body>\n<main>\n{}{}</main>\n{}</body>\n</html>\n",
      xml_text(title), embedded("reports/document/page/report.css"),
      documents.size() > 1 ? "<nav><ul>" + links + "</ul></nav>\n" : "", body,
      needs_script ? element("script", embedded("reports/document/page/report.js")) + '\n' : "");
}

}  // namespace clew::document

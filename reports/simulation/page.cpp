#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "reports/markup.hpp"
#include "reports/page/page.hpp"
#include "reports/simulation/digest.hpp"
#include "reports/simulation/numbers.hpp"
#include "reports/simulation/tables.hpp"
#include "reports/simulation/writers.hpp"
#include "support/embedded.hpp"

namespace clew::simulation {
namespace {

// Charts are placed in percent and have no viewBox, so they fit any width while their text keeps its size.
constexpr double kPlotTop = 20;
constexpr double kPlotHeight = 150;
constexpr std::size_t kMostTicks = 7;

const char* class_of(const Segment& segment) { return segment.result ? key_of(*segment.result) : "time"; }

std::string bar_svg(const std::vector<Segment>& bar) {
  std::string parts;
  double left = 0;
  for (const Segment& segment : bar) {
    if (segment.share <= 0) continue;
    parts += fmt::format(R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" height="100%"/>)", class_of(segment),
                         left, std::max(segment.share * 100, 0.5));
    left += segment.share * 100;
  }
  return fmt::format(R"(<svg class="share" aria-hidden="true">{}</svg>)", parts);
}

/// The greatest distance from no change that a table's marks must show.
double reach_of(const Table& table) {
  double reach = 0;
  for (const Row& row : table.rows) {
    if (!row.difference) continue;
    reach = std::max(reach, std::abs(row.difference->change.exact.value_or(0)));
    for (const auto& range : {row.difference->change.interval, row.difference->unpaired}) {
      if (range) reach = std::max({reach, -range->low, range->high});
    }
  }
  return reach;
}

std::string change_svg(const Difference& difference, double reach) {
  const auto place_of = [&](double change) { return 50 + 46 * change / reach; };
  const auto line = [&](const std::optional<Range>& range, const char* style) {
    return !range ? ""
                  : fmt::format(R"(<line class="{}" x1="{:.2f}%" x2="{:.2f}%" y1="50%" y2="50%"/>)", style,
                                place_of(range->low), place_of(range->high));
  };
  const Figure& change = difference.change;
  const auto centre = change.sampled ? change.sampled : change.exact;
  return fmt::format(
      R"(<svg class="change" aria-hidden="true"><line class="zero" x1="50%" x2="50%" y2="100%"/>{}{}{}</svg>)",
      line(difference.unpaired, "unpaired"), line(change.interval, "interval"),
      centre ? fmt::format(R"(<circle cx="{:.2f}%" cy="50%" r="3"/>)", place_of(*centre)) : "");
}

std::string legend_html(const ByResult<std::string>& names) {
  std::string keys;
  for (const Result result : kResults) {
    if (!names[result].empty())
      keys += fmt::format(R"(<span><i class="{}"></i>{}</span>)", key_of(result), names[result]);
  }
  return fmt::format(R"(<p class="legend">{}</p>)", keys);
}

std::string histogram_html(const Histogram& histogram) {
  const std::size_t bins = histogram.bins.size();
  const double width = 100.0 / static_cast<double>(bins);
  const std::size_t tick_step = (bins + kMostTicks - 1) / kMostTicks;
  const double base = kPlotTop + kPlotHeight;
  const bool is_single = histogram.bins.front().from == histogram.bins.front().to;
  const bool has_tail = histogram.is_tail(histogram.bins.back());
  std::string marks;
  bool has_peak = false;
  for (std::size_t i = 0; i < bins; ++i) {
    const Bin& bin = histogram.bins[i];
    const double left = width * static_cast<double>(i);
    marks += fmt::format("<g><title>{}: {}</title>", histogram.label_of(bin), histogram.share_of(bin));
    double top = base;
    for (const Segment& segment : histogram.bar_of(bin)) {
      if (segment.share <= 0) continue;
      const double height = std::max(segment.share * kPlotHeight, 0.5);
      top -= height;
      marks += fmt::format(R"(<rect class="{}" x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}"/>)",
                           class_of(segment), left + width * 0.05, top, width * 0.9, height);
    }
    marks += "</g>";
    const auto label = [&](double x, double y, const std::string& text) {
      marks += fmt::format(R"(<text x="{:.2f}%" y="{}">{}</text>)", x, y, text);
    };
    // A bin of one number has it underneath; a wider one has its least at its left edge.
    if (has_tail && i + 1 == bins) {
      label(left + width / 2, base + 16, histogram.label_of(bin));
    } else if (i % tick_step == 0 && (!has_tail || i + tick_step < bins)) {
      label(left + (is_single ? width / 2 : 0), base + 16, std::to_string(bin.from));
    }
    if (Histogram::runs_in(bin) == histogram.tallest && !std::exchange(has_peak, true))
      label(left + width / 2, kPlotTop - 6, histogram.share_of(bin));
  }
  return fmt::format(
      R"(<figure><svg class="histogram" height="{}" role="img" aria-label="{}: a histogram">{})"
      R"(<line x2="100%" y1="{}" y2="{}"/></svg>{}</figure>)",
      base + 22, xml_text(histogram.title), marks, base, base, legend_html(histogram.names));
}

std::string table_html(const Table& table) {
  const double reach = reach_of(table);
  const bool has_marks = reach > 0 || !table.rows.front().bar.empty();
  std::string rows;
  for (const Row& row : table.rows) {
    rows += fmt::format(R"(<tr><th scope="row">{}{}</th><td>{}</td>)", xml_text(row.label),
                        row.remark.empty() ? "" : fmt::format("<small>{}</small>", xml_text(row.remark)),
                        fmt::join(row.cells, "</td><td>"));
    if (has_marks) {
      rows += fmt::format(R"(<td class="mark">{}</td>)", row.difference ? change_svg(*row.difference, reach)
                                                         : row.bar.empty() ? ""
                                                                           : bar_svg(row.bar));
    }
    rows += "</tr>";
  }
  return fmt::format(
      R"(<div class="scroll" tabindex="0"><table class="figures"><thead><tr><td></td><th>{}</th>{})"
      "</tr></thead><tbody>{}</tbody></table></div>",
      fmt::join(table.headings, "</th><th>"), has_marks ? "<td></td>" : "", rows);
}

std::string chapter_html(const Chapter& chapter, const std::string& after_first_table) {
  const char* heading = chapter.title.empty() ? "h2" : "h3";
  std::string out;
  for (const Table& table : chapter.tables) {
    std::string notes = &table == &chapter.tables.front() ? after_first_table : "";
    for (const std::string& note : table.notes)
      notes += fmt::format(R"(<p class="note">{}</p>)", xml_text(note));
    out += fmt::format(R"(<section><{0}>{1}</{0}><div class="beside"><div>{2}{3}</div>{4}</div></section>)",
                       heading, xml_text(table.title), table_html(table), notes,
                       table.histogram ? histogram_html(*table.histogram) : "");
    out += '\n';
  }
  if (chapter.title.empty()) return out;
  return fmt::format(R"(<details class="variant"><summary>{}</summary>{}</details>)", xml_text(chapter.title),
                     out);
}

/// The few figures that matter most, in large type.
std::string tiles_html(const Variant& variant) {
  const ByResult<std::string> names = result_names(variant);
  std::string tiles;
  const auto add = [&](const char* style, const std::string& name, const Figure& figure,
                       const Notation& notation) {
    if (!figure.sampled && !figure.exact) return;
    tiles += fmt::format(R"(<li class="{}"><span>{}</span><b>{}</b><small>{}</small></li>)", style, name,
                         notation.of(figure.sampled ? figure.sampled : figure.exact),
                         figure.sampled ? notation.of(figure.interval) : "exact");
  };
  for (const Result result : kResults) {
    const Rate& rate = variant.results[result];
    const bool is_bound = result == Result::stuck && variant.basis.lower_bound;
    if (rate.runs > 0 || rate.share.exact > 0 || (result == Result::won && variant.names_a_win)) {
      add(key_of(result), fmt::format("{}{}", names[result], is_bound ? ", at least" : ""), rate.share,
          Notation::of_shares(variant.moves.all.runs));
    }
  }
  const Measure& length = variant.rounds ? *variant.rounds : variant.moves;
  const Figure& mean = length.all.mean;
  add("time", fmt::format("mean {}", length.name), mean,
      Notation::of_means(mean.sampled.value_or(mean.exact.value_or(0))));
  return fmt::format(R"(<ul class="tiles">{}</ul>)", tiles);
}

}  // namespace

std::string to_html(const Simulation& simulation) {
  const Digest digest = digest_of(simulation);
  std::string body = fmt::format(R"(<header><h1>{}</h1><p><span class="place">{}</span>: {}</p></header>)",
                                 xml_text(simulation.title.empty() ? simulation.world : simulation.title),
                                 xml_text(simulation.world), xml_text(digest.headline));
  if (!simulation.parameter) body += tiles_html(simulation.variants.front());
  for (const std::string& caution : digest.cautions)
    body += fmt::format(R"(<p class="caution">{}</p>)", xml_text(caution));
  for (const Chapter& chapter : digest.chapters) {
    const bool compares = simulation.parameter && chapter.title.empty();
    body += chapter_html(chapter, compares ? legend_html(digest.names) : "");
    if (!compares) continue;
    if (simulation.runs > 0 && simulation.is_paired) {
      body += R"(<p class="note">A dot is the change, and the blue line its interval. )"
              "The grey band is the interval that unpaired runs would give.</p>";
    }
    body += "<section><h2>Each value in full</h2></section>";
  }
  body += R"(<section><h2>What was played</h2><ul class="notes">)";
  for (const std::string& note : digest.notes) body += fmt::format("<li>{}</li>", xml_text(note));
  body += "</ul></section>\n";
  return whole_page(fmt::format("{}: {}", simulation.world, digest.headline), body,
                    embedded("reports/page/simulation.css"), "");
}

}  // namespace clew::simulation

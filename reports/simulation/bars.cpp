#include "reports/simulation/bars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clew::simulation {
namespace {

constexpr std::size_t kHistogramCells = 50;

struct Ink {
  const char* character;
  Tone tone;
};

constexpr ByResult<Ink> kInks{
    {Ink{"█", Tone::good}, Ink{"▒", Tone::wary}, Ink{"▓", Tone::bad}, Ink{"░", Tone::faint}}};
constexpr Ink kPlainInk{"▇", Tone::faint};

}  // namespace

void add_bar(Terminal& out, const std::vector<Segment>& bar, std::size_t width) {
  // The ends are rounded, and not the lengths, so that the whole bar is as true as it can be.
  double end = 0;
  std::size_t drawn = 0;
  for (const Segment& segment : bar) {
    const Ink ink = segment.result ? kInks[*segment.result] : kPlainInk;
    end += segment.share * static_cast<double>(width);
    std::string cells;
    for (; static_cast<double>(drawn) < std::round(end); ++drawn) cells += ink.character;
    if (!cells.empty()) out.add(cells, ink.tone);
  }
  if (drawn == 0 && end > 0) out.add("▏", Tone::faint);
}

void add_legend(Terminal& out, const ByResult<std::string>& names) {
  const char* gap = "";
  for (const Result result : kResults) {
    if (names[result].empty()) continue;
    out.add(std::exchange(gap, "  "))
        .add(kInks[result].character, kInks[result].tone)
        .add(" ")
        .add(names[result]);
  }
}

void add_histogram(Terminal& out, const Histogram& histogram, std::size_t indent) {
  std::size_t label_width = 0;
  std::size_t share_width = 0;
  for (const Bin& bin : histogram.bins) {
    label_width = std::max(label_width, histogram.label_of(bin).size());
    share_width = std::max(share_width, histogram.share_of(bin).size());
  }
  for (const Bin& bin : histogram.bins) {
    out.pad(indent).add(fmt::format("{:>{}}", histogram.label_of(bin), label_width));
    out.add(fmt::format("  {:>{}}", histogram.share_of(bin), share_width), Tone::faint);
    if (Histogram::runs_in(bin) > 0) add_bar(out.add("  "), histogram.bar_of(bin), kHistogramCells);
    out.end_line();
  }
  add_legend(out.pad(indent + label_width + share_width + 4), histogram.names);
  out.end_line();
}

}  // namespace clew::simulation

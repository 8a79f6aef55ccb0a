#include <fmt/format.h>

#include <algorithm>

#include "reports/markup.hpp"
#include "reports/page/page.hpp"
#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostBars = 12;
constexpr std::size_t kMostColumns = 160;

struct Bar {
  std::string name;
  double amount;
  std::string figure;
};

std::string bar_chart(std::string_view caption, std::span<const Bar> bars) {
  if (bars.empty()) return "";
  const double most = std::max(std::ranges::max(bars, {}, &Bar::amount).amount, 1e-12);
  std::string rows;
  for (const Bar& bar : bars.first(std::min(bars.size(), kMostBars))) {
    rows +=
        fmt::format(R"(<tr><th scope="row">{}</th><td><i style="width:{:.1f}%"></i></td><td>{}</td></tr>)",
                    xml_text(bar.name), 100 * bar.amount / most, bar.figure);
  }
  if (bars.size() > kMostBars)
    rows += fmt::format(R"(<tr><td colspan="3">and {} more</td></tr>)", with_commas(bars.size() - kMostBars));
  return fmt::format(R"(<figure><figcaption>{}</figcaption><table class="bars">{}</table></figure>)", caption,
                     rows);
}

std::string frontier_chart(const std::vector<std::uint64_t>& frontier) {
  const std::uint64_t most = std::ranges::max(frontier);
  const std::size_t columns = std::min(frontier.size(), kMostColumns);
  std::string bars;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t first = column * frontier.size() / columns;
    const std::uint64_t states = std::ranges::max(
        std::span(frontier).subspan(first, (column + 1) * frontier.size() / columns - first));
    bars += fmt::format(R"(<i style="height:{:.1f}%" title="{} at depth {}"></i>)",
                        100 * static_cast<double>(states) / static_cast<double>(most),
                        counted(states, "state"), first);
  }
  return fmt::format(
      R"(<figure><figcaption>States by depth; the most are {}</figcaption><div class="columns" role="img" aria-label="States by depth">{}</div>)"
      R"(<div class="axis"><span>0</span><span>{}</span></div></figure>)",
      with_commas(most), bars, counted(frontier.size() - 1, "move"));
}

std::string detail_charts(const Profile::Detail& detail) {
  std::vector<Bar> variables;
  for (const Profile::Variable& one : detail.variables)
    variables.push_back({one.id, one.multiplier, fmt::format("×{:.1f}", one.multiplier)});
  std::vector<Bar> actions;
  for (const Profile::Action& one : detail.actions) {
    actions.push_back({one.from.empty() ? one.label : fmt::format("{} ({})", one.label, one.from),
                       static_cast<double>(one.new_states), with_commas(one.new_states)});
  }
  return frontier_chart(detail.search.frontier) +
         bar_chart("How much each variable multiplies the states", variables) +
         bar_chart("New states found by each action", actions);
}

}  // namespace

std::string profile_html(const Profile& profile) {
  if (!profile.detail) return "";
  std::vector<Bar> phases;
  for (const Profile::Phase& phase : profile.phases)
    phases.push_back({phase.name, phase.seconds, fmt::format("{:.1f} ms", 1000 * phase.seconds)});
  const Profile::Detail& detail = *profile.detail;
  std::string notes;
  if (detail.is_of_a_trial)
    notes = fmt::format("<li>But for the times, these are of a short explicit search, which saw {}.</li>",
                        counted(detail.seen.states, "state"));
  for (const Remark& remark : detail.advice) {
    notes += fmt::format(R"(<li>{} <span class="place">{}</span></li>)", xml_text(remark.text),
                         remark.location.line > 0 ? xml_text(file_and_line(remark.location)) : "");
  }
  return fmt::format(
      R"(<section class="profile"><h2>Profile</h2><p>{:.3g} s and {} on {}.</p><div class="charts">{}{}</div><ul>{}</ul></section>)",
      profile.seconds, as_size(profile.peak_bytes), counted(profile.threads, "thread"),
      bar_chart("Time by phase", phases), detail_charts(detail), notes);
}

}  // namespace clew

#include "reports/profile_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostRows = 8;
constexpr std::size_t kChartWidth = 72;
constexpr std::size_t kChartHeight = 6;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
double ratio(std::uint64_t part, std::uint64_t whole) {
  return ratio(static_cast<double>(part), static_cast<double>(whole));
}

std::string as_time(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

std::string as_rate(std::uint64_t amount, double seconds) {
  const double rate = ratio(static_cast<double>(amount), seconds);
  return rate >= 1e6 ? fmt::format("{:.0f} M/s", rate / 1e6) : fmt::format("{:.0f} k/s", rate / 1e3);
}

/// The first column is flush left and the numbers flush right. A last column of places is left free.
class Table {
 public:
  Table(Terminal& out, const std::vector<std::string>& heads) : out_(out) {
    out_.end_line();
    row(heads, {}, Tone::strong);
  }

  void row(const std::vector<std::string>& cells, const Location& place = {}, Tone tone = Tone::plain) {
    constexpr std::size_t kFirst = 30;
    constexpr std::size_t kEach = 14;
    out_.pad(tone == Tone::strong ? 0 : 2).add(cells[0], tone);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      out_.pad(kFirst + i * kEach - std::min(cells[i].size(), kEach)).add(cells[i], tone);
    }
    if (place.line > 0) out_.add("   " + file_and_line(place), Tone::faint);
    out_.end_line();
  }

  void more(std::size_t rows, std::string_view note = "") {
    if (rows > kMostRows) {
      out_.pad(2)
          .add(fmt::format("--json lists {} more.", with_commas(rows - kMostRows)), Tone::faint)
          .end_line();
    }
    if (!note.empty()) out_.pad(2).wrap(note, Tone::faint).end_line();
  }

 private:
  Terminal& out_;
};

template <class T>
std::span<const T> first_rows(const std::vector<T>& rows) {
  return std::span(rows).first(std::min(rows.size(), kMostRows));
}

void add_phases(Terminal& out, const Profile& profile) {
  Table table(out, {"Phase", "time", "share", "states", "peak memory"});
  for (const Profile::Phase& phase : profile.phases) {
    const bool reads_graph = !profile.diagrams && (phase.name == "explore" || phase.name == "reverse");
    table.row({phase.name, as_time(phase.seconds),
               fmt::format("{:.0f}%", 100 * ratio(phase.seconds, profile.seconds)),
               reads_graph ? as_rate(profile.seen.states, phase.seconds) : "", as_size(phase.peak_bytes)});
  }
  table.row({"all", as_time(profile.seconds), "",
             profile.diagrams ? "" : as_rate(profile.seen.states, profile.seconds),
             as_size(profile.peak_bytes)});
}

void add_turns(Terminal& out, const Profile& profile) {
  if (profile.turns.size() > 1) {
    Table table(out, {"Engine", "began", "time", "outcome"});
    for (const Profile::Turn& turn : profile.turns) {
      table.row({turn.engine + (turn.is_reduced ? ", reduced" : ""), as_time(turn.time.begin),
                 as_time(turn.time.end - turn.time.begin), turn.outcome});
    }
  }
  if (const auto& cost = profile.diagrams) {
    out.end_line().add("Diagrams", Tone::strong).end_line().pad(2);
    out.wrap(fmt::format("The reachable states take {} on {}; {} were made in all.",
                         counted(cost->nodes, "node"), counted(cost->levels, "level"),
                         with_commas(cost->nodes_made)))
        .end_line();
  }
}

void add_reductions(Terminal& out, const Profile::Detail& detail) {
  if (detail.reductions.empty()) return;
  out.end_line().add("Reductions", Tone::strong).add("   each on top of the last").end_line();
  for (const Profile::Reduced& row : detail.reductions) {
    const std::string left = row.states ? counted(*row.states, "state") : "too many states to count quickly";
    out.pad(2).add(row.pass).pad(18).wrap(fmt::format("{}, and leaves {}", row.effect, left)).end_line();
  }
}

void add_threads(Terminal& out, const Profile& profile) {
  const std::vector<Profile::Thread>& threads = profile.detail->threads;
  double all_work = 0;
  for (const Profile::Thread& thread : threads) all_work += thread.work_seconds;
  Table table(out, {"Thread", "working", "waiting", "share of work"});
  for (std::size_t i = 0; i < std::min(threads.size(), kMostRows); ++i) {
    table.row({std::to_string(i), as_time(threads[i].work_seconds),
               as_time(std::max(0.0, profile.seconds - threads[i].work_seconds)),
               fmt::format("{:.0f}%", 100 * ratio(threads[i].work_seconds, all_work))});
  }
  table.more(threads.size());
  if (profile.scaling.empty()) return;
  Table scaling(out, {"Threads", "time", "edges", "speed-up"});
  for (const Profile::Scaling& run : profile.scaling) {
    scaling.row({std::to_string(run.threads), as_time(run.seconds), as_rate(run.edges, run.seconds),
                 fmt::format("{:.2f}", run.speed_up(profile.scaling[0]))});
  }
}

void add_memory(Terminal& out, const Profile& profile) {
  const SearchCost& cost = profile.detail->search;
  const std::vector<std::uint64_t>& probes = cost.table.keys_by_probes;
  const std::uint64_t keys = std::accumulate(probes.begin(), probes.end(), std::uint64_t{0});
  out.end_line().add("Memory", Tone::strong).end_line();
  out.pad(2)
      .wrap(fmt::format("A key has {}. A state takes {:.1f} bytes, and {:.1f} with its edges.",
                        counted(cost.key_bits, "bit"), ratio(cost.state_bytes, profile.detail->seen.states),
                        ratio(cost.state_bytes + cost.edge_bytes, profile.detail->seen.states)))
      .end_line();
  std::string table = fmt::format("The table takes {} and is {:.0f}% full.", as_size(cost.table.bytes),
                                  100 * ratio(keys, cost.table.slots_sampled));
  if (keys > 0) {
    table += fmt::format(" One probe finds {:.1f}% of its keys, and the longest search takes {}.",
                         100 * ratio(probes[0], keys), probes.size());
  }
  out.pad(2).wrap(table).end_line();
}

void add_frontier(Terminal& out, const std::vector<std::uint64_t>& frontier) {
  constexpr std::array kBlocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto widest = std::ranges::max_element(frontier);
  out.end_line().add("States by depth", Tone::strong);
  out.add(fmt::format("   the most are {}, at depth {}", with_commas(*widest), widest - frontier.begin()))
      .end_line();
  // A column is several depths if there are many, and a depth several columns if there are few.
  const std::size_t width = frontier.size() > kChartWidth
                                ? kChartWidth
                                : frontier.size() * std::min<std::size_t>(3, kChartWidth / frontier.size());
  std::vector<std::size_t> eighths;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t first = column * frontier.size() / width;
    const auto depths = std::span(frontier).subspan(
        first, std::max<std::size_t>((column + 1) * frontier.size() / width - first, 1));
    eighths.push_back(
        static_cast<std::size_t>(std::ceil(ratio(std::ranges::max(depths), *widest) * 8 * kChartHeight)));
  }
  for (std::size_t row = kChartHeight; row-- > 0;) {
    std::string line;
    for (const std::size_t height : eighths) {
      line += kBlocks[std::min<std::size_t>(height - std::min(height, row * 8), 8)];
    }
    out.pad(2).add(line.substr(0, line.find_last_not_of(' ') + 1)).end_line();
  }
  const std::string last = with_commas(frontier.size() - 1);
  out.pad(2).add("0", Tone::faint);
  if (frontier.size() > 1) out.pad(2 + width - std::min(width, last.size())).add(last, Tone::faint);
  out.end_line();
}

void add_actions(Terminal& out, const Profile::Detail& detail) {
  if (detail.actions.empty()) return;
  Table table(out, {"Action", "times enabled", "new states"});
  for (const Profile::Action& action : first_rows(detail.actions)) {
    table.row({action.from.empty() ? action.label : fmt::format("{} ({})", action.label, action.from),
               with_commas(action.edges), with_commas(action.new_states)},
              action.location);
  }
  table.more(detail.actions.size(), detail.actions_are_sampled ? "These are estimates from a sample." : "");
}

void add_variables(Terminal& out, const Profile::Detail& detail) {
  if (detail.variables.empty()) return;
  Table table(out, {"Variable", "values seen", "multiplies by", "share"});
  for (const Profile::Variable& variable : first_rows(detail.variables)) {
    table.row({variable.id, with_commas(variable.values), fmt::format("{:.1f}", variable.multiplier),
               fmt::format("{:.0f}%", 100 * variable.share)},
              variable.location);
  }
  table.more(detail.variables.size());
}

}  // namespace

std::string profile_text(const Profile& profile, bool colour) {
  // Without the detail, it is of a world that was not read, or of the witness engine.
  if (!profile.detail && profile.seen.states == 0) return "";
  Terminal out(colour);
  add_phases(out, profile);
  if (!profile.detail) return out.text();
  add_turns(out, profile);
  add_threads(out, profile);
  add_reductions(out, *profile.detail);
  if (profile.detail->is_of_a_trial) {
    out.end_line()
        .wrap(fmt::format("What follows is from a short explicit search, run for this profile, which saw {}.",
                          counted(profile.detail->seen.states, "state")),
              Tone::faint)
        .end_line();
  }
  add_memory(out, profile);
  add_frontier(out, profile.detail->search.frontier);
  add_actions(out, *profile.detail);
  add_variables(out, *profile.detail);
  out.end_line().add("Advice", Tone::strong).end_line();
  for (const Remark& remark : profile.detail->advice) {
    out.pad(2)
        .add("- ")
        .wrap((remark.location.line > 0 ? file_and_line(remark.location) + ": " : "") + remark.text)
        .end_line();
  }
  return out.text();
}

}  // namespace clew

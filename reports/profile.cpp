// Where the time, the memory and the states went, as blocks of a document.

#include <fmt/format.h>

#include <numeric>

#include "reports/wording.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using document::Block;
using document::list_of;
using document::Section;
using document::Table;

template <class Part, class Whole>
double fraction(Part part, Whole whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::string as_percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string as_time(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

std::string as_rate(std::uint64_t amount, double seconds) {
  const double rate = fraction(amount, seconds);
  return rate >= 1e6 ? fmt::format("{:.0f} M/s", rate / 1e6) : fmt::format("{:.0f} k/s", rate / 1e3);
}

Table profile_table(const char* title, Strings headings) {
  return {.title = title, .headings = std::move(headings), .has_fixed_columns = true};
}

/// Scales the bars to the longest, and cuts the rows down to a few.
Block shortened(Table table) {
  constexpr std::size_t kMostInTerminal = 8;
  constexpr std::size_t kMostOnPage = 12;
  double longest = 0;
  for (const document::Row& row : table.rows) longest = std::max(longest, row.bar[0].share);
  for (document::Row& row : table.rows) row.bar[0].share = fraction(row.bar[0].share, longest);
  const std::size_t rows = table.rows.size();
  if (rows > kMostInTerminal)
    table.left_out = fmt::format("--json lists {} more.", with_commas(rows - kMostInTerminal));
  if (rows > kMostOnPage) {
    table.rows.resize(kMostOnPage);
    table.rows.push_back(
        {fmt::format("and {} more", with_commas(rows - kMostOnPage)), Strings(table.headings.size())});
  }
  for (std::size_t i = kMostInTerminal; i < table.rows.size(); ++i) table.rows[i].is_minor = true;
  return {std::move(table)};
}

Block phases_of(const Profile& profile) {
  Table table = profile_table("Phase", {"time", "share", "states", "peak memory"});
  for (const Profile::Phase& phase : profile.phases) {
    const bool reads_graph = !profile.diagrams && (phase.name == "explore" || phase.name == "reverse");
    const double share = fraction(phase.seconds, profile.seconds);
    const std::string rate = reads_graph ? as_rate(profile.seen.states, phase.seconds) : "";
    table.rows.push_back({phase.name,
                          {as_time(phase.seconds), as_percent(share), rate, as_size(phase.peak_bytes)},
                          {{share}}});
  }
  const std::string rate = profile.diagrams ? "" : as_rate(profile.seen.states, profile.seconds);
  table.rows.push_back({"all", {as_time(profile.seconds), "", rate, as_size(profile.peak_bytes)}});
  return {std::move(table)};
}

void add_engines(const Profile& profile, std::vector<Block>& blocks) {
  Table table = profile_table("Engine", {"began", "time", "outcome"});
  for (const Profile::Turn& turn : profile.turns) {
    table.rows.push_back(
        {turn.engine + (turn.is_reduced ? ", reduced" : ""),
         {as_time(turn.time.begin), as_time(turn.time.end - turn.time.begin), turn.outcome}});
  }
  if (table.rows.size() > 1) blocks.push_back({std::move(table)});
  if (const auto& cost = profile.diagrams) {
    const std::string size =
        fmt::format("The reachable states take {} on {}; {} were made in all.", counted(cost->nodes, "node"),
                    counted(cost->levels, "level"), with_commas(cost->nodes_made));
    blocks.push_back({Section{"Diagrams", {list_of({size})}}});
  }
}

void add_threads(const Profile& profile, std::vector<Block>& blocks) {
  double all_work = 0;
  for (const Profile::Thread& thread : profile.detail->threads) all_work += thread.work_seconds;
  Table table = profile_table("Thread", {"working", "waiting", "share of work"});
  for (const Profile::Thread& thread : profile.detail->threads) {
    const double work = thread.work_seconds;
    const std::string waiting = as_time(std::max(0.0, profile.seconds - work));
    table.rows.push_back({std::to_string(table.rows.size()),
                          {as_time(work), waiting, as_percent(fraction(work, all_work))},
                          {{work}}});
  }
  blocks.push_back(shortened(std::move(table)));
  Table scaling = profile_table("Threads", {"time", "edges", "speed-up"});
  for (const Profile::Scaling& run : profile.scaling) {
    const std::string gain = fmt::format("{:.2f}", run.speed_up(profile.scaling[0]));
    scaling.rows.push_back(
        {std::to_string(run.threads), {as_time(run.seconds), as_rate(run.edges, run.seconds), gain}});
  }
  if (!scaling.rows.empty()) blocks.push_back({std::move(scaling)});
}

Block reductions_of(const Profile::Detail& detail) {
  const auto pass_of = [](const Profile::Reduced& row) {
    const std::string left = row.states ? counted(*row.states, "state") : "too many states to count quickly";
    return document::List{.label = row.pass,
                          .items = {{row.effect + ", and leaves " + left}},
                          .label_tone = Tone::plain,
                          .column = 18};
  };
  return {Section{"Reductions", mapped(detail.reductions, pass_of), "each on top of the last"}};
}

Block memory_of(const Profile::Detail& detail) {
  const SearchCost& cost = detail.search;
  const std::vector<std::uint64_t>& probes = cost.table.keys_by_probes;
  const std::uint64_t keys = std::accumulate(probes.begin(), probes.end(), std::uint64_t{0});
  const std::string state =
      fmt::format("A key has {}. A state takes {:.1f} bytes, and {:.1f} with its edges.",
                  counted(cost.key_bits, "bit"), fraction(cost.state_bytes, detail.seen.states),
                  fraction(cost.state_bytes + cost.edge_bytes, detail.seen.states));
  std::string table = fmt::format("The table takes {} and is {} full.", as_size(cost.table.bytes),
                                  as_percent(fraction(keys, cost.table.slots_sampled)));
  if (keys > 0) {
    table += fmt::format(" One probe finds {:.1f}% of its keys, and the longest search takes {}.",
                         100 * fraction(probes[0], keys), probes.size());
  }
  return {Section{"Memory", {list_of({state, table})}}};
}

Block actions_of(const Profile::Detail& detail) {
  Table table = profile_table("Action", {"times enabled", "new states"});
  for (const Profile::Action& action : detail.actions) {
    table.rows.push_back(
        {action.from.empty() ? action.label : fmt::format("{} ({})", action.label, action.from),
         {with_commas(action.edges), with_commas(action.new_states)},
         {{static_cast<double>(action.new_states)}},
         action.location});
  }
  if (detail.actions_are_sampled) table.notes = {"These are estimates from a sample."};
  return shortened(std::move(table));
}

Block variables_of(const Profile::Detail& detail) {
  Table table = profile_table("Variable", {"values seen", "multiplies by", "share"});
  for (const Profile::Variable& one : detail.variables) {
    const Strings cells{with_commas(one.values), fmt::format("{:.1f}", one.multiplier),
                        as_percent(one.share)};
    table.rows.push_back({one.id, cells, {{one.multiplier}}, one.location});
  }
  return shortened(std::move(table));
}

}  // namespace

std::vector<Block> blocks_of(const Profile& profile) {
  // Without the detail, it is of a world that was not read, or of the witness engine.
  if (!profile.detail && profile.seen.states == 0) return {};
  std::vector<Block> blocks{phases_of(profile)};
  if (!profile.detail) return blocks;
  const Profile::Detail& detail = *profile.detail;
  add_engines(profile, blocks);
  add_threads(profile, blocks);
  if (!detail.reductions.empty()) blocks.push_back(reductions_of(detail));
  if (detail.is_of_a_trial) {
    const std::string trial =
        fmt::format("What follows is from a short explicit search, run for this profile, which saw {}.",
                    counted(detail.seen.states, "state"));
    blocks.push_back({document::Paragraph{trial, Tone::faint}});
  }
  const std::vector<std::uint64_t>& frontier = detail.search.frontier;
  const auto widest = std::ranges::max_element(frontier);
  const std::string peak =
      fmt::format("the most are {}, at depth {}", with_commas(*widest), widest - frontier.begin());
  append_all(blocks, {memory_of(detail), {document::Series{"States by depth", peak, frontier}}});
  if (!detail.actions.empty()) blocks.push_back(actions_of(detail));
  if (!detail.variables.empty()) blocks.push_back(variables_of(detail));
  const Strings advice = mapped(detail.advice, [](const Remark& remark) {
    return (remark.location.line > 0 ? file_and_line(remark.location) + ": " : "") + remark.text;
  });
  blocks.push_back({Section{"Advice", {list_of(advice, document::List::Mark::dash)}}});
  return blocks;
}

}  // namespace clew

#include "reports/reports.hpp"

#include <fmt/format.h>

#include <tuple>

#include "reports/graphviz.hpp"
#include "reports/maps/views/request.hpp"
#include "reports/wording.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

std::vector<document::Document> documents_of(std::span<const Report> reports) {
  return mapped(reports, [](const Report& report) { return document_of(report); });
}

// Prose keeps its own line breaks.
void add_prose(Terminal& out, const Strings& paragraphs, std::size_t indent) {
  for (const std::string& prose : paragraphs) {
    Strings lines = split(prose, '\n');
    if (prose.ends_with('\n')) lines.pop_back();
    for (const std::string& line : lines) out.pad(indent).wrap(line).end_line();
  }
}

}  // namespace

std::string warnings_text(const Diagnostics& diagnostics, bool colour) {
  return document::text_after(Terminal(colour), {{document::Messages(diagnostics)}});
}

std::string report_text(const Report& report, bool colour) { return as_text(document_of(report), colour); }

std::string verdict_text(const Report& report, bool colour) {
  return as_text(document_of(report, Telling::verdict), colour);
}

std::string profile_text(const Profile& profile, bool colour) {
  return document::text_after(Terminal(colour), blocks_of(profile));
}

std::string summary_text(std::span<const Report> reports, bool colour) {
  std::map<std::tuple<Verdict, int, std::string_view>, std::size_t> tally;
  for (const Report& report : reports) ++tally[{report.verdict, exit_code(report), label_of(report)}];
  const Strings parts =
      mapped(tally, [](const auto& one) { return fmt::format("{} {}", one.second, std::get<2>(one.first)); });
  const auto passed =
      std::ranges::count_if(reports, [](const Report& report) { return exit_code(report) == 0; });
  const std::string line = fmt::format("{} of {} passed every check: {}", passed,
                                       counted(reports.size(), "world"), separated(parts, ", "));
  return Terminal(colour).add(line, Tone::strong).end_line().text();
}

std::string validate_text(const Validation& validation, bool colour) {
  Terminal out(colour);
  out.add(validation.world + ": ", Tone::strong);
  out.add(label_of(validation), has_errors(validation.diagnostics) ? Tone::bad : Tone::good).end_line();
  for (const Invariant& invariant : validation.invariants) {
    out.pad(2).add("- ").wrap(invariant.name + ": " + invariant.detail).end_line();
    for (const Invariant::Group& group : invariant.groups)
      out.pad(6).add(group.name + ": ", Tone::strong).wrap(separated(group.ids, ", ")).end_line();
  }
  return document::text_after(out, {{document::Messages(validation.diagnostics)}});
}

std::string replay_text(const Transcript& transcript, bool colour) {
  Terminal out(colour);
  add_prose(out, transcript.opening, 0);
  for (const Transcript::Step& step : transcript.steps) {
    add_prose(out.end_line().add("> " + step.action, Tone::strong).end_line(), step.said, 2);
    // A game that keeps a score tells of each change in its own words.
    if (step.score) continue;
    const std::string changes = step.changed ? separated(step.changes, "; ") : "nothing changes";
    out.pad(2).wrap("[" + changes + "]", Tone::faint).end_line();
  }
  if (transcript.steps.empty()) return out.text();
  const Transcript::Step& last = transcript.steps.back();
  document::Section state{"After " + counted(transcript.steps.size(), "move")};
  const auto add = [&](const char* label, const Strings& items) {
    state.lists.push_back({label, {{items.empty() ? "(none)" : separated(items, ", ")}}});
  };
  if (last.room && std::ranges::count(last.facts, *last.room) == 0) add("Room", {*last.room});
  if (last.facts.empty()) {
    add("Carrying", last.inventory);
    last.score ? add("Score", {std::to_string(*last.score)}) : add("Flags", last.flags);
  } else {
    add("Facts", last.facts);
  }
  if (last.ending) add("Ending", {*last.ending});
  return document::text_after(out, {{state}});
}

std::string solve_text(const Report& report, bool colour) {
  if (!report.win_path && report.verdict == Verdict::invalid) return "";
  if (!report.win_path) return as_text(document_of(report, Telling::why_no_win), colour);
  Terminal out(colour);
  for (const std::string& move : *report.win_path) out.add(move).end_line();
  // As comments, so that the output is still a file of moves.
  for (const auto& [name, datum] : report.bindings.value_or(Datum::Object())) {
    const auto* text = std::get_if<std::string>(&datum.value);
    const std::string value = text != nullptr ? *text : fmt::to_string(std::get<double>(datum.value));
    out.add("# " + name + " = ").add(value).end_line();
  }
  return out.text();
}

Pictures pictures_of(Report& report, std::size_t position, std::size_t wanted, Budget& budget) {
  const std::vector<Map> maps = maps_of(report);
  Pictures pictures;
  const auto lay_out_the_rest = [&] {
    for (const Map& map : std::span(maps).subspan(pictures.svgs.size())) {
      const std::string source = as_dot(map, budget, fmt::format("w{}-{}-map", position, map.view));
      const std::string svg = render_with_graphviz(source, "svg", budget);
      pictures.svgs.emplace_back(map.view, svg.substr(svg.find("<svg")));
      for (std::size_t node = 0; node < map.nodes.size(); ++node) {
        for (const std::string& room : map.nodes[node].rooms) pictures.boxes.try_emplace(room, node);
      }
    }
  };
  const auto is_stopped = [&] { return report.stopped_by && report.stopped_by != name_of(Stop::capacity); };
  try {
    if (!budget.attempt(lay_out_the_rest) && !is_stopped()) report.stopped_by = name_of(budget.reason());
  } catch (const OutputError& error) {
    return {{}, fmt::format("There are none: {}.", error.what())};
  }
  if (pictures.svgs.size() < wanted && is_stopped())
    pictures.note = fmt::format("The maps were cut short by {}.", limit_words(*report.stopped_by));
  return pictures;
}

std::string as_html(std::span<const Report> reports, std::span<const Pictures> pictures) {
  std::vector<document::Document> documents = documents_of(reports);
  for (std::size_t i = 0; i < reports.size(); ++i) {
    // The maps come before the diagnostics, which may be many.
    documents[i].blocks.insert(documents[i].blocks.end() - 1, {pictures[i]});
    const Profile& profile = reports[i].profile;
    const std::string title = fmt::format("Profile: {:.3g} s and {} on {}", profile.seconds,
                                          as_size(profile.peak_bytes), counted(profile.threads, "thread"));
    if (profile.detail) documents[i].chapters.push_back({title, blocks_of(profile), true});
  }
  return document::as_html(documents);
}

std::string as_sarif(std::span<const Report> reports, std::string_view version) {
  return document::as_sarif(documents_of(reports), version);
}

std::string as_junit(std::span<const Report> reports) { return document::as_junit(documents_of(reports)); }

}  // namespace clew

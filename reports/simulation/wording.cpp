// A simulation as a document.

#include <fmt/format.h>

#include "reports/simulation/writers.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

using document::List;

std::string headline_for(const Simulation& simulation) {
  std::string headline = counted(simulation.runs_asked, "run");
  if (simulation.runs < simulation.runs_asked) headline = with_commas(simulation.runs) + " of " + headline;
  if (simulation.parameter) headline += " for each value";
  const std::uint64_t seed = simulation.variants.front().seed;
  headline += simulation.parameter && !simulation.is_paired
                  ? fmt::format(", seeds {} to {}", seed, simulation.variants.back().seed)
                  : fmt::format(", seed {}", seed);
  if (simulation.runs_asked == 0) headline = "exact odds";
  if (simulation.after) headline += ", after the moves in " + *simulation.after;
  for (const Setting& setting : simulation.settings)
    headline += fmt::format(", {} = {}", setting.name, setting.value);
  return headline;
}

std::string caution_on_stuck(const Variant& variant) {
  const Basis& basis = variant.basis;
  if (basis.stuck_from_start) {
    return fmt::format("Every run is stuck from the start{}{}. --no-check plays it all the same.",
                       basis.stuck_from_start->empty() ? "" : ": ", *basis.stuck_from_start);
  }
  std::string stop;
  if (basis.stopped_by)
    stop = fmt::format("The check was ended by {}; --no-check skips it.", limit_words(*basis.stopped_by));
  if (!basis.lower_bound) return stop;
  return fmt::format(
      "The share of stuck runs is a lower bound, since {}. One that is missed plays on, and ends "
      "lost or unfinished.{}{}",
      *basis.lower_bound, stop.empty() ? "" : " ", stop);
}

std::string caution_on_exact(const Variant& variant, std::uint64_t max_states) {
  if (!variant.solving || !variant.solving->stopped_by) return "";
  const std::string& reason = *variant.solving->stopped_by;
  if (reason == "capacity") {
    return fmt::format(
        "There are no exact figures: the world is too large for the limit of {}. Raise "
        "--max-states, make it smaller with --set, or narrow the intervals with more --runs.",
        counted(max_states, "state"));
  }
  return fmt::format("There are no exact figures: {} came first.{}", limit_words(reason),
                     reason == "memory" ? " Allow more --memory, or make the world smaller with --set." : "");
}

std::string note_on_check(const Variant& variant) {
  if (!variant.names_a_win) return "It names no win. A run is at rest when no move is left.";
  if (variant.findings.empty())
    return variant.basis.verdict == Verdict::proved ? "The check proves that no run can be stranded." : "";
  return fmt::format(
      "A run is stuck, and stops, at a fatal move: 'clew check' explains the {}.",
      variant.findings.size() == 1 ? "finding" : fmt::format("{} findings", variant.findings.size()));
}

/// There is a sentence for each variant. Says each once, and of which values if it is not so of all.
void add_sentences(const Simulation& simulation, const Strings& sentences, List& list) {
  for (auto sentence = sentences.begin(); sentence != sentences.end(); ++sentence) {
    if (sentence->empty() || std::ranges::find(sentences, *sentence) != sentence) continue;
    Strings values;
    for (std::size_t i = 0; i < sentences.size(); ++i) {
      if (sentences[i] == *sentence) values.push_back(simulation.variants[i].value);
    }
    list.items.push_back(
        {(values.size() == sentences.size() ? "" : "For " + listed(values) + ": ") + *sentence});
  }
}

List notes_for(const Simulation& simulation) {
  List notes{.mark = List::Mark::dash};
  const auto add = [&](std::string text) { notes.items.push_back({std::move(text)}); };
  add("The player wanders: each move is picked at random, by weight, from those that change something.");
  add_sentences(simulation, mapped(simulation.variants, note_on_check), notes);
  if (!simulation.win.empty()) add("Winning means " + listed(simulation.win, "or") + '.');
  if (!simulation.lose.empty()) add("Losing means " + listed(simulation.lose, "or") + '.');
  if (simulation.parameter && simulation.runs > 0)
    add(simulation.is_paired ? "Runs are paired: each value gets the same luck." : "Runs are not paired.");
  const Variant& first = simulation.variants.front();
  for (const std::string& assumption : first.assumptions) {
    const auto has_it = [&](const Variant& one) {
      return std::ranges::count(one.assumptions, assumption) > 0;
    };
    const bool is_of_all = std::ranges::all_of(simulation.variants, has_it);
    add(fmt::format("Assuming{}: {}", is_of_all ? "" : ", for " + first.value, assumption));
  }
  return notes;
}

/// What is missing or uncertain.
List cautions_for(const Simulation& simulation) {
  List cautions{.mark = List::Mark::caution, .tone = Tone::wary};
  if (simulation.stopped_by) {
    cautions.items.push_back({fmt::format(
        "The runs were cut short by {}.{}", limit_words(*simulation.stopped_by),
        simulation.runs == 0 ? "" : fmt::format(" The figures are those of --runs {}.", simulation.runs))});
  }
  add_sentences(simulation, mapped(simulation.variants, caution_on_stuck), cautions);
  const auto on_exact = [&](const Variant& one) { return caution_on_exact(one, simulation.max_states); };
  add_sentences(simulation, mapped(simulation.variants, on_exact), cautions);
  return cautions;
}

document::Document document_of(const Simulation& simulation) {
  document::Document document{.world = simulation.world,
                              .title = simulation.title,
                              .meaning = headline_for(simulation),
                              .notes = {notes_for(simulation), cautions_for(simulation)}};
  add_figures(simulation, document);
  return document;
}

}  // namespace

std::string cautions_text(const Simulation& simulation, bool colour) {
  Terminal out(colour);
  add_list(out, cautions_for(simulation), 0);
  return out.text();
}

std::string to_text(const Simulation& simulation, bool colour) {
  const document::Document document = document_of(simulation);
  if (!simulation.parameter || document.blocks.empty()) return as_text(document, colour);
  const char* rest = "--html, --markdown, --csv and --json give each value in full.";
  return as_text(document, colour) + Terminal(colour).end_line().add(rest, Tone::faint).end_line().text();
}

std::string to_markdown(const Simulation& simulation) {
  return as_markdown(document_of(simulation), kMarkdownOpening);
}

std::string to_html(const Simulation& simulation) {
  return document::as_html(std::vector{document_of(simulation)});
}

}  // namespace clew::simulation

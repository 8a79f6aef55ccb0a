#include "reports/simulation/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "reports/simulation/numbers.hpp"
#include "reports/simulation/tables.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

std::string limit_words(const std::string& reason) {
  return reason == "interrupt" ? "an interrupt" : fmt::format("the {} limit", reason);
}

std::string runs_words(const Simulation& simulation) {
  if (simulation.runs_asked == 0) return "exact odds";
  const std::string runs =
      simulation.runs < simulation.runs_asked
          ? fmt::format("{} of {}", with_commas(simulation.runs), counted(simulation.runs_asked, "run"))
          : counted(simulation.runs, "run");
  const std::uint64_t seed = simulation.variants.front().seed;
  if (!simulation.parameter) return fmt::format("{}, seed {}", runs, seed);
  if (simulation.is_paired) return fmt::format("{} for each value, seed {}", runs, seed);
  return fmt::format("{} for each value, seeds {} to {}", runs, seed, simulation.variants.back().seed);
}

std::string headline_for(const Simulation& simulation) {
  std::string headline = runs_words(simulation);
  if (simulation.after) headline += fmt::format(", after the moves in {}", *simulation.after);
  for (const Setting& setting : simulation.settings)
    headline += fmt::format(", {} = {}", setting.name, setting.value);
  return headline;
}

std::optional<std::string> caution_on_stuck(const Simulation& /*simulation*/, const Variant& variant) {
  const Basis& basis = variant.basis;
  if (basis.stuck_from_start) {
    return fmt::format("Every run is stuck from the start{}{}. --no-check plays it all the same.",
                       basis.stuck_from_start->empty() ? "" : ": ", *basis.stuck_from_start);
  }
  const std::string stop = basis.stopped_by ? fmt::format("The check was ended by {}; --no-check skips it.",
                                                          limit_words(*basis.stopped_by))
                                            : "";
  if (!basis.lower_bound) return basis.stopped_by ? std::optional(stop) : std::nullopt;
  return fmt::format(
      "The share of stuck runs is a lower bound, since {}. One that is missed plays on, and ends "
      "lost or unfinished.{}{}",
      *basis.lower_bound, stop.empty() ? "" : " ", stop);
}

std::optional<std::string> caution_on_exact(const Simulation& simulation, const Variant& variant) {
  if (!variant.solving || !variant.solving->stopped_by) return std::nullopt;
  const std::string& reason = *variant.solving->stopped_by;
  if (reason == "capacity") {
    return fmt::format(
        "There are no exact figures: the world is too large for the limit of {}. Raise "
        "--max-states, make it smaller with --set, or narrow the intervals with more --runs.",
        counted(simulation.max_states, "state"));
  }
  return fmt::format("There are no exact figures: {} came first.{}", limit_words(reason),
                     reason == "memory" ? " Allow more --memory, or make the world smaller with --set." : "");
}

std::optional<std::string> note_on_check(const Simulation& /*simulation*/, const Variant& variant) {
  if (!variant.names_a_win) return "It names no win. A run is at rest when no move is left.";
  if (variant.findings.empty() && variant.basis.verdict != Verdict::proved) return std::nullopt;
  if (variant.findings.empty()) return "The check proves that no run can be stranded.";
  return fmt::format(
      "A run is stuck, and stops, at a fatal move: 'clew check' explains {}.",
      variant.findings.size() == 1 ? "the finding" : fmt::format("the {} findings", variant.findings.size()));
}

/// Says each thing once, and of which values if it is not so of all.
template <class Say>
void add_sentences(const Simulation& simulation, const Say& say, std::vector<std::string>& out) {
  std::vector<std::pair<std::string, std::vector<std::string>>> sentences;
  for (const Variant& variant : simulation.variants) {
    const std::optional<std::string> sentence = say(simulation, variant);
    if (!sentence) continue;
    auto same = std::ranges::find_if(sentences, [&](const auto& known) { return known.first == *sentence; });
    if (same == sentences.end()) same = sentences.insert(same, {*sentence, {}});
    same->second.push_back(variant.value);
  }
  for (const auto& [sentence, values] : sentences) {
    out.push_back(values.size() == simulation.variants.size()
                      ? sentence
                      : fmt::format("For {}: {}", listed(values), sentence));
  }
}

std::vector<std::string> notes_for(const Simulation& simulation) {
  std::vector<std::string> notes{
      "The player wanders: each move is picked at random, by weight, from those that change something."};
  add_sentences(simulation, note_on_check, notes);
  if (!simulation.win.empty())
    notes.push_back(fmt::format("Winning means {}.", listed(simulation.win, "or")));
  if (!simulation.lose.empty())
    notes.push_back(fmt::format("Losing means {}.", listed(simulation.lose, "or")));
  if (simulation.parameter && simulation.runs > 0) {
    notes.emplace_back(simulation.is_paired ? "Runs are paired: each value gets the same luck."
                                            : "Runs are not paired.");
  }
  const Variant& first = simulation.variants.front();
  for (const std::string& assumption : first.assumptions) {
    const bool is_of_all = std::ranges::all_of(simulation.variants, [&](const Variant& variant) {
      return std::ranges::count(variant.assumptions, assumption) > 0;
    });
    notes.push_back(
        fmt::format("Assuming{}: {}", is_of_all ? "" : fmt::format(", for {}", first.value), assumption));
  }
  return notes;
}

}  // namespace

std::uint64_t Histogram::runs_in(const Bin& bin) {
  return std::accumulate(bin.runs.items.begin(), bin.runs.items.end(), std::uint64_t{0});
}

bool Histogram::is_tail(const Bin& bin) const {
  return bin.to - bin.from > bins.front().to - bins.front().from;
}

std::string Histogram::label_of(const Bin& bin) const {
  if (is_tail(bin)) return fmt::format("{}+", bin.from);
  if (bin.from == bin.to) return std::to_string(bin.from);
  return fmt::format("{}{}{}", bin.from, bin.from < 0 ? " to " : "-", bin.to);
}

std::string Histogram::share_of(const Bin& bin) const {
  return Notation::of_shares(runs).of(static_cast<double>(runs_in(bin)) / static_cast<double>(runs));
}

std::vector<Segment> Histogram::bar_of(const Bin& bin) const {
  std::vector<Segment> bar;
  for (const Result result : kResults)
    bar.push_back({static_cast<double>(bin.runs[result]) / static_cast<double>(tallest), result});
  return bar;
}

Digest digest_of(const Simulation& simulation) {
  Digest digest{.headline = headline_for(simulation),
                .notes = notes_for(simulation),
                .names = names_of_results_seen(simulation)};
  if (simulation.stopped_by) {
    digest.cautions.push_back(fmt::format(
        "The runs were cut short by {}.{}", limit_words(*simulation.stopped_by),
        simulation.runs == 0 ? "" : fmt::format(" The figures are those of --runs {}.", simulation.runs)));
  }
  add_sentences(simulation, caution_on_stuck, digest.cautions);
  add_sentences(simulation, caution_on_exact, digest.cautions);
  if (simulation.parameter) digest.chapters.push_back({"", tables_of_sweep(simulation)});
  for (const Variant& variant : simulation.variants) {
    digest.chapters.push_back(
        {simulation.parameter ? fmt::format("{} = {}", *simulation.parameter, variant.value) : "",
         tables_of(variant)});
  }
  return digest;
}

}  // namespace clew::simulation

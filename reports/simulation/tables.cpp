#include "reports/simulation/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/simulation/numbers.hpp"
#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

constexpr std::size_t kMostMajorRows = 12;
constexpr const char* kIntervalHeading = "95% interval";

double best_of(const Figure& figure) { return figure.sampled.value_or(figure.exact.value_or(0)); }

bool ever_happens(const Rate& rate) { return rate.runs > 0 || rate.share.exact > 0; }

bool is_solved(const Variant& variant) { return variant.solving && !variant.solving->stopped_by; }

void append(std::vector<std::string>& cells, const std::vector<std::string>& more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

/// Leaves the rows with the longest bars to a terminal.
void mark_minor_rows(Table& table) {
  std::vector<Row*> rows;
  for (Row& row : table.rows) rows.push_back(&row);
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row* a, const Row* b) { return a->bar.front().share > b->bar.front().share; });
  for (std::size_t i = kMostMajorRows; i < rows.size(); ++i) rows[i]->is_minor = true;
}

class Tabulator {
 public:
  explicit Tabulator(const Variant& variant)
      : variant_(variant),
        names_(result_names(variant)),
        has_runs_(variant.moves.all.runs > 0),
        is_solved_(is_solved(variant)),
        shares_(Notation::of_shares(variant.moves.all.runs)) {}

  [[nodiscard]] std::vector<Table> tables() const {
    if (!has_runs_ && !is_solved_) return {};
    std::vector<Table> all{results()};
    if (variant_.basis.stuck_from_start) return all;
    const auto wins = std::ranges::count_if(variant_.endings, &EndingRate::won);
    if (wins > 1 || std::ssize(variant_.endings) - wins > 1) all.push_back(endings());
    if (!variant_.findings.empty()) all.push_back(findings());
    if (variant_.rounds) all.push_back(spread("Length in rounds", *variant_.rounds, false));
    all.push_back(spread("Length in moves", variant_.moves, variant_.rounds.has_value()));
    for (const Measure& gauge : variant_.gauges) {
      if (has_runs_ || gauge.all.mean.exact)
        all.push_back(spread(capitalised(gauge.name) + " at the end", gauge, true));
    }
    if (!variant_.regions.empty()) all.push_back(places("Regions", variant_.regions));
    if (variant_.rooms.size() > 1) all.push_back(places("Rooms", variant_.rooms));
    return all;
  }

 private:
  [[nodiscard]] Table table_of_rates(std::string title) const {
    Table table{std::move(title)};
    if (has_runs_) table.headings = {"Runs", "Share", kIntervalHeading};
    if (is_solved_) table.headings.emplace_back("Exact");
    return table;
  }

  [[nodiscard]] Row row_of(std::string label, const Rate& rate, Result result) const {
    Row row{.label = std::move(label), .bar = {{best_of(rate.share), result}}};
    if (has_runs_)
      row.cells = {with_commas(rate.runs), shares_.of(rate.share.sampled), shares_.of(rate.share.interval)};
    if (is_solved_) row.cells.push_back(shares_.for_exact().of(rate.share.exact));
    return row;
  }

  [[nodiscard]] Table results() const {
    Table table = table_of_rates("Results");
    for (const Result result : kResults) {
      const Rate& rate = variant_.results[result];
      const auto is_of_result = [&](const EndingRate& ending) {
        return ending.won == (result == Result::won);
      };
      const bool is_possible =
          result == Result::stuck ||
          (result == Result::unfinished ? has_runs_ : std::ranges::any_of(variant_.endings, is_of_result));
      if (is_possible) table.rows.push_back(row_of(names_[result], rate, result));
    }
    if (variant_.endless.exact > 0) {
      Row& row = table.rows.emplace_back(row_of("endless", {0, variant_.endless}, Result::unfinished));
      if (has_runs_) row.cells.front() = "-";
      table.notes.emplace_back(
          "Endless play can come to no end, yet is not known to be stuck. Its exact length "
          "counts up to the move that makes it so.");
    }
    if (variant_.results[Result::unfinished].runs > 0) {
      table.notes.push_back(fmt::format(
          "An unfinished run was cut off at {} (--max-moves), and its length counts as that.{}",
          counted(variant_.max_moves, "move"), is_solved_ ? " The exact figures have no such limit." : ""));
    }
    if (is_solved_) table.notes.push_back(bounds());
    return table;
  }

  [[nodiscard]] std::string bounds() const {
    double of_chances = variant_.endless.error.value_or(0);
    const auto note = [&](const Rate& rate) {
      of_chances = std::max(of_chances, rate.share.error.value_or(0));
    };
    for (const Rate& rate : variant_.results.items) note(rate);
    for (const FindingRate& finding : variant_.findings) note(finding.rate);
    const auto of_length = [](const Measure& length) {
      return fmt::format("{} {}", bound_words(length.all.mean.error.value_or(0)), length.name);
    };
    return fmt::format(
        "The exact figures come from {}. Before rounding, each chance is within {} of the truth, and the "
        "mean "
        "length within {}{}.",
        counted(variant_.solving->states, "state"), bound_words(of_chances), of_length(variant_.moves),
        variant_.rounds ? fmt::format(" and {}", of_length(*variant_.rounds)) : "");
  }

  [[nodiscard]] Table endings() const {
    Table table = table_of_rates("Endings");
    for (const EndingRate& ending : variant_.endings) {
      table.rows.push_back(row_of(fmt::format("{} ({})", ending.id, ending.won ? "win" : "loss"), ending.rate,
                                  ending.won ? Result::won : Result::lost));
    }
    return table;
  }

  [[nodiscard]] Table findings() const {
    Table table = table_of_rates("Stuck by");
    for (const FindingRate& finding : variant_.findings) {
      Row row = row_of(fmt::format("finding {}", table.rows.size() + 1), finding.rate, Result::stuck);
      row.remark = finding.location.line == 0
                       ? finding.headline
                       : fmt::format("{} ({})", finding.headline, file_and_line(finding.location));
      table.rows.push_back(std::move(row));
    }
    mark_minor_rows(table);
    return table;
  }

  [[nodiscard]] Table spread(std::string title, const Measure& measure, bool is_minor) const {
    Table table{std::move(title)};
    const Notation means = Notation::of_means(best_of(measure.all.mean));
    const bool has_exact = measure.all.mean.exact.has_value();
    if (has_runs_) table.headings = {"Mean", kIntervalHeading};
    if (has_exact) table.headings.emplace_back(has_runs_ ? "Exact" : "Exact mean");
    if (has_runs_) append(table.headings, {"Min", "5%", "25%", "Median", "75%", "95%", "Max"});
    const auto add = [&](const std::string& label, const Spread& some) {
      Row& row = table.rows.emplace_back(Row{label});
      if (has_runs_) row.cells = {means.of(some.mean.sampled), means.of(some.mean.interval)};
      if (has_exact) row.cells.push_back(some.mean.exact ? means.for_exact().of(some.mean.exact) : "");
      for (std::size_t i = 0; has_runs_ && i < kQuantiles.size(); ++i)
        row.cells.push_back(std::to_string(some.quantiles[i]));
    };
    add("all runs", measure.all);
    Histogram histogram{table.title, measure.histogram, {}, measure.all.runs, 0, is_minor};
    for (const Result result : kResults) {
      const Spread& some = measure.by_result[result];
      if (some.runs > 0) histogram.names[result] = names_[result];
      if (some.runs > 0 && some.runs < measure.all.runs) add(names_[result], some);
    }
    for (const Bin& bin : histogram.bins)
      histogram.tallest = std::max(histogram.tallest, Histogram::runs_in(bin));
    if (histogram.bins.size() > 1) table.histogram = std::move(histogram);
    return table;
  }

  [[nodiscard]] Table places(std::string title, const std::vector<Place>& all) const {
    Table table{std::move(title)};
    const auto time_in = [&](const Place& place) {
      return best_of(variant_.rounds ? place.rounds : place.moves);
    };
    const double longest = time_in(*std::ranges::max_element(all, {}, time_in));
    const char* unit = variant_.rounds ? "rounds" : "moves";
    if (has_runs_) table.headings = {"Reached", fmt::format("Mean {}", unit), kIntervalHeading};
    if (is_solved_) table.headings.push_back(has_runs_ ? "Exact" : fmt::format("Exact mean {}", unit));
    if (variant_.rounds) table.headings.emplace_back("Mean moves");
    std::map<std::string_view, int> uses;
    for (const Place& place : all) ++uses[place.name];
    for (const Place& place : all) {
      const bool has_namesake = uses[place.name] > 1;
      Row& row =
          table.rows.emplace_back(Row{.label = has_namesake || place.name.empty() ? place.id : place.name,
                                      .bar = {{longest > 0 ? time_in(place) / longest : 0}}});
      const Notation means = Notation::of_means(time_in(place));
      const Figure& time = variant_.rounds ? place.rounds : place.moves;
      if (has_runs_)
        row.cells = {shares_.of(place.reached.share.sampled), means.of(time.sampled),
                     means.of(time.interval)};
      if (is_solved_) row.cells.push_back(means.for_exact().of(time.exact));
      if (variant_.rounds) row.cells.push_back(Notation::of_means(0).of(best_of(place.moves)));
    }
    mark_minor_rows(table);
    return table;
  }

  const Variant& variant_;
  ByResult<std::string> names_;
  bool has_runs_;
  bool is_solved_;
  Notation shares_;
};

/// One figure that a sweep follows.
struct Track {
  std::string key;
  std::string title;
  Notation notation;
  std::vector<Figure> figures;  ///< One for each variant.
  bool is_share = false;
};

std::vector<Track> tracks_of(const Simulation& simulation) {
  const std::vector<Variant>& variants = simulation.variants;
  std::vector<Track> tracks;
  for (const Result result : kResults) {
    if (std::ranges::none_of(variants, [&](const Variant& one) { return ever_happens(one.results[result]); }))
      continue;
    Track& track = tracks.emplace_back(Track{key_of(result),
                                             capitalised(result_names(variants[0])[result]),
                                             Notation::of_shares(simulation.runs),
                                             {},
                                             true});
    for (const Variant& variant : variants) track.figures.push_back(variant.results[result].share);
  }
  const auto add_length = [&](const char* unit, const auto& measure_in) {
    Track& track = tracks.emplace_back(Track{unit, fmt::format("Mean {}", unit),
                                             Notation::of_means(best_of(measure_in(variants[0]).all.mean))});
    for (const Variant& variant : variants) track.figures.push_back(measure_in(variant).all.mean);
  };
  if (std::ranges::all_of(variants, [](const Variant& one) { return one.rounds.has_value(); }))
    add_length("rounds", [](const Variant& variant) -> const Measure& { return *variant.rounds; });
  add_length("moves", [](const Variant& variant) -> const Measure& { return variant.moves; });
  return tracks;
}

Table overview_of(const Simulation& simulation, const std::vector<Track>& tracks) {
  Table table{*simulation.parameter};
  for (const Track& track : tracks) table.headings.push_back(track.title);
  for (std::size_t i = 0; i < simulation.variants.size(); ++i) {
    const Variant& variant = simulation.variants[i];
    Row& row = table.rows.emplace_back(Row{variant.value});
    for (const Track& track : tracks) {
      const Figure& figure = track.figures[i];
      row.cells.push_back(track.notation.of(figure.sampled ? figure.sampled : figure.exact));
    }
    for (const Result result : kResults) row.bar.push_back({best_of(variant.results[result].share), result});
  }
  return table;
}

Table changes_in(const Simulation& simulation, const Track& track) {
  const bool has_runs = simulation.runs > 0;
  const bool has_exact =
      std::ranges::any_of(track.figures, [](const Figure& one) { return one.exact.has_value(); });
  const Notation changes = track.notation.for_changes();
  Table table{track.title};
  if (has_runs) table.headings = {track.is_share ? "Share" : "Mean", "Change", kIntervalHeading, "Width"};
  if (has_runs && simulation.is_paired) table.headings.emplace_back("If unpaired");
  if (has_exact) append(table.headings, {"Exact", "Change"});
  for (std::size_t i = 0; i < simulation.variants.size(); ++i) {
    const std::vector<Difference>& differences = simulation.variants[i].differences;
    Row& row = table.rows.emplace_back(Row{simulation.variants[i].value});
    if (i > 0) row.difference = *std::ranges::find(differences, track.key, &Difference::of);
    const Difference difference = row.difference.value_or(Difference());
    const auto add_change = [&](const std::string& cell) { row.cells.push_back(i > 0 ? cell : ""); };
    if (has_runs) {
      row.cells.push_back(track.notation.of(track.figures[i].sampled));
      add_change(changes.of(difference.change.sampled));
      add_change(changes.of(difference.change.interval));
      add_change(changes.width_of(difference.change.interval));
      if (simulation.is_paired) add_change(changes.width_of(difference.unpaired));
    }
    if (!has_exact) continue;
    row.cells.push_back(track.notation.for_exact().of(track.figures[i].exact));
    add_change(changes.for_exact().of(difference.change.exact));
  }
  return table;
}

}  // namespace

ByResult<std::string> result_names(const Variant& variant) {
  ByResult<std::string> names;
  for (const Result result : kResults) names[result] = key_of(result);
  if (!variant.names_a_win) names[Result::stuck] = "at rest";
  return names;
}

ByResult<std::string> names_of_results_seen(const Simulation& simulation) {
  ByResult<std::string> names;
  for (const Variant& variant : simulation.variants) {
    for (const Result result : kResults) {
      if (ever_happens(variant.results[result])) names[result] = result_names(variant)[result];
    }
  }
  return names;
}

std::vector<Table> tables_of(const Variant& variant) { return Tabulator(variant).tables(); }

std::vector<Table> tables_of_sweep(const Simulation& simulation) {
  if (simulation.runs == 0 && std::ranges::none_of(simulation.variants, is_solved)) return {};
  const std::vector<Track> tracks = tracks_of(simulation);
  std::vector<Table> tables{overview_of(simulation, tracks)};
  for (const Track& track : tracks) tables.push_back(changes_in(simulation, track));
  tables.back().notes.push_back(
      fmt::format("A change is from the first value, and in a share it is in percentage points.{}",
                  simulation.runs == 0   ? ""
                  : simulation.is_paired ? " The interval and its width are those of the change; 'If "
                                           "unpaired' is the width without paired luck."
                                         : " The interval and its width are those of the change."));
  return tables;
}

}  // namespace clew::simulation

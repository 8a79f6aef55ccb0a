// The figures of a simulation as tables.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

using document::Ink;
using document::Row;
using document::Table;

constexpr const char* kIntervalHeading = "95% interval";

/// How one kind of figure is written for people. Whatever is unknown is a dash.
struct Notation {
  int places = 0;
  bool is_share = false;
  bool is_change = false;

  /// Chances, in percent, to as many places as `runs` deserve. One that is not 0 or 1 never looks so.
  [[nodiscard]] static Notation of_shares(std::uint64_t runs) {
    return {runs > 0 && runs <= 1000 ? 1 : runs <= 1'000'000 ? 2 : 3, true};
  }
  /// Means of about the size `typical`.
  [[nodiscard]] static Notation of_means(double typical) {
    return {std::abs(typical) < 100 ? 2 : std::abs(typical) < 10'000 ? 1 : 0};
  }
  /// With a sign, and without the percent sign, since a change in a chance is in points.
  [[nodiscard]] Notation for_changes() const { return {is_share ? places : places + 1, is_share, true}; }
  /// With the further places that an exact figure deserves.
  [[nodiscard]] Notation for_exact() const { return {is_share ? 4 : places + 2, is_share, is_change}; }

  [[nodiscard]] std::string of(const std::optional<double>& number) const {
    return number ? digits_of(*number) + (is_share && !is_change ? "%" : "") : "-";
  }
  /// "39.16 to 41.08%"
  [[nodiscard]] std::string of(const std::optional<Range>& range) const {
    return range ? digits_of(range->low) + " to " + of(range->high) : "-";
  }
  [[nodiscard]] std::string width_of(const std::optional<Range>& range) const {
    return range ? fmt::format("{:.{}f}", (range->high - range->low) * (is_share ? 100 : 1), places) : "-";
  }

  [[nodiscard]] std::string digits_of(double number) const {
    constexpr int kMostPlaces = 7;
    const double shown = is_share ? number * 100 : number;
    if (is_change) {
      const bool looks_zero = std::round(shown * std::pow(10, places)) == 0;
      return looks_zero ? fmt::format("{:.{}f}", 0.0, places) : fmt::format("{:+.{}f}", shown, places);
    }
    const double margin = is_share ? std::min(shown, 100 - shown) : 0;
    for (int needed = places; margin > 0 && needed <= kMostPlaces; ++needed) {
      if (margin * std::pow(10, needed) >= 1) return fmt::format("{:.{}f}", shown, needed);
    }
    return margin > 0 && shown < 1 ? fmt::format("{:.1e}", shown) : fmt::format("{:.{}f}", shown, places);
  }
};

Ink ink_of(Result result) { return static_cast<Ink>(result); }

std::optional<double> best_of(const Figure& figure) { return figure.sampled ? figure.sampled : figure.exact; }

double size_of(const Figure& figure) { return best_of(figure).value_or(0); }

bool ever_happens(const Rate& rate) { return rate.runs > 0 || rate.share.exact > 0; }

bool is_solved(const Variant& variant) { return variant.solving && !variant.solving->stopped_by; }

/// Where no win is named, nothing is stuck: play only comes to rest.
std::string name_in(const Variant& variant, Result result) {
  return result == Result::stuck && !variant.names_a_win ? "at rest" : key_of(result);
}

/// An error bound, rounded up to one digit: "2e-12".
std::string bound_words(double error) {
  if (error <= 0 || !std::isfinite(error)) return fmt::format("{}", error);
  const double unit = std::pow(10, std::floor(std::log10(error)));
  return fmt::format("{:.0e}", std::ceil(error / unit) * unit);
}

/// Leaves the rows with the longest bars to a terminal.
Table with_minor_rows(Table table) {
  constexpr std::size_t kMostMajorRows = 12;
  if (table.rows.size() <= kMostMajorRows) return table;
  std::vector<Row*> rows;
  for (Row& row : table.rows) rows.push_back(&row);
  std::ranges::stable_sort(rows, std::greater(), [](const Row* row) { return row->bar.front().share; });
  for (Row* row : std::span(rows).subspan(kMostMajorRows)) row->is_minor = true;
  table.left_out = fmt::format("... {} more (see --html or --csv)", rows.size() - kMostMajorRows);
  return table;
}

document::Histogram histogram_of(const Measure& measure) {
  const std::vector<Bin>& bins = measure.histogram;
  const auto runs_in = [](const Bin& bin) {
    return static_cast<double>(
        std::accumulate(bin.runs.items.begin(), bin.runs.items.end(), std::uint64_t{0}));
  };
  const auto is_tail = [&](const Bin& bin) {
    return bin.to - bin.from > bins.front().to - bins.front().from;
  };
  const double tallest = runs_in(std::ranges::max(bins, {}, runs_in));
  const auto worded = [&](const Bin& bin) -> document::Histogram::Bin {
    const std::string least = std::to_string(bin.from);
    const std::string upper =
        bin.from == bin.to ? "" : fmt::format("{}{}", bin.from < 0 ? " to " : "-", bin.to);
    const auto segment = [&](Result result) {
      return document::Segment{static_cast<double>(bin.runs[result]) / tallest, ink_of(result)};
    };
    const double share = runs_in(bin) / static_cast<double>(measure.all.runs);
    return {least + (is_tail(bin) ? "+" : upper), least, Notation::of_shares(measure.all.runs).of(share),
            mapped(kResults, segment)};
  };
  return {.bins = mapped(bins, worded), .has_tail = is_tail(bins.back())};
}

class VariantTables {
 public:
  explicit VariantTables(const Variant& variant) : variant_(variant) {}

  [[nodiscard]] std::vector<document::Block> all() const {
    if (!has_runs_ && !is_solved_) return {};
    std::vector<document::Block> tables{{results()}};
    if (variant_.basis.stuck_from_start) return tables;
    const auto wins = std::ranges::count_if(variant_.endings, &EndingRate::won);
    if (wins > 1 || std::ssize(variant_.endings) - wins > 1) tables.push_back({endings()});
    if (!variant_.findings.empty()) tables.push_back({findings()});
    if (variant_.rounds) tables.push_back({spread("Length in rounds", *variant_.rounds, false)});
    tables.push_back({spread("Length in moves", variant_.moves, variant_.rounds.has_value())});
    for (const Measure& gauge : variant_.gauges) {
      if (has_runs_ || gauge.all.mean.exact)
        tables.push_back({spread(capitalised(gauge.name) + " at the end", gauge, true)});
    }
    if (!variant_.regions.empty()) tables.push_back({places("Regions", variant_.regions)});
    if (variant_.rooms.size() > 1) tables.push_back({places("Rooms", variant_.rooms)});
    return tables;
  }

 private:
  [[nodiscard]] Table table_of_rates(std::string title) const {
    Table table{std::move(title)};
    if (has_runs_) table.headings = {"Runs", "Share", kIntervalHeading};
    if (is_solved_) table.headings.emplace_back("Exact");
    return table;
  }

  Row& add_rate(Table& table, std::string label, const Rate& rate, Result result) const {
    Row& row = table.rows.emplace_back(Row{std::move(label), {}, {{size_of(rate.share), ink_of(result)}}});
    if (has_runs_)
      row.cells = {with_commas(rate.runs), shares_.of(rate.share.sampled), shares_.of(rate.share.interval)};
    if (is_solved_) row.cells.push_back(shares_.for_exact().of(rate.share.exact));
    return row;
  }

  [[nodiscard]] Table results() const {
    Table table = table_of_rates("Results");
    for (const Result result : kResults) {
      const bool has_ending =
          std::ranges::count(variant_.endings, result == Result::won, &EndingRate::won) > 0;
      if (result == Result::stuck || (result == Result::unfinished ? has_runs_ : has_ending))
        add_rate(table, name_in(variant_, result), variant_.results[result], result);
    }
    if (variant_.endless.exact > 0) {
      Row& row = add_rate(table, "endless", {0, variant_.endless}, Result::unfinished);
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
    std::optional<double> worst = variant_.endless.error;
    for (const Rate& rate : variant_.results.items) worst = std::max(worst, rate.share.error);
    for (const FindingRate& finding : variant_.findings) worst = std::max(worst, finding.rate.share.error);
    const auto of_length = [](const Measure& length) {
      return bound_words(length.all.mean.error.value_or(0)) + ' ' + length.name;
    };
    return fmt::format(
        "The exact figures come from {}. Before rounding, each chance is within {} of the truth, and the "
        "mean length within {}{}.",
        counted(variant_.solving->states, "state"), bound_words(worst.value_or(0)), of_length(variant_.moves),
        variant_.rounds ? " and " + of_length(*variant_.rounds) : "");
  }

  [[nodiscard]] Table endings() const {
    Table table = table_of_rates("Endings");
    for (const auto& [id, won, rate] : variant_.endings)
      add_rate(table, id + (won ? " (win)" : " (loss)"), rate, won ? Result::won : Result::lost);
    return table;
  }

  [[nodiscard]] Table findings() const {
    Table table = table_of_rates("Stuck by");
    for (const FindingRate& finding : variant_.findings) {
      Row& row =
          add_rate(table, fmt::format("finding {}", table.rows.size() + 1), finding.rate, Result::stuck);
      row.remark = with_place(finding.headline, finding.location);
    }
    return with_minor_rows(std::move(table));
  }

  [[nodiscard]] Table spread(std::string title, const Measure& measure, bool is_minor) const {
    Table table{std::move(title)};
    const Notation means = Notation::of_means(size_of(measure.all.mean));
    const bool has_exact = measure.all.mean.exact.has_value();
    if (has_runs_) table.headings = {"Mean", kIntervalHeading};
    if (has_exact) table.headings.emplace_back(has_runs_ ? "Exact" : "Exact mean");
    if (has_runs_) append_all(table.headings, {"Min", "5%", "25%", "Median", "75%", "95%", "Max"});
    const auto add = [&](const std::string& label, const Spread& some) {
      Row& row = table.rows.emplace_back(Row{label});
      if (has_runs_) row.cells = {means.of(some.mean.sampled), means.of(some.mean.interval)};
      if (has_exact) row.cells.push_back(some.mean.exact ? means.for_exact().of(some.mean.exact) : "");
      if (has_runs_)
        append_all(row.cells, mapped(some.quantiles, [](auto at) { return std::to_string(at); }));
    };
    add("all runs", measure.all);
    if (measure.histogram.size() > 1) table.histogram.emplace(histogram_of(measure)).is_minor = is_minor;
    for (const Result result : kResults) {
      const Spread& some = measure.by_result[result];
      if (some.runs == 0) continue;
      if (table.histogram) table.histogram->legend.emplace_back(ink_of(result), name_in(variant_, result));
      if (some.runs < measure.all.runs) add(name_in(variant_, result), some);
    }
    return table;
  }

  [[nodiscard]] Table places(std::string title, const std::vector<Place>& some) const {
    Table table{std::move(title)};
    const Figure Place::*const time = variant_.rounds ? &Place::rounds : &Place::moves;
    const char* unit = variant_.rounds ? "rounds" : "moves";
    if (has_runs_) table.headings = {"Reached", fmt::format("Mean {}", unit), kIntervalHeading};
    if (is_solved_) table.headings.push_back(has_runs_ ? "Exact" : fmt::format("Exact mean {}", unit));
    if (variant_.rounds) table.headings.emplace_back("Mean moves");
    double longest = 0;
    std::map<std::string_view, int> uses;
    for (const Place& place : some) {
      ++uses[place.name];
      longest = std::max(longest, size_of(place.*time));
    }
    for (const Place& place : some) {
      const Figure& stay = place.*time;
      const Notation means = Notation::of_means(size_of(stay));
      Row& row =
          table.rows.emplace_back(Row{uses[place.name] > 1 || place.name.empty() ? place.id : place.name});
      row.bar = {{longest > 0 ? size_of(stay) / longest : 0}};
      if (has_runs_)
        row.cells = {shares_.of(place.reached.share.sampled), means.of(stay.sampled),
                     means.of(stay.interval)};
      if (is_solved_) row.cells.push_back(means.for_exact().of(stay.exact));
      if (variant_.rounds) row.cells.push_back(Notation::of_means(0).of(size_of(place.moves)));
    }
    return with_minor_rows(std::move(table));
  }

  const Variant& variant_;
  bool has_runs_ = variant_.moves.all.runs > 0;
  bool is_solved_ = is_solved(variant_);
  Notation shares_ = Notation::of_shares(variant_.moves.all.runs);
};

/// One figure that a sweep follows.
struct SweptFigure {
  std::string key;
  std::string title;
  Notation notation;
  std::vector<Figure> figures;  ///< One for each variant.
};

std::vector<SweptFigure> swept_figures(const Simulation& simulation) {
  const std::vector<Variant>& variants = simulation.variants;
  std::vector<SweptFigure> all;
  for (const Result result : kResults) {
    if (std::ranges::none_of(variants, [&](const Variant& one) { return ever_happens(one.results[result]); }))
      continue;
    all.push_back({key_of(result), capitalised(name_in(variants[0], result)),
                   Notation::of_shares(simulation.runs),
                   mapped(variants, [&](const Variant& one) { return one.results[result].share; })});
  }
  const auto add_length = [&](const std::string& unit, const std::vector<Figure>& means) {
    all.push_back({unit, "Mean " + unit, Notation::of_means(size_of(means[0])), means});
  };
  if (std::ranges::all_of(variants, [](const Variant& one) { return one.rounds.has_value(); }))
    add_length("rounds", mapped(variants, [](const Variant& one) { return one.rounds->all.mean; }));
  add_length("moves", mapped(variants, [](const Variant& one) { return one.moves.all.mean; }));
  return all;
}

Table side_by_side(const Simulation& simulation, const std::vector<SweptFigure>& all) {
  Table table{*simulation.parameter, mapped(all, [](const SweptFigure& one) { return one.title; })};
  std::map<Ink, std::string> names;
  for (const Variant& variant : simulation.variants) {
    Row row{variant.value};
    for (const SweptFigure& one : all)
      row.cells.push_back(one.notation.of(best_of(one.figures[table.rows.size()])));
    for (const Result result : kResults) {
      row.bar.push_back({size_of(variant.results[result].share), ink_of(result)});
      if (ever_happens(variant.results[result])) names[ink_of(result)] = name_in(variant, result);
    }
    table.rows.push_back(std::move(row));
  }
  table.legend.assign(names.begin(), names.end());
  return table;
}

Table changes_in(const Simulation& simulation, const SweptFigure& swept) {
  const bool has_runs = simulation.runs > 0;
  const bool has_exact =
      std::ranges::any_of(swept.figures, [](const Figure& one) { return one.exact.has_value(); });
  const Notation changes = swept.notation.for_changes();
  Table table{swept.title};
  if (has_runs)
    table.headings = {swept.notation.is_share ? "Share" : "Mean", "Change", kIntervalHeading, "Width"};
  if (has_runs && simulation.is_paired) table.headings.emplace_back("If unpaired");
  if (has_exact) append_all(table.headings, {"Exact", "Change"});
  for (std::size_t i = 0; i < simulation.variants.size(); ++i) {
    const Variant& variant = simulation.variants[i];
    const auto [of, change, unpaired] =
        i > 0 ? *std::ranges::find(variant.differences, swept.key, &Difference::of) : Difference();
    Row& row = table.rows.emplace_back(Row{variant.value});
    const auto add_change = [&](const std::string& cell) { row.cells.push_back(i > 0 ? cell : ""); };
    if (i > 0) row.change = {best_of(change), change.interval, unpaired};
    if (has_runs) {
      row.cells.push_back(swept.notation.of(swept.figures[i].sampled));
      add_change(changes.of(change.sampled));
      add_change(changes.of(change.interval));
      add_change(changes.width_of(change.interval));
      if (simulation.is_paired) add_change(changes.width_of(unpaired));
    }
    if (!has_exact) continue;
    row.cells.push_back(swept.notation.for_exact().of(swept.figures[i].exact));
    add_change(changes.for_exact().of(change.exact));
  }
  return table;
}

/// The few figures that matter most.
std::vector<document::Tile> tiles_of(const Variant& variant) {
  std::vector<document::Tile> tiles;
  const auto add = [&](Ink ink, const std::string& name, const Figure& figure, const Notation& notation) {
    if (!best_of(figure)) return;
    tiles.push_back(
        {ink, name, notation.of(best_of(figure)), figure.sampled ? notation.of(figure.interval) : "exact"});
  };
  for (const Result result : kResults) {
    const Rate& rate = variant.results[result];
    const char* bound = result == Result::stuck && variant.basis.lower_bound ? ", at least" : "";
    if (ever_happens(rate) || (result == Result::won && variant.names_a_win))
      add(ink_of(result), name_in(variant, result) + bound, rate.share,
          Notation::of_shares(variant.moves.all.runs));
  }
  const Measure& length = variant.rounds ? *variant.rounds : variant.moves;
  add(Ink::plain, "mean " + length.name, length.all.mean, Notation::of_means(size_of(length.all.mean)));
  return tiles;
}

/// The variants side by side, and how each differs from the first.
std::vector<document::Block> tables_of_sweep(const Simulation& simulation) {
  if (simulation.runs == 0 && std::ranges::none_of(simulation.variants, is_solved)) return {};
  const std::vector<SweptFigure> all = swept_figures(simulation);
  std::vector<document::Block> tables{{side_by_side(simulation, all)}};
  for (const SweptFigure& one : all) tables.push_back({changes_in(simulation, one)});
  std::string note = "A change is from the first value, and in a share it is in percentage points.";
  if (simulation.runs > 0) {
    note += " The interval and its width are those of the change";
    note += simulation.is_paired ? "; 'If unpaired' is the width without paired luck." : ".";
  }
  std::get<Table>(tables.back().content).notes.push_back(note);
  return tables;
}

}  // namespace

void add_figures(const Simulation& simulation, document::Document& document) {
  if (simulation.parameter) {
    document.blocks = tables_of_sweep(simulation);
    for (const Variant& variant : simulation.variants)
      document.chapters.push_back(
          {*simulation.parameter + " = " + variant.value, VariantTables(variant).all()});
  } else {
    document.tiles = tiles_of(simulation.variants.front());
    document.blocks = VariantTables(simulation.variants.front()).all();
  }
}

}  // namespace clew::simulation

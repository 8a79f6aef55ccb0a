#include "apps/simulate/figures.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace clew::simulation {
namespace {

Moments moments_of(const ByResult<Lengths>& lengths) {
  Moments all;
  for (const Lengths& some : lengths.items) all += some.moments();
  return all;
}

/// A sum has the errors of its parts, and its own rounding.
void add_exact(Figure& figure, Bounded part) {
  const double before = figure.exact.value_or(0);
  figure.exact = before + part.value;
  figure.error = figure.error.value_or(0) + part.error +
                 (before == 0 ? 0 : std::abs(*figure.exact) * std::numeric_limits<double>::epsilon());
}

Measure length_of(const char* unit, const ByResult<Lengths>& lengths) {
  ByResult<Frequencies> frequencies;
  for (const Result result : kResults) frequencies[result] = lengths[result].frequencies();
  Measure measure = measure_of(frequencies);
  measure.id = measure.name = unit;
  return measure;
}

class Reckoner {
 public:
  Reckoner(const Subject& subject, const Tally& tally, const Odds* odds)
      : world_(subject.world),
        outline_(subject.outline),
        tally_(tally),
        odds_(odds),
        runs_(moments_of(tally.moves).count) {}

  void add_results(Variant& variant) const {
    for (const Result result : kResults)
      variant.results[result] = rate_of(tally_.moves[result].moments().count, runs_);
    for (std::size_t i = 0; i < variant.findings.size(); ++i)
      variant.findings[i].rate = rate_of(tally_.findings[i], runs_);
    if (odds_ == nullptr) return;
    add_exact(variant.results[Result::won].share, {});
    add_exact(variant.results[Result::lost].share, {});
    for (std::size_t i = 0; i < world_.endings.size(); ++i)
      add_exact(variant.results[world_.endings[i].won ? Result::won : Result::lost].share, odds_->endings[i]);
    add_exact(variant.results[Result::stuck].share, odds_->stuck);
    add_exact(variant.endless, odds_->endless);
    for (std::size_t i = 0; i < variant.findings.size(); ++i)
      add_exact(variant.findings[i].rate.share, i < odds_->findings.size() ? odds_->findings[i] : Bounded());
  }

  /// The model has an ending once for each way to meet it.
  void add_endings(Variant& variant) const {
    for (std::size_t i = 0; i < world_.endings.size(); ++i) {
      const Ending& ending = world_.endings[i];
      auto same = std::ranges::find_if(variant.endings, [&](const EndingRate& other) {
        return other.id == ending.id && other.won == ending.won;
      });
      if (same == variant.endings.end()) same = variant.endings.insert(same, {ending.id, ending.won});
      Rate rate = rate_of(same->rate.runs + tally_.endings[i], runs_);
      rate.share.exact = same->rate.share.exact;
      rate.share.error = same->rate.share.error;
      if (odds_ != nullptr) add_exact(rate.share, odds_->endings[i]);
      same->rate = rate;
    }
  }

  void add_measures(Variant& variant) const {
    variant.moves = length_of("moves", tally_.moves);
    if (odds_ != nullptr) add_exact(variant.moves.all.mean, odds_->moves);
    if (outline_.has_rounds) variant.rounds = length_of("rounds", tally_.rounds);
    if (odds_ != nullptr && variant.rounds) add_exact(variant.rounds->all.mean, odds_->rounds);
    for (std::size_t i = 0; i < outline_.gauges.size(); ++i) variant.gauges.push_back(gauge(i));
  }

  void add_places(Variant& variant) const {
    for (std::size_t i = 0; i < outline_.regions.size(); ++i)
      variant.regions.push_back(place(outline_.regions[i], outline_.regions[i], tally_.regions[i]));
    for (std::size_t i = 0; outline_.room && i < outline_.rooms; ++i) {
      const DomainValue& room = world_.domain(*outline_.room)[i];
      add_time_in(i, variant.rooms.emplace_back(place(room.id, room.name, tally_.rooms[i])));
      if (const auto region = outline_.region_of[i]) add_time_in(i, variant.regions[*region]);
    }
  }

 private:
  [[nodiscard]] Place place(const std::string& id, const std::string& name, Stay stay) const {
    const Rate reached = rate_of(stay.moves.count, runs_);
    stay.moves.count = stay.rounds.count = runs_;
    return {id, name, reached, never_negative(mean_of(stay.moves)),
            outline_.has_rounds ? never_negative(mean_of(stay.rounds)) : Figure()};
  }

  void add_time_in(std::size_t room, Place& whole) const {
    if (odds_ == nullptr) return;
    whole.moves.exact = whole.moves.exact.value_or(0) + odds_->moves_in[room];
    if (outline_.has_rounds) whole.rounds.exact = whole.rounds.exact.value_or(0) + odds_->rounds_in[room];
  }

  [[nodiscard]] Measure gauge(std::size_t position) const {
    const VariableId variable = outline_.gauges[position];
    std::vector<std::int64_t> numbers;
    for (const DomainValue& value : world_.domain(variable))
      std::from_chars(value.id.data(), value.id.data() + value.id.size(), numbers.emplace_back());
    ByResult<Frequencies> frequencies;
    for (const Result result : kResults) {
      for (std::size_t value = 0; value < numbers.size(); ++value) {
        const std::uint64_t runs = tally_.gauges[position][result][value];
        if (runs > 0) frequencies[result].runs[numbers[value]] += runs;
        frequencies[result].moments.add(numbers[value], runs);
      }
    }
    Measure measure = measure_of(frequencies);
    measure.id = world_.variables[variable].id;
    measure.name = world_.variables[variable].name;
    // The odds give the mean position in the domain, which tells the mean number only if they rise evenly.
    const std::int64_t step = numbers.size() > 1 ? numbers[1] - numbers[0] : 0;
    const auto is_uneven = [&](std::int64_t one, std::int64_t next) { return next - one != step; };
    if (odds_ != nullptr && std::ranges::adjacent_find(numbers, is_uneven) == numbers.end())
      measure.all.mean.exact =
          static_cast<double>(numbers[0]) + static_cast<double>(step) * odds_->last[variable];
    return measure;
  }

  const World& world_;
  const Outline& outline_;
  const Tally& tally_;
  const Odds* odds_;
  std::uint64_t runs_;
};

/// Without its interval.
Figure change_between(const Figure& first, const Figure& second) {
  Figure change;
  if (first.sampled && second.sampled) change.sampled = *second.sampled - *first.sampled;
  if (first.exact && first.error && second.exact && second.error) {
    add_exact(change, {*second.exact, *second.error});
    add_exact(change, {-*first.exact, *first.error});
  }
  return change;
}

}  // namespace

void add_figures(Variant& variant, const Subject& subject, const Tally& tally, const Odds* odds) {
  const Reckoner reckoner(subject, tally, odds);
  reckoner.add_results(variant);
  reckoner.add_endings(variant);
  reckoner.add_measures(variant);
  reckoner.add_places(variant);
}

std::vector<Difference> differences_of(const Variant& variant, const Tally& tally, const Variant& first,
                                       const Tally& first_tally, bool is_paired) {
  std::vector<Difference> differences;
  const auto add = [&](const std::string& of, Figure change, std::optional<Range> paired,
                       std::optional<Range> unpaired) {
    change.interval = is_paired ? paired : unpaired;
    differences.push_back({of, change, unpaired});
  };
  const std::uint64_t runs = variant.moves.all.runs;
  for (const Result result : kResults) {
    const Rate& before = first.results[result];
    const Rate& after = variant.results[result];
    const Figure change = change_between(before.share, after.share);
    if (runs == 0) {
      add(key_of(result), change, {}, {});
    } else {
      add(key_of(result), change, tango_interval(tally.gained[result], tally.dropped[result], runs),
          newcombe_interval(before.runs, after.runs, runs));
    }
  }
  add("moves", change_between(first.moves.all.mean, variant.moves.all.mean),
      mean_of(tally.more_moves).interval,
      welch_interval(moments_of(first_tally.moves), moments_of(tally.moves)));
  if (first.rounds && variant.rounds) {
    add("rounds", change_between(first.rounds->all.mean, variant.rounds->all.mean),
        mean_of(tally.more_rounds).interval,
        welch_interval(moments_of(first_tally.rounds), moments_of(tally.rounds)));
  }
  return differences;
}

}  // namespace clew::simulation

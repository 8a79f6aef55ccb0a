#include "apps/simulate/sampling.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace clew::simulation {
namespace {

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
  return measure_of(unit, unit, frequencies);
}

/// The numbers that a gauge's values stand for.
std::vector<std::int64_t> numbers_of(const Domain& domain) {
  std::vector<std::int64_t> numbers;
  for (const DomainValue& value : domain)
    std::from_chars(value.id.data(), value.id.data() + value.id.size(), numbers.emplace_back());
  return numbers;
}

Measure gauge_of(const World& world, VariableId gauge, const ByResult<std::vector<std::uint64_t>>& by_value) {
  const std::vector<std::int64_t> numbers = numbers_of(world.domain(gauge));
  ByResult<Frequencies> frequencies;
  for (const Result result : kResults) {
    for (std::size_t value = 0; value < numbers.size(); ++value) {
      const std::uint64_t runs = by_value[result][value];
      if (runs > 0) frequencies[result].runs[numbers[value]] += runs;
      frequencies[result].moments.add(numbers[value], runs);
    }
  }
  return measure_of(world.variables[gauge].id, world.variables[gauge].name, frequencies);
}

/// A world has an ending once for each way to meet it, and they share a rate.
Rate& rate_for(const Ending& ending, std::vector<EndingRate>& rates) {
  const auto same = std::ranges::find_if(
      rates, [&](const EndingRate& other) { return other.id == ending.id && other.won == ending.won; });
  return same != rates.end() ? same->rate : rates.emplace_back(EndingRate{ending.id, ending.won}).rate;
}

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

void add_sampled_figures(Variant& variant, const Subject& subject, const Tally& tally) {
  const World& world = subject.world;
  const std::uint64_t runs = moments_of(tally.moves).count;
  for (const Result result : kResults)
    variant.results[result] = rate_of(tally.moves[result].moments().count, runs);
  for (std::size_t i = 0; i < subject.findings; ++i)
    variant.findings[i].rate = rate_of(tally.findings[i], runs);
  for (std::size_t i = 0; i < world.endings.size(); ++i) {
    Rate& rate = rate_for(world.endings[i], variant.endings);
    rate = rate_of(rate.runs + tally.endings[i], runs);
  }

  variant.moves = length_of("moves", tally.moves);
  if (subject.has_rounds) variant.rounds = length_of("rounds", tally.rounds);
  for (std::size_t i = 0; i < subject.gauges.size(); ++i)
    variant.gauges.push_back(gauge_of(world, subject.gauges[i], tally.gauges[i]));

  const auto place = [&](const std::string& id, const std::string& name, Stay stay) {
    const Rate reached = rate_of(stay.moves.count, runs);
    stay.moves.count = stay.rounds.count = runs;
    return Place{id, name, reached, never_negative(mean_of(stay.moves)),
                 subject.has_rounds ? never_negative(mean_of(stay.rounds)) : Figure()};
  };
  for (std::size_t i = 0; i < tally.regions.size(); ++i)
    variant.regions.push_back(place(subject.regions[i], subject.regions[i], tally.regions[i]));
  for (std::size_t i = 0; i < tally.rooms.size(); ++i) {
    const DomainValue& room = world.domain(*subject.room)[i];
    variant.rooms.push_back(place(room.id, room.name, tally.rooms[i]));
  }
}

void add_exact_figures(Variant& variant, const Subject& subject, const Odds& odds) {
  const World& world = subject.world;
  add_exact(variant.results[Result::won].share, {});
  add_exact(variant.results[Result::lost].share, {});
  add_exact(variant.results[Result::stuck].share, odds.stuck);
  add_exact(variant.endless, odds.endless);
  for (std::size_t i = 0; i < world.endings.size(); ++i) {
    add_exact(variant.results[world.endings[i].won ? Result::won : Result::lost].share, odds.endings[i]);
    add_exact(rate_for(world.endings[i], variant.endings).share, odds.endings[i]);
  }
  for (std::size_t i = 0; i < subject.findings; ++i)
    add_exact(variant.findings[i].rate.share, i < odds.findings.size() ? odds.findings[i] : Bounded());

  add_exact(variant.moves.all.mean, odds.moves);
  if (variant.rounds) add_exact(variant.rounds->all.mean, odds.rounds);
  for (std::size_t i = 0; i < subject.gauges.size(); ++i) {
    // The odds give the mean position in the domain, which tells the mean number only if they rise evenly.
    const std::vector<std::int64_t> numbers = numbers_of(world.domain(subject.gauges[i]));
    const std::int64_t step = numbers.size() > 1 ? numbers[1] - numbers[0] : 0;
    const auto is_uneven = [&](std::int64_t one, std::int64_t next) { return next - one != step; };
    if (std::ranges::adjacent_find(numbers, is_uneven) != numbers.end()) continue;
    variant.gauges[i].all.mean.exact =
        static_cast<double>(numbers[0]) + static_cast<double>(step) * odds.last[subject.gauges[i]];
  }

  for (std::size_t room = 0; room < variant.rooms.size(); ++room) {
    const auto add_time_to = [&](Place& whole) {
      whole.moves.exact = whole.moves.exact.value_or(0) + odds.moves_in[room];
      if (subject.has_rounds) whole.rounds.exact = whole.rounds.exact.value_or(0) + odds.rounds_in[room];
    };
    add_time_to(variant.rooms[room]);
    if (const auto region = subject.region_of[room]) add_time_to(variant.regions[*region]);
  }
}

void add_differences(Variant& variant, const Tally& tally, const Variant& first, const Tally& first_tally,
                     bool is_paired) {
  const auto add = [&](const char* of, Figure change, std::optional<Range> paired,
                       std::optional<Range> unpaired) {
    change.interval = is_paired ? paired : unpaired;
    variant.differences.push_back({of, change, unpaired});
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
}

}  // namespace clew::simulation

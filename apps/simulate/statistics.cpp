#include "apps/simulate/statistics.hpp"

#include <bit>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace clew::simulation {
namespace {

constexpr double kNormal = 1.959963984540054;
constexpr int kHalvings = 80;
constexpr std::int64_t kMostBins = 20;
constexpr unsigned kPercentBeforeTail = 99;

double share_of(std::uint64_t hits, std::uint64_t runs) {
  return static_cast<double>(hits) / static_cast<double>(runs);
}

/// The least change that the score test does not reject.
double tango_limit(double gained, double dropped, double runs) {
  const auto is_rejected = [&](double change) {
    const double linear = (2 * runs - gained + dropped) * change - gained - dropped;
    const double root =
        std::sqrt(std::max(0.0, linear * linear + 8 * runs * dropped * change * (1 - change)));
    const double likeliest_drop = (root - linear) / (4 * runs);
    const double variance = runs * (2 * likeliest_drop + change * (1 - change));
    return gained - dropped - runs * change > kNormal * std::sqrt(std::max(0.0, variance));
  };
  double outside = -1;
  double inside = (gained - dropped) / runs;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (outside + inside) / 2;
    (is_rejected(middle) ? outside : inside) = middle;
  }
  return outside;
}

void pool(Frequencies& all, const Frequencies& some) {
  all.moments += some.moments;
  for (const auto& [number, runs] : some.runs) all.runs[number] += runs;
}

/// The least number that `percent` of the runs do not exceed.
std::int64_t quantile_of(const Frequencies& frequencies, unsigned percent) {
  std::uint64_t so_far = 0;
  for (const auto& [number, runs] : frequencies.runs) {
    so_far += runs;
    if (so_far * 100 >= frequencies.moments.count * percent) return number;
  }
  return 0;
}

Spread spread_of(const Frequencies& frequencies) {
  Spread spread{frequencies.moments.count, mean_of(frequencies.moments)};
  if (const auto variance = frequencies.moments.variance()) spread.deviation = std::sqrt(*variance);
  for (std::size_t i = 0; i < kQuantiles.size(); ++i)
    spread.quantiles[i] = quantile_of(frequencies, kQuantiles[i].percent);
  if (spread.quantiles.front() >= 0) spread.mean = never_negative(spread.mean);
  return spread;
}

std::int64_t rounded_down(std::int64_t number, std::int64_t step) {
  return number - (number % step + step) % step;
}

/// 1, 2, 5, 10, 20 and so on.
std::int64_t bin_width(std::int64_t least, std::int64_t most) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t width : {power, 2 * power, 5 * power}) {
      if ((most - rounded_down(least, width)) / width < kMostBins) return width;
    }
  }
}

/// The bins fit the bulk of `shaping`, so that a few long runs do not squeeze the rest into one.
std::vector<Bin> histogram_of(const ByResult<Frequencies>& by_result, const Frequencies& all,
                              const Frequencies& shaping) {
  if (all.runs.empty()) return {};
  const std::int64_t least = all.runs.begin()->first;
  const std::int64_t greatest = all.runs.rbegin()->first;
  const std::int64_t bulk = quantile_of(shaping, kPercentBeforeTail);
  const std::int64_t width = bin_width(least, bulk);
  const std::int64_t first = rounded_down(least, width);
  std::vector<Bin> bins;
  for (std::int64_t from = first; from <= bulk; from += width) bins.push_back({from, from + width - 1});
  if (greatest > bins.back().to) bins.push_back({bins.back().to + 1});
  bins.back().to = greatest;
  for (const Result result : kResults) {
    for (const auto& [number, runs] : by_result[result].runs)
      bins[std::min(static_cast<std::size_t>((number - first) / width), bins.size() - 1)].runs[result] +=
          runs;
  }
  return bins;
}

}  // namespace

std::optional<double> Moments::variance() const {
  if (count < 2) return std::nullopt;
  // Taken about a whole number near the mean, so that nothing cancels in floating point.
  const Wide centre = sum / count;
  const Wide rest = sum - centre * count;
  const auto about_centre = static_cast<double>(squares - centre * (sum + rest));
  const auto n = static_cast<double>(count);
  return std::max(0.0, about_centre - static_cast<double>(rest * rest) / n) / (n - 1);
}

double student_t(std::uint64_t degrees) {
  // A long double differs from one machine to another, and so would the digits.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(boost::math::students_t_distribution<double, InDoubles>(static_cast<double>(degrees)),
                  0.975);
}

Range wilson_interval(std::uint64_t hits, std::uint64_t runs) {
  const double share = share_of(hits, runs);
  const double pull = kNormal * kNormal / static_cast<double>(runs);
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {hits == 0 ? 0 : centre - reach, hits == runs ? 1 : centre + reach};
}

Range tango_interval(std::uint64_t gained, std::uint64_t dropped, std::uint64_t runs) {
  const auto up = static_cast<double>(gained);
  const auto down = static_cast<double>(dropped);
  const auto all = static_cast<double>(runs);
  return {tango_limit(up, down, all), -tango_limit(down, up, all)};
}

Range newcombe_interval(std::uint64_t first_hits, std::uint64_t second_hits, std::uint64_t runs) {
  const double first = share_of(first_hits, runs);
  const double second = share_of(second_hits, runs);
  const Range of_first = wilson_interval(first_hits, runs);
  const Range of_second = wilson_interval(second_hits, runs);
  return {second - first - std::hypot(second - of_second.low, of_first.high - first),
          second - first + std::hypot(of_second.high - second, first - of_first.low)};
}

std::optional<Range> welch_interval(const Moments& first, const Moments& second) {
  const auto one = first.variance();
  const auto other = second.variance();
  if (!one || !other) return std::nullopt;
  const auto runs = static_cast<double>(first.count);
  const double change = static_cast<double>(second.sum - first.sum) / runs;
  const double both = *one + *other;
  if (both == 0) return Range{change, change};
  const double degrees = (runs - 1) * std::max(1.0, both * both / (*one * *one + *other * *other));
  const double reach = student_t(static_cast<std::uint64_t>(degrees)) * std::sqrt(both / runs);
  return Range{change - reach, change + reach};
}

Rate rate_of(std::uint64_t hits, std::uint64_t runs) {
  if (runs == 0) return {};
  return {hits, {share_of(hits, runs), wilson_interval(hits, runs)}};
}

Figure mean_of(const Moments& moments) {
  if (moments.count == 0) return {};
  const auto count = static_cast<double>(moments.count);
  const double mean = static_cast<double>(moments.sum) / count;
  const auto variance = moments.variance();
  if (!variance) return {mean};
  const double reach = student_t(moments.count - 1) * std::sqrt(*variance / count);
  return {mean, Range{mean - reach, mean + reach}};
}

Figure never_negative(Figure mean) {
  if (mean.interval) mean.interval->low = std::max(mean.interval->low, 0.0);
  return mean;
}

std::size_t Lengths::slot_of_long(std::uint32_t length) {
  const unsigned bits = 32 - static_cast<unsigned>(std::countl_zero(length));
  return kExactBelow + ((bits - kExactBits - 1) << kKeptBits) + (length >> (bits - kKeptBits));
}

std::uint32_t Lengths::length_in(std::size_t slot) {
  if (slot < kExactBelow) return static_cast<std::uint32_t>(slot);
  const auto code = static_cast<std::uint32_t>(slot - kExactBelow);
  return (code % (1U << kKeptBits)) << ((code >> kKeptBits) + kExactBits + 1 - kKeptBits);
}

Lengths& Lengths::operator+=(const Lengths& other) {
  runs_.resize(std::max(runs_.size(), other.runs_.size()));
  add_each(runs_, other.runs_);
  moments_ += other.moments_;
  greatest_ = std::max(greatest_, other.greatest_);
  return *this;
}

Frequencies Lengths::frequencies() const {
  Frequencies all{moments_};
  for (std::size_t slot = 0; slot < runs_.size(); ++slot) {
    if (runs_[slot] > 0) all.runs[slot + 1 == runs_.size() ? greatest_ : length_in(slot)] = runs_[slot];
  }
  return all;
}

Measure measure_of(std::string id, std::string name, const ByResult<Frequencies>& by_result) {
  Measure measure{std::move(id), std::move(name)};
  Frequencies finished;
  for (const Result result : kResults) {
    measure.by_result[result] = spread_of(by_result[result]);
    if (result != Result::unfinished) pool(finished, by_result[result]);
  }
  Frequencies all = finished;
  pool(all, by_result[Result::unfinished]);
  measure.all = spread_of(all);
  measure.histogram = histogram_of(by_result, all, finished.runs.empty() ? all : finished);
  return measure;
}

}  // namespace clew::simulation

#include "apps/simulate/distribution.hpp"

#include <bit>
#include <cmath>

namespace clew::simulation {
namespace {

constexpr std::int64_t kMostBins = 20;
constexpr unsigned kPercentBeforeTail = 99;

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

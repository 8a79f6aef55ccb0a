#include "reports/maps/layout/corridors.hpp"

#include <cmath>
#include <map>

namespace clew {

double Corridor::misfit(Cell line) const {
  constexpr double kCostOfATurn = 4;
  constexpr double kCostOfALabel = 1.2;
  const double length = std::sqrt(dot(line, line));
  double cost = 0;
  for (const Bearing& bearing : bearings) {
    const double turn = 1 - dot(line, bearing.step) / length / std::sqrt(dot(bearing.step, bearing.step));
    const double own = kCostOfATurn * turn + (bearing.is_exact && turn > 1e-6 ? kCostOfALabel : 0);
    cost += (bearing.is_exact ? own : own / 3) / static_cast<double>(bearings.size());
  }
  return cost;
}

std::vector<Corridor> corridors_of(const std::vector<Passage>& passages) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Bearing>> bearings;
  for (const auto& [from, to, bearing] : passages) {
    std::vector<Bearing>& known = bearings[std::minmax(from, to)];
    if (bearing) known.push_back({from < to ? bearing->step : Cell{} - bearing->step, bearing->is_exact});
  }
  std::vector<Corridor> corridors;
  for (auto& [ends, some] : bearings) corridors.push_back({ends.first, ends.second, std::move(some)});
  return corridors;
}

}  // namespace clew

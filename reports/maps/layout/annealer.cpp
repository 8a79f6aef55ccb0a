#include "reports/maps/layout/annealer.hpp"

#include <map>

#include "graph/components.hpp"

namespace clew {

double Corridor::misfit(Cell line) const {
  constexpr double kCostOfATurn = 4;
  constexpr double kCostOfALabel = 1.2;
  const double length = line.length();
  double cost = 0;
  for (const Bearing& bearing : bearings) {
    const double turn = 1 - line.dot(bearing.step) / length / bearing.step.length();
    const double own = kCostOfATurn * turn + (bearing.is_exact && turn > 1e-6 ? kCostOfALabel : 0);
    cost += (bearing.is_exact ? own : own / 3) / static_cast<double>(bearings.size());
  }
  return cost;
}

std::vector<Corridor> corridors_of(const std::vector<Passage>& passages) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Bearing>> bearings;
  for (const auto& [from, to, bearing] : passages) {
    std::vector<Bearing>& known = bearings[std::minmax(from, to)];
    if (bearing) known.push_back({from < to ? bearing->step : -bearing->step, bearing->is_exact});
  }
  std::vector<Corridor> corridors;
  for (auto& [ends, some] : bearings) corridors.push_back({ends.first, ends.second, std::move(some)});
  return corridors;
}

std::vector<std::size_t> connected_parts(std::size_t rooms, const std::vector<Corridor>& corridors) {
  Links links;
  for (const Corridor& one : corridors) links.insert(links.end(), {{one.a, one.b}, {one.b, one.a}});
  return components(rooms, links);
}

Annealer::Annealer(std::vector<Cell> cells, const std::vector<Corridor>& corridors, unsigned seed)
    : cells_(std::move(cells)),
      corridors_(corridors),
      corridors_at_(cells_.size()),
      is_moving_(cells_.size()),
      random_(seed) {
  for (const Corridor& corridor : corridors) {
    for (const std::size_t room : {corridor.a, corridor.b}) corridors_at_[room].push_back(&corridor);
  }
}

}  // namespace clew

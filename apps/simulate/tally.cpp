#include "apps/simulate/tally.hpp"

#include <algorithm>

namespace clew::simulation {
namespace {

void add_each(std::vector<std::uint64_t>& totals, const std::vector<std::uint64_t>& more) {
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += more[i];
}

void add_each(std::vector<Stay>& totals, const std::vector<Stay>& more) {
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i].moves += more[i].moves;
    totals[i].rounds += more[i].rounds;
  }
}

}  // namespace

Outline::Outline(const World& world)
    : room(world.room_variable()),
      rooms(room ? world.domain(*room).size() : 0),
      region_of(rooms),
      has_rounds(world.has_rounds()) {
  for (std::size_t i = 0; i < std::min(rooms, world.rooms.size()); ++i) {
    const std::string& region = world.rooms[i].region;
    if (region.empty()) continue;
    region_of[i] = static_cast<std::size_t>(std::ranges::find(regions, region) - regions.begin());
    if (region_of[i] == regions.size()) regions.push_back(region);
  }
  for (const VariableId variable : world.variables.ids()) {
    if (world.is_gauge(variable)) gauges.push_back(variable);
  }
}

Tally::Tally(const World& world, const Outline& outline, std::size_t finding_count)
    : endings(world.endings.size()),
      findings(finding_count),
      rooms(outline.rooms),
      regions(outline.regions.size()),
      outline_(&outline),
      visits_(outline.regions.size()) {
  for (const VariableId gauge : outline.gauges)
    gauges.emplace_back().items.fill(std::vector<std::uint64_t>(world.domain(gauge).size()));
}

void Tally::add(const Walk& walk) {
  const Result result = result_of(walk);
  moves[result].add(walk.moves);
  if (outline_->has_rounds) rounds[result].add(walk.rounds);
  if (walk.ending) ++endings[*walk.ending];
  if (walk.finding && *walk.finding < findings.size()) ++findings[*walk.finding];
  for (std::size_t i = 0; i < gauges.size(); ++i) ++gauges[i][result][walk.last[outline_->gauges[i]]];
  if (outline_->room) add_stays(walk);
}

void Tally::add_stays(const Walk& walk) {
  const auto note = [this](Stay& stay, std::uint32_t moves_made, std::uint32_t rounds_begun) {
    stay.moves.add(moves_made);
    if (outline_->has_rounds) stay.rounds.add(rounds_begun);
  };
  const Value last_room = walk.last[*outline_->room];
  for (std::size_t room = 0; room < rooms.size(); ++room) {
    if (walk.moves_in[room] == 0 && room != last_room) continue;
    note(rooms[room], walk.moves_in[room], walk.rounds_in[room]);
    if (const auto region = outline_->region_of[room]) {
      Visit& visit = visits_[*region];
      visit = {true, visit.moves + walk.moves_in[room], visit.rounds + walk.rounds_in[room]};
    }
  }
  for (std::size_t region = 0; region < regions.size(); ++region) {
    if (const Visit visit = std::exchange(visits_[region], {}); visit.came)
      note(regions[region], visit.moves, visit.rounds);
  }
}

void Tally::compare(const Walk& walk, const Partner& partner) {
  if (const Result result = result_of(walk); result != partner.result) {
    ++gained[result];
    ++dropped[partner.result];
  }
  more_moves.add(std::int64_t{walk.moves} - partner.moves);
  more_rounds.add(std::int64_t{walk.rounds} - partner.rounds);
}

Tally& Tally::operator+=(const Tally& other) {
  for (const Result result : kResults) {
    moves[result] += other.moves[result];
    rounds[result] += other.rounds[result];
    gained[result] += other.gained[result];
    dropped[result] += other.dropped[result];
    for (std::size_t i = 0; i < gauges.size(); ++i) add_each(gauges[i][result], other.gauges[i][result]);
  }
  add_each(endings, other.endings);
  add_each(findings, other.findings);
  add_each(rooms, other.rooms);
  add_each(regions, other.regions);
  more_moves += other.more_moves;
  more_rounds += other.more_rounds;
  return *this;
}

}  // namespace clew::simulation

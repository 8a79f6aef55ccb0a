#include "apps/simulate/tally.hpp"

#include <algorithm>

namespace clew::simulation {

Subject::Subject(const World& played, WalkRules walk_rules, std::size_t finding_count, std::uint64_t its_seed)
    : world(played), rules(std::move(walk_rules)), findings(finding_count), seed(its_seed) {
  if (room) region_of.resize(world.domain(*room).size());
  for (std::size_t i = 0; i < std::min(region_of.size(), world.rooms.size()); ++i) {
    const std::string& region = world.rooms[i].region;
    if (region.empty()) continue;
    region_of[i] = static_cast<std::size_t>(std::ranges::find(regions, region) - regions.begin());
    if (region_of[i] == regions.size()) regions.push_back(region);
  }
  for (const VariableId variable : world.variables.ids()) {
    if (world.is_gauge(variable)) gauges.push_back(variable);
  }
}

Tally::Tally(const Subject& subject)
    : endings(subject.world.endings.size()),
      findings(subject.findings),
      rooms(subject.region_of.size()),
      regions(subject.regions.size()),
      subject_(&subject),
      visits_(regions.size()) {
  for (const VariableId gauge : subject.gauges)
    gauges.emplace_back().items.fill(std::vector<std::uint64_t>(subject.world.domain(gauge).size()));
}

void Tally::add(const Walk& walk) {
  const Result result = result_of(walk);
  moves[result].add(walk.moves);
  if (subject_->has_rounds) rounds[result].add(walk.rounds);
  if (walk.ending) ++endings[*walk.ending];
  if (walk.finding && *walk.finding < findings.size()) ++findings[*walk.finding];
  for (std::size_t i = 0; i < gauges.size(); ++i) ++gauges[i][result][walk.last[subject_->gauges[i]]];
  if (subject_->room) add_stays(walk);
}

void Tally::add_stays(const Walk& walk) {
  const auto note = [this](Stay& stay, std::uint32_t moves_made, std::uint32_t rounds_begun) {
    stay.moves.add(moves_made);
    if (subject_->has_rounds) stay.rounds.add(rounds_begun);
  };
  const Value last_room = walk.last[*subject_->room];
  for (std::size_t room = 0; room < rooms.size(); ++room) {
    if (walk.moves_in[room] == 0 && room != last_room) continue;
    note(rooms[room], walk.moves_in[room], walk.rounds_in[room]);
    if (const auto region = subject_->region_of[room]) {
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
  add_each(moves.items, other.moves.items);
  add_each(rounds.items, other.rounds.items);
  add_each(gained.items, other.gained.items);
  add_each(dropped.items, other.dropped.items);
  for (std::size_t i = 0; i < gauges.size(); ++i) {
    for (const Result result : kResults) add_each(gauges[i][result], other.gauges[i][result]);
  }
  add_each(endings, other.endings);
  add_each(findings, other.findings);
  add_each(rooms, other.rooms);
  add_each(regions, other.regions);
  more_moves += other.more_moves;
  more_rounds += other.more_rounds;
  return *this;
}

Moments moments_of(const ByResult<Lengths>& lengths) {
  Moments all;
  for (const Lengths& some : lengths.items) all += some.moments();
  return all;
}

}  // namespace clew::simulation

#include "reports/maps/views/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/wording.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kBoxWidth = 34;
constexpr std::size_t kMostBoxLines = 6;
constexpr std::size_t kMostListed = 8;
constexpr std::size_t kMostDigits = 12;

void append(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

IdVector<VariableId, bool> telling_variables(const World& world) {
  IdVector<VariableId, bool> is_telling(world.variables.size(), true);
  for (const Action& action : world.actions) {
    if (action.weight_from) is_telling[*action.weight_from] = false;
    if (!action.starts_round) continue;
    for (const Test& test : action.offered) is_telling[test.variable] = false;
  }
  return is_telling;
}

}  // namespace

Scene::Scene(const Solved& solved)
    : world(solved.world),
      report(solved.report),
      solution(solved.solution),
      effort(solved.effort),
      win(report.win_choices),
      room(world.room_variable()),
      flat(solution != nullptr ? std::optional(flatten(world, effort)) : std::nullopt),
      is_telling(telling_variables(world)),
      findings_(world.actions.size()) {
  for (std::size_t number = 0; number < report.findings.size(); ++number) {
    for (const Finding::Fatal& move : report.findings[number].fatal) findings_[move.action_id] = number;
  }
}

Fate Scene::fate_of(const State& state) const {
  if (const Ending* ending = ending_of(world, state)) return ending->won ? Fate::won : Fate::lost;
  const bool is_known = solution != nullptr && report.verdict != Verdict::explored;
  return is_known && solution->is_stuck(state) ? Fate::stuck : Fate::safe;
}

std::vector<State> Scene::states_along(const Trace& trace) const {
  effort.budget().require(trace.size() * world.start.size() * sizeof(Value));
  std::vector<State> states{world.start};
  for (const Choice& choice : trace) states.push_back(replay(world, states.back(), {choice}));
  return states;
}

std::optional<std::size_t> Scene::finding_of(ActionId action) const { return findings_[action]; }

Map Scene::blank(const std::string& view, const std::string& what) const {
  std::string figures;
  if (report.counts.states) figures = ": " + counted_briefly(*report.counts.states, "state");
  if (report.counts.stuck_states > 0U)
    figures += ", " + counted_briefly(*report.counts.stuck_states, "stuck state");
  if (!report.counts.states && !report.reductions.empty())
    figures = "; states are those of the reduced model";
  if (is_ruinous(report)) figures += "; it can be ruined";
  if (report.judges_each_ending()) figures += "; every ending is drawn as won";
  return {view, world.about.title.empty() ? report.world : world.about.title, what,
          fmt::format("{}{}", label_of(report), figures)};
}

Map::Node Scene::finding_node(std::size_t number) const {
  const Finding& finding = report.findings[number];
  Map::Node node{Map::Node::Kind::stuck,
                 finding.fatal.empty() ? "it cannot be won"
                                       : fmt::format("finding {}", number + 1 - report.root_causes()),
                 box_lines(finding.cause)};
  const Location& place = finding.fatal.empty()
                              ? (finding.why.empty() ? Location{} : finding.why.back().location)
                              : finding.fatal.front().location;
  if (place.line > 0) node.alarms = {fmt::format("see line {}", place.line)};
  return node;
}

std::vector<std::string> Scene::differences(const State& base, const State& state,
                                            const IdVector<VariableId, bool>& shown) const {
  enum Group { carried, set, placed, cleared, gone, left, taken, used };
  constexpr std::array kLabels{"has: ", "set: ", "", "cleared: ", "gone: ", "lacks: ", "", "done: "};
  std::map<Group, std::vector<std::string>> groups;
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    const DomainValue& value = world.domain(id)[state[id]];
    if (variable.role == Role::room || state[id] == base[id] || (!shown.empty() && !shown[id])) continue;
    if (variable.role == Role::flag) {
      groups[state[id] != 0 ? set : cleared].push_back(variable.id);
    } else if (variable.role == Role::mark) {
      groups[used].push_back(variable.id.substr(variable.id.find(':') + 1));
    } else if (variable.role == Role::fact) {
      groups[state[id] != 0 ? set : cleared].push_back(
          state[id] > 1 ? fmt::format("{} × {}", state[id], variable.id) : variable.id);
    } else if (variable.role == Role::rivals) {
      const bool is_none = value.kind == DomainValue::Kind::gone;
      groups[is_none ? cleared : set].push_back(is_none ? world.domain(id)[base[id]].id : value.id);
    } else if (variable.role == Role::hand) {
      groups[state[id] != 0 ? carried : left].push_back(variable.id);
    } else if (variable.role == Role::floor) {
      groups[state[id] != 0 ? placed : taken].push_back(fmt::format("{}{} in {}", state[id] != 0 ? "" : "no ",
                                                                    world.variables[variable.thing].id,
                                                                    world.domain(*room)[variable.room].id));
    } else if (value.kind == DomainValue::Kind::plain) {
      groups[placed].push_back(
          fmt::format("{} {} {}", variable.id, variable.role == Role::place ? "in" : "=", value.id));
    } else {
      groups[value.kind == DomainValue::Kind::carried ? carried : gone].push_back(variable.id);
    }
  }
  // A mark comes with what its handler did, and an empty floor with the thing in hand. Those say more.
  for (const Group slight : {used, taken}) {
    if (groups.size() > 1) groups.erase(slight);
  }
  std::vector<std::string> lines;
  for (auto& [group, items] : groups) {
    const std::size_t count = items.size();
    items.resize(std::min(count, kMostListed));
    const std::string more = count > kMostListed ? fmt::format(" and {} more", count - kMostListed) : "";
    append(lines, box_lines(fmt::format("{}{}{}", kLabels.at(group), fmt::join(items, ", "), more)));
  }
  return lines;
}

std::string Scene::name_rooms(const std::vector<Value>& rooms) const {
  if (!room || rooms.empty()) return "";
  const std::string& first = world.domain(*room)[rooms.front()].name;
  return rooms.size() == 1 ? first : fmt::format("{} + {}", first, counted(rooms.size() - 1, "room"));
}

Map::Node::Kind kind_of(Fate fate) {
  switch (fate) {
    case Fate::won: return Map::Node::Kind::won;
    case Fate::lost: return Map::Node::Kind::lost;
    case Fate::stuck: return Map::Node::Kind::stuck;
    case Fate::safe: break;
  }
  return Map::Node::Kind::plain;
}

std::string counted_briefly(const Count& count, std::string_view noun) {
  const std::string& digits = count.decimal();
  if (digits.size() <= kMostDigits) return counted(count, noun);
  return fmt::format("{:.1f} × 10^{} {}s", std::stod(digits.substr(0, 3)) / 100, digits.size() - 1, noun);
}

void set_states(Map::Node& node, const Count& states) {
  node.states = states;
  node.lines.push_back(counted_briefly(states, "state"));
}

std::vector<std::string> box_lines(const std::string& text) {
  std::vector<std::string> lines = wrapped(text, kBoxWidth);
  if (lines.size() > kMostBoxLines) {
    lines.resize(kMostBoxLines);
    lines.back() += " ...";
  }
  return lines;
}

}  // namespace clew

#include "reports/maps/views/map_builder.hpp"

#include <fmt/format.h>

#include "reports/wording.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

/// "1,234 states", or "3.2 x 10^60 states".
std::string counted_briefly(const Count& count, std::string_view noun) {
  constexpr std::size_t kMostDigits = 12;
  const std::string& digits = count.decimal();
  if (digits.size() <= kMostDigits) return counted(count, noun);
  return fmt::format("{:.1f} × 10^{} {}s", std::stod(digits.substr(0, 3)) / 100, digits.size() - 1, noun);
}

/// Its first digits, after a decimal point. A count may be too large for a double.
double mantissa_of(const Count& count, std::size_t digits) {
  return std::stod("0." + count.decimal().substr(0, digits));
}
double exponent_of(const Count& count) { return static_cast<double>(count.decimal().size()); }

}  // namespace

MapBuilder::MapBuilder(const ViewInput& input)
    : world_(input.solved.world),
      report_(input.solved.report),
      space_(input.solved.solution),
      flat_(input.flat),
      effort_(input.solved.effort),
      max_nodes_(input.request.max_nodes),
      is_telling_(world_.variables.size(), true),
      finding_of_(world_.actions.size()),
      map_{input.request.view, world_.about.title.empty() ? report_.world : world_.about.title} {
  for (const Action& action : world_.actions) {
    if (action.weight_from) is_telling_[*action.weight_from] = false;
    if (!action.starts_round) continue;
    for (const Test& test : action.offered) is_telling_[test.variable] = false;
  }
  for (std::size_t number = 0; number < report_.findings.size(); ++number) {
    for (const Finding::Fatal& move : report_.findings[number].fatal) finding_of_[move.action_id] = number;
  }
  const Counts& counts = report_.counts;
  std::string figures = counts.states ? ": " + counted_briefly(*counts.states, "state") : "";
  if (counts.stuck_states > 0U) figures += ", " + counted_briefly(*counts.stuck_states, "stuck state");
  if (!counts.states && !report_.reductions.empty()) figures = "; states are those of the reduced model";
  if (is_ruinous(report_)) figures += "; it can be ruined";
  if (report_.judges_each_ending()) figures += "; every ending is drawn as won";
  map_.figures = std::string(label_of(report_)) + figures;
  map_.key.one_way = "a move that can never be undone";
  map_.key.win = report_.win_is_shortest ? "the shortest win" : "a win";
  if (map_.view == "progress") map_.subtitle = "How the game advances";
}

Fate MapBuilder::fate_of(const State& state) const {
  if (const Ending* ending = ending_of(world_, state)) return ending->won ? Fate::won : Fate::lost;
  const bool is_known = space_ != nullptr && report_.verdict != Verdict::explored;
  return is_known && space_->is_stuck(state) ? Fate::stuck : Fate::safe;
}

Map::Node::Kind MapBuilder::kind_of(Fate fate) {
  if (fate == Fate::won || fate == Fate::lost) return fate == Fate::won ? Node::Kind::won : Node::Kind::lost;
  return fate == Fate::stuck ? Node::Kind::stuck : Node::Kind::plain;
}

std::vector<State> MapBuilder::states_on(const Trace& trace) const {
  budget_.require(trace.size() * world_.start.size() * sizeof(Value));
  return states_along(world_, world_.start, trace);
}

std::optional<PlainSpace> MapBuilder::small_space(std::size_t work) const {
  const std::size_t most = work / (world_.actions.size() + world_.variables.size());
  const std::optional<Count>& states = report_.counts.states;
  return states && *states <= most ? plain_search(world_, world_.start, most, &budget_) : std::nullopt;
}

std::size_t MapBuilder::group_of(const std::vector<Condition>& groups, const State& state) {
  return position_of(groups, [&](const Condition& group) { return holds(group, state); });
}

bool MapBuilder::is_unreached(Value room) const {
  const auto& unreachable = report_.unreachable_rooms;
  return unreachable && std::ranges::binary_search(*unreachable, world_.domain(*room_)[room].id);
}

Links MapBuilder::links() const {
  return mapped(map_.edges, [](const Edge& edge) { return std::pair(edge.from, edge.to); });
}

std::string MapBuilder::name_rooms(const Values& rooms) const {
  if (!room_ || rooms.empty()) return "";
  const std::string& first = world_.domain(*room_)[rooms.front()].name;
  return rooms.size() == 1 ? first : first + " + " + counted(rooms.size() - 1, "room");
}

Map::Node MapBuilder::finding_node(std::size_t number) const {
  const Finding& finding = report_.findings[number];
  Node node{Node::Kind::stuck, "it cannot be won", box_lines(finding.cause)};
  if (!finding.fatal.empty()) node.heading = fmt::format("finding {}", number + 1 - report_.root_causes());
  if (const std::uint32_t line = location_of(finding).line; line > 0)
    node.alarms = {fmt::format("see line {}", line)};
  return node;
}

Map::Node& MapBuilder::add_finding(std::size_t number, std::size_t from, Strings label) {
  if (number >= report_.root_causes())
    map_.edges.push_back({from, map_.nodes.size(), Edge::Kind::fatal, std::move(label)});
  return map_.nodes.emplace_back(finding_node(number));
}

void MapBuilder::note_left_out(std::size_t count, std::string_view noun) {
  if (count > 0) map_.folded.push_back(counted(count, noun) + " left out.");
}

void MapBuilder::count_states_in(const std::vector<Values>& groups) {
  if (space_ == nullptr) return;
  const auto is_in = [&](Values rooms) {
    std::ranges::sort(rooms);
    return Condition{{*room_, std::move(rooms)}};
  };
  const std::optional<Quotient> quotient = space_->quotient(mapped(groups, is_in), false);
  if (!quotient) return map_.folded.push_back("The states are too many to count, so no room is shaded.");
  for (const Quotient::Part& part : quotient->parts) {
    Node& node = map_.nodes[part.group];
    const Count& all = node.states.emplace(quotient->group_states[part.group]);
    // A wall map has other uses for these signs.
    const char* sign = map_.is_for_wall ? "" : part.fate == Fate::won ? "★" : "†";
    if (part.fate == Fate::won) node.lines.push_back(spaced({sign, "can be won here"}));
    if (part.fate == Fate::lost) node.lines.push_back(spaced({sign, "can be lost here"}));
    if (part.fate != Fate::stuck) continue;
    node.stuck_share = mantissa_of(part.states, 15) / mantissa_of(all, 15) *
                       std::pow(10.0, exponent_of(part.states) - exponent_of(all));
    const double percent = 100 * node.stuck_share;
    node.lines.push_back(part.states == all ? "always stuck"
                         : percent < 1      ? "under 1% stuck"
                         : percent > 99     ? "over 99% stuck"
                                            : fmt::format("{:.0f}% stuck", percent));
  }
}

void MapBuilder::set_states(Node& node, const Count& states) {
  node.states = states;
  node.lines.push_back(counted_briefly(states, "state"));
}

void MapBuilder::size_by_states() {
  const auto magnitude = [](const Node& node) {
    if (!node.states || node.kind != Node::Kind::plain) return 0.0;
    return exponent_of(*node.states) + std::log10(mantissa_of(*node.states, 9));
  };
  double most = 1;
  for (const Node& node : map_.nodes) most = std::max(most, magnitude(node));
  for (Node& node : map_.nodes) node.bulk = std::max(0.0, magnitude(node)) / most;
}

}  // namespace clew

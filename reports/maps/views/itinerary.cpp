#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "reports/maps/views/phrases.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

constexpr std::size_t kMostStops = 30;
constexpr std::size_t kMostFindingsApart = 2;
constexpr std::size_t kMostDeedsNamed = 6;

/// Moves of the win that settle something, with no walk between them.
struct Halt {
  std::size_t last_move = 0;
  std::vector<std::string> prizes;
  std::vector<std::string> changes;
};

class Itinerary {
 public:
  explicit Itinerary(const Scene& scene)
      : scene_(scene),
        world_(scene.world),
        along_(scene.states_along(scene.win)),
        map_(blank_progress(scene)) {
    map_.key.node = "where this win settles something: it stays so to the end";
    map_.folded = {
        "The states were not all seen, so this is the course of one win. Others may take another order."};
  }

  Map draw(std::size_t max_nodes) && {
    const std::size_t findings = std::min(scene_.report.findings.size(), (max_nodes - 3) / 2);
    find_halts(std::min(kMostStops, max_nodes - 1 - findings));
    map_.nodes.push_back({.heading = place_after(0), .is_start = true});
    for (const Halt& halt : halts_) add_halt(halt);
    if (findings > 0)
      map_.folded.emplace_back(
          "A finding is drawn from where the win first comes to the room of its fatal move.");
    add_findings(findings);
    if (const std::size_t rest = scene_.report.findings.size() - findings; rest > 0)
      map_.folded.push_back(fmt::format("{} left out.", counted(rest, "later finding")));
    return std::move(map_);
  }

 private:
  [[nodiscard]] std::string place_after(std::size_t moves) const {
    return scene_.room ? scene_.name_rooms({along_[moves][*scene_.room]}) : "";
  }

  /// The move after which `condition` holds to the end, unless it always does or fails at the end.
  [[nodiscard]] std::optional<std::size_t> move_that_settles(const Condition& condition) const {
    scene_.effort.budget().require();
    std::size_t since = along_.size();
    while (since > 0 && holds(condition, along_[since - 1])) --since;
    return since == 0 || since == along_.size() ? std::nullopt : std::optional(since - 1);
  }

  void find_halts(std::size_t most) {
    std::map<std::size_t, Halt> by_move{{scene_.win.size() - 1, {}}};
    for (const Subgoal& prize : world_.subgoals) {
      if (const auto move = move_that_settles(prize.when)) by_move[*move].prizes.push_back(bare(prize.name));
    }
    for (const VariableId id : world_.variables.ids()) {
      const Variable& variable = world_.variables[id];
      // Beside prizes, it is no news where the tools were left.
      const bool is_slight = variable.role == Role::room || variable.role == Role::mark ||
                             (variable.is_thing() && !world_.subgoals.empty());
      const auto is_of_prize = [&](const Subgoal& prize) { return prize.name == variable.name; };
      if (is_slight || along_.back()[id] == world_.start[id] ||
          std::ranges::any_of(world_.subgoals, is_of_prize))
        continue;
      const Test last{id, {along_.back()[id]}};
      by_move[*move_that_settles({last})].changes.push_back(brief_words(world_, last));
    }
    std::vector<Halt> all;
    for (auto& [move, halt] : by_move) {
      halt.last_move = move;
      if (all.empty() || has_walk(all.back().last_move, move)) all.emplace_back();
      absorb(all.back(), halt);
    }
    halts_.resize(std::min(most, all.size()));
    for (std::size_t i = 0; i < all.size(); ++i) absorb(halts_[i * halts_.size() / all.size()], all[i]);
    if (halts_.size() < all.size())
      map_.folded.push_back(
          fmt::format("Folded: its {} share {} boxes.", counted(all.size(), "stop"), halts_.size()));
  }

  [[nodiscard]] bool has_walk(std::size_t after, std::size_t until) const {
    for (std::size_t move = after + 1; scene_.room && move <= until; ++move) {
      if (along_[move][*scene_.room] != along_[move + 1][*scene_.room]) return true;
    }
    return !scene_.room;
  }

  static void absorb(Halt& halt, const Halt& later) {
    halt.last_move = later.last_move;
    halt.prizes.insert(halt.prizes.end(), later.prizes.begin(), later.prizes.end());
    halt.changes.insert(halt.changes.end(), later.changes.begin(), later.changes.end());
  }

  void add_halt(const Halt& halt) {
    const std::size_t before = map_.nodes.size() - 1;
    const std::size_t between = halt.last_move - (before == 0 ? 0 : halts_[before - 1].last_move + 1);
    const std::size_t asked =
        world_.actions[scene_.win[halt.last_move].action].is_answer && between > 0 ? 1 : 0;
    std::vector<std::string> labels;
    for (std::size_t move = halt.last_move - asked; move <= halt.last_move; ++move)
      labels.push_back(world_.actions[scene_.win[move].action].label);
    Edge edge{before, before + 1, Edge::Kind::win, box_lines(fmt::format("{}", fmt::join(labels, ", ")))};
    if (between > asked)
      edge.label.insert(edge.label.begin(), fmt::format("{}, then", counted(between - asked, "move")));
    map_.edges.push_back(std::move(edge));

    Node node{kind_of(scene_.fate_of(along_[halt.last_move + 1])), place_after(halt.last_move + 1)};
    if (!halt.changes.empty()) node.lines = box_lines(some_of(halt.changes, kMostDeedsNamed));
    if (!halt.prizes.empty()) {
      for (std::string& line : box_lines(fmt::format("★ home: {}", listed(halt.prizes))))
        node.lines.push_back(std::move(line));
    }
    if (&halt == &halts_.back())
      node.lines.push_back(fmt::format("in {}", counted(scene_.win.size(), "move")));
    map_.nodes.push_back(std::move(node));
  }

  /// The box that the win has last left when it first comes to `room`; the start if it never does.
  [[nodiscard]] std::size_t box_before(const std::string& room) const {
    const auto there = std::ranges::find_if(along_, [&](const State& state) {
      return world_.domain(*scene_.room)[state[*scene_.room]].id == room;
    });
    const auto moves = there == along_.end() ? 0 : static_cast<std::size_t>(there - along_.begin());
    return static_cast<std::size_t>(std::count_if(halts_.begin(), halts_.end() - 1,
                                                  [&](const Halt& halt) { return halt.last_move < moves; }));
  }

  void add_findings(std::size_t count) {
    std::map<std::size_t, std::vector<std::size_t>> by_box;
    for (std::size_t number = 0; number < count; ++number) {
      const std::vector<Finding::Fatal>& fatal = scene_.report.findings[number].fatal;
      if (fatal.empty()) map_.nodes.push_back(scene_.finding_node(number));
      if (fatal.empty()) continue;
      const bool has_room = scene_.room && !fatal.front().rooms.empty();
      by_box[has_room ? box_before(fatal.front().rooms.front()) : 0].push_back(number);
    }
    for (const auto& [box, numbers] : by_box) {
      if (numbers.size() > kMostFindingsApart) add_list(box, numbers);
      for (std::size_t i = 0; numbers.size() <= kMostFindingsApart && i < numbers.size(); ++i)
        add_finding(box, numbers[i]);
    }
  }

  void add_finding(std::size_t box, std::size_t number) {
    const Finding& finding = scene_.report.findings[number];
    Edge edge{box, map_.nodes.size(), Edge::Kind::fatal, box_lines(finding.fatal.front().action)};
    if (finding.fatal.size() > 1)
      edge.label.push_back(fmt::format("or {}", counted(finding.fatal.size() - 1, "other")));
    map_.edges.push_back(std::move(edge));
    Node& node = map_.nodes.emplace_back(scene_.finding_node(number));
    if (const std::string loss = loss_words(finding); !loss.empty()) node.lines = box_lines(loss);
  }

  /// Many boxes side by side would make the map too wide to read.
  void add_list(std::size_t box, const std::vector<std::size_t>& numbers) {
    map_.edges.push_back({box, map_.nodes.size(), Edge::Kind::fatal});
    Node& node = map_.nodes.emplace_back(Node{Node::Kind::stuck, counted(numbers.size(), "finding")});
    for (const std::size_t number : numbers) {
      const Finding& finding = scene_.report.findings[number];
      node.lines.push_back(spaced({fmt::format("{}:", number + 1 - scene_.report.root_causes()),
                                   in_quotes(finding.fatal.front().action), loss_words(finding)}));
    }
  }

  const Scene& scene_;
  const World& world_;
  std::vector<State> along_;
  Map map_;
  std::vector<Halt> halts_;
};

}  // namespace

Map itinerary_view(const Scene& scene, std::size_t max_nodes) { return Itinerary(scene).draw(max_nodes); }

}  // namespace clew

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "graph/components.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

// A chain of more is no easier to read for being allowed.
constexpr std::size_t kMostMilestones = 24;

/// A move of the win after which some variable can never have its old value again, whatever the guards.
struct Milestone {
  std::size_t move;
  VariableId variable;
};

/// How the rules change each variable, whatever else they need.
class Transitions {
 public:
  explicit Transitions(const Scene& scene) : world_(scene.world), links_(world_.variables.size()) {
    const FlatTask& flat = *scene.flat;
    for (const VariableId variable : world_.variables.ids()) {
      for (const Value value : flat.possible[variable])
        links_[variable].emplace_back(value, any_value(variable));
    }
    for (const Rule& rule : flat.rules) {
      for (const Write& one : rule.writes) {
        scene.effort.spend(1);
        const Values& sources = flat.allowed(rule.guard, one.variable);
        if (sources.size() == flat.possible[one.variable].size()) {
          links_[one.variable].emplace_back(any_value(one.variable), one.value);
          continue;
        }
        for (const Value from : sources) links_[one.variable].emplace_back(from, one.value);
      }
    }
  }

  /// Whether `variable`, which a move takes from `from` to `to`, may come back.
  bool may_undo(VariableId variable, Value from, Value to) {
    const auto [entry, is_new] = components_.try_emplace(variable);
    if (is_new) entry->second = components(any_value(variable) + 1, links_[variable]);
    return entry->second[from] == entry->second[to];
  }

  /// `from`, and the values that may follow it.
  [[nodiscard]] Values later_values(VariableId variable, Value from) const {
    std::vector<std::vector<std::size_t>> onward(any_value(variable) + 1);
    for (const auto& [source, target] : links_[variable]) onward[source].push_back(target);
    ValueSet later(onward.size());
    for (std::vector<std::size_t> pending{from}; !pending.empty();) {
      const std::size_t value = pending.back();
      pending.pop_back();
      if (!later.test_set(value)) pending.insert(pending.end(), onward[value].begin(), onward[value].end());
    }
    later.pop_back();
    return values_in(later);
  }

 private:
  /// A node that every value leads to, so that a rule which applies at all of them is one link.
  [[nodiscard]] std::size_t any_value(VariableId variable) const { return world_.domain(variable).size(); }

  const World& world_;
  IdVector<VariableId, Links> links_;
  std::map<VariableId, std::vector<std::size_t>> components_;
};

std::vector<Milestone> milestones_of(const Scene& scene, const std::vector<State>& along,
                                     Transitions& transitions) {
  std::vector<Milestone> milestones;
  for (std::size_t move = 0; move + 2 < along.size(); ++move) {
    scene.effort.budget().require();
    for (const VariableId variable : scene.world.variables.ids()) {
      const Value from = along[move][variable];
      const Value to = along[move + 1][variable];
      if (from == to || !scene.is_telling[variable] || transitions.may_undo(variable, from, to)) continue;
      milestones.push_back({move, variable});
      break;
    }
  }
  return milestones;
}

class Chain {
 public:
  Chain(const Scene& scene, std::size_t max_nodes)
      : scene_(scene),
        along_(scene.states_along(scene.win)),
        map_(blank_progress(scene)),
        findings_(std::min(scene.report.findings.size(), (max_nodes - 3) / 2)) {
    for (std::size_t i = 0; scene.report.endings && i < scene.report.endings->size(); ++i) {
      const EndingRoute& route = (*scene.report.endings)[i];
      if (route.path && !route.path->empty() &&
          &scene.world.endings[i] != ending_of(scene.world, along_.back()))
        side_endings_.push_back(&route);
    }
    const std::size_t other_endings = side_endings_.size();
    side_endings_.resize(std::min(other_endings, (max_nodes - 3) / 4));
    Transitions transitions(scene);
    const std::vector<Milestone> all = milestones_of(scene, along_, transitions);
    const std::size_t kept =
        std::min({all.size(), kMostMilestones, max_nodes - 3 - findings_ - side_endings_.size()});
    for (std::size_t i = 1; i <= kept; ++i) {
      const auto [move, variable] = milestones_.emplace_back(all[i * all.size() / kept - 1]);
      groups_.push_back({{variable, transitions.later_values(variable, along_[move + 1][variable]), true}});
    }
    map_.key.node = "the states that have come so far. More states make a larger box.";
    map_.folded.push_back(
        fmt::format("Folded: the stages are too many to draw, so states are grouped by the first of {} "
                    "of this win that they have not yet made.",
                    kept == all.size() ? "the lasting moves"
                                       : fmt::format("{} of the {} lasting moves", kept, all.size())));
    if (all.empty())
      map_.folded = {"Folded: no move of a win is plainly lasting, so all safe states are drawn as one."};
    if (side_endings_.size() < other_endings)
      map_.folded.push_back(counted(other_endings - side_endings_.size(), "other ending") + " left out.");
    if (findings_ < scene.report.findings.size()) {
      map_.folded.push_back(
          fmt::format("{} left out.", counted(scene.report.findings.size() - findings_, "later finding")));
    }
  }

  Map draw() && {
    const std::optional<Quotient> quotient = scene_.solution->quotient(groups_, false);
    for (std::size_t stage = 0; stage <= milestones_.size(); ++stage) add_stage(stage, quotient);
    if (scene_.report.win_path && !scene_.win.empty())
      add_ending(Node::Kind::won, scene_.report.counts.win_states);
    if (!scene_.report.endings && scene_.report.counts.loss_states > 0U)
      add_ending(Node::Kind::lost, scene_.report.counts.loss_states);
    for (const EndingRoute* route : side_endings_) add_side_ending(*route);
    for (std::size_t number = 0; number < findings_; ++number) add_finding(number);
    size_by_states(map_);
    return std::move(map_);
  }

 private:
  /// How many moves of the win come before a stage.
  [[nodiscard]] std::size_t entry_of(std::size_t stage) const {
    return stage == 0 ? 0 : milestones_[stage - 1].move + 1;
  }

  void add_win_edge(std::size_t from, std::size_t moves_after) {
    Edge edge{from, map_.nodes.size(), Edge::Kind::win,
              box_lines(scene_.world.actions[scene_.win[moves_after - 1].action].label)};
    if (const std::size_t between = moves_after - 1 - entry_of(from); between > 0)
      edge.label.insert(edge.label.begin(), counted(between, "move") + ", then");
    map_.edges.push_back(std::move(edge));
  }

  void add_stage(std::size_t stage, const std::optional<Quotient>& quotient) {
    const State& entry = along_[entry_of(stage)];
    const Fate fate = scene_.fate_of(entry);
    Node node{.kind = kind_of(fate), .is_start = stage == 0};
    if (stage > 0) {
      add_win_edge(stage - 1, entry_of(stage));

      node.lines = scene_.differences(along_[entry_of(stage) - 1], entry, scene_.is_telling);
    }
    if (const auto room = scene_.room;
        room && (node.lines.empty() || (stage > 0 && milestones_[stage - 1].variable == room))) {
      const std::vector<std::string> place = box_lines("in " + scene_.name_rooms({entry[*room]}));
      node.lines.insert(node.lines.begin(), place.begin(), place.end());
    }
    if (!node.lines.empty()) {
      node.heading = node.lines.front();
      node.lines.erase(node.lines.begin());
    }
    for (std::size_t i = 0; quotient && i < quotient->parts.size(); ++i) {
      if (const Quotient::Part& part = quotient->parts[i]; part.group == stage && part.fate == fate)
        set_states(node, part.states);
    }
    map_.nodes.push_back(std::move(node));
  }

  void add_ending(Node::Kind kind, const std::optional<Count>& states) {
    if (kind == Node::Kind::won) add_win_edge(milestones_.size(), scene_.win.size());
    if (kind == Node::Kind::lost) map_.folded.emplace_back("The moves that lose are not drawn.");
    Node& node = map_.nodes.emplace_back(Node{kind});
    if (scene_.report.endings) {
      node.lines = box_lines(fmt::format("{}, in {}", in_quotes(ending_of(scene_.world, along_.back())->id),
                                         counted(scene_.win.size(), "move")));
    } else if (states) {
      set_states(node, *states);
    }
  }

  /// The stage from which the last move of `trace` is made.
  [[nodiscard]] std::size_t last_stage_of(Trace trace) const {
    trace.pop_back();
    const State before = replay(scene_.world, scene_.world.start, trace);
    return static_cast<std::size_t>(
        std::ranges::find_if(groups_, [&](const Condition& group) { return holds(group, before); }) -
        groups_.begin());
  }

  void add_side_ending(const EndingRoute& route) {
    if (&route == side_endings_.front())
      map_.folded.emplace_back("Another ending is drawn from where its shortest route leaves off.");
    // What the route achieves that the win does not tells the two apart.
    const std::vector<State> states = scene_.states_along(route.choices);
    const std::size_t stage = last_stage_of(route.choices);
    IdVector<VariableId, bool> is_own(states.back().size());
    for (const Test& test : ending_of(scene_.world, states.back())->when)
      is_own[test.variable] = states.back()[test.variable] != along_.back()[test.variable];
    Node node{route.won ? Node::Kind::won : Node::Kind::lost, "",
              box_lines(fmt::format("{}, in {}", in_quotes(route.id), counted(route.path->size(), "move")))};
    for (std::string& line : scene_.differences(along_.back(), states.back(), is_own))
      node.lines.push_back(std::move(line));
    const std::size_t count = route.path->size();
    const bool is_answer = count > 1 && scene_.world.actions[route.choices.back().action].is_answer;
    map_.edges.push_back(
        {stage, map_.nodes.size(), Edge::Kind::one_way,
         box_lines((is_answer ? (*route.path)[count - 2] + ", " : "") + route.path->back())});
    map_.nodes.push_back(std::move(node));
  }

  void add_finding(std::size_t number) {
    scene_.effort.budget().require();
    const Finding& finding = scene_.report.findings[number];
    if (!finding.fatal.empty()) {
      const Finding::Fatal& move = finding.fatal.front();
      Edge edge{last_stage_of(finding.choices), map_.nodes.size(), Edge::Kind::fatal,
                box_lines(move.action +
                          (move.rooms.empty() || !finding.names_room ? "" : " in " + move.rooms.front()))};
      if (finding.fatal.size() > 1) edge.label.push_back("or " + counted(finding.fatal.size() - 1, "other"));
      map_.edges.push_back(std::move(edge));
      if (number == 0)
        map_.folded.emplace_back("A finding is drawn from where its shortest trace goes wrong.");
    }
    map_.nodes.push_back(scene_.finding_node(number));
  }

  const Scene& scene_;
  std::vector<State> along_;
  Map map_;
  std::size_t findings_;
  std::vector<const EndingRoute*> side_endings_;
  std::vector<Milestone> milestones_;
  std::vector<Condition> groups_;  ///< Each holds just where its milestone has not been passed.
};

}  // namespace

Map progress_along_win(const Scene& scene, std::size_t max_nodes) { return Chain(scene, max_nodes).draw(); }

}  // namespace clew

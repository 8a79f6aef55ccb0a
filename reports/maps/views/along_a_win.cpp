// Progress as a chain of boxes along one win, with the findings beside it.

#include <fmt/format.h>

#include <map>

#include "engine/search.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

// A chain of more is no easier to read for being allowed.
constexpr std::size_t kMostMilestones = 24;
constexpr std::size_t kMostStops = 30;
constexpr std::size_t kMostFindingsApart = 2;
constexpr std::size_t kMostChangesNamed = 6;

/// Each variable's domain transition graph: how the rules change it, whatever else they need.
class DomainTransitions {
 public:
  DomainTransitions(const World& world, const FlatTask& flat, Effort& effort)
      : world_(world), links_(world.variables.size()) {
    for (const VariableId variable : world.variables.ids()) {
      for (const Value value : flat.possible[variable])
        links_[variable].emplace_back(value, any_value(variable));
    }
    for (const Rule& rule : flat.rules) {
      for (const auto& [variable, to] : rule.writes) {
        effort.spend(1);
        const Values& sources = flat.allowed(rule.guard, variable);
        const bool is_from_all = sources.size() == flat.possible[variable].size();
        for (const Value from : is_from_all ? Values{any_value(variable)} : sources)
          links_[variable].emplace_back(from, to);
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
    std::vector<bool> is_later(onward.size());
    is_later[from] = true;
    is_later = reachable_from(is_later, [&](std::size_t value) { return onward[value]; });
    Values later;
    for (Value value = 0; value < any_value(variable); ++value) {
      if (is_later[value]) later.push_back(value);
    }
    return later;
  }

 private:
  /// A node that every value leads to, so that a rule which applies at all of them is one link.
  [[nodiscard]] Value any_value(VariableId variable) const {
    return static_cast<Value>(world_.domain(variable).size());
  }

  const World& world_;
  IdVector<VariableId, Links> links_;
  std::map<VariableId, std::vector<std::size_t>> components_;
};

class WinChain : protected MapBuilder {
 public:
  using MapBuilder::MapBuilder;

 protected:
  /// From the last box to the next, which comes after `moves` of the win. The last `named` are spelled out.
  void add_win_edge(std::size_t moves, std::size_t named = 1) {
    Strings label =
        box_lines(separated(labels_of(world_, Trace(&win_[moves - named], &win_[moves - 1] + 1)), ", "));
    if (const std::size_t between = moves - named - std::exchange(moves_drawn_, moves); between > 0)
      label.insert(label.begin(), counted(between, "move") + ", then");
    map_.edges.push_back({map_.nodes.size() - 1, map_.nodes.size(), Edge::Kind::win, std::move(label)});
  }

  const std::vector<State> along_ = states_on(win_);
  const std::size_t findings_ = std::min(report_.findings.size(), (max_nodes_ - 3) / 2);
  std::size_t moves_drawn_ = 0;
};

class MilestonesView : WinChain {
 public:
  using WinChain::WinChain;

  Map draw() && {
    map_.key.node = "the states that have come so far. More states make a larger box.";
    std::vector<const EndingRoute*> others;
    for (std::size_t i = 0; report_.endings && i < report_.endings->size(); ++i) {
      const EndingRoute& route = (*report_.endings)[i];
      if (route.path && !route.path->empty() && &world_.endings[i] != ending_of(world_, along_.back()))
        others.push_back(&route);
    }
    const auto side_endings = first_few(others, (max_nodes_ - 3) / 4);
    find_milestones(std::min(kMostMilestones, max_nodes_ - 3 - findings_ - side_endings.size()));
    note_left_out(others.size() - side_endings.size(), "other ending");
    note_left_out(report_.findings.size() - findings_, "later finding");
    const Quotient quotient = space_->quotient(groups_, false).value_or(Quotient());
    for (std::size_t stage = 0; stage <= milestones_.size(); ++stage) add_stage(stage, quotient);
    if (report_.win_path && !win_.empty()) add_win();
    if (!report_.endings && report_.counts.loss_states > 0U) {
      map_.folded.emplace_back("The moves that lose are not drawn.");
      set_states(map_.nodes.emplace_back(Node{Node::Kind::lost}), *report_.counts.loss_states);
    }
    if (!side_endings.empty())
      map_.folded.emplace_back("Another ending is drawn from where its shortest route leaves off.");
    for (const EndingRoute* route : side_endings) add_side_ending(*route);
    for (std::size_t number = 0; number < findings_; ++number) add_trap(number);
    size_by_states();
    return std::move(map_);
  }

 private:
  /// After so many moves of the win, this variable can never have its old value again, whatever the guards.
  struct Milestone {
    std::size_t moves;
    VariableId variable;
  };

  void find_milestones(std::size_t most) {
    DomainTransitions transitions(world_, *flat_, effort_);
    std::vector<Milestone> all;
    for (std::size_t moves = 1; moves < win_.size(); ++moves) {
      budget_.require();
      for (const VariableId variable : world_.variables.ids()) {
        const Value from = along_[moves - 1][variable];
        const Value to = along_[moves][variable];
        if (from == to || !is_telling_[variable] || transitions.may_undo(variable, from, to)) continue;
        all.push_back({moves, variable});
        break;
      }
    }
    milestones_ = evenly_sampled(all, most);
    for (const auto& [moves, variable] : milestones_)
      groups_.push_back({{variable, transitions.later_values(variable, along_[moves][variable]), true}});
    const std::string which = all.size() <= most ? "the" : fmt::format("{} of the {}", most, all.size());
    map_.folded = {"Folded: the stages are too many to draw, so states are grouped by the first of " + which +
                   " lasting moves of this win that they have not yet made."};
    if (all.empty())
      map_.folded = {"Folded: no move of a win is plainly lasting, so all safe states are drawn as one."};
  }

  void add_stage(std::size_t stage, const Quotient& quotient) {
    if (stage > 0) add_win_edge(milestones_[stage - 1].moves);
    const State& entry = along_[moves_drawn_];
    const Fate fate = fate_of(entry);
    Node node{.kind = kind_of(fate), .is_start = stage == 0};
    if (stage > 0) node.lines = differences(world_, along_[moves_drawn_ - 1], entry, is_telling_);
    const bool names_room = room_ && (node.lines.empty() || milestones_[stage - 1].variable == room_);
    const Strings place = box_lines(names_room ? "in " + room_in(entry) : "");
    node.lines.insert(node.lines.begin(), place.begin(), place.end());
    if (!node.lines.empty()) {
      node.heading = node.lines.front();
      node.lines.erase(node.lines.begin());
    }
    for (const Quotient::Part& part : quotient.parts) {
      if (part.group == stage && part.fate == fate) set_states(node, part.states);
    }
    map_.nodes.push_back(std::move(node));
  }

  static Strings ending_lines(const std::string& id, std::size_t moves) {
    return box_lines(in_quotes(id) + ", in " + counted(moves, "move"));
  }

  void add_win() {
    add_win_edge(win_.size());
    Node& node = map_.nodes.emplace_back(Node{Node::Kind::won});
    if (report_.endings) node.lines = ending_lines(ending_of(world_, along_.back())->id, win_.size());
    if (!report_.endings && report_.counts.win_states) set_states(node, *report_.counts.win_states);
  }

  /// The stage from which the last move of `trace` is made.
  [[nodiscard]] std::size_t last_stage_of(const Trace& trace) const {
    return group_of(groups_, replay(world_, world_.start, Trace(trace.begin(), trace.end() - 1)));
  }

  void add_side_ending(const EndingRoute& route) {
    // What the route achieves that the win does not tells the two apart.
    const State end = replay(world_, world_.start, route.choices);
    IdVector<VariableId, bool> is_own(end.size());
    for (const Test& test : ending_of(world_, end)->when) is_own[test.variable] = true;
    Node node{route.won ? Node::Kind::won : Node::Kind::lost, "", ending_lines(route.id, route.path->size())};
    append_all(node.lines, differences(world_, along_.back(), end, is_own));
    const bool is_answer = route.path->size() > 1 && world_.actions[route.choices.back().action].is_answer;
    const Strings label = box_lines(separated(std::span(*route.path).last(is_answer ? 2 : 1), ", "));
    map_.edges.push_back({last_stage_of(route.choices), map_.nodes.size(), Edge::Kind::one_way, label});
    map_.nodes.push_back(std::move(node));
  }

  void add_trap(std::size_t number) {
    budget_.require();
    const Finding& finding = report_.findings[number];
    if (finding.fatal.empty()) return map_.nodes.push_back(finding_node(number));
    const Finding::Fatal& move = finding.fatal.front();
    const std::string where = move.rooms.empty() || !finding.names_room ? "" : " in " + move.rooms.front();
    add_finding(number, last_stage_of(finding.choices),
                or_others(box_lines(move.action + where), finding.fatal.size()));
    if (number == 0) map_.folded.emplace_back("A finding is drawn from where its shortest trace goes wrong.");
  }

  std::vector<Milestone> milestones_;
  std::vector<Condition> groups_;  ///< Each holds just where its milestone has not been passed.
};

class ItineraryView : WinChain {
 public:
  using WinChain::WinChain;

  Map draw() && {
    map_.key.node = "where this win settles something: it stays so to the end";
    map_.folded = {
        "The states were not all seen, so this is the course of one win. Others may take another order."};
    find_stops(std::min(kMostStops, max_nodes_ - 1 - findings_));
    map_.nodes.push_back({.heading = room_in(world_.start), .is_start = true});
    for (const std::size_t moves : stops_) add_stop(moves);
    map_.nodes.back().lines.push_back("in " + counted(win_.size(), "move"));
    if (findings_ > 0) add_findings();
    note_left_out(report_.findings.size() - findings_, "later finding");
    return std::move(map_);
  }

 private:
  /// What a move brings about for good.
  struct Settled {
    Strings subgoals;
    Strings changes;
  };

  /// After how many moves `condition` holds to the end: 0 if it always does, or fails at the end.
  [[nodiscard]] std::size_t moves_to_settle(const Condition& condition) const {
    budget_.require();
    std::size_t since = along_.size();
    while (since > 0 && holds(condition, along_[since - 1])) --since;
    return since == along_.size() ? 0 : since;
  }

  /// A stop is some moves that settle something, with no walk between them.
  void find_stops(std::size_t most) {
    settled_[win_.size()] = {};
    for (const Subgoal& subgoal : world_.subgoals) {
      if (const std::size_t moves = moves_to_settle(subgoal.when))
        settled_[moves].subgoals.push_back(bare(subgoal.name));
    }
    for (const VariableId id : world_.variables.ids()) {
      const Variable& variable = world_.variables[id];
      // Beside subgoals, it is no news where the tools were left.
      const bool is_slight = variable.role == Role::room || variable.role == Role::mark ||
                             (variable.is_thing() && !world_.subgoals.empty()) ||
                             std::ranges::count(world_.subgoals, variable.name, &Subgoal::name) > 0;
      const Test last{id, {along_.back()[id]}};
      if (!is_slight && along_.back()[id] != world_.start[id])
        settled_[moves_to_settle({last})].changes.push_back(brief_words(world_, last));
    }
    std::vector<std::size_t> all;
    for (const auto& entry : settled_) {
      if (all.empty() || has_walk(all.back(), entry.first)) all.emplace_back();
      all.back() = entry.first;
    }
    stops_.resize(std::min(most, all.size()));
    for (std::size_t i = 0; i < all.size(); ++i) stops_[i * stops_.size() / all.size()] = all[i];
    if (stops_.size() < all.size())
      map_.folded.push_back(
          fmt::format("Folded: its {} share {} boxes.", counted(all.size(), "stop"), stops_.size()));
  }

  [[nodiscard]] bool has_walk(std::size_t from, std::size_t to) const {
    for (std::size_t moves = from; room_ && moves < to; ++moves) {
      if (along_[moves][*room_] != along_[moves + 1][*room_]) return true;
    }
    return !room_;
  }

  void add_stop(std::size_t moves) {
    Settled here;
    for (auto one = settled_.upper_bound(moves_drawn_); one != settled_.upper_bound(moves); ++one) {
      append_all(here.subgoals, one->second.subgoals);
      append_all(here.changes, one->second.changes);
    }
    add_win_edge(moves, world_.actions[win_[moves - 1].action].is_answer && moves > moves_drawn_ + 1 ? 2 : 1);
    Node& node = map_.nodes.emplace_back(Node{kind_of(fate_of(along_[moves])), room_in(along_[moves])});
    node.lines = box_lines(some_of(here.changes, kMostChangesNamed));
    if (!here.subgoals.empty())
      append_all(node.lines,
                 box_lines(fmt::format("★ {}: {}", world_.glossary.achieved, listed(here.subgoals))));
  }

  /// The box that the win has last left when it first comes to `room`; the start if it never does.
  [[nodiscard]] std::size_t box_before(const std::string& room) const {
    const auto is_there = [&](const State& state) { return world_.domain(*room_)[state[*room_]].id == room; };
    const std::size_t moves = position_of(along_, is_there) % along_.size();
    return std::min(position_of(stops_, [&](std::size_t stop) { return stop > moves; }), stops_.size() - 1);
  }

  void add_findings() {
    map_.folded.emplace_back(
        "A finding is drawn from where the win first comes to the room of its fatal move.");
    if (report_.root_causes() > 0) map_.nodes.push_back(finding_node(0));
    std::map<std::size_t, std::vector<std::size_t>> by_box;
    for (std::size_t number = report_.root_causes(); number < findings_; ++number) {
      const Strings& rooms = report_.findings[number].fatal.front().rooms;
      by_box[room_ && !rooms.empty() ? box_before(rooms.front()) : 0].push_back(number);
    }
    for (const auto& [box, numbers] : by_box) {
      // Many boxes side by side would make the map too wide to read, so they are lines of one.
      const bool is_list = numbers.size() > kMostFindingsApart;
      if (is_list)
        add_finding(numbers.front(), box, {}) = {Node::Kind::stuck, counted(numbers.size(), "finding")};
      for (const std::size_t number : numbers) {
        const Finding& finding = report_.findings[number];
        const std::string& action = finding.fatal.front().action;
        const std::string loss = loss_words(finding);
        if (is_list) {
          map_.nodes.back().lines.push_back(
              spaced({fmt::format("{}:", number + 1 - report_.root_causes()), in_quotes(action), loss}));
        } else {
          Node& node = add_finding(number, box, or_others(box_lines(action), finding.fatal.size()));
          if (!loss.empty()) node.lines = box_lines(loss);
        }
      }
    }
  }

  std::map<std::size_t, Settled> settled_;  ///< By the number of moves made.
  std::vector<std::size_t> stops_;          ///< Likewise.
};

}  // namespace

Map milestones_view(const ViewInput& input) { return MilestonesView(input).draw(); }

Map itinerary_view(const ViewInput& input) { return ItineraryView(input).draw(); }

}  // namespace clew

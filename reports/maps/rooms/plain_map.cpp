#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "engine/transform/merging.hpp"
#include "reports/maps/layout/compass.hpp"
#include "reports/maps/layout/tidying.hpp"
#include "reports/maps/rooms/state_counts.hpp"
#include "reports/maps/rooms/ways.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

constexpr std::size_t kRoomWidth = 22;
constexpr std::size_t kMostThingsNamed = 4;
constexpr std::size_t kMostNeedsNamed = 3;
constexpr std::size_t kMostAlarms = 2;
constexpr std::size_t kMostLabelLines = 5;
// A verb that moves the player from more rooms than this is noted where it leads, and has no arrows.
constexpr std::size_t kMostSourcesDrawn = 3;

struct Exit {
  ActionId action;
  Value from;
  Value to;
  const Case* option;
};

class RoomsView {
 public:
  RoomsView(const Scene& scene, VariableId room) : scene_(scene), world_(scene.world), room_(room) {
    for (Value value = 0; value < world_.domain(room).size(); ++value)
      by_id_.try_emplace(id_of(value), value);
    if (scene.solution != nullptr) met_ = scene.solution->features_met();
    map_ = scene.blank("rooms", "The rooms and their exits");
    map_.key = {
        fmt::format("a room, with the things that {} there{}", scene.report.after ? "are now" : "start",
                    world_.front_end ? ", and ◆ its encounter" : ""),
        "a way there and back; a hollow head and brackets are the way back", "a one-way exit"};
    for (const Finding& finding : scene.report.findings) {
      for (const Finding::Fatal& move : finding.fatal) {
        for (const std::string& from : move.rooms) fatal_.emplace(move.action_id, from);
      }
    }
  }

  Map draw(std::size_t max_nodes) && {
    find_exits();
    group(max_nodes);
    find_contents();
    for (const std::vector<Value>& rooms : groups_) map_.nodes.push_back(node_for(rooms));
    add_shares(scene_, groups_, map_);
    add_edges();
    add_alarms();
    return std::move(map_);
  }

 private:
  [[nodiscard]] const std::string& id_of(Value room) const { return world_.domain(room_)[room].id; }

  /// Where an action can be taken, even if the player can never get there.
  [[nodiscard]] std::set<Value> sources_of(ActionId id) const {
    std::set<Value> rooms;
    for (const Test& test : world_.actions[id].offered) {
      if (test.variable == room_ && !test.negated) return {test.values.begin(), test.values.end()};
    }
    if (!scene_.flat) {
      for (const Case& option : world_.actions[id].cases) {
        const Values some = rooms_where(world_, world_.actions[id], option);
        rooms.insert(some.begin(), some.end());
      }
      return rooms;
    }
    const std::vector<Rule>& rules = scene_.flat->rules;
    for (auto rule = std::ranges::lower_bound(rules, id, {}, &Rule::action);
         rule != rules.end() && rule->action == id; ++rule) {
      const Values& some = scene_.flat->allowed(rule->guard, room_);
      if (written(*rule, room_)) rooms.insert(some.begin(), some.end());
    }
    return rooms;
  }

  void find_exits() {
    std::map<std::pair<std::string, Value>, std::map<Value, Exit>> detours;
    for (const ActionId id : world_.actions.ids()) {
      scene_.effort.budget().require();
      // The last case that leads to a room has its plain lock; earlier ones add what else happens there.
      std::map<Value, const Case*> targets;
      for (const Case& option : world_.actions[id].cases) {
        for (const Outcome& outcome : option.outcomes) {
          const auto moves = [&](const Step& step) {
            return step.kind == Step::Kind::set && step.variable == room_;
          };
          const auto last = std::find_if(outcome.steps.rbegin(), outcome.steps.rend(), moves);
          if (last == outcome.steps.rend()) continue;
          if (option.detour.empty()) targets[last->value] = &option;
          for (const Value from : option.detour.empty() ? std::set<Value>() : sources_of(id)) {
            const Exit exit{id, from, last->value, &option};
            const auto [known, is_new] = detours[{option.detour, exit.to}].try_emplace(from, exit);
            if (fatal_.contains({id, id_of(from)})) known->second = exit;
          }
        }
      }
      const std::set<Value> sources = targets.empty() ? std::set<Value>() : sources_of(id);
      for (const auto& [to, option] : targets) {
        if (sources.size() > kMostSourcesDrawn) {
          arrivals_.emplace(to, in_quotes(world_.actions[id].label));
          continue;
        }
        for (const Value from : sources) exits_.push_back({id, from, to, option});
      }
    }
    for (const Exit& exit : exits_) note_if_open(exit);
    for (const auto& [kind, by_source] : detours) {
      if (by_source.size() > kMostSourcesDrawn) {
        arrivals_.emplace(kind.second, kind.first);
        continue;
      }
      for (const auto& [from, detour] : by_source) add_detour(detour);
    }
  }

  /// One that only goes where an exit does would be clutter.
  void add_detour(const Exit& detour) {
    if (!open_exits_.contains({detour.from, detour.to})) note_if_open(exits_.emplace_back(detour));
  }

  void note_if_open(const Exit& exit) {
    if (exit.option->when.empty()) open_exits_.emplace(exit.from, exit.to);
  }

  /// Rooms in the order that a walk from the start meets them, and how many exits away each is.
  std::vector<Value> walk() {
    const std::size_t rooms = world_.domain(room_).size();
    std::vector<std::vector<Value>> onward(rooms);
    for (const Exit& exit : exits_) onward[exit.from].push_back(exit.to);
    depths_.assign(rooms, SIZE_MAX);
    std::vector<Value> order;
    for (std::size_t seed = 0, next = 0; seed <= rooms; ++seed) {
      const Value first = seed == 0 ? world_.start[room_] : static_cast<Value>(seed - 1);
      if (depths_[first] == SIZE_MAX) depths_[order.emplace_back(first)] = 0;
      for (; next < order.size(); ++next) {
        for (const Value to : onward[order[next]]) {
          if (depths_[to] == SIZE_MAX) depths_[order.emplace_back(to)] = depths_[order[next]] + 1;
        }
      }
    }
    return order;
  }

  [[nodiscard]] bool is_unreached(Value room) const {
    const auto& unreachable = scene_.report.unreachable_rooms;
    return unreachable && std::ranges::binary_search(*unreachable, id_of(room));
  }

  void group(std::size_t max_nodes) {
    const std::vector<Value> order = walk();
    for (const Value room : order) groups_.push_back({room});
    if (groups_.size() > max_nodes) {
      std::map<Value, Value> first_of_zone;
      for (const Value room : order) first_of_zone[room] = room;
      for (const Values& zone : scene_.flat ? zones_of(*scene_.flat, scene_.effort) : std::vector<Values>()) {
        for (const Value room : zone) first_of_zone[room] = zone.front();
      }
      std::map<Value, std::size_t> zones;
      std::vector<Value> unreached;
      groups_.clear();
      for (const Value room : order) {
        if (!is_unreached(room) && zones.try_emplace(first_of_zone.at(room), groups_.size()).second)
          groups_.emplace_back();
        (is_unreached(room) ? unreached : groups_[zones.at(first_of_zone.at(room))]).push_back(room);
      }
      const std::size_t most = max_nodes - (unreached.empty() ? 0 : 1);
      map_.folded.push_back(
          fmt::format("Folded: of the {}, those that the player can always walk between share a box{}.",
                      counted(order.size(), "room"),
                      groups_.size() > most ? ", and so do those about as far from the start" : ""));
      std::vector<std::vector<Value>> fewer(std::min(groups_.size(), most));
      for (std::size_t i = 0; i < groups_.size(); ++i) {
        std::vector<Value>& rooms = fewer[i * fewer.size() / groups_.size()];
        rooms.insert(rooms.end(), groups_[i].begin(), groups_[i].end());
      }
      if (!unreached.empty()) fewer.push_back(unreached);
      groups_ = std::move(fewer);
    }
    group_of_.resize(order.size());
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      for (const Value room : groups_[i]) group_of_[room] = i;
    }
  }

  void find_contents() {
    things_.resize(group_of_.size());
    events_.resize(group_of_.size());
    for (const VariableId id : world_.variables.ids()) {
      const Variable& variable = world_.variables[id];
      if (variable.role == Role::place && world_.start[id] < things_.size())
        things_[world_.start[id]].push_back(variable.id);
      if (variable.role == Role::floor && world_.start[id] != 0)
        things_[variable.room].push_back(world_.variables[variable.thing].id);
    }
    for (const Feature& feature : world_.features) {
      if (feature.kind != Feature::Kind::event) continue;
      for (const FeatureId need : feature.needs) {
        const auto room = by_id_.find(world_.features[need].id);
        // An event that only has its room's name says nothing.
        if (room == by_id_.end() || room->first == feature.id) continue;
        std::vector<const Feature*>& events = events_[room->second];
        if (events.empty() || events.back() != &feature) events.push_back(&feature);
      }
    }
  }

  [[nodiscard]] Node node_for(const std::vector<Value>& rooms) const {
    Node node{is_unreached(rooms.front()) ? Node::Kind::unreached : Node::Kind::plain,
              scene_.name_rooms(rooms)};
    node.is_start = rooms.front() == world_.start[room_];
    for (const Value room : rooms) node.rooms.push_back(id_of(room));
    if (rooms.size() == 1) {
      const Value room = rooms.front();
      if (!things_[room].empty()) node.lines = wrapped(some_of(things_[room], kMostThingsNamed), kRoomWidth);
      for (const Feature* event : events_[room]) node.lines.push_back("◆ " + event->id);
    }
    if (const auto arrival = arrivals_.find(rooms.front()); arrival != arrivals_.end()) {
      for (std::string& line : wrapped(arrival->second + " leads here", kRoomWidth))
        node.lines.push_back(std::move(line));
    }
    return node;
  }

  [[nodiscard]] std::string need_words(const Test& test) const {
    const Variable& variable = world_.variables[test.variable];
    const DomainValue& value = world_.domain(test.variable)[test.values.empty() ? 0 : test.values.front()];
    if (variable.role == Role::flag)
      return ((test.values == Values{0}) != test.negated ? "not " : "") + variable.id;
    if (value.kind == DomainValue::Kind::carried) return (test.negated ? "no " : "") + variable.id;
    if (variable.role == Role::counter ||
        (variable.role == Role::choice && test.values.size() > 1 && !test.negated)) {
      const Domain& values = world_.domain(test.variable);
      return test.values.size() > 1
                 ? fmt::format("{} {} to {}", variable.id, value.id, values[test.values.back()].id)
                 : fmt::format("{} {}", variable.id, value.id);
    }
    if (variable.role == Role::choice)
      return fmt::format("{} {} {}", variable.id, test.negated ? "≠" : "=", value.id);
    return fmt::format("{} {}in {}", variable.id, test.negated ? "not " : "", value.id);
  }

  /// "north" of "go north"; nothing of "go to hall", which the arrow says.
  [[nodiscard]] std::string direction_of(const Exit& exit) const {
    const Action& action = world_.actions[exit.action];
    if (!exit.option->detour.empty()) return exit.option->detour;
    if (action.object) return action.label;
    const std::string word = action.label.substr(action.label.find(' ') + 1);
    return !bearing_of(word) && (word == id_of(exit.to) || (action.automatic && word == id_of(exit.from)) ||
                                 word == "to " + id_of(exit.to))
               ? ""
               : word;
  }

  [[nodiscard]] Edge edge_for(const Exit& exit) const {
    Edge edge{group_of_[exit.from], group_of_[exit.to]};
    edge.leads_deeper = depths_[groups_[edge.to].front()] > depths_[groups_[edge.from].front()];
    if (const std::string direction = direction_of(exit); !direction.empty())
      edge.label = box_lines(direction);
    std::vector<std::string> needs;
    // What the game does by itself is offered only when it can happen, so that is its lock.
    const Action& action = world_.actions[exit.action];
    for (const Test& test : action.automatic&& world_.own_room() ? action.offered : exit.option->when) {
      const bool is_told = scene_.is_telling[test.variable] && (!action.automatic || test.variable != room_);
      if (is_told && world_.variables[test.variable].role != Role::mark && exit.option->detour.empty())
        needs.push_back(need_words(test));
    }
    edge.is_locked = !needs.empty();
    if (edge.is_locked) {
      for (std::string& line : wrapped("needs " + some_of(needs, kMostNeedsNamed), kRoomWidth))
        edge.label.push_back(std::move(line));
    }
    if (is_unreached(exit.from) || is_unreached(exit.to) ||
        std::ranges::any_of(exit.option->shows,
                            [&](FeatureId feature) { return !met_.empty() && !met_[feature]; }))
      edge.kind = Edge::Kind::never;
    // An action may lead to several rooms, and be fatal in only some.
    const Node& target = map_.nodes[edge.to];
    const bool may_strand = edge.kind != Edge::Kind::never && (!target.states || target.stuck_share > 0);
    if (may_strand && fatal_.contains({exit.action, id_of(exit.from)})) edge.kind = Edge::Kind::fatal;
    return edge;
  }

  /// Makes one arrow of two exits between the same boxes.
  static void join(Edge& known, Edge other) {
    if (other.kind > known.kind) std::swap(known, other);
    const bool is_real = other.kind != Edge::Kind::never;
    known.is_locked = known.is_locked && (other.is_locked || !is_real);
    if (other.label == known.label || known.label.size() > kMostLabelLines) return;
    if (other.label.empty()) other.label = {"another way"};
    if (!is_real && known.kind != Edge::Kind::never) other.label.back() += " (never)";
    other.label.front().insert(0, "or ");
    if (known.label.size() + other.label.size() > kMostLabelLines) other.label = {"or other ways"};
    known.label.insert(known.label.end(), other.label.begin(), other.label.end());
  }

  void add_edges() {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> between;
    std::vector<Passage> passages;
    for (const Exit& exit : exits_) {
      scene_.effort.spend(16);
      Edge edge = edge_for(exit);
      if (edge.from == edge.to) {
        if (groups_[edge.from].size() == 1)
          map_.nodes[edge.from].lines.push_back((exit.option->detour.empty()
                                                     ? in_quotes(world_.actions[exit.action].label)
                                                     : exit.option->detour) +
                                                " leads back here");
        continue;
      }
      if (edge.kind == Edge::Kind::fatal) drawn_fatal_.emplace(exit.action, id_of(exit.from));
      const auto [entry, is_new] = between.try_emplace({edge.from, edge.to}, map_.edges.size());
      if (is_new) {
        passages.push_back({edge.from, edge.to, bearing_of(direction_of(exit))});
        map_.edges.push_back(std::move(edge));
      } else {
        join(map_.edges[entry->second], std::move(edge));
      }
    }
    for (Edge& edge : map_.edges) {
      const auto back = between.find({edge.to, edge.from});
      if (edge.kind == Edge::Kind::one_way && back != between.end() &&
          map_.edges[back->second].kind != Edge::Kind::never)
        edge.kind = Edge::Kind::undoable;
    }
    // With few bearings, a grid would be guesswork, and Graphviz does better.
    const auto bearings = static_cast<std::size_t>(std::ranges::count_if(
        passages, [](const Passage& one) { return one.bearing && one.bearing->is_exact; }));
    if (bearings == 0 || 4 * bearings < passages.size() || !map_.folded.empty()) return;
    Budget& budget = scene_.effort.budget();
    const std::vector<Cell> cells = tidied(lay_out(groups_.size(), passages, 0, budget), passages, budget);
    for (std::size_t i = 0; i < cells.size(); ++i) map_.nodes[i].cell = cells[i];
    bool all_fit = true;
    for (std::size_t i = 0; i < passages.size(); ++i) {
      const auto& [from, to, bearing] = passages[i];
      if (!bearing || !bearing->is_exact) continue;
      const bool fits = (cells[to].x <=> cells[from].x) == (bearing->step.x <=> 0) &&
                        (cells[to].y <=> cells[from].y) == (bearing->step.y <=> 0);
      all_fit = all_fit && fits;
      // The arrow says it, unless it stands for several exits.
      std::vector<std::string>& label = map_.edges[i].label;
      if (fits &&
          std::ranges::none_of(label, [](const std::string& line) { return line.starts_with("or "); }))
        label.erase(label.begin());
    }
    map_.subtitle += all_fit ? "; north is up" : "; north is up, except where an exit is labelled otherwise";
  }

  /// A finding's first move, and each other that is no arrow, is named in the room where it soonest goes
  /// wrong.
  void add_alarms() {
    std::map<std::size_t, std::vector<std::string>> actions;
    for (const Finding& finding : scene_.report.findings) {
      for (const Finding::Fatal& move : finding.fatal) {
        if (&move != &finding.fatal.front() && drawn_fatal_.contains({move.action_id, move.rooms.front()}))
          continue;
        actions[group_of_[by_id_.at(move.rooms.front())]].push_back(in_quotes(move.action));
      }
    }
    for (const auto& [node, labels] : actions) {
      for (std::string& line : box_lines("✖ fatal: " + some_of(labels, kMostAlarms)))
        map_.nodes[node].alarms.push_back(std::move(line));
    }
  }

  const Scene& scene_;
  const World& world_;
  VariableId room_;
  IdVector<FeatureId, bool> met_;
  Map map_;
  std::set<std::pair<ActionId, std::string>> fatal_;
  std::set<std::pair<ActionId, std::string>> drawn_fatal_;
  std::unordered_map<std::string_view, Value> by_id_;
  std::vector<Exit> exits_;
  std::set<std::pair<Value, Value>> open_exits_;
  std::vector<std::vector<std::string>> things_;
  std::vector<std::vector<const Feature*>> events_;
  std::map<Value, std::string> arrivals_;
  std::vector<std::size_t> depths_;
  std::vector<std::vector<Value>> groups_;
  std::vector<std::size_t> group_of_;
};

}  // namespace

Map rooms_view(const Scene& scene, std::size_t max_nodes) {
  if (!scene.room) return scene.blank("rooms", "This world has no rooms");
  std::optional<Map> wall = wall_view(scene, max_nodes);
  return wall ? std::move(*wall) : RoomsView(scene, *scene.room).draw(max_nodes);
}

}  // namespace clew

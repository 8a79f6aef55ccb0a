#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>

#include "engine/transform/merging.hpp"
#include "reports/maps/rooms/room_index.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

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

class RoomsView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  Map draw() && {
    map_.subtitle = room_ ? "The rooms and their exits" : "This world has no rooms";
    if (!room_) return std::move(map_);
    map_.key = {fmt::format("a room, with the things that {} there{}", report_.after ? "are now" : "start",
                            world_.front_end ? ", and ◆ its encounter" : ""),
                "a way there and back; a hollow head and brackets are the way back", "a one-way exit"};
    for (Value room = 0; room < world_.domain(*room_).size(); ++room) by_id_.try_emplace(id_of(room), room);
    if (space_ != nullptr) met_ = space_->features_met();
    for (const Finding& finding : report_.findings) {
      for (const Finding::Fatal& move : finding.fatal) {
        for (const std::string& from : move.rooms) fatal_.emplace(move.action_id, from);
      }
    }
    find_exits();
    group_rooms();
    add_nodes();
    count_states_in(groups_);
    place_on_grid(add_edges());
    add_alarms();
    return std::move(map_);
  }

 private:
  [[nodiscard]] const std::string& id_of(Value room) const { return world_.domain(*room_)[room].id; }

  /// Where an action can be taken, even if the player can never get there.
  [[nodiscard]] std::set<Value> sources_of(ActionId id) const {
    for (const Test& test : world_.actions[id].offered) {
      if (test.variable == *room_ && !test.negated) return {test.values.begin(), test.values.end()};
    }
    std::set<Value> rooms;
    if (flat_ == nullptr) {
      for (const Case& option : world_.actions[id].cases) {
        const Values some = rooms_where(world_, world_.actions[id], option);
        rooms.insert(some.begin(), some.end());
      }
      return rooms;
    }
    const std::vector<Rule>& rules = flat_->rules;
    for (auto rule = std::ranges::lower_bound(rules, id, {}, &Rule::action);
         rule != rules.end() && rule->action == id; ++rule) {
      const Values& some = flat_->allowed(rule->guard, *room_);
      if (written(*rule, *room_)) rooms.insert(some.begin(), some.end());
    }
    return rooms;
  }

  void find_exits() {
    std::map<std::pair<std::string, Value>, std::map<Value, Exit>> detours;
    for (const ActionId id : world_.actions.ids()) {
      budget_.require();
      // The last case that leads to a room has its plain lock; earlier ones add what else happens there.
      std::map<Value, const Case*> targets;
      for (const Case& option : world_.actions[id].cases) {
        for (const Outcome& outcome : option.outcomes) {
          const auto moves = [&](const Step& step) {
            return step.kind == Step::Kind::set && step.variable == *room_;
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
    // A detour that only goes where an open exit does would be clutter.
    std::set<std::pair<Value, Value>> open;
    const auto note_if_open = [&](const Exit& exit) {
      if (exit.option->when.empty()) open.emplace(exit.from, exit.to);
    };
    std::ranges::for_each(exits_, note_if_open);
    for (const auto& [kind, by_source] : detours) {
      const bool is_common = by_source.size() > kMostSourcesDrawn;
      if (is_common) arrivals_.emplace(kind.second, kind.first);
      for (const auto& [from, detour] : by_source) {
        if (!is_common && !open.contains({from, detour.to})) note_if_open(exits_.emplace_back(detour));
      }
    }
  }

  /// Rooms in the order that a walk from the start meets them, and how many exits away each is.
  Values walk() {
    const std::size_t rooms = world_.domain(*room_).size();
    std::vector<Values> onward(rooms);
    for (const Exit& exit : exits_) onward[exit.from].push_back(exit.to);
    depths_.assign(rooms, SIZE_MAX);
    Values order;
    for (std::size_t seed = 0, next = 0; seed <= rooms; ++seed) {
      const Value first = seed == 0 ? world_.start[*room_] : static_cast<Value>(seed - 1);
      if (depths_[first] == SIZE_MAX) depths_[order.emplace_back(first)] = 0;
      for (; next < order.size(); ++next) {
        for (const Value to : onward[order[next]]) {
          if (depths_[to] == SIZE_MAX) depths_[order.emplace_back(to)] = depths_[order[next]] + 1;
        }
      }
    }
    return order;
  }

  void group_rooms() {
    const Values order = walk();
    groups_ = order.size() > max_nodes_ ? fewer_groups(order)
                                        : mapped(order, [](Value room) { return Values{room}; });
    box_of_.resize(order.size());
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      for (const Value room : groups_[i]) box_of_[room] = i;
    }
  }

  std::vector<Values> fewer_groups(const Values& order) {
    std::map<Value, Value> first_of_zone;
    for (const Values& zone : flat_ != nullptr ? zones_of(*flat_, effort_) : std::vector<Values>()) {
      for (const Value room : zone) first_of_zone[room] = zone.front();
    }
    std::map<Value, std::size_t> numbers;
    std::vector<Values> zones;
    Values unreached;
    for (const Value room : order) {
      const Value first = first_of_zone.try_emplace(room, room).first->second;
      if (!is_unreached(room) && numbers.try_emplace(first, zones.size()).second) zones.emplace_back();
      (is_unreached(room) ? unreached : zones[numbers.at(first)]).push_back(room);
    }
    const std::size_t most = max_nodes_ - (unreached.empty() ? 0 : 1);
    map_.folded.push_back(
        fmt::format("Folded: of the {}, those that the player can always walk between share a box{}.",
                    counted(order.size(), "room"),
                    zones.size() > most ? ", and so do those about as far from the start" : ""));
    std::vector<Values> fewer(std::min(zones.size(), most));
    for (std::size_t i = 0; i < zones.size(); ++i)
      append_all(fewer[i * fewer.size() / zones.size()], zones[i]);
    if (!unreached.empty()) fewer.push_back(unreached);
    return fewer;
  }

  void add_nodes() {
    std::vector<Strings> things(box_of_.size());
    for (const VariableId id : world_.variables.ids()) {
      if (const auto room = starting_room(world_, id)) things[*room].push_back(thing_of(world_, id).id);
    }
    std::vector<std::vector<const Feature*>> events(box_of_.size());
    for (const Feature& feature : world_.features) {
      if (feature.kind != Feature::Kind::event) continue;
      for (const FeatureId need : feature.needs) {
        const auto room = by_id_.find(world_.features[need].id);
        // An event that only has its room's name says nothing.
        if (room != by_id_.end() && room->first != feature.id) add_once(events[room->second], &feature);
      }
    }
    for (const Values& rooms : groups_) {
      const Value first = rooms.front();
      Node& node = map_.nodes.emplace_back(
          Node{is_unreached(first) ? Node::Kind::unreached : Node::Kind::plain, name_rooms(rooms)});
      node.is_start = first == world_.start[*room_];
      node.rooms = mapped(rooms, [&](Value room) { return id_of(room); });
      if (rooms.size() == 1) {
        node.lines = wrapped(some_of(things[first], kMostThingsNamed), kRoomWidth);
        for (const Feature* event : events[first]) node.lines.push_back("◆ " + event->id);
      }
      if (arrivals_.contains(first))
        append_all(node.lines, wrapped(arrivals_[first] + " leads here", kRoomWidth));
    }
  }

  [[nodiscard]] std::string need_words(const Test& test) const {
    const Variable& variable = world_.variables[test.variable];
    const DomainValue& value = world_.domain(test.variable)[test.values.empty() ? 0 : test.values.front()];
    if (variable.role == Role::flag)
      return ((test.values == Values{0}) != test.negated ? "not " : "") + variable.id;
    if (value.kind == DomainValue::Kind::carried) return (test.negated ? "no " : "") + variable.id;
    if (variable.role == Role::counter ||
        (variable.role == Role::choice && test.values.size() > 1 && !test.negated)) {
      const std::string upper =
          test.values.size() > 1 ? " to " + world_.domain(test.variable)[test.values.back()].id : "";
      return variable.id + ' ' + value.id + upper;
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
    const bool names_a_room = word == id_of(exit.to) || word == "to " + id_of(exit.to) ||
                              (action.automatic && word == id_of(exit.from));
    return names_a_room && !bearing_of(word) ? "" : word;
  }

  [[nodiscard]] Edge edge_for(const Exit& exit) const {
    Edge edge{box_of_[exit.from], box_of_[exit.to]};
    edge.leads_deeper = depths_[groups_[edge.to].front()] > depths_[groups_[edge.from].front()];
    edge.label = box_lines(direction_of(exit));
    Strings needs;
    // What the game does by itself is offered only when it can happen, so that is its lock.
    const Action& action = world_.actions[exit.action];
    const bool is_by_itself = action.automatic && world_.own_room();
    for (const Test& test : is_by_itself ? action.offered : exit.option->when) {
      const bool is_told = is_telling_[test.variable] && (!action.automatic || test.variable != *room_);
      if (is_told && world_.variables[test.variable].role != Role::mark && exit.option->detour.empty())
        needs.push_back(need_words(test));
    }
    edge.is_locked = !needs.empty();
    if (edge.is_locked)
      append_all(edge.label, wrapped("needs " + some_of(needs, kMostNeedsNamed), kRoomWidth));
    const auto is_never_met = [&](FeatureId feature) { return !met_.empty() && !met_[feature]; };
    if (is_unreached(exit.from) || is_unreached(exit.to) ||
        std::ranges::any_of(exit.option->shows, is_never_met))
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
    append_all(known.label, other.label);
  }

  /// Gives a passage for each.
  std::vector<Passage> add_edges() {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> between;
    std::vector<Passage> passages;
    for (const Exit& exit : exits_) {
      effort_.spend(16);
      Edge edge = edge_for(exit);
      if (edge.from == edge.to) {
        const std::string& detour = exit.option->detour;
        const std::string way = detour.empty() ? in_quotes(world_.actions[exit.action].label) : detour;
        if (groups_[edge.from].size() == 1) map_.nodes[edge.from].lines.push_back(way + " leads back here");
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
    return passages;
  }

  void place_on_grid(const std::vector<Passage>& passages) {
    // With few bearings, a grid would be guesswork, and Graphviz does better.
    const auto bearings = static_cast<std::size_t>(std::ranges::count_if(
        passages, [](const Passage& one) { return one.bearing && one.bearing->is_exact; }));
    if (bearings == 0 || 4 * bearings < passages.size() || !map_.folded.empty()) return;
    const std::vector<Cell> cells = tidy_layout(groups_.size(), passages, budget_);
    for (std::size_t i = 0; i < cells.size(); ++i) map_.nodes[i].cell = cells[i];
    bool all_fit = true;
    for (std::size_t i = 0; i < passages.size(); ++i) {
      const auto& [from, to, bearing] = passages[i];
      if (!bearing || !bearing->is_exact) continue;
      const bool fits = compass_letters(cells[to] - cells[from]) == compass_letters(bearing->step);
      all_fit = all_fit && fits;
      // The arrow says it, unless it stands for several exits.
      Strings& label = map_.edges[i].label;
      if (fits &&
          std::ranges::none_of(label, [](const std::string& line) { return line.starts_with("or "); }))
        label.erase(label.begin());
    }
    map_.subtitle += all_fit ? "; north is up" : "; north is up, except where an exit is labelled otherwise";
  }

  /// A finding's first move, and each other that is no arrow, is named in the room where it soonest goes
  /// wrong.
  void add_alarms() {
    std::map<std::size_t, Strings> actions;
    for (const Finding& finding : report_.findings) {
      for (const Finding::Fatal& move : finding.fatal) {
        if (&move != &finding.fatal.front() && drawn_fatal_.contains({move.action_id, move.rooms.front()}))
          continue;
        actions[box_of_[by_id_.at(move.rooms.front())]].push_back(in_quotes(move.action));
      }
    }
    for (const auto& [node, labels] : actions)
      map_.nodes[node].alarms = box_lines("✖ fatal: " + some_of(labels, kMostAlarms));
  }

  IdVector<FeatureId, bool> met_;
  std::set<std::pair<ActionId, std::string>> fatal_;
  std::set<std::pair<ActionId, std::string>> drawn_fatal_;
  std::unordered_map<std::string_view, Value> by_id_;
  std::vector<Exit> exits_;
  std::map<Value, std::string> arrivals_;
  std::vector<std::size_t> depths_;
  std::vector<Values> groups_;
  std::vector<std::size_t> box_of_;
};

}  // namespace

Map rooms_view(const ViewInput& input) {
  std::optional<Map> wall = wall_view(input);
  return wall ? std::move(*wall) : RoomsView(input).draw();
}

}  // namespace clew

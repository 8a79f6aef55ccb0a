// The rooms of a large world as a player would chart them. A way is a line, a note in its room, or an entry
// in the table of a maze.

#include <fmt/format.h>
#include <boost/pending/disjoint_sets.hpp>

#include <set>

#include "reports/maps/rooms/room_index.hpp"
#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using BoxPair = std::pair<std::size_t, std::size_t>;

constexpr std::size_t kFewestRoomsForAWall = 48;
// More lines to a maze would hide its neighbours.
constexpr std::size_t kMostLinesToAMaze = 4;
constexpr std::size_t kMostNotesListed = 5;
constexpr std::size_t kMostFindingsListed = 48;

void add_note(Strings& notes, const std::string& note) {
  if (!note.empty()) add_once(notes, note);
}

void shorten(Strings& items) {
  if (items.size() <= kMostNotesListed) return;
  items[kMostNotesListed - 1] = fmt::format("and {} more", items.size() - kMostNotesListed + 1);
  items.resize(kMostNotesListed);
}

std::string shortened_list(Strings items) {
  shorten(items);
  return spaced(std::move(items), ", ");
}

/// "2, 5–7" of rising numbers.
std::string in_runs(const std::vector<std::size_t>& numbers) {
  Strings runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(numbers[first])
                                 : fmt::format("{}–{}", numbers[first], numbers[last]));
  }
  return spaced(runs, ", ");
}

/// Tells the findings in a table, and marks each in the room where it soonest goes wrong.
void add_findings_table(const Report& report, const RoomIndex& places, Map& map) {
  Map::Inset table{"Ways to get stuck"};
  std::map<std::size_t, std::vector<std::size_t>> numbers;
  const std::span<const Finding> traps = report.traps();
  for (const Finding& finding : first_few(traps, kMostFindingsListed)) {
    const std::size_t number = table.rows.size() + 1;
    const Finding::Fatal& move = finding.fatal.front();
    std::string what = in_quotes(move.action);
    const auto is_its_room = [&](const DomainValue& room) {
      return !move.rooms.empty() && room.id == move.rooms.front();
    };
    if (const std::size_t room = position_of(places.names, is_its_room); room < places.names.size()) {
      const auto holds_it = [&](const Map::Node& node) {
        return std::ranges::count(node.rooms, move.rooms.front()) > 0;
      };
      numbers[position_of(map.nodes, holds_it)].push_back(number);
      what += " at " + places.name_of(static_cast<Value>(room));
    }
    if (finding.fatal.size() > 1) what += ", or " + counted(finding.fatal.size() - 1, "other move");
    const std::string loss = loss_words(finding);
    table.rows.push_back(
        {fmt::format("✖ {}", number), spaced({what, loss.empty() ? finding.cause : loss}, ": ")});
  }
  if (traps.size() > kMostFindingsListed)
    table.rows.push_back({"", fmt::format("and {} more", traps.size() - kMostFindingsListed)});
  for (const auto& [box, some] : numbers) map.nodes[box].alarms.push_back(spaced({"✖", in_runs(some)}));
  if (!table.rows.empty()) map.insets.push_back(std::move(table));
}

class WallView : MapBuilder {
 public:
  using MapBuilder::MapBuilder;

  std::optional<Map> draw() && {
    group_rooms();
    if (!suits()) return std::nullopt;
    map_.subtitle = fmt::format("Its {} and their exits; north is up", counted(places_.names.size(), "room"));
    map_.is_for_wall = true;
    map_.key.subgoal = world_.glossary.subgoal;
    map_.nodes = mapped(groups_, [&](const Values& rooms) { return node_for(rooms); });
    count_states_in(groups_);
    choose_lines();
    add_edges();
    add_notes();
    add_maze_tables(places_, map_, budget_);
    add_findings_table(report_, places_, map_);
    place();
    return std::move(map_);
  }

 private:
  [[nodiscard]] bool suits() const {
    std::set<BoxPair> all;
    std::set<BoxPair> by_compass;
    for (const RoomWay& way : places_.ways) {
      if (!way.from || !way.to) continue;
      all.emplace(*way.from, *way.to);
      if (way.bearing && way.bearing->is_exact) by_compass.emplace(*way.from, *way.to);
    }
    return groups_.size() <= max_nodes_ && !by_compass.empty() && 4 * by_compass.size() >= all.size();
  }

  [[nodiscard]] BoxPair boxes_of(const RoomWay& way) const { return {box_of_[*way.from], box_of_[*way.to]}; }
  [[nodiscard]] bool joins_boxes(const RoomWay& way) const {
    return way.from && way.to && box_of_[*way.from] != box_of_[*way.to];
  }

  /// The start's box comes first.
  void group_rooms() {
    box_of_.assign(places_.names.size(), SIZE_MAX);
    const auto add_box = [&](Value room) {
      if (box_of_[room] != SIZE_MAX) return;
      const Maze* maze = places_.maze_of(room);
      for (const Value one : groups_.emplace_back(maze != nullptr ? maze->rooms : Values{room}))
        box_of_[one] = groups_.size() - 1;
    };
    add_box(world_.start[*room_]);
    for (Value room = 0; room < box_of_.size(); ++room) add_box(room);
  }

  /// The report's word, and that of the exits where it has none: it may not have seen every room.
  [[nodiscard]] bool is_reached(Value room) const { return places_.is_led_to[room] && !is_unreached(room); }

  [[nodiscard]] Node node_for(const Values& rooms) const {
    const Maze* maze = places_.maze_of(rooms.front());
    Node node{Node::Kind::unreached,
              as_heading(maze != nullptr ? maze->region : places_.names[rooms.front()].name)};
    node.is_start = box_of_[rooms.front()] == 0;
    if (rooms.front() < world_.rooms.size()) node.region = world_.rooms[rooms.front()].region;
    if (maze != nullptr) node.lines.push_back(counted(rooms.size(), "room"));
    Strings things;
    for (const Value room : rooms) {
      node.rooms.push_back(places_.names[room].id);
      if (is_reached(room)) node.kind = Node::Kind::plain;
      const RoomIndex::Contents& here = places_.contents[room];
      const std::string where = places_.key_of("in", room);
      for (const std::string& name : here.subgoals) node.subgoals.push_back(spaced({"★", name, where}));
      if (here.is_destination)
        node.subgoals.push_back(spaced({"⌂", std::string(world_.glossary.achieved), where}));
      for (const std::string& thing : here.things) things.push_back(spaced({thing, where}));
    }
    shorten(node.subgoals);
    add_note(node.lines, shortened_list(things));
    return node;
  }

  [[nodiscard]] bool is_crowded_maze(std::size_t box) const {
    return groups_[box].size() > 1 && onward_[box].size() > kMostLinesToAMaze;
  }

  /// Ways with a bearing are lines, but for some of a maze. Any other is one only if it joins what would else
  /// be apart.
  void choose_lines() {
    onward_.resize(groups_.size());
    std::vector<const RoomWay*> candidates;
    for (const RoomWay& way : places_.ways) {
      if (!joins_boxes(way)) continue;
      candidates.push_back(&way);
      onward_[box_of_[*way.from]].insert(box_of_[*way.to]);
    }
    const auto doubt_of = [&](const RoomWay* way) {
      const auto [from, to] = boxes_of(*way);
      const bool has_maze = groups_[from].size() + groups_[to].size() > 2;
      if (!way->bearing) return 2;
      const bool is_crowded = is_crowded_maze(from) || is_crowded_maze(to);
      return is_crowded || (has_maze && !onward_[to].contains(from)) ? 1 : 0;
    };
    std::ranges::stable_sort(candidates, {}, doubt_of);
    boost::disjoint_sets_with_storage<> parts(groups_.size());
    for (const RoomWay* way : candidates) {
      const auto [from, to] = boxes_of(*way);
      if (doubt_of(way) > 0 && parts.find_set(from) == parts.find_set(to)) continue;
      parts.union_set(from, to);
      lines_.insert({{from, to}, {to, from}});
    }
  }

  [[nodiscard]] bool is_fatal(const RoomWay& way) const {
    const auto finding = finding_of_[way.action];
    const Node& target = map_.nodes[box_of_[*way.to]];
    return finding && (!target.states || target.stuck_share > 0) &&
           std::ranges::any_of(report_.findings[*finding].fatal, [&](const Finding::Fatal& move) {
             return move.action_id == way.action &&
                    std::ranges::count(move.rooms, places_.names[*way.from].id) > 0;
           });
  }

  /// Of the ways from one box to another, those that the line speaks of. Other words for them say nothing
  /// new.
  [[nodiscard]] std::vector<const RoomWay*> worth_naming(std::vector<const RoomWay*> ways) const {
    const auto rank_of = [](const RoomWay* way) { return std::pair(!way->bearing, !way->terms.empty()); };
    std::ranges::stable_sort(ways, {}, rank_of);
    const RoomWay* first = ways.front();
    std::erase_if(ways, [&](const RoomWay* way) {
      const bool is_no_easier = first->terms.empty() || way->terms == first->terms;
      return way != first && !way->bearing && is_no_easier && !is_fatal(*way);
    });
    return ways;
  }

  [[nodiscard]] Edge edge_for(BoxPair boxes, const std::vector<const RoomWay*>& ways) const {
    Edge edge{boxes.first, boxes.second};
    const bool is_uniform =
        std::ranges::all_of(ways, [&](const RoomWay* way) { return way->terms == ways.front()->terms; });
    std::map<std::string, Strings> words_by_source;
    for (const RoomWay* way : ways) {
      const std::string terms = is_uniform ? "" : in_brackets(way->terms);
      add_note(words_by_source[places_.key_of("from", *way->from)],
               spaced({short_word(way->word), places_.key_of("to", *way->to), terms}));
    }
    for (const auto& [source, words] : words_by_source)
      edge.way = spaced({edge.way, spaced({spaced(words, ", "), source})}, ", ");
    if (is_uniform) add_note(edge.label, ways.front()->terms);
    edge.is_locked = std::ranges::none_of(
        ways, [&](const RoomWay* way) { return brief_words(world_, way->needs).empty(); });
    const auto bearing = ways.front()->bearing;
    if (bearing && bearing->is_exact) edge.bearing = bearing->step;
    edge.is_level = !bearing || bearing->is_exact;
    if (std::ranges::any_of(ways, [&](const RoomWay* way) { return is_fatal(*way); }))
      edge.kind = Edge::Kind::fatal;
    if (!is_reached(*ways.front()->from) || !is_reached(*ways.front()->to)) edge.kind = Edge::Kind::never;
    return edge;
  }

  void add_edges() {
    std::map<BoxPair, std::vector<const RoomWay*>> between;
    for (const RoomWay& way : places_.ways) {
      if (joins_boxes(way) && lines_.contains(boxes_of(way))) between[boxes_of(way)].push_back(&way);
    }
    for (const auto& [boxes, ways] : between) {
      budget_.require();
      const std::vector<const RoomWay*> named = worth_naming(ways);
      Edge& edge = map_.edges.emplace_back(edge_for(boxes, named));
      if (edge.kind == Edge::Kind::one_way && between.contains({edge.to, edge.from}))
        edge.kind = Edge::Kind::undoable;
      std::optional<Bearing> bearing = named.front()->bearing;
      // A maze has no sides.
      if (bearing && groups_[edge.from].size() > 1) bearing->is_exact = false;
      passages_.push_back({edge.from, edge.to, bearing});
    }
  }

  /// The ways between boxes that have no line, and no easier way beside them.
  [[nodiscard]] std::set<const RoomWay*> find_shortcuts() const {
    std::set<std::pair<Value, Value>> open;
    for (const RoomWay& way : places_.ways) {
      if (joins_boxes(way) && way.terms.empty()) open.emplace(*way.from, *way.to);
    }
    std::set<const RoomWay*> shortcuts;
    for (const RoomWay& way : places_.ways) {
      if (joins_boxes(way) && !lines_.contains(boxes_of(way)) && !is_crowded_maze(box_of_[*way.from]) &&
          (way.terms.empty() || !open.contains({*way.from, *way.to})))
        shortcuts.insert(&way);
    }
    return shortcuts;
  }

  /// The words of shortcuts that lead to one room from several. That room then says so, once for all.
  static std::set<std::string> calls_among(const std::set<const RoomWay*>& shortcuts) {
    std::map<std::string, Values> targets;
    for (const RoomWay* way : shortcuts) targets[way->word].push_back(*way->to);
    std::set<std::string> words;
    for (const auto& [word, rooms] : targets) {
      if (rooms.size() > 1 && std::ranges::min(rooms) == std::ranges::max(rooms) && !bearing_of(word))
        words.insert(word);
    }
    return words;
  }

  void add_notes() {
    struct Notes {
      std::map<std::string, Strings> dangers;      ///< The words, by the terms that they share.
      std::map<std::string, std::string> targets;  ///< Of each word.
      Strings calls;
      Strings arrivals;
    };
    std::vector<Notes> notes(groups_.size());
    const auto in = [&](const std::optional<Value>& room) -> Notes& { return notes[box_of_[*room]]; };
    Strings detours;
    const std::set<const RoomWay*> unlined = find_shortcuts();
    const std::set<std::string> call_words = calls_among(unlined);
    for (const RoomWay& way : places_.ways) {
      budget_.require();
      const std::string proviso = in_brackets(way.terms);
      if (way.from && !way.to) {
        add_note(in(way.from).dangers[proviso], short_word(way.word));
        add_note(detours, way.detour);
      } else if (!way.from && way.to) {
        add_note(in(way.to).arrivals, way.detour.empty() ? way.word : way.detour);
      } else if (unlined.contains(&way) && call_words.contains(way.word)) {
        add_note(in(way.from).calls, spaced({way.word, proviso}));
        add_note(in(way.to).arrivals, way.word);
      } else if (unlined.contains(&way)) {
        // One word may lead to several rooms of a maze, which is named once.
        std::string& targets =
            in(way.from).targets[spaced({short_word(way.word), places_.key_of("from", *way.from)})];
        const Maze* maze = places_.maze_of(*way.to);
        const bool is_named = maze != nullptr && targets.starts_with(as_heading(maze->region));
        const std::string target = is_named ? maze->keys.at(*way.to) : places_.name_of(*way.to);
        targets = spaced({targets, spaced({target, proviso})}, ", ");
      }
    }
    for (std::size_t box = 0; box < notes.size(); ++box) {
      const auto& [dangers, targets, calls, arrivals] = notes[box];
      Node& node = map_.nodes[box];
      std::map<std::string, Strings> words_for;
      for (const auto& [word, target] : targets) words_for[target].push_back(word);
      for (const auto& [terms, words] : dangers)
        node.dangers.push_back(spaced({"†", spaced(words, ", "), terms}));
      for (const auto& [target, words] : words_for)
        node.shortcuts.push_back(spaced({spaced(words, ", "), "→", target}));
      for (Strings* some : {&node.shortcuts, &node.dangers}) shorten(*some);
      if (!calls.empty()) node.shortcuts.push_back("» " + shortened_list(calls));
      if (!arrivals.empty()) node.shortcuts.push_back("◎ " + shortened_list(arrivals));
    }
    map_.key.danger = fmt::format("A move that ends in {}", some_of(detours, kMostNotesListed));
  }

  void place() {
    std::map<std::string, std::size_t> numbers;
    std::vector<std::size_t> regions;
    for (const Node& node : map_.nodes)
      regions.push_back(numbers.emplace(node.region, numbers.size()).first->second);
    const std::vector<Cell> cells = untangled_layout(regions, passages_, budget_);
    for (std::size_t i = 0; i < cells.size(); ++i) map_.nodes[i].cell = cells[i];
  }

  const RoomIndex places_{world_, budget_};
  std::vector<Values> groups_;
  std::vector<std::size_t> box_of_;
  std::vector<std::set<std::size_t>> onward_;
  std::set<BoxPair> lines_;
  std::vector<Passage> passages_;
};

}  // namespace

std::optional<Map> wall_view(const ViewInput& input) {
  const World& world = input.solved.world;
  if (!world.room_variable()) return std::nullopt;
  const std::size_t rooms = world.domain(*world.room_variable()).size();
  // Without regions there is no maze, so each room would be a box.
  if (std::ranges::all_of(world.rooms, [](const RoomProse& room) { return room.region.empty(); }) &&
      (rooms < kFewestRoomsForAWall || rooms > input.request.max_nodes))
    return std::nullopt;
  return WallView(input).draw();
}

}  // namespace clew

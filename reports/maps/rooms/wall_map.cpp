// The rooms of a large world as a player would chart them. A way is a line, a note in its room, or an entry
// in the table of a maze.

#include <fmt/format.h>
#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "reports/maps/layout/untangling.hpp"
#include "reports/maps/rooms/state_counts.hpp"
#include "reports/maps/rooms/wall_tables.hpp"
#include "reports/maps/views/phrases.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;
using BoxPair = std::pair<std::size_t, std::size_t>;

constexpr std::size_t kFewestRoomsForAWall = 48;
// A maze with more neighbours would be a spider.
constexpr std::size_t kMostLinesToAMaze = 4;
constexpr std::size_t kMostNotesListed = 5;

void add_once(std::vector<std::string>& items, std::string item) {
  if (!item.empty() && std::ranges::count(items, item) == 0) items.push_back(std::move(item));
}

void shorten(std::vector<std::string>& items) {
  if (items.size() <= kMostNotesListed) return;
  items[kMostNotesListed - 1] = fmt::format("and {} more", items.size() - kMostNotesListed + 1);
  items.resize(kMostNotesListed);
}

std::string shortened_list(std::vector<std::string> items) {
  shorten(items);
  return spaced(std::move(items), ", ");
}

class Wall {
 public:
  explicit Wall(const Scene& scene)
      : scene_(scene),
        world_(scene.world),
        budget_(scene.effort.budget()),
        places_(world_, budget_),
        map_(scene.blank("rooms", fmt::format("Its {} and their exits; north is up",
                                              counted(places_.names.size(), "room")))) {
    map_.is_for_wall = true;
    group_rooms();
  }

  [[nodiscard]] bool suits(std::size_t max_nodes) const {
    std::set<BoxPair> all;
    std::set<BoxPair> by_compass;
    for (const RoomWay& way : places_.ways) {
      if (!way.from || !way.to) continue;
      all.emplace(*way.from, *way.to);
      if (const auto bearing = bearing_of(way.word); bearing && bearing->is_exact)
        by_compass.emplace(*way.from, *way.to);
    }
    return groups_.size() <= max_nodes && !by_compass.empty() && 4 * by_compass.size() >= all.size();
  }

  Map draw() && {
    find_reached();
    for (const std::vector<Value>& rooms : groups_) map_.nodes.push_back(node_for(rooms));
    add_shares(scene_, groups_, map_);
    choose_lines();
    add_edges();
    add_notes();
    add_maze_tables(places_, map_, budget_);
    add_findings_table(scene_.report, places_, map_);
    place();
    return std::move(map_);
  }

 private:
  [[nodiscard]] BoxPair boxes_of(const RoomWay& way) const { return {box_of_[*way.from], box_of_[*way.to]}; }
  [[nodiscard]] bool joins_boxes(const RoomWay& way) const {
    return way.from && way.to && box_of_[*way.from] != box_of_[*way.to];
  }

  void group_rooms() {
    std::vector<Value> order(places_.names.size());
    std::iota(order.begin(), order.end(), Value{0});
    std::ranges::stable_sort(order, {}, [&](Value room) { return room != world_.start[*scene_.room]; });
    box_of_.assign(places_.names.size(), SIZE_MAX);
    for (const Value room : order) {
      if (box_of_[room] != SIZE_MAX) continue;
      const Maze* maze = places_.maze_of(room);
      for (const Value one : groups_.emplace_back(maze != nullptr ? maze->rooms : Values{room}))
        box_of_[one] = groups_.size() - 1;
    }
  }

  /// The report's word, and that of the exits where it has none: it may not have seen every room.
  void find_reached() {
    reached_ = rooms_led_to(world_, places_.ways);
    const auto& unreachable = scene_.report.unreachable_rooms;
    for (Value room = 0; unreachable && room < places_.names.size(); ++room) {
      if (std::ranges::binary_search(*unreachable, places_.names[room].id)) reached_[room] = false;
    }
  }

  [[nodiscard]] Node node_for(const std::vector<Value>& rooms) const {
    const Maze* maze = places_.maze_of(rooms.front());
    const bool is_reached = std::ranges::any_of(rooms, [&](Value room) { return reached_[room]; });
    Node node{is_reached ? Node::Kind::plain : Node::Kind::unreached,
              as_heading(maze != nullptr ? maze->region : places_.names[rooms.front()].name)};
    node.is_start = box_of_[rooms.front()] == 0;
    if (rooms.front() < world_.rooms.size()) node.region = world_.rooms[rooms.front()].region;
    if (maze != nullptr) node.lines.push_back(counted(rooms.size(), "room"));
    std::vector<std::string> things;
    for (const Value room : rooms) {
      node.rooms.push_back(places_.names[room].id);
      const Contents& here = places_.contents[room];
      const std::string where = maze != nullptr ? fmt::format("in {}", maze->keys.at(room)) : "";
      for (const std::string& prize : here.prizes) node.prizes.push_back(spaced({"★", prize, where}));
      if (here.is_home) node.prizes.push_back(spaced({"⌂ home", where}));
      for (const std::string& thing : here.things) things.push_back(spaced({thing, where}));
    }
    shorten(node.prizes);
    add_once(node.lines, shortened_list(things));
    return node;
  }

  [[nodiscard]] bool is_spider(std::size_t box) const {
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
      const auto [from, to] = boxes_of(way);
      onward_[from].insert(to);
    }
    const auto doubt_of = [&](const RoomWay* way) {
      const auto [from, to] = boxes_of(*way);
      const bool is_chute = groups_[from].size() + groups_[to].size() > 2 && !onward_[to].contains(from);
      return !bearing_of(way->word) ? 2 : is_chute || is_spider(from) || is_spider(to) ? 1 : 0;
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
    const auto finding = scene_.finding_of(way.action);
    const Node& target = map_.nodes[box_of_[*way.to]];
    return finding && (!target.states || target.stuck_share > 0) &&
           std::ranges::any_of(scene_.report.findings[*finding].fatal, [&](const Finding::Fatal& move) {
             return move.action_id == way.action &&
                    std::ranges::count(move.rooms, places_.names[*way.from].id) > 0;
           });
  }

  /// Of the ways from one box to another, those that the line speaks of. Other words for them say nothing
  /// new.
  [[nodiscard]] std::vector<const RoomWay*> worth_naming(std::vector<const RoomWay*> ways) const {
    const auto rank_of = [&](const RoomWay* way) {
      return std::pair(!bearing_of(way->word), !places_.terms_of(*way).empty());
    };
    std::ranges::stable_sort(ways, {}, rank_of);
    const RoomWay* first = ways.front();
    std::erase_if(ways, [&](const RoomWay* way) {
      const bool is_no_easier =
          places_.terms_of(*first).empty() || places_.terms_of(*way) == places_.terms_of(*first);
      return way != first && !bearing_of(way->word) && is_no_easier && !is_fatal(*way);
    });
    return ways;
  }

  [[nodiscard]] Edge edge_for(BoxPair boxes, const std::vector<const RoomWay*>& ways) const {
    Edge edge{boxes.first, boxes.second};
    const bool is_uniform = std::ranges::all_of(
        ways, [&](const RoomWay* way) { return places_.terms_of(*way) == places_.terms_of(*ways.front()); });
    std::map<std::string, std::vector<std::string>> words_by_source;
    for (const RoomWay* way : ways) {
      const Maze* target = places_.maze_of(*way->to);
      const std::string terms = is_uniform ? "" : places_.terms_of(*way);
      add_once(words_by_source[places_.source_of(*way)],
               spaced({short_word(way->word),
                       target != nullptr ? fmt::format("to {}", target->keys.at(*way->to)) : "",
                       terms.empty() ? "" : fmt::format("({})", terms)}));
    }
    for (const auto& [source, words] : words_by_source)
      edge.way = spaced({edge.way, spaced({spaced(words, ", "), source})}, ", ");
    if (is_uniform) add_once(edge.label, places_.terms_of(*ways.front()));
    edge.is_locked = std::ranges::none_of(
        ways, [&](const RoomWay* way) { return brief_words(world_, way->needs).empty(); });
    const auto bearing = bearing_of(ways.front()->word);
    if (bearing && bearing->is_exact) edge.bearing = bearing->step;
    edge.is_level = !bearing || bearing->is_exact;
    if (std::ranges::any_of(ways, [&](const RoomWay* way) { return is_fatal(*way); }))
      edge.kind = Edge::Kind::fatal;
    if (!reached_[*ways.front()->from] || !reached_[*ways.front()->to]) edge.kind = Edge::Kind::never;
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
      std::optional<Bearing> bearing = bearing_of(named.front()->word);
      // A maze has no sides.
      if (bearing && groups_[edge.from].size() > 1) bearing->is_exact = false;
      passages_.push_back({edge.from, edge.to, bearing});
    }
  }

  /// The ways between boxes that have no line, and no easier way beside them.
  [[nodiscard]] std::set<const RoomWay*> find_shortcuts() const {
    std::set<std::pair<Value, Value>> open;
    for (const RoomWay& way : places_.ways) {
      if (joins_boxes(way) && places_.terms_of(way).empty()) open.emplace(*way.from, *way.to);
    }
    std::set<const RoomWay*> shortcuts;
    for (const RoomWay& way : places_.ways) {
      if (joins_boxes(way) && !lines_.contains(boxes_of(way)) && !is_spider(box_of_[*way.from]) &&
          (places_.terms_of(way).empty() || !open.contains({*way.from, *way.to})))
        shortcuts.insert(&way);
    }
    return shortcuts;
  }

  /// The words of shortcuts that lead to one room from several. That room then says so, once for all.
  static std::set<std::string> calls_among(const std::set<const RoomWay*>& shortcuts) {
    std::map<std::string, std::vector<Value>> targets;
    for (const RoomWay* way : shortcuts) targets[way->word].push_back(*way->to);
    std::set<std::string> words;
    for (const auto& [word, rooms] : targets) {
      if (rooms.size() > 1 && std::ranges::min(rooms) == std::ranges::max(rooms) && !bearing_of(word))
        words.insert(word);
    }
    return words;
  }

  void add_notes() {
    // By box, and by what they share.
    std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> dangers;
    std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> shortcuts;
    std::map<std::pair<std::size_t, std::string>, std::string> targets_of;
    std::map<std::size_t, std::vector<std::string>> calls;
    std::map<std::size_t, std::vector<std::string>> arrivals;
    std::vector<std::string> detours;
    const std::set<const RoomWay*> unlined = find_shortcuts();
    const std::set<std::string> call_words = calls_among(unlined);
    for (const RoomWay& way : places_.ways) {
      budget_.require();
      const std::string terms = places_.terms_of(way);
      const std::string proviso = terms.empty() ? "" : fmt::format("({})", terms);
      if (way.from && !way.to) {
        add_once(dangers[{box_of_[*way.from], proviso}], short_word(way.word));
        add_once(detours, way.detour);
      } else if (!way.from && way.to) {
        add_once(arrivals[box_of_[*way.to]], way.detour.empty() ? way.word : way.detour);
      } else if (unlined.contains(&way) && call_words.contains(way.word)) {
        add_once(calls[box_of_[*way.from]], spaced({way.word, proviso}));
        add_once(arrivals[box_of_[*way.to]], way.word);
      } else if (unlined.contains(&way)) {
        // One word may lead to several rooms of a maze, which is named once.
        std::string& targets =
            targets_of[{box_of_[*way.from], spaced({short_word(way.word), places_.source_of(way)})}];
        const Maze* maze = places_.maze_of(*way.to);
        const bool is_named = maze != nullptr && targets.starts_with(as_heading(maze->region));
        targets = spaced(
            {targets, spaced({is_named ? maze->keys.at(*way.to) : places_.name_of(*way.to), proviso})}, ", ");
      }
    }
    for (const auto& [key, targets] : targets_of) shortcuts[{key.first, targets}].push_back(key.second);
    for (const auto& [key, words] : dangers)
      map_.nodes[key.first].dangers.push_back(spaced({"†", spaced(words, ", "), key.second}));
    for (const auto& [key, words] : shortcuts)
      map_.nodes[key.first].shortcuts.push_back(spaced({spaced(words, ", "), "→", key.second}));
    for (Node& node : map_.nodes) {
      for (std::vector<std::string>* notes : {&node.shortcuts, &node.dangers}) shorten(*notes);
    }
    for (auto& [box, words] : calls)
      map_.nodes[box].shortcuts.push_back(spaced({"»", shortened_list(words)}));
    for (auto& [box, words] : arrivals)
      map_.nodes[box].shortcuts.push_back(spaced({"◎", shortened_list(words)}));
    map_.key.danger = fmt::format("A move that ends in {}", some_of(detours, kMostNotesListed));
  }

  void place() {
    std::map<std::string, std::size_t> numbers;
    std::vector<std::size_t> regions;
    for (const Node& node : map_.nodes)
      regions.push_back(numbers.emplace(node.region, numbers.size()).first->second);
    const std::vector<Cell> cells = plotted(regions, passages_, budget_);
    for (std::size_t i = 0; i < cells.size(); ++i) map_.nodes[i].cell = cells[i];
  }

  const Scene& scene_;
  const World& world_;
  Budget& budget_;
  Gazetteer places_;
  Map map_;
  std::vector<std::vector<Value>> groups_;
  std::vector<std::size_t> box_of_;
  std::vector<bool> reached_;
  std::vector<std::set<std::size_t>> onward_;
  std::set<BoxPair> lines_;
  std::vector<Passage> passages_;
};

}  // namespace

std::optional<Map> wall_view(const Scene& scene, std::size_t max_nodes) {
  const std::size_t rooms = scene.world.domain(*scene.room).size();
  // Without regions there is no maze, so each room would be a box.
  if (std::ranges::all_of(scene.world.rooms, [](const RoomProse& room) { return room.region.empty(); }) &&
      (rooms < kFewestRoomsForAWall || rooms > max_nodes))
    return std::nullopt;
  Wall wall(scene);
  return wall.suits(max_nodes) ? std::optional(std::move(wall).draw()) : std::nullopt;
}

}  // namespace clew

#pragma once

// A picture of a world as plain data, whatever the view. views/ and rooms/ say what a map shows, layout/
// gives rooms their cells, wall/ places all that is on a wall map, and writers/ make DOT, GraphML and JSON of
// it.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/maps/geometry.hpp"
#include "support/count.hpp"

namespace clew {

class Budget;

struct Map {
  struct Node {
    enum class Kind { plain, won, lost, stuck, unreached };

    Kind kind = Kind::plain;
    std::string heading;
    std::vector<std::string> lines;
    std::vector<std::string> alarms;  ///< Lines about what goes wrong here.
    std::optional<Count> states;
    double stuck_share = 0;
    /// From 0 to 1: how much larger than the least it is drawn.
    double bulk = 0;
    bool is_start = false;
    bool is_unavoidable = false;
    std::vector<std::string> rooms;  ///< In a map of rooms, the ids of those that it stands for.
    std::optional<Cell> cell;
    /// The rest is for a wall map, whose lines of text are not yet broken.
    std::string region;
    std::vector<std::string> subgoals;
    std::vector<std::string> shortcuts;  ///< Ways out that have no edge.
    std::vector<std::string> dangers;
  };
  struct Edge {
    /// Of two edges that share a line, the later kind is drawn.
    enum class Kind { never, undoable, one_way, win, fatal };

    std::size_t from = 0;
    std::size_t to = 0;
    Kind kind = Kind::one_way;
    std::vector<std::string> label;
    bool is_locked = false;
    bool leads_deeper = true;
    /// On a wall map: what the player types, and the point of the compass if it is nothing but that.
    std::string way;
    std::optional<Cell> bearing;
    bool is_level = true;  ///< It goes neither up nor down.
  };
  /// A table beside a wall map.
  struct Inset {
    std::string title;
    std::string region;                ///< The one that it unfolds, if any.
    std::vector<std::string> columns;  ///< Their headings, if they have any.
    std::vector<std::vector<std::string>> rows;
  };
  /// What a look means in this view. The legend lists those that occur.
  struct Key {
    std::string node;
    std::string undoable;
    std::string one_way;
    std::string win;
    std::string danger;
    std::string subgoal;  ///< What the world calls the things that must be brought somewhere.
  };

  std::string view;
  std::string title;
  std::string subtitle;
  std::string figures;              ///< The verdict and the counts.
  std::vector<std::string> folded;  ///< Sentences on what was merged or left out.
  Key key;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  bool is_for_wall = false;  ///< Every node then has a cell.
  std::vector<Inset> insets;

  [[nodiscard]] bool has(Node::Kind kind) const { return std::ranges::count(nodes, kind, &Node::kind) > 0; }
  [[nodiscard]] bool has(Edge::Kind kind) const { return std::ranges::count(edges, kind, &Edge::kind) > 0; }
};

/// Graphviz source. Shape, line style and words repeat what colour says, so that it reads in grey too.
/// Every id in an SVG that is made from it starts with `id`, and a node's is `id`, "-n" and its number.
/// Throws OutOfBudget.
[[nodiscard]] std::string as_dot(const Map& map, Budget& budget, std::string_view id = "map");
[[nodiscard]] std::string as_graphml(const Map& map);
[[nodiscard]] std::string as_json(const Map& map);

}  // namespace clew

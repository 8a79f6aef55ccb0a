#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clew {

/// A whole action graph, ready to draw. The first node is the start.
struct StateMap {
  struct Node {
    enum class Kind { safe, won, lost, stuck };

    Kind kind = Kind::safe;
    std::string heading;
    std::vector<std::string> lines;
  };
  struct Edge {
    enum class Kind { undoable, one_way, shortest_win, fatal };

    std::size_t from = 0;
    std::size_t to = 0;
    Kind kind = Kind::undoable;
    std::string label;
    bool leads_deeper = false;
  };

  std::string title;
  std::string subtitle;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Graphviz source. Shape and line style repeat what colour says, so that it reads in grey too.
[[nodiscard]] std::string as_dot(const StateMap& map);

}  // namespace clew

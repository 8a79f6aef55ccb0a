#pragma once

// Where everything on a wall map goes, in the order that it is placed: the boxes of the rooms, the lines
// between them, the tinted regions beneath, and the tables beside. writers/wall_dot.cpp draws them.

#include "reports/lists.hpp"
#include "reports/maps/map.hpp"
#include "support/budget.hpp"

namespace clew {

inline constexpr std::size_t kLongestLine = 120;

/// For an HTML-like label, and cut short if it is longer than that.
[[nodiscard]] std::string label_text(std::string_view text);

inline constexpr std::string_view kSans = "DejaVu Sans,Verdana,sans-serif";
inline constexpr std::string_view kSerif = "DejaVu Serif,Georgia,serif";

struct Font {
  double size = 8;
  std::string_view colour = "#22201c";
  bool is_bold = false;
  bool is_italic = false;
};

/// Lines of text, one under another, whose size is known before Graphviz sets them.
class TextBlock {
 public:
  TextBlock() = default;
  TextBlock(std::string_view text, const Font& font, double width) { add(text, font, width); }

  /// Breaks `text` into lines that are no wider than `width`, unless one word is.
  void add(std::string_view text, const Font& font, double width);

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] Point size() const { return size_; }
  /// A table for an HTML-like label. `align` is "left", "center" or "right".
  [[nodiscard]] std::string markup(std::string_view align = "center", double least_width = 0) const;

 private:
  struct Row {
    std::string markup;
    double height;
  };

  std::vector<Row> rows_;
  Point size_;
};

/// Each is dark enough to print in grey.
namespace ink {
inline constexpr std::string_view kPaper = "#fffdf6";
inline constexpr std::string_view kLine = "#3a352d";
inline constexpr std::string_view kFaint = "#77716a";
inline constexpr std::string_view kSubgoal = "#8a5a00";
inline constexpr std::string_view kGold = "#ffeaa0";
inline constexpr std::string_view kShortcut = "#5b3f94";
inline constexpr std::string_view kTerms = "#14568f";
inline constexpr std::string_view kAlarm = "#b3140f";
}  // namespace ink

/// Where the boxes lie, and a lattice between them for the lines.
class WallSheet {
 public:
  /// Points of the lattice from one cell to the next.
  static constexpr int kFineness = 8;

  struct Box {
    TextBlock text;
    Rect frame;
    Cell cell;  ///< Counted from the sheet's corner.
  };

  explicit WallSheet(const Map& map);

  std::vector<Box> boxes;  ///< By node.
  Cell cells;              ///< How many there are each way, with an empty rim.

  [[nodiscard]] Point point_at(Cell lattice) const;
  /// Half way to each neighbour.
  [[nodiscard]] Rect area_of(Cell cell) const;
  [[nodiscard]] Cell cell_at(Point point) const;

 private:
  std::vector<double> rows_;
};

/// The line between two boxes, for the edges both ways.
struct Connector {
  struct End {
    std::size_t node = 0;
    const Map::Edge* exit = nullptr;  ///< The edge that leaves here, if one does.
    Cell heading;                     ///< Of the line as it leaves.
    Polyline line;                    ///< From the border of this box to that of the other.
    bool has_arrow = false;
  };

  End first;  ///< It has an exit.
  End last;
};

/// Lines that run at multiples of 45 degrees on the sheet's lattice, around the boxes. They keep apart, bend
/// and cross seldom, and leave a box by their exit's bearing where that costs little. `map` must outlive
/// them.
[[nodiscard]] std::vector<Connector> connectors_of(const Map& map, const WallSheet& sheet, Budget& budget);

[[nodiscard]] double length_of(const Polyline& line);
[[nodiscard]] Point point_along(const Polyline& line, double distance);

/// What is on a sheet so far, so that what comes next can keep off it.
class OccupiedSpace {
 public:
  void take(const Rect& rect) { taken_.push_back(rect); }
  void take(const Polyline& line);

  /// How much of `rect` is taken, in square points.
  [[nodiscard]] double clutter_in(const Rect& rect) const;
  /// All that is taken. There must be something.
  [[nodiscard]] Rect extent() const;

  /// A place for a label beside `line`, as near as it can to the point `along` it.
  [[nodiscard]] Cheapest<Point> spot_beside(const Polyline& line, double along, Point size) const;
  /// Takes a place for a table that leaves the sheet small and of a paper's shape, and is near to `wish`.
  Rect place_table(Point size, Point wish, Budget& budget);

 private:
  std::vector<Rect> taken_;
};

/// The ground under the rooms of one region.
struct RegionArea {
  std::string region;
  std::string_view fill;
  std::string_view border;
  std::vector<Polyline> outlines;  ///< Closed, and with no holes.
  TextBlock title;                 ///< Empty if the region is one box, which has its name.
  Point title_at;
  std::size_t cells = 0;
};

/// The largest first, since one may lie within another. Takes places for the titles.
[[nodiscard]] std::vector<RegionArea> areas_of(const Map& map, const WallSheet& sheet,
                                               const std::vector<Connector>& connectors,
                                               OccupiedSpace& occupied, Budget& budget);

struct SideTable {
  std::string markup;  ///< For an HTML-like label.
  Point size;
};

/// It explains the looks that occur, and says what was folded.
[[nodiscard]] SideTable legend_of(const Map& map);
/// Every other row has the colour `stripe`.
[[nodiscard]] SideTable side_table_of(const Map::Inset& inset, std::string_view stripe);

/// as_dot() for a wall map. Everything in it has its place, so Graphviz only sets the type and draws.
[[nodiscard]] std::string wall_dot(const Map& map, std::string_view id, Budget& budget);

}  // namespace clew

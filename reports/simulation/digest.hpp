#pragma once

// A simulation in words and tables, for people. The terminal, Markdown and HTML each only lay it out.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/simulation/simulation.hpp"

namespace clew::simulation {

/// A part of a bar: a share of its full length.
struct Segment {
  double share = 0;
  std::optional<Result> result;
};

struct Row {
  std::string label;
  std::vector<std::string> cells;
  std::vector<Segment> bar;
  std::string remark;
  std::optional<Difference> difference;
  bool is_minor = false;  ///< A terminal leaves it out.
};

struct Histogram {
  std::string title;
  std::vector<Bin> bins;
  ByResult<std::string> names;  ///< Empty for a result that no run had.
  std::uint64_t runs = 0;
  std::uint64_t tallest = 0;
  bool is_minor = false;

  [[nodiscard]] static std::uint64_t runs_in(const Bin& bin);
  [[nodiscard]] bool is_tail(const Bin& bin) const;
  /// "10-19", "7", or "200+" for the tail.
  [[nodiscard]] std::string label_of(const Bin& bin) const;
  [[nodiscard]] std::string share_of(const Bin& bin) const;
  /// The tallest bin's is of full length.
  [[nodiscard]] std::vector<Segment> bar_of(const Bin& bin) const;
};

struct Table {
  std::string title;
  std::vector<std::string> headings;  ///< One for each cell of a row.
  std::vector<Row> rows;
  std::vector<std::string> notes;
  std::optional<Histogram> histogram;
};

struct Chapter {
  std::string title;          ///< Empty, but for each variant of a sweep.
  std::vector<Table> tables;  ///< The first has the results.
};

struct Digest {
  std::string headline;               ///< "10,000 runs, seed 1"
  std::vector<std::string> cautions;  ///< What is missing or uncertain.
  std::vector<std::string> notes;
  ByResult<std::string> names;  ///< Empty for a result that never happens.
  /// The first is the only variant, or else compares those that follow.
  std::vector<Chapter> chapters;
};

[[nodiscard]] Digest digest_of(const Simulation& simulation);

}  // namespace clew::simulation

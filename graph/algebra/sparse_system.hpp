#pragma once

// Linear systems, solved by Eigen. This folder is a unit by itself, so that no other pays for its headers.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/budget.hpp"

namespace clew {

/// A regular M-matrix, by rows: the diagonal is positive, and no other entry is.
struct SparseSystem {
  struct Entry {
    std::uint32_t column;
    double value;
  };

  std::vector<double> diagonal;
  std::vector<Entry> entries;  ///< Off the diagonal, in any order within a row. Those in one place add up.
  std::vector<std::size_t> row_ends;

  void end_row(double on_diagonal) {
    diagonal.push_back(on_diagonal);
    row_ends.push_back(entries.size());
  }
  void clear() {
    diagonal.clear();
    entries.clear();
    row_ends.clear();
  }
};

/// Where the unknown stands: xA = b, or Ax = b.
enum class Side { left, right };

/// Replaces `values`, which is b, by x. It aims at a root mean square residual of `tolerance`, or at what
/// rounding allows, but promises nothing: the caller must check. Throws OutOfBudget.
void solve_system(const SparseSystem& system, Side side, double tolerance, std::vector<double>& values,
                  Budget& budget);

}  // namespace clew

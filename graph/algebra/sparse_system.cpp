#include "graph/algebra/sparse_system.hpp"

// Only what is under the MPL, and no threads of Eigen's own.
#define EIGEN_MPL2_ONLY
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/LU>
#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <limits>

namespace clew {
namespace {

using Eigen::Index;
using Vector = Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

constexpr Index kMostAlwaysDense = 40;
constexpr Index kMostEverDense = 1500;

Sparse matrix_of(const SparseSystem& system, Side side) {
  const auto size = static_cast<Index>(system.diagonal.size());
  Sparse matrix(size, size);
  matrix.reserve(static_cast<Index>(system.entries.size()) + size);
  std::vector<SparseSystem::Entry> sorted;
  auto begin = system.entries.begin();
  for (std::uint32_t row = 0; row < system.diagonal.size(); ++row) {
    const auto end = system.entries.begin() + static_cast<std::ptrdiff_t>(system.row_ends[row]);
    sorted.assign(begin, end);
    sorted.push_back({row, system.diagonal[row]});
    std::ranges::sort(sorted, {}, &SparseSystem::Entry::column);
    matrix.startVec(row);
    for (std::size_t at = 0; at < sorted.size();) {
      const std::uint32_t column = sorted[at].column;
      double& value = matrix.insertBack(row, column);
      for (; at < sorted.size() && sorted[at].column == column; ++at) value += sorted[at].value;
    }
    begin = end;
  }
  matrix.finalize();
  if (side == Side::left) return matrix.transpose();
  return matrix;
}

/// The incomplete factorisation (D + L) D^-1 (D + U), which changes only the diagonal. It costs what a
/// Gauss-Seidel sweep each way does, and is exact on a tree whose leaves come first, such as a corridor.
/// Eigen's IncompleteLUT cannot be interrupted, and its memory cannot be told beforehand.
class DiagonalFactors {
 public:
  void heed(Budget& budget) { budget_ = &budget; }

  template <class Matrix>
  DiagonalFactors& compute(const Matrix& matrix) {
    starts_ = matrix.outerIndexPtr();
    columns_ = matrix.innerIndexPtr();
    values_ = matrix.valuePtr();
    middles_.resize(matrix.rows());
    inverses_.resize(matrix.rows());
    for (int row = 0; row < matrix.rows(); ++row) {
      int at = starts_[row];
      double taken = 0;
      for (; columns_[at] < row; ++at) {
        taken += values_[at] * matrix.coeff(columns_[at], row) * inverses_[columns_[at]];
      }
      middles_[row] = at;
      inverses_[row] =
          1 / std::max(values_[at] - taken, values_[at] * std::numeric_limits<double>::epsilon());
    }
    return *this;
  }
  [[nodiscard]] static Eigen::ComputationInfo info() { return Eigen::Success; }

  [[nodiscard]] Vector solve(Vector x) const {
    budget_->require();
    for (Index row = 0; row < x.size(); ++row) {
      double sum = x[row];
      for (int at = starts_[row]; at < middles_[row]; ++at) sum -= values_[at] * x[columns_[at]];
      x[row] = sum * inverses_[row];
    }
    for (Index row = x.size(); row-- > 0;) {
      double sum = 0;
      for (int at = starts_[row + 1] - 1; at > middles_[row]; --at) sum += values_[at] * x[columns_[at]];
      x[row] -= sum * inverses_[row];
    }
    return x;
  }

 private:
  Budget* budget_ = nullptr;
  const int* starts_ = nullptr;
  const int* columns_ = nullptr;
  const double* values_ = nullptr;
  Eigen::VectorXi middles_;  ///< Where each row has its diagonal.
  Vector inverses_;          ///< Of D.
};

/// Returns whether `x` came near enough.
bool iterate(const Sparse& matrix, const Vector& b, double tolerance, Vector& x, Budget& budget) {
  constexpr int kMostSetbacks = 4;
  constexpr int kSweepsAfterSetback = 50;
  Eigen::BiCGSTAB<Sparse, DiagonalFactors> solver;
  solver.preconditioner().heed(budget);
  solver.compute(matrix);
  const auto residual_of = [&](const Vector& guess) -> Vector { return b - matrix * guess; };

  x = solver.preconditioner().solve(b);
  // BiCGSTAB's own residual drifts from the true one, so each round solves for the error of the last.
  for (int setbacks = 0; setbacks <= kMostSetbacks;) {
    const Vector residual = residual_of(x);
    const double norm = residual.norm();
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * x.norm();
    const double goal = std::max(tolerance * std::sqrt(static_cast<double>(b.size())), rounding);
    if (norm <= goal) return true;
    // The first guess says little of how large x is, and so of what rounding allows.
    solver.setTolerance(std::max(goal / norm / 2, 1e-7));
    solver.setMaxIterations(Index{1000} << setbacks);
    const Vector better = x + norm * Vector(solver.solve(Vector(residual / norm)));
    const double better_norm = residual_of(better).norm();
    if (better_norm < norm) x = better;
    if (better_norm < norm / 2) continue;
    if (norm < 32 * rounding) return true;
    // It can break down, as on a ring. Plain sweeps are slow, but always converge, and give it a new start.
    ++setbacks;
    for (int sweep = 0; sweep < kSweepsAfterSetback; ++sweep)
      x += solver.preconditioner().solve(residual_of(x));
  }
  return false;
}

}  // namespace

void solve_system(const SparseSystem& system, Side side, double tolerance, std::vector<double>& values,
                  Budget& budget) {
  if (values.size() == 1) {
    values[0] /= system.diagonal[0];
    return;
  }
  // Two copies of the matrix, and a score of vectors.
  const std::size_t entries = system.entries.size() + values.size();
  if (entries > std::size_t{std::numeric_limits<int>::max()}) budget.stop(Stop::capacity);
  budget.require(values.size() < 4096 ? 0 : 2 * entries * 12 + 20 * values.size() * sizeof(double));

  Eigen::Map<Vector> out(values.data(), static_cast<Index>(values.size()));
  const double scale = out.lpNorm<Eigen::Infinity>();
  if (scale == 0) return;
  const Sparse matrix = matrix_of(system, side);
  const Vector b = out / scale;
  Vector x;
  const bool is_solved = b.size() > kMostAlwaysDense && iterate(matrix, b, tolerance / scale, x, budget);
  if (!is_solved && b.size() <= kMostEverDense) x = Eigen::MatrixXd(matrix).partialPivLu().solve(b);
  out = x * scale;
}

}  // namespace clew

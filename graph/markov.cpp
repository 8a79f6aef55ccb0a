#include "graph/markov.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "graph/algebra/sparse_system.hpp"

namespace clew {
namespace {

// What the solver aims for: the share of a component's inflow that goes astray, and a length's residual.
constexpr double kFlowTolerance = 1e-12;
constexpr double kLengthTolerance = 1e-11;

/// Asks the budget now and then.
class Pacer {
 public:
  explicit Pacer(Budget& budget) : budget_(budget) {}
  void tick() {
    if (++ticks_ % 4096 == 0) budget_.require();
  }

 private:
  Budget& budget_;
  std::uint32_t ticks_ = 0;
};

/// The strongly connected components of the transient states. Each comes after all that it leads to.
struct Condensation {
  static constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

  std::vector<std::uint32_t> states;
  std::vector<std::uint32_t> starts{0};  ///< In `states`: by component, and one more.
  std::vector<std::uint32_t> position;   ///< In `states`; kNowhere unless transient.

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> members(std::size_t component) const {
    return std::span(states).subspan(starts[component], starts[component + 1] - starts[component]);
  }
};

// Tarjan's algorithm. components() would copy the edges at four times their size, and cannot be interrupted.
// A component is closed after all that it leads to, so whether it can come to an end is known by then.
Condensation condense(const MarkovChain& chain, Budget& budget) {
  constexpr std::uint32_t kUnseen = 0;
  constexpr std::uint32_t kClosed = Condensation::kNowhere;
  struct Frame {
    std::uint32_t state;
    std::uint32_t depth;  // Of `open` once it was added.
    std::uint64_t move;
  };
  budget.require(chain.states() * (5 * sizeof(std::uint32_t) + sizeof(Frame)));
  Condensation parts{.position = std::vector(chain.states(), Condensation::kNowhere)};
  std::vector<std::uint32_t> low(chain.states(), kUnseen);
  std::vector<bool> can_end(chain.states());
  std::vector<std::uint32_t> open;
  std::vector<Frame> path;
  const auto enter = [&](std::uint32_t state) {
    open.push_back(state);
    low[state] = static_cast<std::uint32_t>(open.size());
    path.push_back({state, low[state], chain.row_starts[state]});
  };
  const auto close = [&](std::span<std::uint32_t> members) {
    for (const std::uint32_t member : members) low[member] = kClosed;
    const bool is_end = chain.row_starts[members[0]] == chain.row_starts[members[0] + 1];
    if (is_end) can_end[members[0]] = true;
    if (is_end || std::ranges::none_of(members, [&](std::uint32_t member) { return can_end[member]; }))
      return;
    // In a chain that is numbered breadth-first this puts leaves before their stems, which suits the solver.
    std::ranges::sort(members, std::greater{});
    for (const std::uint32_t member : members) {
      can_end[member] = true;
      parts.position[member] = static_cast<std::uint32_t>(parts.states.size());
      parts.states.push_back(member);
    }
    parts.starts.push_back(static_cast<std::uint32_t>(parts.states.size()));
  };

  Pacer pacer(budget);
  for (enter(0); !path.empty(); pacer.tick()) {
    Frame& frame = path.back();
    if (frame.move == chain.row_starts[frame.state + 1]) {
      if (low[frame.state] == frame.depth) {
        close(std::span(open).subspan(frame.depth - 1));
        open.resize(frame.depth - 1);
      }
      path.pop_back();
    } else if (const std::uint32_t target = chain.targets[frame.move]; low[target] == kUnseen) {
      enter(target);
    } else {
      low[frame.state] = std::min(low[frame.state], low[target]);
      if (can_end[target]) can_end[frame.state] = true;
      ++frame.move;
    }
  }
  return parts;
}

/// Solves the components one after another.
class ComponentSolver {
 public:
  ComponentSolver(const MarkovChain& chain, const Condensation& parts, Budget& budget)
      : chain_(chain), parts_(parts), budget_(budget), pacer_(budget) {}

  std::vector<double> visits() {
    std::vector<double> visits(chain_.states());
    visits[0] = 1;
    for (std::size_t component = parts_.size(); component-- > 0;) {
      const auto members = parts_.members(component);
      values_.clear();
      for (const std::uint32_t member : members) values_.push_back(visits[member]);
      const double inflow = std::accumulate(values_.begin(), values_.end(), 0.0);
      solve(component, Side::left, kFlowTolerance * inflow / static_cast<double>(members.size()), visits);
      for (const std::uint32_t member : members) {
        for_each_move(member, [&](std::uint32_t target, double chance) {
          if (place_in(component, target) >= members.size()) visits[target] += visits[member] * chance;
        });
      }
    }
    return visits;
  }

  std::vector<double> lengths() {
    std::vector<double> lengths(chain_.states());
    for (std::size_t component = 0; component < parts_.size(); ++component) {
      values_.clear();
      for (const std::uint32_t member : parts_.members(component)) {
        double& known = values_.emplace_back(1);
        // The lengths within the component are still 0.
        for_each_move(member,
                      [&](std::uint32_t target, double chance) { known += chance * lengths[target]; });
      }
      solve(component, Side::right, kLengthTolerance, lengths);
    }
    return lengths;
  }

 private:
  template <class Visit>
  void for_each_move(std::uint32_t state, const Visit& visit) {
    pacer_.tick();
    for (std::uint64_t move = chain_.row_starts[state]; move < chain_.row_starts[state + 1]; ++move) {
      visit(chain_.targets[move], chain_.chances[move]);
    }
  }

  /// No less than the component's size if `state` is outside it.
  [[nodiscard]] std::uint32_t place_in(std::size_t component, std::uint32_t state) const {
    return parts_.position[state] - parts_.starts[component];
  }

  /// The right-hand side is in values_.
  void solve(std::size_t component, Side side, double tolerance, std::vector<double>& solution) {
    const auto members = parts_.members(component);
    system_.clear();
    for (const std::uint32_t member : members) {
      // Adding up the ways out loses nothing, where 1 less the chance of staying could lose all.
      double leaving = 0;
      for_each_move(member, [&](std::uint32_t target, double chance) {
        if (target == member) return;
        leaving += chance;
        const std::uint32_t place = place_in(component, target);
        if (place < members.size()) system_.entries.push_back({place, -chance});
      });
      system_.end_row(leaving);
    }
    solve_system(system_, side, tolerance, values_, budget_);
    for (std::size_t place = 0; place < members.size(); ++place) {
      solution[members[place]] = std::isfinite(values_[place]) ? std::max(values_[place], 0.0) : 0;
    }
  }

  const MarkovChain& chain_;
  const Condensation& parts_;
  Budget& budget_;
  Pacer pacer_;
  SparseSystem system_;
  std::vector<double> values_;
};

void bound_errors(const MarkovChain& chain, const std::vector<double>& lengths, Absorption& solved,
                  Budget& budget) {
  using Wide = long double;
  constexpr Wide kEpsilon = std::numeric_limits<Wide>::epsilon();
  // Covers underflow, and the rounding of sums of up to 2^32 bounds.
  constexpr Wide kLeast = std::numeric_limits<double>::min();
  constexpr Wide kSlack = 1.00001L;
  // How far from `value` the true total may be, where `total` came from so many products with a chance.
  const auto gap = [&](Wide total, std::uint64_t terms, double value) {
    return std::abs(total - value) + total * (chain.chance_error + static_cast<Wide>(terms + 1) * kEpsilon) +
           kLeast;
  };

  budget.require(chain.states() * (sizeof(Wide) + sizeof(std::uint64_t)));
  std::vector<Wide> inflow(chain.states());
  std::vector<std::uint64_t> inflow_terms(chain.states());
  inflow[0] = 1;
  Wide worst = 0;
  Pacer pacer(budget);
  for (std::size_t state = 0; state < chain.states(); ++state, pacer.tick()) {
    if (!solved.is_transient[state]) continue;
    Wide length = 1;
    for (std::uint64_t move = chain.row_starts[state]; move < chain.row_starts[state + 1]; ++move) {
      const Wide chance = chain.chances[move];
      length += chance * lengths[chain.targets[move]];
      inflow[chain.targets[move]] += chance * solved.visits[state];
      ++inflow_terms[chain.targets[move]];
    }
    worst =
        std::max(worst, gap(length, chain.row_starts[state + 1] - chain.row_starts[state], lengths[state]));
  }
  worst *= kSlack;

  Wide astray = 0;
  Wide moves_astray = 0;
  for (std::size_t state = 0; state < chain.states(); ++state) {
    if (!solved.is_transient[state]) continue;
    const Wide residual = gap(inflow[state], inflow_terms[state], solved.visits[state]);
    astray += residual;
    moves_astray += residual * lengths[state];
  }
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  solved.absorption_error = static_cast<double>(astray * kSlack);
  solved.visits_error = worst < 1 ? static_cast<double>(moves_astray / (1 - worst) * kSlack) : kUnbounded;
  solved.length_error =
      worst < 1 ? static_cast<double>(lengths[0] * worst / (1 - worst) * kSlack) : kUnbounded;
}

}  // namespace

Absorption absorption_of(const MarkovChain& chain, Workers& workers, Budget& budget) {
  Absorption solved;
  std::vector<double> lengths;
  {
    const Condensation parts = condense(chain, budget);
    budget.require(2 * chain.states() * sizeof(double));
    solved.is_transient.resize(chain.states());
    for (const std::uint32_t state : parts.states) solved.is_transient[state] = true;
    workers.for_each(2, parts.states.size() >= 1024, [&](std::size_t job, unsigned /*worker*/) {
      ComponentSolver solver(chain, parts, budget);
      if (job == 0) solved.visits = solver.visits();
      if (job == 1) lengths = solver.lengths();
    });
  }
  solved.length = lengths[0];
  bound_errors(chain, lengths, solved, budget);
  return solved;
}

}  // namespace clew

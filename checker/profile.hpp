#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/statistics.hpp"
#include "support/workers.hpp"
#include "worlds/remark.hpp"

namespace clew {

/// What a check cost. It is the only part of a report that may differ between two runs.
struct Profile {
  struct Phase {
    std::string name;
    double began = 0;
    double seconds = 0;
    std::uint64_t peak_bytes = 0;  ///< Known only with the detail.
  };
  struct Turn {
    std::string engine;
    bool is_reduced = false;
    std::string outcome;  ///< "finished", "outpaced", or the limit that stopped it.
    Interval time;        ///< The first turn's holds those that came between its layers.
  };
  /// One pass, on top of those before it.
  struct Reduced {
    std::string pass;
    std::string effect;
    std::optional<Count> states;
  };
  struct Thread {
    double work_seconds = 0;
    std::vector<Interval> shared_work;  ///< Thread 0 also does whatever is not shared.
  };
  struct Action {
    std::string label;
    std::string from;  ///< The room, if it is tied to one.
    Location location;
    std::uint64_t edges = 0;
    std::uint64_t new_states = 0;
  };
  struct Variable {
    std::string id;
    Location location;
    std::size_t values = 0;
    double multiplier = 1;
    double share = 0;  ///< Of the logarithm of the number of states.
  };
  /// What is gathered only when a profile is asked for.
  struct Detail {
    /// Of the explicit search that most of this is about. If another engine answered, it was run for the
    /// purpose.
    Extent seen;
    bool is_of_a_trial = false;
    SearchCost search;
    std::vector<Reduced> reductions;
    std::vector<Thread> threads;
    std::vector<Action> actions;
    bool actions_are_sampled = false;
    std::vector<Variable> variables;
    std::vector<Remark> advice;
  };
  struct Scaling {
    unsigned threads = 0;
    double seconds = 0;
    std::uint64_t edges = 0;

    /// By rate, so that it means something for runs that a limit cut short.
    [[nodiscard]] double speed_up(const Scaling& base) const {
      return static_cast<double>(edges + 1) / seconds * base.seconds / static_cast<double>(base.edges + 1);
    }
  };

  std::vector<Phase> phases;
  std::vector<Turn> turns;
  std::optional<DiagramCost> diagrams;
  std::optional<ExternalCost> external;
  double seconds = 0;
  unsigned threads = 0;
  std::uint64_t peak_bytes = 0;
  Extent seen;
  std::optional<Detail> detail;
  std::vector<Scaling> scaling;
};

}  // namespace clew

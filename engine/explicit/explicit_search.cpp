#include "engine/explicit/explicit_search.hpp"

#include <fmt/format.h>

#include "engine/explicit/graph_space.hpp"
#include "engine/explicit/external/checkpoint/saver.hpp"
#include "engine/explicit/external/external_space.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "support/machine.hpp"
#include "support/network.hpp"
#include "support/text.hpp"

namespace clew::lean {
namespace {

// Past this, a graph buys little speed for all the memory that it takes from the machine.
constexpr std::uint64_t kLargestGraphBytes = std::uint64_t{3584} << 20;
constexpr std::uint64_t kStepsToSizeAWorld = 400'000;

/// At least so many, by a moment's work on diagrams.
double states_known_of(const Task& task, const Budget& budget) {
  Limits limits = budget.limits();
  limits.on_progress = {};
  limits.allows_grace = false;
  Budget apart(std::move(limits));
  Effort effort(apart, [](const Effort& spent) { return spent.work() < kStepsToSizeAWorld; });
  std::optional<Count> states;
  try {
    apart.attempt(
        [&] { states = solve_symbolically(task, {.counts_edges = false}, effort)->counts().states; });
  } catch (const Outpaced&) {
    // What it had found by then still counts.
  }
  return std::max(effort.states_known(), static_cast<double>(states.value_or(0).at_most()));
}

/// Filling a disk takes hours, and helps nobody.
bool is_hopeless(const Task& task, const Resources& resources, Budget& budget) {
  const std::uint64_t disk = spill_room(spill_folder(resources.spill_folder), resources.disk_bytes);
  const double states = states_known_of(task, budget);
  return_freed_memory();
  const unsigned ranks = resources.network != nullptr ? resources.network->ranks() : 1;
  if (states <= 8 * static_cast<double>(budget.spare_bytes() + disk) * ranks) return false;
  if (resources.tell)
    resources.tell(
        "this world has more states than memory and disk could hold at one bit each, so none are spilled");
  return true;
}

}  // namespace

std::string step_down_note(const Task& task, const char* why) {
  const bool is_long = SuccessorGenerator(task).layout().words() >= kFewestWordsForATree;
  return fmt::format(
      "{}, so edges are now regenerated instead of kept, and keys are stored without the bits that their "
      "slots imply{}",
      why, is_long ? ", as trees of their words" : "");
}

std::unique_ptr<Solution> solve_stepping_down(const Task& task, SearchOptions options,
                                              const Resources& resources, Workers& workers, Budget& budget,
                                              const std::function<void()>& on_step_down) {
  const bool resumes = resources.checkpoint != nullptr && resources.checkpoint->has_search_of(task);
  if (resources.starts_lean || resources.network != nullptr || resumes) {
    Resources allowed = resources;
    if (resources.steps_down && is_hopeless(task, resources, budget)) allowed.disk_bytes = 0;
    return solve(task, options, allowed, workers, budget);
  }
  options.keep = graph_keeper(resources, workers);
  if (!resources.steps_down) return solve_explicitly(task, options, workers, budget);

  const bool is_capped = budget.spare_bytes() > kLargestGraphBytes;
  budget.cap(kLargestGraphBytes);
  std::unique_ptr<Solution> solution;
  try {
    solution = solve_explicitly(task, options, workers, budget);
  } catch (const std::bad_alloc&) {
    budget.stop(Stop::memory);
  }
  budget.cap(std::nullopt);
  if (budget.reason() != Stop::memory && budget.reason() != Stop::capacity) return solution;

  solution.reset();
  budget.resume();
  return_freed_memory();
  if (on_step_down) on_step_down();
  if (is_hopeless(task, resources, budget)) return solve_explicitly(task, options, workers, budget);
  if (resources.tell)
    resources.tell(step_down_note(task, is_capped ? "the graph has grown large" : "memory is short"));
  return solve(task, options, resources, workers, budget);
}

}  // namespace clew::lean

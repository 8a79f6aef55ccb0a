#include "engine/explicit/explicit_search.hpp"

#include <fmt/format.h>

#include "engine/explicit/explorer.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "engine/explicit/external/ranks/coordinator.hpp"
#include "engine/explicit/external/store/visited_shard.hpp"
#include "support/machine.hpp"

namespace clew {

ExplicitSearch::ExplicitSearch(const Task& task, SearchOptions options, Resources resources, Workers& workers,
                               Budget& budget)
    : task_(task),
      options_(std::move(options)),
      resources_(std::move(resources)),
      workers_(workers),
      budget_(budget) {
  const bool resumes = resources_.checkpoint != nullptr && resources_.checkpoint->has_search_of(task);
  if (resources_.starts_external || resources_.network != nullptr || resumes) {
    if (resources_.steps_down && is_hopeless()) resources_.disk_bytes = 0;
    search_ = external::start_search(task, options_.until, resources_, workers, budget);
    return;
  }
  if (resources_.steps_down) {
    // Past this, a graph buys little speed for all the memory that it takes from the machine.
    constexpr std::uint64_t kLargestGraphBytes = std::uint64_t{3584} << 20;
    why_step_down_ =
        budget.spare_bytes() > kLargestGraphBytes ? "the graph has grown large" : "memory is short";
    budget.cap(kLargestGraphBytes);
  }
  try_in_memory([&] { search_ = start_graph_search(task, options_, resources_, workers, budget); });
}

void ExplicitSearch::advance() {
  if (search_) {
    return try_in_memory([this] {
      if (search_->expand_layer()) return;
      space_ = search_->finish();
      search_.reset();
      is_over_ = true;
    });
  }
  const char* const why = std::exchange(why_step_down_, nullptr);
  if (is_hopeless()) {
    search_ = start_graph_search(task_, options_, resources_, workers_, budget_);
    return;
  }
  resources_.tell(step_down_note(task_, why));
  search_ = external::start_search(task_, options_.until, resources_, workers_, budget_);
}

void ExplicitSearch::try_in_memory(const std::function<void()>& work) {
  if (why_step_down_ == nullptr) return work();
  try {
    work();
  } catch (const std::bad_alloc&) {
    budget_.stop(Stop::memory);
    search_.reset();
  }
  if (search_) return;
  budget_.cap(std::nullopt);
  is_over_ = budget_.reason() != Stop::memory && budget_.reason() != Stop::capacity;
  if (is_over_) return;
  space_.reset();
  budget_.resume();
  return_freed_memory();
}

// Filling a disk takes hours, and helps nobody.
bool ExplicitSearch::is_hopeless() const {
  if (!options_.least_states) return false;
  const std::uint64_t disk =
      external::spill_room(external::spill_folder(resources_.spill_folder), resources_.disk_bytes);
  const double states = options_.least_states(task_, budget_);
  return_freed_memory();
  const unsigned ranks = resources_.network != nullptr ? resources_.network->ranks() : 1;
  if (states <= 8 * static_cast<double>(budget_.spare_bytes() + disk) * ranks) return false;
  resources_.tell(
      "this world has more states than memory and disk could hold at one bit each, so none are spilled");
  return true;
}

std::unique_ptr<StateSpace> solve_explicitly(const Task& task, const SearchOptions& options, Workers& workers,
                                             Budget& budget) {
  ExplicitSearch search(task, options, {}, workers, budget);
  while (!search.is_over()) search.advance();
  return search.finish();
}

std::string step_down_note(const Task& task, const char* why) {
  const bool is_long = SuccessorGenerator(task).layout().words() >= external::kFewestWordsForATree;
  return fmt::format(
      "{}, so edges are now regenerated instead of kept, and keys are stored without the bits that their "
      "slots imply{}",
      why, is_long ? ", as trees of their words" : "");
}

}  // namespace clew

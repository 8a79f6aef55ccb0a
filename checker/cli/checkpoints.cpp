#include "checker/cli/checkpoints.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "checker/cli/console.hpp"
#include "support/text.hpp"

namespace clew::cli {

Checkpoint* Checkpoints::begin(const std::string& world) {
  if (!arguments_.checkpoint) return nullptr;
  std::filesystem::path folder = *arguments_.checkpoint;
  if (arguments_.worlds.size() > 1) {
    std::error_code ignored;
    if (all_.empty()) makes_folder_ = !std::filesystem::exists(folder, ignored);
    folder /= fmt::format("{}-{}", all_.size() + 1, std::filesystem::path(world).filename().string());
  }
  return &all_.emplace_back(folder.string(), arguments_.checkpoint_seconds);
}

void Checkpoints::end(const Report& report) {
  if (all_.empty() || has_errors(report.diagnostics)) return;
  Checkpoint& checkpoint = all_.back();
  const std::string folder = in_quotes(checkpoint.folder());
  // An earlier run may have been after a proof, which a win does not give.
  const bool proves_nothing =
      arguments_.command == Arguments::Command::solve || arguments_.engine == "witness";
  if (proves_nothing && !report.stopped_by && checkpoint.is_inherited())
    return tell_note(fmt::format("the search in {} is kept, since `clew check` can go on from it", folder));
  if (!report.stopped_by || !checkpoint.has_searches()) return spent_.push_back(&checkpoint);
  tell_note(fmt::format("the search is saved in {}; the same command resumes it", folder));
}

void Checkpoints::discard_spent() {
  // The same command checks every world again, so one that is unfinished keeps the work on the others.
  const auto is_wanted_again = [&](const Checkpoint* one) {
    return spent_.size() < all_.size() && one->has_searches();
  };
  for (Checkpoint* one : spent_) {
    if (!is_wanted_again(one)) one->discard();
  }
  if (makes_folder_) (void)rmdir(arguments_.checkpoint.value().c_str());
}

}  // namespace clew::cli

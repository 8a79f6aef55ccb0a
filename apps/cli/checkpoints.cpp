#include <fmt/format.h>

#include <filesystem>

#include "apps/cli/messages.hpp"
#include "apps/cli/outputs.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

std::string folder_of_checkpoint(const Arguments& arguments, std::size_t number, const std::string& world) {
  const std::filesystem::path folder = arguments.checkpoint.value();
  if (arguments.worlds.size() == 1) return folder;
  return folder / fmt::format("{}-{}", number, std::filesystem::path(world).filename().string());
}

}  // namespace

std::vector<std::string> checkpoint_folders(const Arguments& arguments) {
  if (!arguments.checkpoint) return {};
  std::vector<std::string> folders{*arguments.checkpoint};
  for (const std::string& world : arguments.worlds)
    folders.push_back(folder_of_checkpoint(arguments, folders.size(), world));
  return folders;
}

Checkpoint* Checkpoints::begin(const std::string& world) {
  if (!arguments_.checkpoint) return nullptr;
  if (std::error_code ignored; all_.empty() && arguments_.worlds.size() > 1)
    makes_folder_ = !std::filesystem::exists(*arguments_.checkpoint, ignored);
  return &all_.emplace_back(folder_of_checkpoint(arguments_, all_.size() + 1, world),
                            arguments_.checkpoint_seconds);
}

void Checkpoints::end(const Report& report) {
  if (all_.empty() || has_errors(report.diagnostics)) return;
  Checkpoint& checkpoint = all_.back();
  const std::string folder = in_quotes(checkpoint.folder());
  // An earlier run may have been after a proof, which a win does not give.
  const bool proves_nothing =
      arguments_.command == "solve" || arguments_.request.engine == EngineChoice::witness_only;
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
  if (std::error_code not_empty; makes_folder_)
    std::filesystem::remove(arguments_.checkpoint.value(), not_empty);
}

}  // namespace clew::cli

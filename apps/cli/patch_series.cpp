#include "apps/cli/patch_series.hpp"

#include <fmt/format.h>

#include <vector>

#include "apps/cli/messages.hpp"
#include "worlds/source/edits.hpp"
#include "support/text.hpp"

namespace clew::cli {

std::string PatchSeries::add(const std::string& world, std::string_view diff) {
  const std::vector<FileDiff> files = files_of_diff(diff);
  for (const FileDiff& file : files) {
    if (const auto known = hunks_.find(file.header); known != hunks_.end() && known->second != file.hunks) {
      tell_note(
          fmt::format("the fixes of {} are left out, since the diff already changes one of its files; "
                      "apply the diff, and check again",
                      in_quotes(world)));
      return "";
    }
  }
  std::string fresh;
  for (const FileDiff& file : files) {
    if (hunks_.emplace(file.header, file.hunks).second) fresh.append(file.header).append(file.hunks);
  }
  return fresh;
}

}  // namespace clew::cli

#pragma once

#include <string>
#include <vector>

namespace clew {

/// Something that a reader has checked or counted in a world's tables, for `validate` to tell.
struct Invariant {
  struct Group {
    std::string name;  ///< "by the bridge"
    std::vector<std::string> ids;
  };

  std::string name;
  std::string detail;
  std::vector<Group> groups;  ///< What was counted, if it is a census.
};

}  // namespace clew

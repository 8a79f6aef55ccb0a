#pragma once

#include <string>

#include "support/diagnostic.hpp"

namespace clew {

/// A sentence about a place in a file.
struct Remark {
  std::string text;
  Location location;
};

}  // namespace clew

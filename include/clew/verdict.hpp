#pragma once

#include <string_view>

namespace clew {

enum class Verdict {
  proved,        ///< A win is reachable, and no reachable state is stuck.
  softlock,      ///< A win is reachable, and so is a stuck state.
  unwinnable,    ///< No win is reachable.
  explored,      ///< The world names no win; its whole space was counted.
  invalid,       ///< The input was refused.
  inconclusive,  ///< A limit or an interrupt came first.
};

/// The word that reports use, such as "proved".
[[nodiscard]] std::string_view name_of(Verdict verdict);

}  // namespace clew

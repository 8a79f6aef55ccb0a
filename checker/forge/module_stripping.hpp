#pragma once

#include <vector>

#include "checker/forge/javascript.hpp"
#include "support/diagnostic.hpp"
#include "support/edits.hpp"

namespace clew::forge {

/// The edits, in order, that make a module fit to be part of a page's script: they remove `export`, and any
/// `module.exports` guard whose loss a browser could not notice. What would still fail there is diagnosed.
[[nodiscard]] std::vector<Edit> module_stripping(const SourceFile& file, const ScannedScript& script,
                                                 Diagnostics& diagnostics);

}  // namespace clew::forge

#pragma once

// The included modules of a page share its scopes, so an import needs no code where its name is there
// already. The linker declares the names that are not, and warns of those that it cannot. It refuses only
// a page that is certain to fail as it loads.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "apps/forge/inliner/mapped_text.hpp"
#include "apps/forge/inliner/module_stripping.hpp"
#include "support/budget.hpp"

namespace clew::forge {

/// The JavaScript of one `<script>`. Offsets are those of the unlinked page.
struct PageScript {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_module = false;
};

/// One inclusion of a script file.
struct PageModule {
  const SourceFile* file = nullptr;
  StrippedModule stripped;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_code = false;  ///< It is in a script, and not in a string or a comment there.
};

struct PageCode {
  std::vector<PageScript> scripts;  ///< In order.
  std::vector<PageModule> modules;
  std::filesystem::path folder;  ///< Of the source.
  std::string import_map;
  bool fetches_scripts = false;  ///< By `<script src>`.
};

/// The edits that `page` needs. They mean nothing if `diagnostics` gains an error. Throws OutOfBudget.
[[nodiscard]] std::vector<Edit> link_page(const MappedText& page, const PageCode& code,
                                          Diagnostics& diagnostics, Budget& budget);

}  // namespace clew::forge

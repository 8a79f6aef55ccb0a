#pragma once

// The included modules of a page share its scopes, so an import needs no code where its name is there
// already. The linker declares the names that are not, and warns of those that it cannot. It refuses only
// a page that is certain to fail as it loads.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "apps/forge/inliner/mapped_text.hpp"
#include "apps/forge/javascript.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "worlds/source/edits.hpp"

namespace clew::forge {

/// One name that a module imports or exports: `original as name`, from `file`.
struct Binding {
  std::string name;      ///< "*" for all that `file` exports; empty for a file that is only to be run.
  std::string original;  ///< "*" for `file` as a whole.
  std::string file;      ///< As written; empty for the module itself.
  Span span;
  std::string attributes;    ///< As written: `with { type: 'json' }`.
  bool spans_lines = false;  ///< Of an import's statement. Lantern's own tool leaves such a one in the page.
};

struct StrippedModule {
  std::vector<Edit> edits;  ///< In order.
  std::vector<Binding> imports;
  std::vector<Binding> exports;
  bool has_nameless_default = false;  ///< It becomes `const NAME = ...;`.
  bool is_only_a_default = false;
};

/// Makes a module fit to be part of a page's script. The edits remove `import` and `export`, and any
/// `module.exports` guard whose loss a browser could not notice. A default export that has no name is given
/// `default_name`.
[[nodiscard]] StrippedModule strip_module(const SourceFile& file, const ScannedScript& script,
                                          std::string default_name, Diagnostics& diagnostics);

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

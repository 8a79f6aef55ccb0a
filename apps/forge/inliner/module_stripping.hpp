#pragma once

#include <string>
#include <vector>

#include "apps/forge/javascript.hpp"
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

}  // namespace clew::forge

#pragma once

// The included modules of a page share its scopes, so an import needs no code where its name is there
// already. The linker declares the names that are not, and warns of those that it cannot. It refuses only
// a page that is certain to fail as it loads.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "worlds/source/edits.hpp"

namespace clew::forge {

/// A page while it is put together. It knows the file and line that each byte came from. The files must
/// outlive it.
class MappedText {
 public:
  struct Origin {
    const SourceFile* file = nullptr;
    std::size_t offset = 0;
  };

  void copy(const SourceFile& file, std::size_t begin, std::size_t end) {
    if (begin >= end) return;
    runs_.push_back({size(), {&file, begin}, true});
    text_ += file.text().substr(begin, end - begin);
  }
  /// Adds `text`, which stands for what `origin` has.
  void write(std::string_view text, Origin origin) {
    if (text.empty()) return;
    runs_.push_back({size(), origin, false});
    text_ += text;
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  /// It must not be empty.
  [[nodiscard]] Origin origin_of(std::size_t at) const {
    const Run& run = *std::prev(std::ranges::upper_bound(runs_, at, {}, &Run::begin));
    return {run.origin.file, run.origin.offset + (run.is_copy ? at - run.begin : 0)};
  }
  [[nodiscard]] Location locate(std::size_t at, std::size_t length) const {
    const Origin origin = origin_of(at);
    return origin.file->locate(span_between(origin.offset, origin.offset + length));
  }

 private:
  struct Run {
    std::size_t begin = 0;
    Origin origin;
    bool is_copy = false;
  };

  std::string text_;
  std::vector<Run> runs_;
};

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

// Which names a page's scripts declare and use, and where. It goes by keywords and brackets, not by
// JavaScript's grammar, so it passes most scripts that a browser refuses. Offsets are those of the page.

/// The inside of a pair of brackets, of a module script, or of an arrow function.
struct Scope {
  std::size_t parent = 0;
  std::size_t function = 0;  ///< The scope that gets its `var`s, which may be itself.
};

struct Declaration {
  std::string_view name;
  std::size_t offset = 0;
  bool is_variable = false;
  bool is_function = false;
  bool may_repeat = false;  ///< JavaScript lets its scope declare the name again.
  std::size_t end = 0;      ///< Of its body or value, if it may repeat.
};

struct Use {
  std::size_t offset = 0;
  std::size_t scope = 0;
  bool is_certain = false;  ///< It is read as its script loads, on no condition.
  bool is_assigned = false;
};

struct Scopes {
  /// That of the page, which its classic scripts share.
  static constexpr std::size_t kGlobal = 0;

  std::vector<Scope> all{Scope{}};
  std::vector<Use> entries{Use{}};  ///< The innermost scope from each offset on, in order.
  std::deque<Declaration> declarations;
  std::map<std::pair<std::size_t, std::string_view>, const Declaration*> by_scope;
  /// Each declaration of a name that its scope already has, whether JavaScript allows that or not.
  std::vector<std::pair<std::size_t, const Declaration*>> repeated;
  std::unordered_map<std::string_view, std::vector<Use>> uses;  ///< In the order of the page.
  std::set<std::string_view> global_properties;                 ///< As `window.NAME = ...` sets them.
  std::set<std::string_view> properties;  ///< Those set on any object, which may be the global one.
  bool hands_on_global = false;  ///< As in `Object.assign(window, ...)`, after which any name may be there.

  /// Gives its first error. `page` must outlive this. Throws OutOfBudget.
  [[nodiscard]] std::optional<Diagnostic> add_script(const MappedText& page, const PageScript& script,
                                                     Budget& budget);
  const Declaration* declare(std::size_t scope, Declaration declaration);

  [[nodiscard]] std::size_t at(std::size_t offset) const;
  /// What `name` means in `scope`; null if the page does not declare it.
  [[nodiscard]] const Declaration* find(std::size_t scope, std::string_view name) const;
  [[nodiscard]] bool encloses(std::size_t outer, std::size_t scope) const;
};

}  // namespace clew::forge

#pragma once

// Which names a page's scripts declare and use, and where. It goes by keywords and brackets, not by
// JavaScript's grammar, so it passes most scripts that a browser refuses. Offsets are those of the page.

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/budget.hpp"

namespace clew::forge {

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

struct SyntaxError {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string message;
  std::string hint;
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

  /// Adds the script that is at `offset` in its page. `text` must outlive this. Throws OutOfBudget.
  [[nodiscard]] std::optional<SyntaxError> add_script(std::string_view text, std::size_t offset,
                                                      bool is_module, Budget& budget);
  const Declaration* declare(std::size_t scope, Declaration declaration);

  [[nodiscard]] std::size_t at(std::size_t offset) const;
  /// What `name` means in `scope`; null if the page does not declare it.
  [[nodiscard]] const Declaration* find(std::size_t scope, std::string_view name) const;
  [[nodiscard]] bool encloses(std::size_t outer, std::size_t scope) const;
};

}  // namespace clew::forge

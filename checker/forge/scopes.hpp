#pragma once

// Which names a page's scripts declare and use, and where. Offsets are those of the page.

#include <cstddef>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace clew::forge {

struct Scope {
  std::size_t parent = 0;
  std::size_t function = 0;  ///< The scope that gets its `var`s, which may be itself.
};

struct Declaration {
  /// A class counts as a `constant`. A `module_function` is at the top level of a module script.
  enum class Kind { constant, let, module_function, function, var, parameter };

  std::string_view name;
  Kind kind = Kind::constant;
  std::size_t offset = 0;
  /// Of the statement that declares it; empty for a parameter.
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool is_function() const { return kind == Kind::function || kind == Kind::module_function; }
  /// Whether JavaScript lets its scope declare the name again.
  [[nodiscard]] bool may_repeat() const { return kind >= Kind::function; }
};

struct Use {
  std::size_t offset = 0;
  std::size_t scope = 0;
  bool is_for_node = false;  ///< It is behind a test of `typeof process`.
};

struct Scopes {
  /// That of the page, which its classic scripts share.
  static constexpr std::size_t kGlobal = 0;

  std::vector<Scope> all{Scope{}};
  std::map<std::size_t, std::size_t> from_offset{{0, kGlobal}};  ///< The innermost, from each offset on.
  std::deque<Declaration> declarations;                          ///< In the order of the page.
  std::map<std::pair<std::size_t, std::string_view>, const Declaration*> by_scope;
  /// Each declaration of a name that its scope already has, whether JavaScript allows that or not.
  std::vector<std::pair<std::size_t, const Declaration*>> repeated;
  std::unordered_map<std::string_view, std::vector<Use>> uses;  ///< In the order of the page.
  /// As `window.NAME = ...` sets them. "*" stands for those of an `Object.assign(window, ...)`.
  std::set<std::string_view> global_properties;

  [[nodiscard]] std::size_t at(std::size_t offset) const {
    return std::prev(from_offset.upper_bound(offset))->second;
  }

  /// What `name` means in `scope`; null if the page does not declare it.
  [[nodiscard]] const Declaration* find(std::size_t scope, std::string_view name) const {
    for (;; scope = all[scope].parent) {
      if (const auto found = by_scope.find({scope, name}); found != by_scope.end()) return found->second;
      if (scope == kGlobal) return nullptr;
    }
  }
};

}  // namespace clew::forge

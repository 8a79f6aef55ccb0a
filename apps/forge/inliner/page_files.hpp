#pragma once

// Finds and reads the files that a page's directives name, within the limits of one page.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "apps/forge/html.hpp"
#include "support/budget.hpp"

namespace clew::forge {

/// The directives that are given to it are those of the file that was entered last. Whatever gives nothing
/// has said why. The files live as long as it does. All of it throws OutOfBudget.
class PageFiles {
 public:
  PageFiles(bool is_strict, Diagnostics& diagnostics, Budget& budget)
      : is_strict_(is_strict), diagnostics_(diagnostics), budget_(budget) {}

  [[nodiscard]] const SourceFile* enter_source(const std::string& path);
  /// The file that a `forge:include` names. If there is one, leave() must follow.
  [[nodiscard]] const SourceFile* enter(const Directive& directive);
  void leave() { chain_.pop_back(); }
  [[nodiscard]] const SourceFile& current() const { return *chain_.back().file; }
  [[nodiscard]] bool is_in_source() const { return chain_.size() == 1; }

  /// The `data:` address for a `forge:asset`.
  [[nodiscard]] std::optional<std::string> asset(const Directive& directive);
  /// The text for a `forge:json`.
  [[nodiscard]] std::optional<std::string_view> json(const Directive& directive);

  /// Says each thing once, however often its file is included.
  void add(Diagnostic diagnostic);
  /// The same, of a place in the current file.
  void complain(Severity severity, Span span, const char* code, std::string message, std::string hint = "") {
    add({severity, code, std::move(message), current().locate(span), std::move(hint)});
  }
  /// Whether a limit or the number of errors makes it useless to go on.
  [[nodiscard]] bool has_given_up() const;

  /// Of all but the source, each once, in the order of the page.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  struct Link {
    const SourceFile* file;
    Span directive = {};  ///< The one that is being followed.
  };

  [[nodiscard]] const SourceFile* read(const std::string& path);
  [[nodiscard]] std::optional<std::string> find(const Directive& directive);
  [[nodiscard]] bool count(const Directive& directive, std::uint64_t bytes);
  [[nodiscard]] std::string chain_to(const std::string& last) const;
  std::nullopt_t refuse(const Directive& directive, const char* code, std::string message, std::string hint);

  bool is_strict_;
  Diagnostics& diagnostics_;
  Budget& budget_;
  std::string page_path_;
  std::vector<Link> chain_;
  /// By their real paths, so that a file is one SourceFile however it is named.
  std::map<std::string, std::optional<SourceFile>> texts_;
  std::vector<std::string> paths_;
  std::set<std::string> named_;
  std::set<const SourceFile*> sound_json_;
  std::set<std::tuple<std::string, std::uint32_t, std::string>> said_;
  std::size_t errors_ = 0;
  std::size_t count_ = 0;
  std::uint64_t bytes_ = 0;
  bool is_overgrown_ = false;
};

}  // namespace clew::forge

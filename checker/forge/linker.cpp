#include "checker/forge/linker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "checker/forge/script_parser.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace linking {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLinkErrors = 20;
constexpr std::size_t kLongestReexport = 256;

/// An included module, once the page's scopes are known.
struct Unit {
  const PageModule* module = nullptr;
  std::size_t scope = 0;
  std::map<std::string_view, const Binding*> imports;
  std::map<std::string_view, const Binding*> exports;
  std::vector<const Binding*> star_exports;
  std::map<std::string_view, const Declaration*> exported_declarations;
};

/// What a name stands for: a declaration, or else all that `unit` exports.
struct Target {
  const Unit* unit = nullptr;
  const Declaration* declaration = nullptr;

  explicit operator bool() const { return unit != nullptr; }
  [[nodiscard]] std::string_view name() const { return declaration != nullptr ? declaration->name : "*"; }
  /// A file that is included twice declares the same thing twice.
  [[nodiscard]] bool is_same_as(const Target& other) const {
    return unit != nullptr && other && unit->module->file == other.unit->module->file &&
           name() == other.name();
  }
};

fs::path identity_of(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool is_identifier(std::string_view name, Budget& budget) {
  const ScriptToken first = scan_script(name, budget)[0];
  // A browser lets no script declare the last four.
  return first.kind == ScriptToken::Kind::word && first.is(name) && !is_reserved_word(name) &&
         !first.is_one_of(
             {"let", "await", "yield", "static", "undefined", "window", "document", "location", "top"});
}

class Linker {
 public:
  Linker(const Draft& draft, const PageCode& code, Diagnostics& diagnostics, Budget& budget)
      : draft_(draft), code_(code), diagnostics_(diagnostics), budget_(budget) {}

  std::vector<Edit> run() && {
    for (const PageScript& script : code_.scripts) {
      const std::string_view text = draft_.text().substr(script.begin, script.end - script.begin);
      if (auto error = parse_script(text, script.begin, script.is_module, scopes_, budget_)) {
        refuse(draft_.locate(error->offset, error->length), "bad-script", std::move(error->message),
               error->hint.empty() ? "a browser would run none of this script" : std::move(error->hint));
      }
    }
    if (errors_ > 0) return {};
    for (const PageModule& module : code_.modules) add_unit(module);
    for (const auto& [scope, declaration] : scopes_.repeated) check_repetition(scope, *declaration);
    for (const Unit& unit : units_) {
      for (const Binding& binding : unit.module->stripped.exports) link_export(unit, binding);
    }
    for (const Unit& unit : units_) {
      for (const Binding& binding : unit.module->stripped.imports) link_import(unit, binding);
    }
    for (const Unit& unit : units_) {
      guard_node_exports(unit);
      drop_unused_default(unit);
    }
    return std::move(edits_);
  }

 private:
  void refuse(Location location, const char* code, std::string message, std::string hint) {
    if (++errors_ <= kMostLinkErrors)
      diagnostics_.push_back(
          {Severity::error, code, std::move(message), std::move(location), std::move(hint)});
  }

  void refuse(const Unit& unit, const Binding& binding, const char* code, std::string message,
              std::string hint) {
    refuse(unit.module->file->locate(binding.span), code, std::move(message), std::move(hint));
  }

  [[nodiscard]] std::string place_of(const Declaration& declaration) const {
    const Location location = draft_.locate(declaration.offset, 0);
    return fmt::format("{}:{}", location.file, location.line);
  }

  [[nodiscard]] const SourceFile* file_of(const Declaration& declaration) const {
    return draft_.origin_of(declaration.offset).file;
  }

  void add_unit(const PageModule& module) {
    budget_.require();
    const StrippedModule& stripped = module.stripped;
    Unit& unit = units_.emplace_back(Unit{&module, scopes_.at(module.begin)});
    for (const Binding& binding : stripped.imports) unit.imports.emplace(binding.name, &binding);
    for (const Binding& binding : stripped.exports) {
      if (binding.name == "*") {
        unit.star_exports.push_back(&binding);
      } else {
        unit.exports.emplace(binding.name, &binding);
      }
    }
    const auto& all = scopes_.declarations;
    for (auto at = std::ranges::lower_bound(all, module.begin, {}, &Declaration::offset);
         at != all.end() && at->offset < module.end; ++at) {
      const Declaration& declaration = *at;
      if (declaration.begin == declaration.end) continue;
      const Draft::Origin origin = draft_.origin_of(declaration.begin);
      if (origin.file == module.file && stripped.exported_statements.contains(origin.offset))
        unit.exported_declarations.emplace(declaration.name, &declaration);
    }
    if (module.is_code) units_by_path_[identity_of(module.file->path())].push_back(&unit);
    if (!stripped.imports.empty() || !stripped.exports.empty() || !stripped.exported_statements.empty())
      module_files_.insert(module.file);
  }

  [[nodiscard]] bool are_copies(const Declaration& one, const Declaration& other) const {
    const auto text_of = [&](const Declaration& declaration) {
      std::string text(draft_.text().substr(declaration.begin, declaration.end - declaration.begin));
      std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
      return text;
    };
    return one.may_repeat() && other.may_repeat() && one.name == other.name && text_of(one) == text_of(other);
  }

  /// Whether the file of `declaration` uses it in a browser.
  [[nodiscard]] bool is_used_at_home(const Declaration& declaration, std::size_t scope) const {
    return std::ranges::any_of(uses_of(declaration.name, scope, 0, draft_.size()), [&](const Use& use) {
      return !use.is_for_node && draft_.origin_of(use.offset).file == file_of(declaration);
    });
  }

  /// JavaScript lets a function or a `var` replace another, but a module counts on keeping its own.
  void check_repetition(std::size_t scope, const Declaration& second) {
    budget_.require();
    const Declaration*& meant = scopes_.by_scope.at({scope, second.name});
    const Declaration& first = *meant;
    if (first.may_repeat() && second.may_repeat()) {
      if (file_of(first) == file_of(second) || !module_files_.contains(file_of(first)) ||
          !module_files_.contains(file_of(second)) || are_copies(first, second))
        return;
      if (!is_used_at_home(first, scope)) {
        meant = &second;
        return;
      }
    }
    refuse(
        draft_.locate(second.offset, second.name.size()), "name-clash",
        fmt::format("{} is already declared, at {}", in_quotes(second.name), place_of(first)),
        file_of(first) == file_of(second) && place_of(first) == place_of(second)
            ? "include this file only once"
            : "the included files share the page's names: rename one, or include its file inside a function");
  }

  [[nodiscard]] bool encloses(std::size_t outer, std::size_t scope) const {
    while (scope != outer && scope != Scopes::kGlobal) scope = scopes_.all[scope].parent;
    return scope == outer;
  }

  [[nodiscard]] static fs::path path_of(const Unit& unit, const Binding& binding) {
    return fs::path(unit.module->file->path()).parent_path() / binding.file;
  }

  /// The inclusion of the file that `binding` is from; if there are several, one that `unit` can see.
  [[nodiscard]] const Unit* source_of(const Unit& unit, const Binding& binding) {
    const auto [known, is_new] = sources_.try_emplace({&unit, binding.file});
    if (!is_new) return known->second;
    const auto found = units_by_path_.find(identity_of(path_of(unit, binding)));
    if (found == units_by_path_.end()) return nullptr;
    known->second = found->second.front();
    for (const Unit* other : found->second) {
      if (encloses(other->scope, unit.scope)) known->second = other;
    }
    return known->second;
  }

  using Visited = std::set<std::pair<const Unit*, std::string_view>>;

  Target exported(const Unit& unit, std::string_view name, Visited& visited, std::size_t depth) {
    budget_.require();
    if (depth > kLongestReexport || !visited.emplace(&unit, name).second) return {};
    if (const auto found = unit.exported_declarations.find(name); found != unit.exported_declarations.end())
      return {&unit, found->second};
    if (const auto found = unit.exports.find(name); found != unit.exports.end())
      return resolve(unit, *found->second, visited, depth);
    for (const Binding* star : unit.star_exports) {
      const Unit* source = name == "default" ? nullptr : source_of(unit, *star);
      if (const Target target = source != nullptr ? exported(*source, name, visited, depth + 1) : Target{})
        return target;
    }
    return {};
  }

  Target resolve(const Unit& unit, const Binding& binding, Visited& visited, std::size_t depth) {
    if (binding.file.empty()) {
      if (const auto found = unit.imports.find(binding.original); found != unit.imports.end())
        return resolve(unit, *found->second, visited, depth);
      const Declaration* declaration = scopes_.find(unit.scope, binding.original);
      return declaration != nullptr ? Target{&unit, declaration} : Target{};
    }
    const Unit* source = source_of(unit, binding);
    if (source == nullptr) return {};
    return binding.original == "*" ? Target{source} : exported(*source, binding.original, visited, depth + 1);
  }

  Target resolve(const Unit& unit, const Binding& binding) {
    Visited visited;
    return resolve(unit, binding, visited, 0);
  }

  /// The uses of `name` between two offsets that mean what it means in `scope`.
  [[nodiscard]] std::vector<Use> uses_of(std::string_view name, std::size_t scope, std::size_t begin,
                                         std::size_t end) const {
    std::vector<Use> uses;
    const auto all = scopes_.uses.find(name);
    if (all == scopes_.uses.end()) return uses;
    const Declaration* meant = scopes_.find(scope, name);
    for (auto use = std::ranges::lower_bound(all->second, begin, {}, &Use::offset);
         use != all->second.end() && use->offset < end; ++use) {
      if (encloses(scope, use->scope) && scopes_.find(use->scope, name) == meant) uses.push_back(*use);
    }
    return uses;
  }

  [[nodiscard]] bool is_used_outside(const Unit& unit, std::string_view name) const {
    return !uses_of(name, unit.scope, 0, unit.module->begin).empty() ||
           !uses_of(name, unit.scope, unit.module->end, draft_.size()).empty();
  }

  /// Whether `found` is `target`, or may be: a page can hand on by hand what it has wrapped in a function.
  [[nodiscard]] bool stands_for(const Declaration& found, const Target& target) const {
    if (const auto alias = aliases_.find(&found); alias != aliases_.end())
      return alias->second.is_same_as(target);
    const SourceFile* file = file_of(found);
    if (!module_files_.contains(file)) return true;
    return found.name == target.name() &&
           (file == file_of(*target.declaration) || are_copies(found, *target.declaration));
  }

  /// The name by which `scope` reaches `target`, if it does.
  [[nodiscard]] std::optional<std::string> reach(const Target& target, std::size_t scope) {
    const Declaration* found = target.declaration != nullptr ? scopes_.find(scope, target.name()) : nullptr;
    if (found == nullptr || !stands_for(*found, target)) return std::nullopt;
    reached_.insert(target.declaration);
    return std::string(target.name());
  }

  void collect_names(const Unit& unit, std::set<std::string_view>& names, std::set<const Unit*>& visited) {
    if (!visited.insert(&unit).second || visited.size() > kLongestReexport) return;
    for (const auto& one : unit.exported_declarations) names.insert(one.first);
    for (const auto& one : unit.exports) names.insert(one.first);
    for (const Binding* star : unit.star_exports) {
      if (const Unit* source = source_of(unit, *star)) collect_names(*source, names, visited);
    }
  }

  /// Getters, because an export may change, or be declared later.
  [[nodiscard]] std::optional<std::string> namespace_of(const Unit& source, std::size_t scope) {
    std::set<std::string_view> names;
    std::set<const Unit*> sources;
    collect_names(source, names, sources);
    std::string members;
    for (const std::string_view name : names) {
      Visited visited;
      const Target target = exported(source, name, visited, 0);
      if (!target && name == "default") continue;
      const auto value = reach(target, scope);
      if (!value || name.find('"') != std::string_view::npos) return std::nullopt;
      members += fmt::format(" get \"{}\"() {{ return {}; }},", name, *value);
    }
    const auto is_whole = [&](const Unit* one) {
      return std::ranges::all_of(one->star_exports,
                                 [&](const Binding* star) { return source_of(*one, *star) != nullptr; });
    };
    if (sources.size() > kLongestReexport || !std::ranges::all_of(sources, is_whole)) return std::nullopt;
    return fmt::format("Object.freeze({{{} }})", members);
  }

  void insert(std::size_t at, std::string line) {
    budget_.require(line.size());
    edits_.push_back({span_between(at, at), std::move(line) + "\n"});
  }

  void declare(std::size_t scope, std::string_view name, std::size_t at, const Target& target) {
    const Declaration& alias = made_.emplace_back(Declaration{name, Declaration::Kind::constant, at});
    scopes_.by_scope.emplace(std::pair(scope, name), &alias);
    aliases_.emplace(&alias, target);
  }

  /// Declares `name` at `at`, if `target` can be reached from there.
  bool add_alias(const Unit& unit, std::string_view name, const Target& target, std::size_t at) {
    const Declaration* original = target.declaration;
    const auto value =
        original != nullptr ? reach(target, unit.scope) : namespace_of(*target.unit, unit.scope);
    if (!value) return false;
    // A constant could not follow a variable, nor take a value that is not there yet.
    const bool is_fixed =
        original == nullptr ||
        (original->offset < at && (original->is_function() || original->kind == Declaration::Kind::constant));
    insert(at, is_fixed ? fmt::format("const {} = {};", name, *value)
                        : fmt::format("Object.defineProperty(globalThis, '{}', {{ get: () => {} }});", name,
                                      *value));
    declare(is_fixed ? unit.scope : Scopes::kGlobal, name, at, target);
    return true;
  }

  void refuse_clash(const Unit& unit, const Binding& binding, const Declaration& other) {
    const auto alias = aliases_.find(&other);
    const bool names_file = alias != aliases_.end() && alias->second;
    refuse(unit, binding, "name-clash",
           fmt::format("in the page, {} already means something else, from {}", in_quotes(binding.name),
                       names_file ? alias->second.unit->module->file->path() : place_of(other)),
           "the included files share the page's names: rename one");
  }

  void refuse_missing(const Unit& unit, const Binding& binding) {
    const std::string file = in_quotes(binding.file);
    if (binding.file.empty()) {
      refuse(unit, binding, "bad-export",
             fmt::format("nothing in the page declares {}", in_quotes(binding.original)), "");
    } else if (source_of(unit, binding) == nullptr) {
      refuse(unit, binding, "bad-import", fmt::format("this needs {}, which is not in the page", file),
             binding.file.starts_with('.') ? fmt::format("include {} in the page, before this file",
                                                         path_of(unit, binding).lexically_normal().string())
                                           : "a page can include only files, and can import an address only "
                                             "in a <script type=\"module\">");
    } else if (!resolve(unit, binding)) {
      refuse(unit, binding, "bad-import",
             fmt::format("{} gives the page no export {}", file, in_quotes(binding.original)), "");
    } else {
      refuse(unit, binding, "bad-import",
             fmt::format("this needs what {} exports, which is out of reach here", file),
             "include it, and the files that it exports from, in the same script and function as this file");
    }
  }

  /// The page's own code may call an export by its outer name.
  void link_export(const Unit& unit, const Binding& binding) {
    if (!unit.module->is_code || !is_identifier(binding.name, budget_)) return;
    const Target target = resolve(unit, binding);
    if (const Declaration* found = scopes_.find(unit.scope, binding.name)) {
      const bool is_rival = aliases_.contains(found) || file_of(*found) == unit.module->file;
      if (target && is_rival && !stands_for(*found, target) && is_used_outside(unit, binding.name))
        refuse_clash(unit, binding, *found);
    } else if ((!target || !add_alias(unit, binding.name, target, unit.module->end)) &&
               !is_global(binding.name) && is_used_outside(unit, binding.name)) {
      const auto import = binding.file.empty() ? unit.imports.find(binding.original) : unit.imports.end();
      if (import == unit.imports.end() || !keep_import(unit, *import->second))
        refuse_missing(unit, import == unit.imports.end() ? binding : *import->second);
    }
  }

  [[nodiscard]] bool is_global(std::string_view name) const {
    return scopes_.global_properties.contains(name) || scopes_.global_properties.contains("*");
  }

  [[nodiscard]] const PageScript& script_at(std::size_t offset) const {
    return *std::ranges::lower_bound(code_.scripts, offset, {}, &PageScript::end);
  }

  /// An import that the browser can fetch for itself stays one.
  bool keep_import(const Unit& unit, const Binding& binding) {
    const PageScript& script = script_at(unit.module->begin);
    const bool is_address =
        binding.file.starts_with("https://") || binding.file.starts_with("http://") ||
        (code_.has_import_map && !binding.file.starts_with('.') && !binding.file.starts_with("node:"));
    if (!is_address || !script.is_module || unit.scope != scopes_.at(script.begin)) return false;
    insert(unit.module->begin,
           fmt::format("import {}\"{}\";",
                       binding.name.empty() ? ""
                       : binding.original == "*"
                           ? fmt::format("* as {} from ", binding.name)
                           : fmt::format("{{ {} as {} }} from ", binding.original, binding.name),
                       binding.file));
    if (!binding.name.empty()) declare(unit.scope, binding.name, unit.module->begin, {});
    diagnostics_.push_back({Severity::warning, "import-left", "the page will fetch this when it is opened",
                            unit.module->file->locate(binding.span),
                            "to do without a network, include a copy"});
    return true;
  }

  /// Whether one of `uses` runs before `declaration` has.
  [[nodiscard]] bool is_too_late(const Declaration& declaration, const Unit& unit,
                                 std::span<const Use> uses) const {
    if (declaration.offset < unit.module->end) return false;
    const PageScript& script = script_at(unit.module->begin);
    // Module scripts wait for the classic ones.
    if (declaration.offset < script.end ? declaration.is_function() : script.is_module) return false;
    return std::ranges::any_of(uses, [&](const Use& use) {
      return scopes_.all[use.scope].function == scopes_.all[unit.scope].function;
    });
  }

  void link_import(const Unit& unit, const Binding& binding) {
    const PageModule& module = *unit.module;
    budget_.require();
    if (!module.is_code) {
      if (binding.name != binding.original && binding.original != "default")
        refuse(unit, binding, "bad-import",
               "outside a script's code, an import cannot have a name of its own", "");
      return;
    }
    if (binding.name.empty()) {
      if (source_of(unit, binding) == nullptr && !keep_import(unit, binding)) refuse_missing(unit, binding);
      return;
    }
    const std::vector<Use> uses = uses_of(binding.name, unit.scope, module.begin, module.end);
    if (std::ranges::all_of(uses, &Use::is_for_node)) return;
    const Target target = resolve(unit, binding);
    const Declaration* found = scopes_.find(unit.scope, binding.name);
    if (target.declaration != nullptr && is_too_late(*target.declaration, unit, uses)) {
      refuse(unit, binding, "bad-import",
             fmt::format("{} is used before {} has run", in_quotes(binding.name), in_quotes(binding.file)),
             "include that file before this one");
    } else if (found != nullptr) {
      // What the linker named is known, so it cannot be the page's stand-in for a file that is not there.
      const auto alias = aliases_.find(found);
      if (target ? !stands_for(*found, target) : alias != aliases_.end() && alias->second)
        refuse_clash(unit, binding, *found);
    } else if (!(target && add_alias(unit, binding.name, target, module.begin)) && !is_global(binding.name) &&
               !keep_import(unit, binding)) {
      refuse_missing(unit, binding);
    }
  }

  /// Without a `module`, the script would stop at `module.exports`.
  void guard_node_exports(const Unit& unit) {
    const PageModule& module = *unit.module;
    if (!module.is_code || module.stripped.unguarded_exports.empty() ||
        scopes_.find(unit.scope, "module") != nullptr)
      return;
    constexpr std::string_view kName = "module";
    for (const Use& use : uses_of(kName, unit.scope, module.begin, module.end)) {
      const Draft::Origin origin = draft_.origin_of(use.offset);
      if (origin.file != module.file || !module.stripped.unguarded_exports.contains(origin.offset)) continue;
      edits_.push_back({span_between(use.offset, use.offset + kName.size()), "Object(globalThis.module)"});
      if (origin.offset != *module.stripped.unguarded_exports.begin()) continue;
      diagnostics_.push_back({Severity::warning, "unguarded-export",
                              "a browser has no 'module', so the page gets nothing from this",
                              draft_.locate(use.offset, kName.size()),
                              "guard it with: if (typeof module !== 'undefined')"});
    }
  }

  void drop_unused_default(const Unit& unit) {
    const PageModule& module = *unit.module;
    if (!module.is_code || !module.stripped.has_nameless_default) return;
    const Binding& binding = *unit.exports.at("default");
    const Declaration* value = resolve(unit, binding).declaration;
    if (value == nullptr || value->begin < module.begin || reached_.contains(value)) return;
    const std::string_view rest_before = draft_.text().substr(module.begin, value->begin - module.begin);
    const std::string_view rest_after =
        draft_.text().substr(value->end, module.end - std::min(value->end, module.end));
    if (scan_script(rest_before, budget_).tokens.size() + scan_script(rest_after, budget_).tokens.size() ==
        2) {
      refuse(unit, binding, "nameless-export", "this has no name, so nothing in the page could reach it",
             "give it one, as in 'export const NAME = ...', or import it");
    }
    // Lantern's own tool drops it too, so a page may count on its not being run.
    const bool is_alone =
        (rest_before.empty() || rest_before.ends_with('\n')) && rest_after.starts_with('\n');
    const bool ends_cleanly = trimmed(rest_before).ends_with(';') || trimmed(rest_after).empty();
    edits_.push_back({span_between(value->begin, value->end + (is_alone && ends_cleanly ? 1 : 0)),
                      ends_cleanly ? "" : ";"});
  }

  const Draft& draft_;
  const PageCode& code_;
  Diagnostics& diagnostics_;
  Budget& budget_;
  Scopes scopes_;
  std::deque<Unit> units_;
  std::map<fs::path, std::vector<const Unit*>> units_by_path_;
  std::map<std::pair<const Unit*, std::string_view>, const Unit*> sources_;
  std::set<const SourceFile*> module_files_;  ///< Those that import or export.
  std::deque<Declaration> made_;
  std::map<const Declaration*, Target> aliases_;  ///< What each of `made_` stands for.
  std::set<const Declaration*> reached_;          ///< Those that an alias names.
  std::vector<Edit> edits_;
  std::size_t errors_ = 0;
};

}  // namespace
}  // namespace linking

std::vector<Edit> link_page(const Draft& draft, const PageCode& code, Diagnostics& diagnostics,
                            Budget& budget) {
  return linking::Linker(draft, code, diagnostics, budget).run();
}

}  // namespace clew::forge

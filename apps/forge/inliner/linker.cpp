#include "apps/forge/inliner/linker.hpp"

#include <fmt/format.h>

#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostOfASeverity = 20;

struct Unit;

/// What a name stands for: a declaration, or else all that `unit` exports. With neither, it is not known.
struct Target {
  const Unit* unit = nullptr;
  const Declaration* declaration = nullptr;

  explicit operator bool() const { return unit != nullptr; }
  bool operator==(const Target&) const = default;
};

/// An included module, once the page's scopes are known.
struct Unit {
  const PageModule* module = nullptr;
  std::size_t scope = 0;
  std::map<std::string_view, const Binding*> imports;
  std::map<std::string_view, Target> exports;
  bool knows_all_exports = true;
};

bool is_identifier(std::string_view name, Budget& budget) {
  const ScriptToken first = scan_script(name, budget)[0];
  // A browser lets no script declare the last four.
  return first.kind == ScriptToken::Kind::word && first.is(name) && !is_reserved_word(name) &&
         !first.is_one_of(
             {"let", "await", "yield", "static", "undefined", "window", "document", "location", "top"});
}

class Linker {
 public:
  Linker(const MappedText& page, const PageCode& code, Diagnostics& diagnostics, Budget& budget)
      : page_(page), code_(code), diagnostics_(diagnostics), budget_(budget) {}

  std::vector<Edit> run() && {
    for (const PageScript& script : code_.scripts) {
      if (auto error = scopes_.add_script(page_, script, budget_)) complain(std::move(*error));
    }
    if (errors_ > 0) return {};
    for (const PageModule& module : code_.modules) add_unit(module);
    for (const auto& [scope, declaration] : scopes_.repeated) check_repetition(scope, *declaration);
    // Twice, so that a file may pass on what a later one declares.
    for (Unit& unit : units_) find_exports(unit);
    for (Unit& unit : units_) find_exports(unit);
    for (const Unit& unit : units_) {
      for (const Binding& binding : unit.module->stripped.exports) link_export(unit, binding);
    }
    for (const Unit& unit : units_) {
      for (const Binding& binding : unit.module->stripped.imports) link_import(unit, binding);
    }
    for (const Unit& unit : units_) drop_unused_default(unit);
    return std::move(edits_);
  }

 private:
  void complain(Diagnostic diagnostic) {
    if (++(diagnostic.severity == Severity::error ? errors_ : warnings_) <= kMostOfASeverity)
      diagnostics_.push_back(std::move(diagnostic));
  }

  void complain(Severity severity, const Unit& unit, const Binding& binding, const char* code,
                std::string message, std::string hint) {
    complain({severity, code, std::move(message), unit.module->file->locate(binding.span), std::move(hint)});
  }

  [[nodiscard]] std::string_view text_of(std::size_t begin, std::size_t end) const {
    return page_.text().substr(begin, end - begin);
  }

  [[nodiscard]] std::string place_of(const Declaration& declaration) const {
    const Location location = page_.locate(declaration.offset, 0);
    return fmt::format("{}:{}", location.file, location.line);
  }

  [[nodiscard]] const SourceFile* file_of(const Declaration& declaration) const {
    return page_.origin_of(declaration.offset).file;
  }

  [[nodiscard]] const PageScript& script_of(const Unit& unit) const {
    return *std::ranges::lower_bound(code_.scripts, unit.module->begin, {}, &PageScript::end);
  }

  void add_unit(const PageModule& module) {
    budget_.require();
    Unit& unit = units_.emplace_back(Unit{&module, scopes_.at(module.begin)});
    for (const Binding& binding : module.stripped.imports) unit.imports.emplace(binding.name, &binding);
    if (module.is_code) units_by_path_[resolved_path(module.file->path())].push_back(&unit);
    if (!module.stripped.imports.empty() || !module.stripped.exports.empty())
      module_files_.insert(module.file);
  }

  [[nodiscard]] bool are_copies(const Declaration& one, const Declaration& other) const {
    return std::ranges::equal(scan_script(text_of(one.offset, one.end), budget_).tokens,
                              scan_script(text_of(other.offset, other.end), budget_).tokens, {},
                              &ScriptToken::text, &ScriptToken::text);
  }

  /// JavaScript lets a function or a `var` replace another, but a module may count on keeping its own.
  void check_repetition(std::size_t scope, const Declaration& second) {
    budget_.require();
    const Declaration& first = *scopes_.by_scope.at({scope, second.name});
    const bool is_allowed = first.may_repeat && second.may_repeat;
    if (is_allowed && (file_of(first) == file_of(second) || !module_files_.contains(file_of(first)) ||
                       !module_files_.contains(file_of(second)) || are_copies(first, second)))
      return;
    complain({is_allowed ? Severity::warning : Severity::error, "name-clash",
              fmt::format("{} is already declared, at {}", in_quotes(second.name), place_of(first)),
              page_.locate(second.offset, second.name.size()),
              file_of(first) == file_of(second) && place_of(first) == place_of(second)
                  ? "include this file only once"
                  : "the included files share the page's names: rename one, or include its file inside a "
                    "function"});
  }

  [[nodiscard]] static fs::path path_of(const Unit& unit, const Binding& binding) {
    return fs::path(unit.module->file->path()).parent_path() / binding.file;
  }

  /// The inclusion of the file that `binding` is from; if there are several, one that `unit` can see.
  [[nodiscard]] const Unit* source_of(const Unit& unit, const Binding& binding) {
    const auto [known, is_new] = sources_.try_emplace({&unit, binding.file});
    if (!is_new) return known->second;
    const auto found = units_by_path_.find(resolved_path(path_of(unit, binding)));
    if (found == units_by_path_.end()) return nullptr;
    known->second = found->second.front();
    for (const Unit* other : found->second) {
      if (scopes_.encloses(other->scope, unit.scope)) known->second = other;
    }
    return known->second;
  }

  /// The import that an export passes on, or else `binding` itself.
  [[nodiscard]] static const Binding& origin_of(const Unit& unit, const Binding& binding) {
    const auto import = binding.file.empty() ? unit.imports.find(binding.original) : unit.imports.end();
    return import == unit.imports.end() ? binding : *import->second;
  }

  Target resolve(const Unit& unit, const Binding& named) {
    budget_.require();
    const Binding& binding = origin_of(unit, named);
    if (binding.file.empty()) {
      const Declaration* declaration = scopes_.find(unit.scope, binding.original);
      return declaration != nullptr ? Target{&unit, declaration} : Target{};
    }
    const Unit* source = source_of(unit, binding);
    if (source == nullptr || binding.original == "*") return {source};
    const auto found = source->exports.find(binding.original);
    return found != source->exports.end() ? found->second : Target{};
  }

  void find_exports(Unit& unit) {
    unit.knows_all_exports = true;
    for (const Binding& binding : unit.module->stripped.exports) {
      const Target target = resolve(unit, binding);
      if (binding.name != "*") {
        unit.exports[binding.name] = target;
      } else if (target) {
        for (const auto& [name, passed_on] : target.unit->exports) {
          if (name != "default" && !unit.exports[name]) unit.exports[name] = passed_on;
        }
      }
      unit.knows_all_exports &= target && (binding.name != "*" || target.unit->knows_all_exports);
    }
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
      budget_.require();
      if (scopes_.encloses(scope, use->scope) && scopes_.find(use->scope, name) == meant)
        uses.push_back(*use);
    }
    return uses;
  }

  /// Whether `found` is `target`, or may be: a page can hand on by hand what it has wrapped in a function.
  [[nodiscard]] bool stands_for(const Declaration& found, const Target& target) const {
    if (const auto alias = aliases_.find(&found); alias != aliases_.end())
      return alias->second.declaration != nullptr ? alias->second.declaration == target.declaration
                                                  : alias->second == target;
    if (!module_files_.contains(file_of(found))) return true;
    // A file that is included twice declares the same thing twice.
    return target.declaration != nullptr && found.name == target.declaration->name &&
           file_of(found) == file_of(*target.declaration);
  }

  /// The name by which `scope` reaches `target`, if it does.
  [[nodiscard]] std::optional<std::string> reach(const Target& target, std::size_t scope) {
    const Declaration* found =
        target.declaration != nullptr ? scopes_.find(scope, target.declaration->name) : nullptr;
    if (found == nullptr || !stands_for(*found, target)) return std::nullopt;
    reached_.insert(target.declaration);
    return std::string(found->name);
  }

  /// Getters, because an export may change, or be declared later.
  [[nodiscard]] std::optional<std::string> namespace_of(const Unit& source, std::size_t scope) {
    if (!source.knows_all_exports) return std::nullopt;
    std::string members;
    for (const auto& [name, target] : source.exports) {
      const auto value = reach(target, scope);
      if (!value || name.find('"') != std::string_view::npos) return std::nullopt;
      members += fmt::format(" get \"{}\"() {{ return {}; }},", name, *value);
    }
    return fmt::format("Object.freeze({{{} }})", members);
  }

  void insert(std::size_t at, std::string line) {
    budget_.require(line.size());
    edits_.push_back({span_between(at, at), std::move(line) + "\n"});
  }

  /// Whether the page gives `name` a value without declaring it.
  [[nodiscard]] bool is_set_by_page(std::string_view name) {
    const auto [known, is_new] = set_by_page_.try_emplace(name);
    if (is_new) {
      known->second = scopes_.global_properties.contains(name) ||
                      std::ranges::any_of(uses_of(name, Scopes::kGlobal, 0, page_.size()), &Use::is_assigned);
    }
    return known->second;
  }

  /// A constant could not follow a variable, nor take a value that is not there yet.
  [[nodiscard]] static bool is_fixed(const Target& target, std::size_t at) {
    return target.declaration == nullptr ||
           (target.declaration->offset < at && !target.declaration->is_variable);
  }

  /// Declares `name` at `at`, if `target` can be reached from there. A global that the page sets goes before
  /// it, and so does one that is there already, if `gives_way`.
  bool add_alias(const Unit& unit, std::string_view name, const Target& target, std::size_t at,
                 bool gives_way) {
    if (!target) return false;
    const auto value =
        target.declaration != nullptr ? reach(target, unit.scope) : namespace_of(*target.unit, unit.scope);
    if (!value) return false;
    const bool is_constant = !gives_way && is_fixed(target, at);
    insert(at, is_constant
                   ? fmt::format("const {} = {};", name, *value)
                   : fmt::format(
                         "{2}Object.defineProperty(globalThis, '{0}', {{ configurable: true, get: () => {1}, "
                         "set(value) {{ delete globalThis.{0}; globalThis.{0} = value; }} }});",
                         name, *value, gives_way ? fmt::format("'{}' in globalThis || ", name) : ""));
    aliases_.emplace(scopes_.declare(is_constant ? unit.scope : Scopes::kGlobal, {name, at}), target);
    return true;
  }

  /// An import that the browser can fetch for itself stays one. That of a file does only if `takes_file`,
  /// since a page that is opened from disk cannot fetch it.
  bool keep_import(const Unit& unit, const Binding& binding, bool takes_file) {
    const PageScript& script = script_of(unit);
    const std::string& file = binding.file;
    if (file.empty() || !script.is_module || unit.scope != scopes_.at(script.begin)) return false;
    const auto is_mapped = [&](const std::string& key) {
      return code_.import_map.find('"' + key + '"') != std::string::npos;
    };
    std::error_code ignored;
    const bool can_fetch =
        file.starts_with('.')
            ? takes_file && fs::exists(code_.folder / file.substr(0, file.find('?')), ignored)
        : file.starts_with('/') ? takes_file
                                : file.starts_with("https://") || file.starts_with("http://") ||
                                      is_mapped(file) || is_mapped(file.substr(0, file.find('/') + 1)) ||
                                      is_mapped(file.substr(0, file.rfind('/') + 1));
    if (!can_fetch) return false;
    insert(unit.module->begin,
           fmt::format("import {}\"{}\"{};",
                       binding.name.empty() ? ""
                       : binding.original == "*"
                           ? fmt::format("* as {} from ", binding.name)
                           : fmt::format("{{ {} as {} }} from ", binding.original, binding.name),
                       file, binding.attributes));
    if (!binding.name.empty())
      aliases_.emplace(scopes_.declare(unit.scope, {binding.name, unit.module->begin}), Target{});
    complain(Severity::warning, unit, binding, "import-left", "the page will fetch this when it is opened",
             "to do without a network, include a copy");
    return true;
  }

  void warn_of_clash(const Unit& unit, const Binding& binding, const Declaration& other) {
    const auto alias = aliases_.find(&other);
    const bool names_file = alias != aliases_.end() && alias->second;
    complain(Severity::warning, unit, binding, "name-clash",
             fmt::format("in the page, {} already means something else, from {}", in_quotes(binding.name),
                         names_file ? alias->second.unit->module->file->path() : place_of(other)),
             "the included files share the page's names: rename one");
  }

  /// Whether one of `uses` is certain to be read as the page loads.
  [[nodiscard]] bool is_read_at_once(const Unit& unit, const std::vector<Use>& uses) const {
    // A default that nothing imports will be dropped.
    const Declaration* value = nameless_default_of(unit);
    return std::ranges::any_of(uses, [&](const Use& use) {
      return use.is_certain &&
             (value == nullptr || use.offset < value->offset || use.offset >= unit.module->end);
    });
  }

  /// For a `name` that the page neither declares nor can be given. It was to come by `binding`.
  void do_without(const Unit& unit, const Binding& binding, std::string_view name, bool is_read) {
    if (scopes_.global_properties.contains(name)) return;
    // A package, or a module of Node's, may export what a browser has too, such as `performance`.
    const bool is_package = !binding.file.empty() && !binding.file.starts_with('.');
    const bool fails = is_read && !is_package && !code_.fetches_scripts && !scopes_.hands_on_global &&
                       !scopes_.properties.contains(name) && !is_set_by_page(name);
    if (keep_import(unit, binding, fails) || (!is_read && binding.file.starts_with("node:"))) return;
    const auto say = [&](const char* code, std::string message, std::string hint) {
      complain(fails ? Severity::error : Severity::warning, unit, binding, code, std::move(message),
               std::move(hint));
    };
    const std::string file = in_quotes(binding.file);
    if (binding.file.empty()) {
      say("bad-export", fmt::format("nothing in the page declares {}", in_quotes(binding.original)), "");
    } else if (source_of(unit, binding) == nullptr) {
      say("bad-import", fmt::format("this needs {}, which is not in the page", file),
          is_package
              ? "a page can include only files, and can import an address only in a <script type=\"module\">"
              : fmt::format("include {} in the page, before this file",
                            path_of(unit, binding).lexically_normal().string()));
    } else if (!resolve(unit, binding)) {
      say("bad-import", fmt::format("{} gives the page no export {}", file, in_quotes(binding.original)), "");
    } else {
      say("bad-import", fmt::format("this needs what {} exports, which is out of reach here", file),
          "include it, and the files that it exports from, in the same script and function as this file");
    }
  }

  /// The page's own code may call an export by its outer name.
  void link_export(const Unit& unit, const Binding& binding) {
    const PageModule& module = *unit.module;
    const std::string& name = binding.name;
    if (!module.is_code || !is_identifier(name, budget_)) return;
    const Target target = resolve(unit, binding);
    const Declaration* found = scopes_.find(unit.scope, name);
    if (found != nullptr) {
      const bool is_rival = aliases_.contains(found) || file_of(*found) == module.file;
      if (!target || !is_rival || stands_for(*found, target)) return;
    }
    std::vector<Use> uses = uses_of(name, unit.scope, 0, page_.size());
    // To the file itself the name means something else, as when it exports a wrapper of `fetch` as `fetch`.
    const bool is_used_inside = std::erase_if(uses, [&](const Use& use) {
                                  return use.offset >= module.begin && use.offset < module.end;
                                }) > 0;
    if (found != nullptr) {
      if (!uses.empty()) warn_of_clash(unit, binding, *found);
      return;
    }
    const bool gives_way = is_used_inside || scopes_.properties.contains(name) || is_set_by_page(name);
    if (uses.empty()) {
      // An `onclick` may call it, and a constant that no script mentions is in nobody's way.
      if (!gives_way && !code_.fetches_scripts && is_fixed(target, module.end))
        add_alias(unit, name, target, module.end, false);
    } else if (!add_alias(unit, name, target, module.end, gives_way)) {
      do_without(unit, origin_of(unit, binding), name, is_read_at_once(unit, uses));
    } else if (gives_way && !scopes_.global_properties.contains(name)) {
      complain(
          Severity::warning, unit, binding, "name-clash",
          fmt::format("if the page or the browser has a global {} too, the page gets that", in_quotes(name)),
          "export it by another name");
    }
  }

  /// Whether the top level of `unit` runs before `declaration` has.
  [[nodiscard]] bool is_too_late(const Declaration& declaration, const Unit& unit) const {
    if (declaration.offset < unit.module->end) return false;
    const PageScript& script = script_of(unit);
    // Functions are hoisted, and module scripts wait for the classic ones.
    return declaration.offset < script.end ? !declaration.is_function : !script.is_module;
  }

  void link_import(const Unit& unit, const Binding& binding) {
    const PageModule& module = *unit.module;
    const std::string& name = binding.name;
    if (!module.is_code) {
      if (name != binding.original && binding.original != "default")
        complain(Severity::warning, unit, binding, "bad-import",
                 "outside a script's code, an import cannot have a name of its own", "");
      return;
    }
    const bool is_in_page = source_of(unit, binding) != nullptr;
    const Declaration* found = scopes_.find(unit.scope, name);
    if (binding.spans_lines && !is_in_page && found == nullptr && keep_import(unit, binding, true)) return;
    if (name.empty()) {
      if (!is_in_page) do_without(unit, binding, name, false);
      return;
    }
    const std::vector<Use> uses = uses_of(name, unit.scope, module.begin, module.end);
    if (uses.empty()) return;
    const Target target = resolve(unit, binding);
    const Declaration* original = target.declaration;
    const bool is_read = is_read_at_once(unit, uses);
    const auto is_at_top = [&](const Use& use) {
      return scopes_.all[use.scope].function == scopes_.all[unit.scope].function;
    };
    if (original != nullptr && is_too_late(*original, unit) && std::ranges::any_of(uses, is_at_top)) {
      // A `var` is only undefined until then.
      const bool fails = is_read && !original->may_repeat && (found == nullptr || found == original);
      complain(fails ? Severity::error : Severity::warning, unit, binding, "bad-import",
               fmt::format("{} is used before {} has run", in_quotes(name), in_quotes(binding.file)),
               "include that file before this one");
    }
    if (found != nullptr) {
      // What the linker named is known, so it cannot be the page's stand-in for a file that is not there.
      const auto alias = aliases_.find(found);
      if (target ? !stands_for(*found, target) : alias != aliases_.end() && alias->second)
        warn_of_clash(unit, binding, *found);
    } else if (!add_alias(unit, name, target, module.begin, is_set_by_page(name)) &&
               !(binding.spans_lines && keep_import(unit, binding, true))) {
      do_without(unit, binding, name, is_read);
    }
  }

  [[nodiscard]] static const Declaration* nameless_default_of(const Unit& unit) {
    return unit.module->stripped.has_nameless_default ? unit.exports.at("default").declaration : nullptr;
  }

  /// Lantern's own tool drops it too, so a page may count on its not being run.
  void drop_unused_default(const Unit& unit) {
    const PageModule& module = *unit.module;
    const Declaration* value = module.is_code ? nameless_default_of(unit) : nullptr;
    if (value == nullptr || value->offset < module.begin || reached_.contains(value)) return;
    if (module.stripped.is_only_a_default) {
      complain(Severity::warning, unit, module.stripped.exports.front(), "nameless-export",
               "this has no name, so nothing in the page could reach it",
               "give it one, as in 'export const NAME = ...', or import it");
    }
    const std::size_t begin = value->offset - std::string_view("const ").size();
    const ScannedScript rest = scan_script(text_of(begin, module.end), budget_);
    std::size_t last = 0;
    while (last + 1 < rest.tokens.size() && !rest[last].is(";")) last = rest.after(last);
    const std::size_t end = begin + rest[last].end();
    const std::string_view before = text_of(module.begin, begin);
    const bool is_alone =
        (before.empty() || before.ends_with('\n')) && text_of(end, module.end).starts_with('\n');
    const bool ends_cleanly = trimmed(before).ends_with(';') || last + 2 >= rest.tokens.size();
    edits_.push_back(
        {span_between(begin, end + (is_alone && ends_cleanly ? 1U : 0U)), ends_cleanly ? "" : ";"});
  }

  const MappedText& page_;
  const PageCode& code_;
  Diagnostics& diagnostics_;
  Budget& budget_;
  Scopes scopes_;
  std::deque<Unit> units_;
  std::map<std::string, std::vector<const Unit*>> units_by_path_;
  std::map<std::pair<const Unit*, std::string_view>, const Unit*> sources_;
  std::set<const SourceFile*> module_files_;      ///< Those that import or export.
  std::map<const Declaration*, Target> aliases_;  ///< What each name that the linker declared stands for.
  std::set<const Declaration*> reached_;          ///< Those that an alias names.
  std::map<std::string_view, bool> set_by_page_;
  std::vector<Edit> edits_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace

std::vector<Edit> link_page(const MappedText& page, const PageCode& code, Diagnostics& diagnostics,
                            Budget& budget) {
  return Linker(page, code, diagnostics, budget).run();
}

}  // namespace clew::forge

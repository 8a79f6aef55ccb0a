#include <fmt/format.h>
#include <utf8.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <filesystem>

#include "apps/cli/commands.hpp"
#include "apps/forge/html.hpp"
#include "support/embedded.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

// What the starters have in the places of these.
constexpr std::string_view kId = "starter-id";
constexpr std::string_view kTitle = "Starter Title";

/// How the name of a new world ends.
std::string_view own_ending(const Format& format) { return format.folder ? "/" : format.extensions.front(); }

/// The format that the end of `name` asks for, and that end. An extension that is some format's own comes
/// first.
std::pair<const Format*, std::string_view> asked_for(const std::string& name) {
  std::pair<const Format*, std::string_view> other;
  for (const Format& format : formats()) {
    if (format.starter.empty()) continue;
    if (forge::has_ending(name, {own_ending(format)})) return {&format, own_ending(format)};
    for (const std::string_view extension : format.extensions) {
      if (forge::has_ending(name, {extension})) other = {&format, extension};
    }
  }
  return other;
}

bool is_ascii_alnum(char32_t c) { return c < 0x80 && forge::is_alnum_or(static_cast<char>(c), ""); }

/// Leaves out spaces, controls and marks of direction, which some format or terminal would act on.
bool is_foreign_letter(char32_t c) {
  return c >= 0xC0 && (c < 0x2000 || c > 0x206F) && c != 0x61C && c != 0x1680 && c != 0x3000 && c != 0xFEFF &&
         (c < 0xFFF0 || c > 0xFFFF);
}

std::vector<std::u32string> words_of(const std::string& stem) {
  std::vector<std::u32string> words(1);
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(stem))) {
    if (is_ascii_alnum(c) || is_foreign_letter(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      c == '\'' || c == U'’' ? words.back().push_back(U'’') : words.push_back({});
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string title_of(std::vector<std::u32string> words) {
  std::string title;
  for (std::u32string& word : words) {
    const char32_t first = word.front();
    if ((first >= 'a' && first <= 'z') || (first >= U'à' && first <= U'þ' && first != U'÷'))
      word.front() -= 'a' - 'A';
    title += fmt::format("{}{}", title.empty() ? "" : " ", utf8::utf32to8(word));
  }
  return title.empty() ? "Untitled" : title;
}

/// In lower-case ASCII with hyphens, which every format takes.
std::string id_of(const std::vector<std::u32string>& words) {
  constexpr std::string_view kFromAGrave = "aaaaaaaceeeeiiiidnoooooxouuuuytsaaaaaaaceeeeiiiidnooooo-ouuuuyty";
  std::string id;
  std::uint32_t others = 0;
  for (const std::u32string& word : words) {
    if (!id.empty() && !id.ends_with('-')) id += '-';
    for (const char32_t c : word) {
      if (is_ascii_alnum(c)) {
        id += ascii_lower(static_cast<char>(c));
      } else if (c <= U'ÿ' && c != U'÷') {
        id += kFromAGrave[c - U'À'];
      } else if (c != U'’') {
        others = others * 31 + c;
      }
    }
  }
  if (id.ends_with('-')) id.pop_back();
  if (id.empty()) id = "tale";
  // An id names a save, so two names in another alphabet must not share one.
  return others == 0 ? id : fmt::format("{}-{:x}", id, others);
}

/// As it must be typed in a shell.
std::string as_operand(const std::string& path) {
  const auto is_plain = [](char c) {
    return forge::is_alnum_or(c, "-_./") || static_cast<unsigned char>(c) >= 0x80;
  };
  const std::string word =
      (path.starts_with('-') ? "./" : "") + boost::replace_all_copy(printable(path), "'", R"('\'')");
  return std::ranges::all_of(path, is_plain) ? word : fmt::format("'{}'", word);
}

}  // namespace

int run_new(Invocation& run) {
  const std::string& name = run.arguments.worlds.front();
  const std::string& format = run.arguments.request.format;
  const auto [given, ending] = asked_for(name);
  const bool is_given = given != nullptr;
  const Format& chosen = !format.empty() ? format_named(format) : is_given ? *given : formats().front();
  const bool is_folder = chosen.folder.has_value();
  if (is_given && given != &chosen) {
    throw OutputError(fmt::format("a name that ends in {} is for --format {}, not {}", in_quotes(ending),
                                  given->name, chosen.name));
  }
  std::string base = name.substr(0, name.size() - ending.size());
  while (is_folder && base.ends_with('/')) base.pop_back();
  const std::string stem = std::filesystem::path(base).filename();
  if (stem.find_first_not_of(". ") == std::string::npos || name == "-")
    throw OutputError(fmt::format("{} is no name for a world; try 'clew new my-tale'", in_quotes(name)));
  const std::string path = is_folder ? base : is_given ? name : base.append(own_ending(chosen));

  const std::vector<std::u32string> words = words_of(stem);
  const std::string title = title_of(words);
  std::vector<NewFile> files;
  for (const auto& [source, text] : embedded_files()) {
    if (!source.starts_with(chosen.starter)) continue;
    const NewFile file{std::string(source.substr(chosen.starter.size())), std::string(text)};
    std::string id = id_of(words);
    // A format may want the id of the whole to differ from those of its parts.
    if (file.text.find(fmt::format(R"("id": "{}")", id)) != std::string::npos) id += "-tale";
    files.push_back(
        {file.place, boost::replace_all_copy(boost::replace_all_copy(file.text, kId, id), kTitle, title)});
  }
  create_whole(path, files);

  const std::string world = as_operand(path);
  std::string next =
      fmt::format("Wrote {}: \"{}\", in the {} format{}. Next:\n\n", printable(path), title, chosen.name,
                  files.size() > 1 ? fmt::format(" ({} files)", files.size()) : "");
  const auto suggest = [&](std::string_view command, std::string_view options, const char* purpose) {
    next += fmt::format("  clew {} {}{:{}}# {}\n", command, world, options, 19 - command.size(), purpose);
  };
  suggest("check", "", "look for dead ends; add --watch while you edit");
  suggest("play", "", "play it here");
  suggest("simulate", " --exact", "see how long and how hard it is");
  suggest("forge", "", "ship it as one web page");
  run.print(next);
  return 0;
}

}  // namespace clew::cli

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "apps/forge/forge.hpp"
#include "apps/forge/html.hpp"
#include "apps/forge/javascript.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::forge {
namespace {

constexpr std::string_view kSourceEnding = ".src.html";

/// The part of a line of `text` around `offset`.
std::string excerpt_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t kBefore = 40;
  constexpr std::size_t kAfter = 40;
  std::size_t begin = offset;
  while (begin > 0 && text[begin - 1] != '\n' &&
         (offset - begin < kBefore || continues_character(text[begin])))
    --begin;
  std::size_t end = offset;
  while (end < text.size() && text[end] != '\n' && (end - offset < kAfter || continues_character(text[end])))
    ++end;
  return fmt::format("{}{}{}", begin > 0 && text[begin - 1] != '\n' ? "..." : "",
                     trimmed(text.substr(begin, end - begin)),
                     end < text.size() && text[end] != '\n' ? "..." : "");
}

/// The banner, if the page opens with one. Lantern's own tool begins its banner with the same words.
std::string_view banner_of(std::string_view page) {
  for (HtmlScanner scanner(page); const auto piece = scanner.next();) {
    if (piece->kind == Piece::Kind::comment && piece->text.starts_with(kBannerOpening)) return piece->text;
    if (piece->kind == Piece::Kind::start_tag || piece->is_visible_text()) break;
  }
  return {};
}

/// The string that the object at `opening` has under `key`, or null.
const ScriptToken* string_member(const ScannedScript& script, std::size_t opening, std::string_view key) {
  for (std::size_t at = opening + 1; at < script[opening].partner; at = script.after(at)) {
    if (script[at].unquoted() == key && script[at + 1].is(":") && script[at + 2].is_string() &&
        script[at + 3].is_one_of({",", "}"}))
      return &script[at + 2];
  }
  return nullptr;
}

void add_places(const SourceFile& index, std::string_view code, std::vector<AuditedPlace>& places,
                Budget& budget) {
  const ScannedScript script = scan_script(code, budget);
  const auto base = static_cast<std::size_t>(code.data() - index.text().data());
  std::size_t end = 0;  // Of the array.
  for (std::size_t at = 0; at < script.tokens.size(); ++at) {
    if (script[at].is("PLACES") && script[at + 1].is("="))
      end = script.after(script[at + 2].is("Object") ? at + 5 : at + 2);
    if (at >= end || !script[at].is("{")) continue;
    const ScriptToken* id = string_member(script, at, "id");
    const ScriptToken* href = string_member(script, at, "href");
    if (id == nullptr || href == nullptr || href->text.find("://") != std::string_view::npos) continue;
    places.push_back({std::string(id->unquoted()), std::string(href->unquoted()),
                      index.locate(span_between(base + href->offset, base + href->end()))});
  }
}

bool records_visit(std::string_view page, const std::string& id) {
  const std::string key = "ws:seen:" + id;
  for (std::size_t at = 0; (at = page.find(key, at)) != std::string_view::npos; ++at) {
    if (at + key.size() == page.size() || !is_alnum_or(page[at + key.size()], "-_")) return true;
  }
  // A page that was forged from a world spells the key only when it runs.
  return kind_of_page(page) == PageKind::tale &&
         page.find(fmt::format(R"(name="clew-id" content="{}")", id)) != std::string_view::npos;
}

}  // namespace

bool is_source(std::string_view path) { return has_ending(path, {kSourceEnding}); }

std::string page_path_of(const std::string& input) {
  namespace fs = std::filesystem;
  if (is_source(input)) return input.substr(0, input.size() - kSourceEnding.size()) + ".html";
  const std::vector<std::string> files = files_of_world(input);
  if (files.size() == 1) return fs::path(input).replace_extension(".html");
  fs::path folder = fs::path(files.front()).parent_path().lexically_normal();
  // Such as "." and "..", which have no name to lend.
  if (folder.empty() || folder.filename().string().find_first_not_of('.') == std::string::npos) {
    std::error_code ignored;
    folder = fs::canonical(folder / ".", ignored);
  }
  return folder.string() + ".html";
}

std::string git_root() {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  for (fs::path folder = here;; folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder.lexically_relative(here);
    if (!folder.has_relative_path()) return ".";
  }
}

std::vector<std::string> sources_under(const std::string& root, Diagnostics& diagnostics, Budget& budget) {
  std::vector<std::string> sources;
  for (const std::string& name : names_in(root, diagnostics)) {
    budget.require();
    std::string path = path_in(root, name);
    std::error_code ignored;
    if (!std::filesystem::is_directory(std::filesystem::symlink_status(path, ignored))) {
      // The others are what editors and archivers leave about, such as ".#tale.src.html".
      if (is_source(name) && !name.starts_with('.') && std::filesystem::is_regular_file(path, ignored))
        sources.push_back(std::move(path));
    } else if (name != "node_modules" && name != ".git") {
      extend(sources, sources_under(path, diagnostics, budget));
    }
  }
  std::ranges::sort(sources);
  return sources;
}

std::vector<std::string> names_in(const std::string& folder, Diagnostics& diagnostics) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    names.push_back(entry->path().filename());
  if (error)
    diagnostics.push_back(file_error(folder, "unreadable", "cannot read the folder: " + error.message()));
  std::ranges::sort(names);
  return names;
}

std::string path_in(const std::string& folder, const std::string& name) {
  return folder == "." ? name : (std::filesystem::path(folder) / name).string();
}

std::string with_plain_lines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string plain;
  for (std::size_t end = 0; (end = text.find('\r')) != kNone; text.remove_prefix(end + 1)) {
    plain += text.substr(0, end);
    if (!text.substr(end).starts_with("\r\n")) plain += '\n';
  }
  return plain.append(text);
}

std::optional<std::string> read_bytes_of(const std::string& path, std::size_t most) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::string bytes(std::min<std::uintmax_t>(size, most), ' ');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
  return bytes;
}

std::optional<std::string> read_page(const std::string& path) {
  constexpr std::size_t kLargestPage = std::size_t{1} << 30;
  const auto bytes = read_bytes_of(path, kLargestPage);
  return bytes ? std::optional(with_plain_lines(*bytes)) : std::nullopt;
}

PageKind kind_of_page(std::string_view page) {
  if (!banner_of(page).empty()) return PageKind::inlined;
  bool is_by_clew = false;
  for (HtmlScanner scanner(page); const auto piece = scanner.next();) {
    if (piece->opens("body") || piece->is_visible_text()) break;
    if (!piece->opens("meta")) continue;
    const std::string_view name = piece->attribute("name");
    is_by_clew |= name == "generator" && piece->attribute("content").starts_with("clew ");
    if (is_by_clew && name == "clew-id") return PageKind::tale;
    if (is_by_clew && name == "clew-shelf") return PageKind::shelf;
  }
  return PageKind::hand_written;
}

std::optional<Diagnostic> drift_of(const std::string& path, std::string_view fresh) {
  const std::optional<std::string> page = read_page(path);
  if (!page) {
    std::error_code ignored;
    return file_error(
        path, "missing-page",
        std::filesystem::exists(path, ignored) ? "the page cannot be read" : "the page is missing");
  }
  // Git may have changed the line endings, which changes nothing for a browser.
  std::string wanted = with_plain_lines(fresh);
  // If Lantern's tool wrote the page's banner, only the rest is compared.
  const std::string_view theirs = banner_of(*page);
  const std::string_view ours = banner_of(wanted);
  if (!theirs.empty() && !ours.empty() && !theirs.substr(kBannerOpening.size()).starts_with(" (clew "))
    wanted.replace(static_cast<std::size_t>(ours.data() - wanted.data()), ours.size(), theirs);
  if (*page == wanted) return std::nullopt;
  const auto offset = static_cast<std::size_t>(std::ranges::mismatch(wanted, *page).in1 - wanted.begin());
  Diagnostic drift = file_error(path, "stale-page", "the page is stale: it first differs here");
  Diagnostics ignored;
  if (const auto file = SourceFile::from_bytes(path, *page, ignored))
    drift.location = file->locate({static_cast<std::uint32_t>(offset), 1});
  const std::string excerpt = excerpt_at(wanted, offset);
  drift.hint = offset == wanted.size() ? "a fresh page ends there"
               : excerpt.empty()       ? "a fresh page has an empty line there"
                                       : fmt::format("a fresh page has: {}", excerpt);
  return drift;
}

std::vector<AuditedPlace> audit_seen(const std::string& root, Diagnostics& diagnostics, Budget& budget) {
  const std::string path = path_in(root, "index.src.html");
  const auto text = read_page(path);
  if (!text)
    diagnostics.push_back(file_error(path, "unreadable", "the front page is missing, or cannot be read"));
  const auto index = text ? SourceFile::from_bytes(path, *text, diagnostics) : std::nullopt;
  if (!index) return {};
  std::vector<AuditedPlace> places;
  for (HtmlScanner scanner(index->text()); const auto piece = scanner.next();) {
    if (piece->is_inside("script")) add_places(*index, piece->text, places, budget);
  }
  if (places.empty()) {
    diagnostics.push_back(file_error(path, "no-places", "no script here lists any place"));
    diagnostics.back().hint = "write const PLACES = [{ id: 'cove', href: 'cove/index.html' }];";
  }
  for (AuditedPlace& place : places) {
    budget.require();
    std::string target = path_in(root, place.page.substr(0, place.page.find_first_of("?#")));
    if (std::error_code ignored; std::filesystem::is_directory(target, ignored))
      target = path_in(target, "index.html");
    const auto page = read_page(target);
    if (!page) {
      place.fault = fmt::format("the page of {} is missing", in_quotes(place.id));
    } else if (!records_visit(*page, place.id)) {
      place.fault = fmt::format("this page never sets {}", in_quotes("ws:seen:" + place.id));
    }
  }
  return places;
}

}  // namespace clew::forge

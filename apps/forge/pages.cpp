#include "apps/forge/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "apps/forge/html.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"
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

/// `fresh`, but with the banner of `page` if Lantern's tool wrote that, so that only the rest is compared.
std::string comparable_with(std::string_view page, std::string fresh) {
  const std::string_view theirs = banner_of(page);
  const std::string_view ours = banner_of(fresh);
  if (!theirs.empty() && !ours.empty() && !theirs.substr(kBannerOpening.size()).starts_with(" (clew "))
    fresh.replace(static_cast<std::size_t>(ours.data() - fresh.data()), ours.size(), theirs);
  return fresh;
}

}  // namespace

bool is_source(std::string_view path) { return ends_with_any_case(path, kSourceEnding); }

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
      for (std::string& source : sources_under(path, diagnostics, budget))
        sources.push_back(std::move(source));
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
  const std::string wanted = comparable_with(*page, with_plain_lines(fresh));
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

}  // namespace clew::forge

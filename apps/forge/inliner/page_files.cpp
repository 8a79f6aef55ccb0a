#include "apps/forge/inliner/page_files.hpp"

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "apps/forge/forge.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace {

// Files that each include the next twice would otherwise fill the memory.
constexpr std::size_t kDeepestInclude = 64;
constexpr std::size_t kMostDirectives = 10'000;
constexpr std::uint64_t kMostPageBytes = std::uint64_t{128} << 20;
constexpr std::size_t kMostPageErrors = 50;

/// A text is held as it was read, with plain lines, and in the page before and after linking.
constexpr std::uint64_t kCopiesOfAText = 4;

// The kinds and sizes of assets are those of Lantern's own tool. The sizes are in base64.
constexpr std::uint64_t kLargeAssetBytes = std::uint64_t{4} << 20;
constexpr std::uint64_t kMostAssetBytes = std::uint64_t{24} << 20;
constexpr auto kMediaTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".gif", "image/gif"},
    {".jpeg", "image/jpeg"},
    {".jpg", "image/jpeg"},
    {".png", "image/png"},
    {".svg", "image/svg+xml"},
    {".webp", "image/webp"},
    {".m4a", "audio/mp4"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".wav", "audio/wav"},
});

constexpr std::uint64_t base64_size(std::uint64_t bytes) { return (bytes + 2) / 3 * 4; }

std::string data_address(std::string_view media_type, std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string address = fmt::format("data:{};base64,", media_type);
  const std::size_t size = address.size() + base64_size(bytes.size());
  address.reserve(size);
  std::copy(Base64(bytes.data()), Base64(bytes.data() + bytes.size()), std::back_inserter(address));
  address.resize(size, '=');
  return address;
}

/// The first place where `file` is not JSON, if there is one.
std::optional<Diagnostic> json_error_of(const SourceFile& file) {
  // It builds no document.
  struct : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
    bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
      offset = std::max<std::size_t>(bytes_read, 1) - 1;
      cause = error.what();
      return false;
    }

    std::size_t offset = 0;
    std::string cause;
  } listener;
  if (nlohmann::json::sax_parse(file.text(), &listener)) return std::nullopt;
  // The library puts its own place before the cause, and all that it last read after it.
  std::string_view cause = listener.cause;
  cause = cause.substr(0, cause.find("; last read"));
  const std::size_t dash = cause.find(" - ");
  cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
  return Diagnostic{Severity::error, "bad-json", fmt::format("this is not JSON: {}", cause.substr(0, 200)),
                    file.locate(span_between(listener.offset, listener.offset + 1))};
}

std::string guess_at(const std::filesystem::path& missing) {
  Diagnostics ignored;
  std::vector<std::string> names = names_in(missing.has_parent_path() ? missing.parent_path() : ".", ignored);
  std::erase(names, missing.filename().string());
  return did_you_mean(missing.filename().string(), {names.begin(), names.end()});
}

std::uint64_t size_of_file(const std::string& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace

void PageFiles::add(Diagnostic diagnostic) {
  if (!said_.emplace(diagnostic.location.file, diagnostic.location.line, diagnostic.message).second) return;
  errors_ += diagnostic.severity == Severity::error ? 1 : 0;
  diagnostics_.push_back(std::move(diagnostic));
}

bool PageFiles::has_given_up() const { return is_overgrown_ || errors_ >= kMostPageErrors; }

std::nullopt_t PageFiles::refuse(const Directive& directive, const char* code, std::string message,
                                 std::string hint) {
  complain(Severity::error, directive.span(), code, std::move(message), std::move(hint));
  return std::nullopt;
}

/// "a.src.html:4 includes b.html:2, which includes c.js"
std::string PageFiles::chain_to(const std::string& last) const {
  std::string words;
  for (const Link& link : chain_) {
    words += fmt::format("{}:{}{} includes ", link.file->path(), link.file->line_of(link.directive),
                         words.empty() ? "" : ", which");
  }
  return words + last;
}

const SourceFile* PageFiles::read(const std::string& path) {
  auto [entry, is_new] = texts_.try_emplace(resolved_path(path));
  std::optional<SourceFile>& file = entry->second;
  if (!is_new) return file ? &*file : nullptr;
  budget_.require(kCopiesOfAText * std::min<std::uint64_t>(size_of_file(path), kMaxFileBytes));
  Diagnostics found;
  if (const auto raw = SourceFile::read(path, found))
    file = SourceFile::from_bytes(path, with_plain_lines(raw->text()), found);
  // A failed save leaves such a file. An include may be empty on purpose, but a source may not.
  if (file && trimmed(file->text()).empty())
    found.push_back(
        {chain_.empty() ? Severity::error : Severity::warning, "empty-file", "the file is empty", {path}});
  for (Diagnostic& one : found) {
    if (!file && !chain_.empty()) one.hint = chain_to(path) + (one.hint.empty() ? "" : "; ") + one.hint;
    add(std::move(one));
  }
  return file ? &*file : nullptr;
}

bool PageFiles::count(const Directive& directive, std::uint64_t bytes) {
  bytes_ += bytes;
  is_overgrown_ = chain_.size() > kDeepestInclude || count_ > kMostDirectives || bytes_ > kMostPageBytes;
  if (is_overgrown_) {
    refuse(directive, "too-large", "the page includes too much",
           fmt::format("the limits are {} deep, {} includes and {}", kDeepestInclude,
                       with_commas(kMostDirectives), as_size(kMostPageBytes)));
  }
  budget_.require(is_overgrown_ ? 0 : 2 * bytes);
  return !is_overgrown_;
}

std::optional<std::string> PageFiles::find(const Directive& directive) {
  namespace fs = std::filesystem;
  ++count_;
  if (!count(directive, 0)) return std::nullopt;
  chain_.back().directive = directive.span();
  const bool is_include = directive.name == kIncludeDirective;
  const std::string& base = (is_include ? chain_.back() : chain_.front()).file->path();
  std::string target(directive.target);
  std::ranges::replace(target, '\\', '/');
  if (target.starts_with('/') || target.find("://") != std::string::npos) {
    return refuse(directive, "bad-directive",
                  fmt::format("{} is not a relative path", in_quotes(directive.target)),
                  fmt::format("name a file by its path from the folder of {}", base));
  }
  fs::path path = fs::path(base).parent_path() / target;
  std::error_code error;
  // The shorter name is another file only where ".." follows a symbolic link.
  if (const fs::path shorter = path.lexically_normal(); fs::equivalent(path, shorter, error)) path = shorter;
  if (path == "-") path = "./-";
  if (!fs::is_regular_file(path, error)) {
    const std::string cause = error ? error.message() : "it is not a file";
    const std::string guess = guess_at(path);
    return refuse(directive, "missing-include",
                  fmt::format("cannot include {}: {}", in_quotes(directive.target), cause),
                  guess.empty() ? chain_to(path) : fmt::format("{}; {}", chain_to(path), guess));
  }
  if (fs::equivalent(path, page_path_, error)) {
    return refuse(directive, "circular-include",
                  fmt::format("circular include: {} is the page itself", in_quotes(directive.target)),
                  chain_to(path));
  }
  if (named_.insert(path).second) paths_.push_back(path);
  return path;
}

const SourceFile* PageFiles::enter_source(const std::string& path) {
  // A pipe would keep the run waiting, and deaf to its limits.
  if (std::error_code ignored; std::filesystem::is_other(path, ignored)) {
    add(file_error(path, "unreadable", "cannot read the source: it is not a file"));
    return nullptr;
  }
  const SourceFile* source = read(path);
  page_path_ = page_path_of(path);
  if (source != nullptr) chain_.push_back({source});
  return source;
}

const SourceFile* PageFiles::enter(const Directive& directive) {
  const auto path = find(directive);
  const SourceFile* file = path ? read(*path) : nullptr;
  if (!path || file == nullptr) return nullptr;
  if (std::ranges::count(chain_, file, &Link::file) > 0) {
    refuse(directive, "circular-include",
           fmt::format("circular include: {} would include itself", in_quotes(directive.target)),
           chain_to(*path));
    return nullptr;
  }
  if (!count(directive, file->text().size())) return nullptr;
  chain_.push_back({file});
  return file;
}

std::optional<std::string> PageFiles::asset(const Directive& directive) {
  const auto path = find(directive);
  if (!path) return std::nullopt;
  const std::string name = in_quotes(directive.target);
  const auto* const kind =
      std::ranges::find_if(kMediaTypes, [&](const auto& row) { return has_ending(*path, {row.first}); });
  if (kind == kMediaTypes.end()) {
    std::vector<std::string> endings;
    for (const auto& row : kMediaTypes) endings.emplace_back(row.first);
    return refuse(directive, "unknown-asset",
                  fmt::format("{} has an unknown extension for a picture or a sound", name),
                  fmt::format("an asset ends in {}", listed(endings, "or")));
  }
  const std::uint64_t size = base64_size(size_of_file(*path));
  const auto over = [&](std::uint64_t limit) {
    return fmt::format("{} takes {} in the page, which is over {}", name, as_size(size), as_size(limit));
  };
  if (size > kMostAssetBytes)
    return refuse(directive, "too-large", over(kMostAssetBytes), "make it smaller, or link to it");
  if (size > kLargeAssetBytes) {
    complain(is_strict_ ? Severity::error : Severity::warning, directive.span(), "large-asset",
             over(kLargeAssetBytes),
             is_strict_ ? "without --strict this is a warning" : "the page will be slow to open");
  }
  if (!count(directive, size)) return std::nullopt;
  if (const auto bytes = read_bytes_of(*path, kMostAssetBytes)) return data_address(kind->second, *bytes);
  return refuse(directive, "unreadable",
                fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)), "");
}

std::optional<std::string_view> PageFiles::json(const Directive& directive) {
  const auto path = find(directive);
  const SourceFile* file = path ? read(*path) : nullptr;
  if (!path || file == nullptr || !count(directive, file->text().size())) return std::nullopt;
  if (auto error = sound_json_.contains(file) ? std::nullopt : json_error_of(*file)) {
    error->hint = chain_to(*path);
    add(std::move(*error));
    return std::nullopt;
  }
  sound_json_.insert(file);
  return file->text().substr(0, file->text().size() - (file->text().ends_with('\n') ? 1 : 0));
}

}  // namespace clew::forge

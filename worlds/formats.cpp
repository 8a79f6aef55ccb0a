#include "worlds/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "support/text.hpp"

namespace clew {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostFolderBytes = std::uint64_t{64} << 20;

template <class Fits>
const Format* first_format(const Fits& fits) {
  const auto found = std::ranges::find_if(formats(), fits);
  return found != formats().end() ? &*found : nullptr;
}

bool claims(const Format& format, std::string_view text) {
  return format.claims_text != nullptr && format.claims_text(text);
}

const Format* sure_format_of(std::string_view text) {
  return first_format([&](const Format& one) { return one.text_outweighs_extension && claims(one, text); });
}

const Format* format_of_file(const SourceFile& file, std::string_view name) {
  if (!name.empty()) return first_format([&](const Format& one) { return one.name == name && !one.folder; });
  const auto is_its_own = [&](std::string_view extension) { return file.path().ends_with(extension); };
  const Format* format = sure_format_of(file.text());
  if (format == nullptr)
    format = first_format([&](const Format& one) { return std::ranges::any_of(one.extensions, is_its_own); });
  return format != nullptr ? format
                           : first_format([&](const Format& one) { return claims(one, file.text()); });
}

std::string kind_of_world(const Format& format) {
  return format.noun.empty() ? std::string(format.title) : fmt::format("a {} {}", format.title, format.noun);
}

std::nullopt_t refuse_path(Diagnostics& diagnostics, const std::string& path, const char* code,
                           std::string message, std::string hint = "") {
  diagnostics.emplace_back(file_error(path, code, std::move(message))).hint = std::move(hint);
  return std::nullopt;
}

const Format& first_taking(bool Format::Options::*option) {
  return *first_format([&](const Format& one) { return one.takes.*option; });
}

std::nullopt_t refuse_option(Diagnostics& diagnostics, const std::string& path, const char* flag,
                             bool Format::Options::*option) {
  return refuse_path(
      diagnostics, path, "bad-option",
      fmt::format("{} is for {} {}s", flag, listed(titles_taking(option)), first_taking(option).noun));
}

std::optional<SourceFile> source_at(const std::string& path, const ReadOptions& options,
                                    Diagnostics& diagnostics) {
  const auto text = options.texts.find(path);
  return text != options.texts.end() ? SourceFile::from_bytes(path, text->second, diagnostics)
                                     : SourceFile::read(path, diagnostics, options.budget);
}

/// A world's files, ready for its reader.
struct WorldFiles {
  const Format* format;
  std::vector<SourceFile> files;
  std::vector<std::string> places;
};

struct WorldFolder {
  const Format* format;
  std::string path;

  [[nodiscard]] std::string at(std::string_view place) const {
    return path == "." ? std::string(place) : (fs::path(path) / place).string();
  }
  [[nodiscard]] bool has_main_file() const {
    std::error_code ignored;
    return fs::exists(at(format->folder->main_file), ignored);
  }
};

/// If `path` is a folder, or the main file of one. A folder that no format knows goes to the first that has
/// folders, whose reader can then say what it lacks.
std::optional<WorldFolder> folder_at(const std::string& path, const ReadOptions& options) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  const fs::path file(path);
  std::optional<WorldFolder> first;
  for (const Format& format : formats()) {
    if (!format.folder || (!options.format.empty() && options.format != format.name)) continue;
    if (!is_folder && file.filename() == format.folder->main_file)
      return WorldFolder{&format, file.has_parent_path() ? file.parent_path().string() : "."};
    const WorldFolder folder{&format, path};
    if (is_folder && folder.has_main_file()) return folder;
    if (!first && (is_folder || options.texts.size() > 1)) first = folder;
  }
  return first;
}

/// Nothing unless they are few and small enough, and none is a pipe or a device. It opens none of them.
std::optional<std::vector<std::string>> places_to_read(const WorldFolder& folder, Budget* budget,
                                                       Diagnostics& diagnostics) {
  const Format& format = *folder.format;
  if (!folder.has_main_file()) {
    return refuse_path(diagnostics, folder.path, "unknown-format",
                       fmt::format("this is a folder, but it has no {}", format.folder->main_file),
                       fmt::format("name {}, or the files of other worlds", kind_of_world(format)));
  }
  std::vector<std::string> places = format.folder->list(folder.path, budget);
  if (places.size() > Format::Folder::kMostFiles) {
    return refuse_path(
        diagnostics, folder.path, "too-large",
        fmt::format("a {} may have at most {} files", format.noun, with_commas(Format::Folder::kMostFiles)));
  }
  std::uint64_t bytes = 0;
  for (const std::string& place : places) {
    // What is missing or forbidden draws its error when it is read.
    std::error_code failure;
    const std::string path = folder.at(place);
    if (fs::is_other(fs::path(path), failure))
      return refuse_path(diagnostics, path, "unreadable",
                         "this is a pipe, a device or a socket, and not a file");
    const std::uint64_t size = fs::file_size(path, failure);
    if (!failure) bytes += size;
    if (bytes > kMostFolderBytes) {
      return refuse_path(
          diagnostics, folder.path, "too-large",
          fmt::format("the files of a {} may add up to at most {}", format.noun, as_size(kMostFolderBytes)));
    }
  }
  return places;
}

std::optional<WorldFiles> open_folder(const WorldFolder& folder, const ReadOptions& options,
                                      Diagnostics& diagnostics) {
  auto places = options.texts.empty() ? places_to_read(folder, options.budget, diagnostics)
                                      : std::vector<std::string>();
  if (!places) return std::nullopt;
  for (const auto& [path, text] : options.texts) places->push_back(path.substr(folder.at("").size()));
  WorldFiles opened{folder.format, {}, std::move(*places)};
  for (const std::string& place : opened.places) {
    if (auto file = source_at(folder.at(place), options, diagnostics))
      opened.files.push_back(std::move(*file));
  }
  if (opened.files.size() < opened.places.size()) return std::nullopt;
  return opened;
}

std::optional<WorldFiles> open_file(const std::string& path, const ReadOptions& options,
                                    Diagnostics& diagnostics) {
  auto file = source_at(path, options, diagnostics);
  if (!file) return std::nullopt;
  if (file->text().find_first_not_of(" \t\r\n") == std::string_view::npos) {
    diagnostics.push_back({Severity::error, "empty-file", "the file is empty", file->locate({})});
    return std::nullopt;
  }
  if (WorldFiles opened{format_of_file(*file, options.format)}; opened.format != nullptr) {
    opened.files.push_back(std::move(*file));
    return opened;
  }
  const Format* of_folders = first_format([&](const Format& one) {
    return one.folder && (one.name == options.format ||
                          path.ends_with(fs::path(one.folder->main_file).extension().string()));
  });
  diagnostics.push_back(
      {Severity::error, "unknown-format", "this does not look like a world", file->locate({}),
       of_folders != nullptr
           ? fmt::format("for {}, name its folder", kind_of_world(*of_folders))
           : fmt::format("if it is one, name its format: --format {}", listed(format_names(), "or"))});
  return std::nullopt;
}

/// What `reader` makes of `files`, unless it finds an error.
template <class Result>
std::optional<Result> run_reader(Result (*reader)(const Reading&), std::span<const SourceFile> files,
                                 std::span<const std::string> places, const ReadOptions& options,
                                 Diagnostics& diagnostics) {
  const auto errors = [&] { return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity); };
  const auto errors_before = errors();
  DiagnosticLog log(files, options.budget);
  std::optional<Result> result;
  try {
    result = reader({options, log, diagnostics, places});
  } catch (const DiagnosticLog::GaveUp&) {
    result.reset();
  }
  log.hand_over(diagnostics);
  if (errors() > errors_before) result.reset();
  return result;
}

}  // namespace

const Format& format_named(std::string_view name) {
  static const Format kNoFormat;
  const Format* found = first_format([&](const Format& one) { return one.name == name; });
  return found != nullptr ? *found : kNoFormat;
}

std::vector<std::string> format_names(bool (*has)(const Format&)) {
  std::vector<std::string> names;
  for (const bool are_folders : {false, true}) {
    for (const Format& format : formats()) {
      if (format.folder.has_value() == are_folders && (has == nullptr || has(format)))
        names.emplace_back(format.name);
    }
  }
  return names;
}

std::vector<std::string> titles_taking(bool Format::Options::*option) {
  std::vector<std::string> titles;
  for (const Format& format : formats()) {
    if (format.takes.*option) titles.emplace_back(format.title);
  }
  return titles;
}

std::string help_on_worlds(bool are_many) {
  std::vector<std::string> kinds;
  for (const Format& format : formats()) {
    const std::string_view help = are_many ? format.help_for_many : format.help;
    kinds.emplace_back(help.empty() ? format.name : help);
  }
  std::string text = listed(kinds, "or");
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

std::string kinds_of_world() {
  std::vector<std::string> kinds;
  std::string_view noun;
  for (const Format& format : formats()) {
    if (std::exchange(noun, format.noun) == format.noun && !noun.empty()) {
      kinds.back().insert(kinds.back().rfind(' '), fmt::format(" or {}", format.title));
    } else if (!format.title.empty()) {
      kinds.push_back(kind_of_world(format));
    }
  }
  kinds.back().insert(0, "or ");
  return fmt::format("{}", fmt::join(kinds, ", "));
}

std::optional<World> read_world(const std::string& path, const ReadOptions& options,
                                Diagnostics& diagnostics) {
  const auto folder = options.texts.size() != 1 ? folder_at(path, options) : std::nullopt;
  auto opened = folder ? open_folder(*folder, options, diagnostics) : open_file(path, options, diagnostics);
  if (!opened) return std::nullopt;
  const Format& format = *opened->format;
  auto world = run_reader(format.read, opened->files, opened->places, options, diagnostics);
  if (!world) return std::nullopt;
  if (!options.settings.empty() && !format.takes.settings) {
    return refuse_path(
        diagnostics, path, "bad-parameter",
        fmt::format("this world has no parameter {}", in_quotes(options.settings.front().name)),
        fmt::format("only {} has values that can be set by name",
                    kind_of_world(first_taking(&Format::Options::settings))));
  }
  if (options.bound && !format.takes.bound)
    return refuse_option(diagnostics, path, "--bound", &Format::Options::bound);
  if (options.player_input && !format.takes.player_input)
    return refuse_option(diagnostics, path, "--player-input", &Format::Options::player_input);
  world->format = format.name;
  world->sources = std::move(opened->files);
  return world;
}

std::optional<QueryAnswer> answer_query(const std::string& path, const ReadOptions& options,
                                        Diagnostics& diagnostics) {
  const auto file = source_at(path, options, diagnostics);
  if (!file) return std::nullopt;
  const Format* format = format_of_file(*file, options.format);
  if (format == nullptr || format->answer_query == nullptr)
    return refuse_option(diagnostics, path, "--query", &Format::Options::query);
  return run_reader(format->answer_query, {&*file, 1}, {}, options, diagnostics);
}

std::vector<std::string> files_of_world(const std::string& path) {
  const auto folder = folder_at(path, {});
  if (!folder) return {path};
  std::vector<std::string> paths = folder->format->folder->list(folder->path, nullptr);
  for (std::string& place : paths) place = folder->at(place);
  return paths;
}

std::unique_ptr<Patcher> patcher_for(const World& world) {
  const auto make_patcher = format_of(world).make_patcher;
  return make_patcher != nullptr ? make_patcher(world) : std::make_unique<Patcher>();
}

bool seems_a_world(const std::string& path) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return false;
  Diagnostics ignored;
  const auto file = SourceFile::read(path, ignored);
  if (!file) return false;
  const std::string_view text = file->text();
  if (sure_format_of(text) != nullptr) return true;
  // clew's own reports may quote a world, and must still be replaceable.
  constexpr std::array kOpenings{"{\n  \"schema\": ", "[\n  {\n    \"schema\": ", "{\n  \"$schema\": ", "<",
                                 "digraph "};
  return std::ranges::none_of(kOpenings, [&](const char* opening) { return text.starts_with(opening); }) &&
         std::ranges::any_of(formats(), [&](const Format& format) { return claims(format, text); });
}

const Format* format_of_script(std::string_view text) {
  return first_format([&](const Format& one) { return !one.script_variable.empty() && claims(one, text); });
}

}  // namespace clew

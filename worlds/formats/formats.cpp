#include "worlds/formats/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/text.hpp"
#include "worlds/formats/cave/reader.hpp"
#include "worlds/formats/dungeon/reader.hpp"
#include "worlds/formats/halfstreet/reader.hpp"
#include "worlds/formats/lantern/patcher.hpp"
#include "worlds/formats/lantern/reader.hpp"
#include "worlds/formats/linear/reader.hpp"

namespace clew {
namespace {

constexpr std::string_view kVault = "halfstreet";
constexpr std::string_view kScenario = "dungeon";

/// One whose worlds are single files.
struct Format {
  std::string_view name;
  bool (*claims_path)(std::string_view path);
  bool (*claims_text)(std::string_view text);
  std::optional<World> (*read)(SourceFile file, const ReadOptions& options, Diagnostics& diagnostics);
  std::unique_ptr<Patcher> (*make_patcher)(const World& world);
  std::optional<linear::Dialect> dialect = std::nullopt;
};

template <linear::Dialect Dialect>
constexpr Format linear_format(std::string_view name) {
  return {name,
          [](std::string_view path) {
            return path.ends_with(Dialect == linear::Dialect::celf ? ".clf" : ".cep");
          },
          [](std::string_view text) { return linear::dialect_of(text) == Dialect; },
          [](SourceFile file, const ReadOptions& options, Diagnostics& diagnostics) {
            return linear::read(Dialect, std::move(file), options, diagnostics);
          },
          [](const World& world) { return linear::make_patcher(Dialect, world); },
          Dialect};
}

constexpr std::array kFormats{
    Format{"lantern", lantern::claims_path, lantern::claims_text, lantern::read, lantern::make_patcher},
    linear_format<linear::Dialect::celf>("celf"), linear_format<linear::Dialect::ceptre>("ceptre"),
    Format{"cave", cave::claims_path, cave::claims_text, cave::read, cave::make_patcher},
    Format{kScenario, [](std::string_view /*path*/) { return false; }, dungeon::claims_text, dungeon::read,
           dungeon::make_patcher}};

const Format* choose(const SourceFile& file, std::string_view name) {
  // A scenario's path says no more than that it is JSON, as a tale's may.
  if (name.empty() && dungeon::claims_text(file.text())) name = kScenario;
  for (const Format& format : kFormats) {
    if (name.empty() ? format.claims_path(file.path()) : format.name == name) return &format;
  }
  for (const Format& format : kFormats) {
    if (name.empty() && format.claims_text(file.text())) return &format;
  }
  return nullptr;
}

std::optional<SourceFile> source_at(const std::string& path, const ReadOptions& options,
                                    Diagnostics& diagnostics) {
  const auto text = options.texts.find(path);
  return text != options.texts.end() ? SourceFile::from_bytes(path, text->second, diagnostics)
                                     : SourceFile::read(path, diagnostics, options.budget);
}

std::string within(const std::string& folder, const std::string& place) {
  return folder == "." ? place : (std::filesystem::path(folder) / place).string();
}

std::optional<World> read_vault(const std::string& folder, const ReadOptions& options,
                                Diagnostics& diagnostics) {
  const Texts& texts = options.texts;
  std::vector<std::string> places;
  for (const auto& [path, text] : texts) places.push_back(path.substr(within(folder, "").size()));
  if (std::error_code ignored;
      texts.empty() && !std::filesystem::exists(within(folder, "game.md"), ignored)) {
    diagnostics.push_back(file_error(folder, "unknown-format", "this is a folder, but it has no game.md"));
    diagnostics.back().hint = "name a Halfstreet vault, or the files of other worlds";
    return std::nullopt;
  }
  if (texts.empty()) {
    places = halfstreet::files_in(folder, options.budget);
    if (!halfstreet::can_be_read(folder, places, diagnostics)) return std::nullopt;
  }
  std::vector<SourceFile> files;
  for (const std::string& place : places) {
    if (auto file = source_at(within(folder, place), options, diagnostics)) files.push_back(std::move(*file));
  }
  auto world = files.size() == places.size()
                   ? halfstreet::read(std::move(files), places, options, diagnostics)
                   : std::nullopt;
  if (world) world->format = kVault;
  return world;
}

std::optional<World> read_file(SourceFile file, const ReadOptions& options, Diagnostics& diagnostics) {
  const std::string& format = options.format;
  if (file.text().find_first_not_of(" \t\r\n") == std::string_view::npos) {
    diagnostics.push_back({Severity::error, "empty-file", "the file is empty", file.locate({})});
    return std::nullopt;
  }
  if (const Format* chosen = choose(file, format)) {
    auto world = chosen->read(std::move(file), options, diagnostics);
    if (world) world->format = chosen->name;
    return world;
  }
  const bool may_be_of_a_vault = format == kVault || file.path().ends_with(".md");
  diagnostics.push_back(
      {Severity::error, "unknown-format", "this does not look like a world", file.locate({}),
       may_be_of_a_vault
           ? "for a Halfstreet vault, name its folder"
           : fmt::format("if it is one, name its format: --format {}", listed(format_names(), "or"))});
  return std::nullopt;
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  names.emplace_back(kVault);
  return names;
}

std::optional<World> read_world(const std::string& path, const ReadOptions& options,
                                Diagnostics& diagnostics) {
  const Texts& texts = options.texts;
  const auto folder =
      texts.size() > 1 ? halfstreet::folder_of(path).value_or(path) : halfstreet::folder_of(path);
  std::optional<World> world;
  if (folder && texts.size() != 1 && (options.format.empty() || options.format == kVault)) {
    world = read_vault(*folder, options, diagnostics);
  } else if (auto file = source_at(path, options, diagnostics)) {
    world = read_file(std::move(*file), options, diagnostics);
  }
  if (world && world->format != kScenario && !options.settings.empty()) {
    diagnostics.push_back(
        file_error(path, "bad-parameter",
                   fmt::format("this world has no parameter {}", in_quotes(options.settings.front().name))));
    diagnostics.back().hint = "only a Living Dungeon scenario has values that can be set by name";
    return std::nullopt;
  }
  if (!world || world->has_quiescence || (!options.bound && !options.player_input)) return world;
  diagnostics.push_back(file_error(
      path, "bad-option",
      fmt::format("{} is for Celf and Ceptre programs", options.bound ? "--bound" : "--player-input")));
  return std::nullopt;
}

std::optional<QueryAnswer> answer_query(const std::string& path, const ReadOptions& options,
                                        Diagnostics& diagnostics) {
  const auto file = source_at(path, options, diagnostics);
  const Format* format = file ? choose(*file, options.format) : nullptr;
  if (format != nullptr && format->dialect)
    return linear::answer_query(*format->dialect, *file, options, diagnostics);
  if (file) diagnostics.push_back(file_error(path, "bad-option", "--query is for Celf programs"));
  return std::nullopt;
}

std::vector<std::string> files_of_world(const std::string& path) {
  const auto folder = halfstreet::folder_of(path);
  if (!folder) return {path};
  std::vector<std::string> paths = halfstreet::files_in(*folder);
  for (std::string& place : paths) place = within(*folder, place);
  return paths;
}

std::unique_ptr<Patcher> patcher_for(const World& world) {
  return world.format == kVault ? halfstreet::make_patcher(world)
                                : choose(world.sources.front(), world.format)->make_patcher(world);
}

bool seems_a_world(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  Diagnostics ignored;
  const auto file = SourceFile::read(path, ignored);
  if (file && dungeon::claims_text(file->text())) return true;
  // clew's own reports may quote a world, and must still be replaceable.
  constexpr std::array kOpenings{"{\n  \"schema\": ", "[\n  {\n    \"schema\": ", "{\n  \"$schema\": ", "<",
                                 "digraph "};
  return file &&
         std::ranges::none_of(kOpenings,
                              [&](const char* opening) { return file->text().starts_with(opening); }) &&
         std::ranges::any_of(kFormats,
                             [&](const Format& format) { return format.claims_text(file->text()); });
}

}  // namespace clew

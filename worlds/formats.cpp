#include "worlds/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/text.hpp"
#include "worlds/lantern/patcher.hpp"
#include "worlds/lantern/reader.hpp"

namespace clew {
namespace {

struct Format {
  std::string_view name;
  bool (*claims_path)(std::string_view path);
  bool (*claims_text)(std::string_view text);
  std::optional<Model> (*read)(SourceFile file, Diagnostics& diagnostics);
  std::unique_ptr<Patcher> (*make_patcher)(const Model& model);
};

constexpr std::array kFormats{
    Format{"lantern", lantern::claims_path, lantern::claims_text, lantern::read, lantern::make_patcher}};

const Format* choose(const SourceFile& file, const std::string& name) {
  for (const Format& format : kFormats) {
    if (name.empty() ? format.claims_text(file.text()) : format.name == name) return &format;
  }
  for (const Format& format : kFormats) {
    if (name.empty() && format.claims_path(file.path())) return &format;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

std::optional<Model> read_world(SourceFile file, const std::string& format, Diagnostics& diagnostics) {
  if (file.text().find_first_not_of(" \t\r\n") == std::string_view::npos) {
    diagnostics.push_back({Severity::error, "empty-file", "the file is empty", file.locate({})});
    return std::nullopt;
  }
  if (const Format* chosen = choose(file, format)) {
    auto model = chosen->read(std::move(file), diagnostics);
    if (model) model->format = chosen->name;
    return model;
  }
  diagnostics.push_back(
      {Severity::error, "unknown-format", "this does not look like a world", file.locate({}),
       fmt::format("if it is one, name its format: --format {}", listed(format_names(), "or"))});
  return std::nullopt;
}

std::optional<Model> read_world(const std::string& path, const std::string& format,
                                Diagnostics& diagnostics) {
  auto file = SourceFile::read(path, diagnostics);
  return file ? read_world(std::move(*file), format, diagnostics) : std::nullopt;
}

std::unique_ptr<Patcher> patcher_for(const Model& model) {
  return choose(model.sources.front(), model.format)->make_patcher(model);
}

bool seems_a_world(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  Diagnostics ignored;
  const auto file = SourceFile::read(path, ignored);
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

#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "worlds/source/yaml_events.hpp"

namespace clew {

/// Checks the spaces that YAML 1.2 asks for and libyaml does not. Above all, a line that goes on inside
/// quotes or brackets must be indented, so that an unclosed quote cannot swallow the fields after it.
class YamlSpacing {
 public:
  explicit YamlSpacing(std::string_view text) : text_(text) {}

  /// Takes each event in turn. Throws YamlError.
  void check(const YamlEvent& event);

 private:
  struct Level {
    std::size_t begin;
    std::size_t least_indent;  ///< Of the lines inside it.
    bool is_flow;
  };

  [[nodiscard]] char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\n'; }
  [[nodiscard]] bool is_in_flow() const { return levels_.back().is_flow; }
  /// Whether `offset` begins a line that is not indented enough to be inside the open collection.
  [[nodiscard]] bool is_low(std::size_t offset) const;
  void pass_gap(std::size_t end);
  void pass_properties(const YamlEvent& event);
  void pass_scalar(const YamlEvent& event);
  void open(const YamlEvent& event);
  /// Of the line that starts at `line`, inside what began at `opening`.
  void require_indent(std::size_t line, std::size_t opening, bool is_between_tokens) const;

  std::string_view text_;
  std::size_t done_ = 0;
  std::optional<std::size_t> low_comment_;  ///< A low one like `#text`, since the last event.
  std::vector<Level> levels_{{0, 0, false}};
};

}  // namespace clew

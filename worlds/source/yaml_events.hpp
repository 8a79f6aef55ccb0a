#pragma once

// libyaml's parser, with places in bytes, and with the characters of YAML 1.2.

#include <functional>

#include "worlds/source/node.hpp"
#include "worlds/source/words.hpp"

namespace clew {

inline constexpr std::size_t kDeepestYaml = 64;

struct YamlError {
  std::size_t offset = 0;
  std::string message;
};

struct YamlEvent {
  enum class Kind { document, document_end, scalar, alias, list, map, end };
  /// A collection is `block` or `flow`. A `block` scalar follows `|` or `>`.
  enum class Style { plain, quoted, block, flow };

  Kind kind = Kind::document;
  Style style = Style::plain;
  /// Its bytes, from its tag or anchor on. Of a collection, only its opening.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string anchor;  ///< Of an alias, the one that it names.
  std::string tag;
  std::string value;
};

/// Calls `visit` for each event of `text`, which is UTF-8. `heed` is called often. Throws YamlError.
void parse_yaml(std::string_view text, const std::function<void(YamlEvent&)>& visit,
                const std::function<void()>& heed);

/// "int" for `!!int`; empty for no tag, or for one that is not YAML's own.
[[nodiscard]] std::string_view standard_tag(const YamlEvent& event);

/// The value of a scalar by YAML 1.2's core schema, without its place. One that does not fit its tag is a
/// string. It takes the event's `value`.
[[nodiscard]] Node typed_scalar(YamlEvent& event);

}  // namespace clew

#pragma once

// libyaml's parser, with places in bytes, and with the characters of YAML 1.2.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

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

/// Whether `c` is one of `set`.
[[nodiscard]] constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

}  // namespace clew

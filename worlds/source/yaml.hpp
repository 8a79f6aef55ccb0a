#pragma once

#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/node.hpp"

namespace clew {

/// The library with which a game reads its own files.
enum class YamlDialect {
  /// `<<` merges maps, and a line that goes on inside quotes or brackets need not be indented.
  pyyaml,
  /// The npm package `yaml`, which keeps to YAML 1.2. Keys are JavaScript's. A `!!set`, `!!omap`, `!!binary`
  /// or `!!timestamp` is an empty object that `has_gaps`.
  javascript,
};

/// The one YAML document in `text`, with scalars typed as in YAML 1.2: `no` and `on` are strings. A number's
/// `text` is its value as JavaScript writes it. After an error, the node is broken. Time is linear in the
/// text and in what its aliases stand for. Throws OutOfBudget.
[[nodiscard]] Node read_yaml(Span text, YamlDialect dialect, DiagnosticLog& log);

}  // namespace clew

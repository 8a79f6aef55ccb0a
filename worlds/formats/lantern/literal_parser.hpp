#pragma once

#include <string>
#include <unordered_set>

#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/node.hpp"

namespace clew::lantern {

/// Names from parts of the file that drew an error and were not read. A flag may be set there, or a room
/// declared, so "nothing sets this" or "there is no such room" would be a false second error.
struct Unread {
  std::unordered_set<std::string> strings;
  std::unordered_set<std::string> keys;

  void add(const Node& node) {
    if (node.kind == Node::Kind::string) strings.insert(node.text);
    if (node.kind == Node::Kind::object) keys.insert(node.key);
    for (const Node& child : node.children) add(child);
  }
};

/// The world's value in a JSON file, or among the statements of a JavaScript one.
///
/// Statements that only export the world are passed over. Any other might change it, so it is an error.
/// Throws DiagnosticLog::GaveUp if there is no world to be had.
[[nodiscard]] Node find_world(DiagnosticLog& log, Unread& unread);

/// The `key: value` at `offset` in a file that has been read before.
[[nodiscard]] Node member_at(const SourceFile& file, std::size_t offset);

}  // namespace clew::lantern

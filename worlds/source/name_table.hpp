#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clew {

/// The names of one kind that a file declares, each with the position of what it names.
class NameTable {
 public:
  /// Returns whether `name` is new. If not, it keeps its first position.
  bool add(std::string_view name, std::size_t position) {
    const auto [entry, is_new] = positions_.emplace(name, static_cast<std::uint32_t>(position));
    if (is_new) names_.emplace_back(entry->first);
    return is_new;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const auto found = positions_.find(name);
    return found != positions_.end() ? std::optional(found->second) : std::nullopt;
  }
  /// In the order that they were added.
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }
  [[nodiscard]] const auto& in_alphabetical_order() const { return positions_; }

  /// If not, an unknown name may be in a part of the file that could not be read.
  bool is_whole = true;

 private:
  std::map<std::string, std::uint32_t, std::less<>> positions_;
  std::vector<std::string_view> names_;  ///< They point into `positions_`.
};

/// The keys of a map, as candidates for a spelling.
template <class Map>
[[nodiscard]] std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

}  // namespace clew

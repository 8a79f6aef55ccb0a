#pragma once

#include <cstdint>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace clew {

/// The names of one kind that a file declares, each with the position of what it names.
class NameTable {
 public:
  /// Returns whether `name` is new. If not, it keeps its first position.
  bool add(std::string_view name, std::size_t position) {
    if (positions_.contains(name)) return false;
    positions_.emplace(names_.emplace_back(spellings_->emplace_front(name)),
                       static_cast<std::uint32_t>(position));
    return true;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const auto found = positions_.find(name);
    return found != positions_.end() ? std::optional(found->second) : std::nullopt;
  }
  /// In the order that they were added.
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }

  /// If not, an unknown name may be in a part of the file that could not be read.
  bool is_whole = true;

 private:
  using Spellings = std::forward_list<std::string>;
  std::shared_ptr<Spellings> spellings_ =
      std::make_shared<Spellings>();  ///< The others point into it, also in a copy.
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::uint32_t> positions_;
};

/// The keys of a map, as candidates for a spelling.
template <class Map>
[[nodiscard]] std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

}  // namespace clew

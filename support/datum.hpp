#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace clew {

/// A value as JSON has them, for what only one format has to say. It spares a reader the JSON library.
struct Datum {
  using List = std::vector<Datum>;
  using Object = std::vector<std::pair<std::string, Datum>>;

  std::variant<std::monostate, bool, double, std::string, List, Object> value;

  bool operator==(const Datum&) const = default;
};

}  // namespace clew

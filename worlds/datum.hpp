#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace clew {

/// A value as JSON has them, for what only one format has to say. It spares a reader the JSON library.
struct Datum {
  struct Member;
  using List = std::vector<Datum>;
  using Object = std::vector<Member>;

  std::variant<std::monostate, bool, double, std::string, List, Object> value;

  bool operator==(const Datum& other) const;
};

/// Not a std::pair, which Clang would instantiate while Datum is incomplete.
struct Datum::Member {
  Member(std::string key, Datum content) : name(std::move(key)), datum(std::move(content)) {}

  std::string name;
  Datum datum;

  bool operator==(const Member&) const = default;
};

inline bool Datum::operator==(const Datum& other) const { return value == other.value; }

}  // namespace clew

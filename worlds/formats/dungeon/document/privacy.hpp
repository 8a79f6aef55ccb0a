#pragma once

// A scenario is public: it says nothing of whose cards are used, what they cost or where they are kept.

#include <cstdint>
#include <set>

#include "worlds/source/complaints.hpp"
#include "worlds/source/node.hpp"

namespace clew::dungeon {

class PrivateFields {
 public:
  /// Refuses each one under `node`, at any depth, by the words of its key, and empties it so that no other
  /// complaint quotes it.
  void refuse(Node& node, Complaints& complaints);
  /// Takes the quoted line out of `diagnostic` if it may show the value of one.
  void conceal(Diagnostic& diagnostic, const SourceFile& file, const Node& document) const;

 private:
  std::set<std::uint32_t> lines_;
};

}  // namespace clew::dungeon

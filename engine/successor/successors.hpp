#pragma once

#include <cstddef>
#include <vector>

#include "engine/successor/key_layout.hpp"

namespace clew {

/// A start state, and a state's moves: all that explore() asks of a world. A task compiles to this
/// (SuccessorGenerator), and a game that is a program can supply it directly. Safe from any thread.
class Successors {
 public:
  virtual ~Successors() = default;

  /// Every key is as long as this one.
  [[nodiscard]] virtual std::vector<Word> start() const = 0;
  /// How many low bits of a key's first word most moves keep within. It affects only speed.
  [[nodiscard]] virtual unsigned low_bits() const = 0;
  [[nodiscard]] virtual std::size_t action_count() const = 0;

  /// Gives the actions of the edges from `key`, in rising order, and the keys of their targets, end to end.
  /// Returns the ending that `key` is, which has no edges, or null.
  virtual const Ending* expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                        std::vector<Word>& targets) const = 0;
};

}  // namespace clew

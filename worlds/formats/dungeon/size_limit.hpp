#pragma once

// A small file can stand for a huge model: a condition lists its tracker's marks, a removal has a step for
// each pressure, and each of them is written out again for every step of the round.

#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/model/task.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::dungeon {

/// About what each takes in memory, and the same on every machine.
[[nodiscard]] std::size_t bytes_of(const Requisites& requisites);
[[nodiscard]] std::size_t bytes_of(const Passage& passage);
[[nodiscard]] std::size_t bytes_of(const Condition& condition);
[[nodiscard]] std::size_t bytes_of(const Step& step);

class SizeLimit {
 public:
  explicit SizeLimit(DiagnosticLog& log) : log_(log) {}

  /// Counts `bytes` for what is written at `at`. Throws DiagnosticLog::GaveUp if that makes too many, and
  /// OutOfBudget if the run must stop.
  void add(std::size_t bytes, Span at);
  /// A model is copied and indexed in steps that cannot stop half way. Throws OutOfBudget unless the memory
  /// for that is there.
  void require_room_to_work() const;

 private:
  DiagnosticLog& log_;
  std::size_t bytes_ = 0;
};

}  // namespace clew::dungeon

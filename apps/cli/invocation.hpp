#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "apps/cli/messages.hpp"
#include "apps/cli/outputs.hpp"
#include "support/network.hpp"
#include "support/workers.hpp"

namespace clew::cli {

/// Of several worlds' exit codes, a refusal outranks a fault, and a fault outranks no answer.
[[nodiscard]] int worse(int a, int b);

/// One run of a command. From its start, interrupts are counted.
class Invocation {
 public:
  /// `network` is null, or this is its rank 0.
  Invocation(Arguments& given, Network* network);

  /// To standard output, unless an output has claimed that.
  void print(std::string_view text) const;

  /// From now on, the time limit runs for one more world.
  void start_clock() { began_ = std::chrono::steady_clock::now(); }
  /// For work on that world outside its search.
  [[nodiscard]] Limits limits() const;
  /// Each piece of work on it has the time limit to itself.
  [[nodiscard]] Request request_for(const std::string& world) const;
  /// It starts the clock, which all of the work shares.
  [[nodiscard]] Request timed_request(const std::string& world);

  /// Gives every later request the moves of --after. If they cannot be read, it says why and gives an exit
  /// code.
  [[nodiscard]] int read_moves();
  void forget_moves();

  /// Runs `how` with those moves, a progress line, the checkpoint and the other ranks, and tells of its
  /// errors.
  Report search(const std::string& world, const std::function<Report(const Request&, Workers&)>& how);

  Arguments& arguments;
  Workers workers;
  Checkpoints checkpoints{arguments};

 private:
  Network* network_;
  std::optional<std::chrono::steady_clock::time_point> began_;
  Diagnostics moves_errors_;
  Stop moves_stop_ = Stop::none;
};

}  // namespace clew::cli

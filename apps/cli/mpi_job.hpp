#pragma once

#include <memory>
#include <span>

#include "support/network.hpp"

namespace clew::cli {

/// This process's place in a job that mpirun started. Rank 0 runs the command, and the others only serve its
/// searches.
class MpiJob {
 public:
  /// Joins the job, if there is one. Throws OutputError if clew's MPI module cannot be loaded, or if another
  /// rank has other `arguments`.
  explicit MpiJob(std::span<char*> arguments);
  MpiJob(const MpiJob&) = delete;
  MpiJob& operator=(const MpiJob&) = delete;
  ~MpiJob();

  /// Null without a job.
  [[nodiscard]] Network* network() const { return network_.get(); }
  [[nodiscard]] bool runs_the_command() const { return !network_ || network_->rank() == 0; }
  /// For the other ranks. It returns when rank 0 is done.
  void serve();

 private:
  std::unique_ptr<Network> network_;
};

/// How many threads a rank should use, so that those on one machine share its cores. 0 means all.
[[nodiscard]] unsigned threads_for_a_rank(const Network* network);

}  // namespace clew::cli

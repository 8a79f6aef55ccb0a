#include "apps/cli/mpi_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "apps/cli/arguments.hpp"
#include "apps/cli/messages.hpp"
#include "clew/clew.hpp"
#include "engine/explicit/external/ranks/ranks.hpp"
#include "support/machine.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {

MpiJob::MpiJob(std::span<char*> arguments) {
  const std::string_view wish = environment("CLEW_MPI");
  if (wish == "0" || (wish.empty() && environment("OMPI_COMM_WORLD_SIZE").empty())) return;
  // mpirun lends each rank a terminal, wherever its output goes in the end.
  distrust_terminals();
  network_ = join_network(CLEW_MODULE_FOLDER);
  // A rank that was asked about another world would otherwise exit with 0, which reads as a proof.
  if (!external::all_agree(*network_, fmt::format("{}\n{}", version(), fmt::join(arguments, "\n")))) {
    throw OutputError(
        "the ranks of this job have different commands or versions of clew; they share one search, so to run "
        "each by itself, set CLEW_MPI=0");
  }
}

MpiJob::~MpiJob() {
  if (network_ && runs_the_command()) external::dismiss(*network_);
}

void MpiJob::serve() {
  // A signal comes to all ranks, and rank 0 needs the others to save and to report.
  (void)count_interrupts();
  try {
    external::serve(*network_);
  } catch (const std::exception& error) {
    // Leaving in good order would wait for rank 0, which is waiting for this one.
    tell(fmt::format("clew: error: rank {}: {}\n", network_->rank(), printable(error.what())));
    std::_Exit(kNoAnswer);
  }
}

unsigned threads_for_a_rank(const Network* network) {
  if (network == nullptr) return 0;
  const unsigned cores = cores_within_quota(std::thread::hardware_concurrency());
  const unsigned fair_share = std::max(cores / network->ranks_on_machine(), 1U);
  return std::min(Workers(0).count(), fair_share);
}

}  // namespace clew::cli

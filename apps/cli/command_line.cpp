#include "apps/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <new>
#include <span>

#include "apps/cli/commands.hpp"
#include "clew/clew.hpp"
#include "engine/explicit/external/ranks/coordinator.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"

namespace clew::cli {
namespace {

int reporting_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const OutputError& error) {
    tell_error(error.what());
    return kRefused;
  } catch (const std::bad_alloc&) {
    tell_error("out of memory");
  } catch (const std::exception& error) {
    tell_error(error.what());
  }
  return kNoAnswer;
}

int run_command(std::span<const char* const> words, Network* network) {
  Arguments arguments;
  if (const std::optional<int> code = parse_arguments(words, arguments)) return *code;
  require_safe_outputs(arguments);
  Invocation invocation(arguments, network);
  const int code = std::ranges::find(commands(), arguments.command, &Command::name)->run(invocation);
  invocation.checkpoints.discard_spent();
  return code;
}

/// In a job that mpirun started, rank 0 runs the command, and the others only serve its searches.
int run_as_a_rank(std::span<const char* const> words) {
  // mpirun lends each rank a terminal, wherever its output goes in the end.
  distrust_terminals();
  const std::unique_ptr<Network> network = join_network(CLEW_MODULE_FOLDER);
  // A rank that was asked about another world would otherwise exit with 0, which reads as a proof.
  if (!external::all_agree(*network, fmt::format("{}\n{}", version(), fmt::join(words.subspan(1), "\n")))) {
    throw OutputError(
        "the ranks of this job have different commands or versions of clew; they share one search, so to run "
        "each by itself, set CLEW_MPI=0");
  }
  if (network->rank() == 0) {
    const int code = reporting_errors([&] { return run_command(words, network.get()); });
    external::dismiss(*network);
    return code;
  }
  // A signal comes to all ranks, and rank 0 needs the others to save and to report.
  count_interrupts();
  try {
    external::serve(*network);
  } catch (const std::exception& error) {
    // Leaving in good order would wait for rank 0, which is waiting for this one.
    tell_error(fmt::format("rank {}: {}", network->rank(), error.what()));
    std::_Exit(kNoAnswer);
  }
  return 0;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  survive_file_size_limit();
  const std::span<const char* const> words(argv, argv + argc);
  const std::string_view wish = environment("CLEW_MPI");
  if (wish == "0" || (wish.empty() && environment("OMPI_COMM_WORLD_SIZE").empty()))
    return reporting_errors([&] { return run_command(words, nullptr); });
  return reporting_errors([&] { return run_as_a_rank(words); });
}

}  // namespace clew::cli

#include <algorithm>
#include <csignal>
#include <exception>
#include <new>

#include "apps/cli/arguments.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/messages.hpp"
#include "apps/cli/mpi_job.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

int main(int argc, char** argv) {
  using namespace clew;
  // A file that grows past `ulimit -f` is then an error like a full disk.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  try {
    cli::MpiJob job({argv + std::min(argc, 1), argv + argc});
    if (!job.runs_the_command()) {
      job.serve();
      return 0;
    }
    const auto parsed = cli::parse_arguments(argc, argv);
    const auto* arguments = std::get_if<cli::Arguments>(&parsed);
    return arguments != nullptr ? cli::run(*arguments, job.network()) : std::get<int>(parsed);
  } catch (const OutputError& error) {
    cli::tell("clew: error: " + printable(error.what()) + "\n");
    return cli::kRefused;
  } catch (const std::bad_alloc&) {
    cli::tell("clew: error: out of memory\n");
  } catch (const std::exception& error) {
    cli::tell("clew: error: " + printable(error.what()) + "\n");
  }
  return cli::kNoAnswer;
}

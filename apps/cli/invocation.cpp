#include "apps/cli/invocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <thread>

#include "checker/checker.hpp"
#include "engine/explicit/external/ranks/coordinator.hpp"
#include "support/machine.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"

namespace clew::cli {
namespace {

/// So that the ranks on one machine share its cores. 0 means all.
unsigned threads_for_a_rank(const Network* network) {
  if (network == nullptr) return 0;
  const unsigned cores = cores_within_quota(std::thread::hardware_concurrency());
  const unsigned fair_share = std::max(cores / network->ranks_on_machine(), 1U);
  return std::min(Workers(0).count(), fair_share);
}

}  // namespace

int worse(int a, int b) {
  constexpr std::array kRank{0, 2, 3, 1};
  return kRank.at(static_cast<std::size_t>(a)) >= kRank.at(static_cast<std::size_t>(b)) ? a : b;
}

Invocation::Invocation(Arguments& given, Network* network)
    : arguments(given),
      workers(given.threads > 0 ? given.threads : threads_for_a_rank(network)),
      network_(network) {
  count_interrupts();
  arguments.request.limits.interrupts = &interrupts();
  arguments.request.resources.steps_down = true;
}

void Invocation::print(std::string_view text) const {
  if (!claims_standard_output(arguments)) write_whole("-", text);
}

Limits Invocation::limits() const {
  Limits limits = arguments.request.limits;
  limits.began = began_;
  limits.allows_grace = false;
  return limits;
}

Request Invocation::request_for(const std::string& world) const {
  Request request = arguments.request;
  request.world = world;
  // One world may be searched several times, as when a fix is checked.
  request.resources.tell = [told = std::make_shared<std::set<std::string>>()](const std::string& note) {
    if (told->insert(note).second) tell_note(note);
  };
  return request;
}

Request Invocation::timed_request(const std::string& world) {
  start_clock();
  Request request = request_for(world);
  request.limits.began = began_;
  return request;
}

// Only once, since they may be on standard input.
int Invocation::read_moves() {
  if (arguments.moves && !arguments.request.after && moves_errors_.empty()) {
    start_clock();
    Budget budget(limits());
    try {
      arguments.request.after = SourceFile::read(*arguments.moves, moves_errors_, &budget);
    } catch (const OutOfBudget&) {
      moves_errors_.push_back(stopped_reading(*arguments.moves, name_of(budget.reason())));
      moves_stop_ = budget.reason();
    }
  }
  tell_errors(moves_errors_);
  return exit_code(moves_errors_);
}

void Invocation::forget_moves() {
  arguments.request.after.reset();
  moves_errors_.clear();
}

Report Invocation::search(const std::string& world,
                          const std::function<Report(const Request&, Workers&)>& how) {
  const int code = read_moves();
  if (code != 0)
    return unread_report(world, moves_errors_,
                         code == kNoAnswer ? std::optional(name_of(moves_stop_)) : std::nullopt);
  Report report;
  {
    Request request = timed_request(world);
    const ProgressLine progress(request.limits);
    request.resources.checkpoint = checkpoints.begin(world);
    request.resources.network = network_;
    report = how(request, workers);
    if (network_ != nullptr) external::call_roll(*network_);
    checkpoints.end(report);
  }
  tell_errors(report.diagnostics);
  return report;
}

}  // namespace clew::cli

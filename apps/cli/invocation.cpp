#include "apps/cli/invocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <set>
#include <thread>

#include "checker/checker.hpp"
#include "engine/explicit/external/ranks/coordinator.hpp"
#include "reports/reports.hpp"
#include "support/machine.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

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

void tell(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

void tell_error(std::string_view message) { tell(fmt::format("clew: error: {}\n", printable(message))); }

void tell_warning(std::string_view message) { tell(fmt::format("clew: warning: {}\n", printable(message))); }

void tell_note(std::string_view message) {
  tell(fmt::format("{}clew: note: {}\n", is_capable_terminal(Stream::error) ? "\r\x1b[K" : "",
                   printable(message)));
}

void tell_errors(const Diagnostics& diagnostics) {
  tell(errors_text(diagnostics, wants_colour(Stream::error)));
}

ProgressLine::ProgressLine(Limits& limits, std::function<std::string(const Progress&)> words) {
  constexpr double kQuietSeconds = 0.4;
  constexpr double kRedrawSeconds = 0.1;
  if (!is_capable_terminal(Stream::error)) return;
  limits.on_progress = [this, describe = std::move(words)](const Progress& now) {
    if (now.seconds < (last_shown_ ? *last_shown_ + kRedrawSeconds : kQuietSeconds)) return;
    last_shown_ = now.seconds;
    const std::string what =
        describe ? describe(now)
                 : fmt::format("{}: {} states, depth {}, {}", now.phase, with_commas(now.states),
                               with_commas(now.depth), as_size(now.resident_bytes));
    std::string line = fmt::format("{}, {:.1f} s", what, now.seconds);
    // A line that wrapped could not be redrawn in place.
    if (const std::size_t columns = columns_of(Stream::error)) line = line.substr(0, columns - 1);
    tell(fmt::format("\r{}\x1b[K", line));
  };
}

ProgressLine::~ProgressLine() {
  if (last_shown_) tell("\r\x1b[K");
}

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
  if (const int code = read_moves())
    return unread_report(world, moves_errors_,
                         code == kNoAnswer ? std::optional(name_of(moves_stop_)) : std::nullopt);
  Report report;
  {
    Request request = timed_request(world);
    const ProgressLine progress(request.limits);
    request.resources.checkpoint = begin_checkpoint();
    request.resources.network = network_;
    report = how(request, workers);
    if (network_ != nullptr) external::call_roll(*network_);
    end_checkpoint(report);
  }
  tell_errors(report.diagnostics);
  return report;
}

Checkpoint* Invocation::begin_checkpoint() {
  if (!arguments.checkpoint) return nullptr;
  if (std::error_code ignored; checkpoints_.empty() && arguments.worlds.size() > 1)
    makes_folder_ = !std::filesystem::exists(*arguments.checkpoint, ignored);
  const std::string folder = checkpoint_folders(arguments).at(checkpoints_.size() + 1);
  return &checkpoints_.emplace_back(folder, arguments.checkpoint_seconds);
}

void Invocation::end_checkpoint(const Report& report) {
  if (checkpoints_.empty() || has_errors(report.diagnostics)) return;
  Checkpoint& checkpoint = checkpoints_.back();
  const std::string folder = in_quotes(checkpoint.folder());
  // An earlier run may have been after a proof, which a win does not give.
  const bool proves_nothing =
      arguments.command == "solve" || arguments.request.engine == EngineChoice::witness_only;
  if (proves_nothing && !report.stopped_by && checkpoint.is_inherited())
    return tell_note(fmt::format("the search in {} is kept, since `clew check` can go on from it", folder));
  if (!report.stopped_by || !checkpoint.has_searches()) return spent_.push_back(&checkpoint);
  tell_note(fmt::format("the search is saved in {}; the same command resumes it", folder));
}

void Invocation::discard_spent_checkpoints() {
  // The same command checks every world again, so one that is unfinished keeps the work on the others.
  for (Checkpoint* one : spent_) {
    if (spent_.size() == checkpoints_.size() || !one->has_searches()) one->discard();
  }
  if (std::error_code not_empty; makes_folder_)
    std::filesystem::remove(arguments.checkpoint.value(), not_empty);
}

}  // namespace clew::cli

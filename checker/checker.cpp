#include "checker/checker.hpp"

#include <utility>

#include "checker/explain/warnings.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/portfolio/profiler.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"
#include "worlds/goals.hpp"

namespace clew {
namespace {

/// One world's way from file to report.
class Job {
 public:
  Job(Request request, Workers& workers, Until until)
      : request_(with_clock(std::move(request))), workers_(workers), until_(until), budget_(request_.limits) {
    if (request_.profile) workers.start_log([this] { return budget_.seconds(); });
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (request_.profile) (void)workers_.take_log();
  }

  Report read_and_run(std::optional<World>& world) && {
    try_reading([&] { return (world = read()).has_value(); });
    try {
      if (world && request_.resources.checkpoint != nullptr)
        request_.resources.checkpoint->open(*world, request_.world);
      if (world) return std::move(*this).run(*world);
    } catch (const BadCheckpoint& refusal) {
      refuse(file_error(refusal.file(), "bad-checkpoint", refusal.what()),
             "nothing was changed; to start again without it, name another folder");
    }
    return report_without_search();
  }

  Report run(const World& world) && {
    if (!names_a_win(world) && witnesses_for(world, request_) != Witnesses::none) {
      refuse(file_error(request_.world, "bad-option", "the witness engine needs a win to look for"),
             "name one with --win");
      Report report = report_without_search();
      report.title = world.about.title;
      return report;
    }
    Claims claims = claims_about({world, request_, workers_, until_, opening_});
    claims.profile.phases.insert(claims.profile.phases.begin(), read_.profile.phases.begin(),
                                 read_.profile.phases.end());
    return decide(request_, opening_, &world, std::move(claims));
  }

  Report query() && {
    std::optional<QueryAnswer> answer;
    try_reading([&] {
      answer = answer_query(request_.world, request_.read_options(budget_), opening_.diagnostics);
      return answer.has_value();
    });
    if (answer && !answer->moves) {
      read_.no_win = Proof::search;
      read_.findings.push_back({.cause = "the query matches no state in which the rules have come to rest"});
    }
    Report report = report_without_search();
    report.checks.clear();
    if (answer && (report.win_path = std::move(answer->moves))) report.bindings = std::move(answer->bindings);
    return report;
  }

  std::optional<World> read_only(Diagnostics& diagnostics) && {
    std::optional<World> world;
    try_reading([&] { return (world = read()).has_value(); });
    diagnostics = std::move(opening_.diagnostics);
    if (opening_.growth) diagnostics.back().severity = Severity::error;
    if (read_.stopped_by) diagnostics.push_back(stopped_reading(request_.world, *read_.stopped_by));
    if (world) world->requirement = request_.requirement.value_or(world->requirement);
    return world;
  }

 private:
  static Request with_clock(Request request) {
    if (!request.limits.began) request.limits.began = std::chrono::steady_clock::now();
    return request;
  }

  void refuse(Diagnostic error, std::string hint) {
    error.hint = std::move(hint);
    opening_.diagnostics.push_back(std::move(error));
    opening_.is_refused = true;
  }

  Report report_without_search() {
    stop_clock(read_.profile, budget_, workers_);
    return decide(request_, opening_, nullptr, std::move(read_));
  }

  /// `reading` returns whether it took the input.
  void try_reading(const std::function<bool()>& reading) {
    try {
      opening_.is_refused = !reading();
    } catch (const OutOfBudget&) {
      read_.stopped_by = name_of(budget_.reason());
    } catch (const std::bad_alloc&) {
      read_.stopped_by = name_of(Stop::memory);
    } catch (const Growth& growth) {
      opening_.growth = growth;
      opening_.diagnostics.push_back({Severity::warning, "unbounded",
                                      in_quotes(growth.fact) + ' ' + growth.how, growth.location,
                                      "--bound N checks the world up to N"});
    }
    read_.profile.phases.push_back(
        {"read", 0, budget_.seconds(), request_.profile ? budget_.take_peak_bytes() : 0});
  }

  std::optional<World> read() {
    Diagnostics& diagnostics = opening_.diagnostics;
    auto world = read_world(request_.world, request_.read_options(budget_), diagnostics);
    if (!world) return std::nullopt;
    // The moves are played by the world's own rules: they may pass through a goal.
    if (request_.after) {
      std::vector<Precedent>& moves = opening_.moves.emplace();
      auto played = play_opening(*world, *request_.after, diagnostics, budget_);
      if (!played) return std::nullopt;
      moves = std::move(*played);
      opening_.start_of_game = world->start;
      if (!moves.empty()) world->start = moves.back().after;
    }
    if (format_of(*world).takes.goals) return world;
    const std::size_t own_endings = world->endings.size();
    if (!set_goals(*world, request_.win, request_.lose, diagnostics)) return std::nullopt;
    opening_.has_new_goals = world->endings.size() > own_endings;
    return world;
  }

  Request request_;
  Workers& workers_;
  Until until_;
  Budget budget_;
  Opening opening_;
  Claims read_;  ///< What is known before any search.
};

}  // namespace

Report check_world(const Request& request, Workers& workers) {
  std::optional<World> world;
  return check_keeping_world(request, workers, world);
}

Report check_keeping_world(const Request& request, Workers& workers, std::optional<World>& world) {
  return Job(request, workers, Until::exhausted).read_and_run(world);
}

Report check_compiled(const World& world, const Request& request, Workers& workers) {
  return Job(request, workers, Until::exhausted).run(world);
}

Report solve_world(const Request& request, Workers& workers) {
  std::optional<World> world;
  return Job(request, workers, Until::first_win).read_and_run(world);
}

Report solve_compiled(const World& world, const Request& request, Workers& workers) {
  return Job(request, workers, Until::first_win).run(world);
}

Report query_world(const Request& request, Workers& workers) {
  return Job(request, workers, Until::first_win).query();
}

std::optional<World> compile_world(const Request& request, Diagnostics& diagnostics) {
  Workers workers(1);
  return Job(request, workers, Until::exhausted).read_only(diagnostics);
}

Report unread_report(std::string path, Diagnostics errors, std::optional<std::string> stopped_by) {
  const Opening opening{.diagnostics = std::move(errors), .is_refused = !stopped_by};
  Report report = decide({.world = std::move(path)}, opening, nullptr, {.stopped_by = std::move(stopped_by)});
  report.checks.clear();
  return report;
}

Validation validate_world(const std::string& path, ReadOptions options) {
  options.only_validates = true;
  Validation validation{.world = path};
  if (const auto world = read_world(path, options, validation.diagnostics)) {
    warn_of_unmet(*world, features_within(*world, possible_values(*world)), validation.diagnostics);
    validation.invariants = world->invariants;
  }
  return validation;
}

}  // namespace clew

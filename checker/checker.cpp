#include "checker/checker.hpp"

#include <memory>
#include <utility>

#include "checker/explain/endings.hpp"
#include "checker/explain/findings.hpp"
#include "checker/explain/fixes.hpp"
#include "checker/explain/questions.hpp"
#include "checker/explain/ruins.hpp"
#include "checker/explain/subgoals.hpp"
#include "checker/explain/warnings.hpp"
#include "checker/moves_file.hpp"
#include "checker/portfolio/bound.hpp"
#include "checker/portfolio/inquest.hpp"
#include "checker/portfolio/limits/refinement.hpp"
#include "checker/portfolio/profiler.hpp"
#include "checker/portfolio/race.hpp"
#include "checker/portfolio/slices.hpp"
#include "checker/verdict/checks.hpp"
#include "engine/explicit/external/checkpoint/checkpoint.hpp"
#include "engine/transform/slicing.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "worlds/formats/formats.hpp"
#include "worlds/model/goals.hpp"

namespace clew {
namespace {

/// One world's way from file to report.
class Job {
 public:
  Job(Request request, Workers& workers, Until until)
      : request_(with_clock(std::move(request))), workers_(workers), until_(until), budget_(request_.limits) {
    opening_.world = request_.world;
    opening_.win = request_.win;
    opening_.lose = request_.lose;
    if (request_.profile) workers.start_log([this] { return budget_.seconds(); });
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (request_.profile) (void)workers_.take_log();
  }

  Report read_and_run(std::optional<World>& model) && {
    try_reading([&] { model = read(); });
    try {
      if (model && request_.resources.checkpoint != nullptr)
        request_.resources.checkpoint->open(*model, request_.world);
      if (model) return std::move(*this).run(*model);
    } catch (const BadCheckpoint& refusal) {
      opening_.diagnostics.push_back(file_error(refusal.file(), "bad-checkpoint", refusal.what()));
      opening_.diagnostics.back().hint =
          "nothing was changed; to start again without it, name another folder";
    }
    opening_.checks = five_checks(opening_, std::nullopt);
    stop_clock(opening_.profile);
    return std::move(opening_);
  }

  Report query() && {
    try_reading([&] {
      auto answer = answer_query(request_.world, request_.read_options(budget_), opening_.diagnostics);
      if (!answer) return;
      opening_.verdict = Verdict::unwinnable;
      if ((opening_.win_path = std::move(answer->moves))) opening_.bindings = std::move(answer->bindings);
      if (!opening_.win_path)
        opening_.findings.push_back(
            {.cause = "the query matches no state in which the rules have come to rest"});
    });
    stop_clock(opening_.profile);
    return std::move(opening_);
  }

  std::optional<World> read_only(Diagnostics& diagnostics) && {
    std::optional<World> model;
    try_reading([&] { model = read(); });
    if (opening_.growth) opening_.diagnostics.back().severity = Severity::error;
    if (opening_.stopped_by)
      opening_.diagnostics.push_back(
          file_error(request_.world, "stopped", "the reading was stopped by: " + *opening_.stopped_by));
    diagnostics = std::move(opening_.diagnostics);
    return model;
  }

  Report run(const World& world) && {
    if (!has_limits(world))
      return check_up_to_bound(world, [&](const World& model) { return examine(model, request_); });
    const PlainChecker plain{[&](const World& model, Request request, bool by_envelope) {
                               request.thorough = false;
                               return examine(model, request, by_envelope);
                             },
                             [&](const World& model) {
                               Budget trial(request_.limits);
                               return is_quick_to_count(model, workers_, trial);
                             }};
    Report report = check_with_limits_aside(world, request_, until_, plain);
    // Running out of life or of rounds is how such a game is meant to be lost.
    report.can_be_ruined = false;
    for (Finding& finding : report.findings) {
      if (request_.narrate) narrate(world, finding);
      if (request_.fixes == Fixes::always) finding.no_fix = "clew does not edit a file of this format";
    }
    stop_clock(report.profile);
    return report;
  }

 private:
  Report examine(const World& world, const Request& request, bool by_envelope = false) {
    if (const Witnesses witnesses = witnesses_for(world, request); witnesses != Witnesses::none) {
      Report report = run_by_witnesses(world, request);
      const bool has_given_up = report.stopped_by == name_of(Stop::capacity);
      if (witnesses == Witnesses::only || !has_given_up) return report;
    }
    const SliceCheck check = [&](const World& whole, const World& smaller, const Request& asked,
                                 std::vector<std::string> passes) {
      Report opening = opening_;
      opening.reductions = std::move(passes);
      return search(whole, &smaller, asked, std::move(opening), by_envelope);
    };
    if (auto report =
            is_worth_slicing(world, request) ? check_by_slices(world, request, check) : std::nullopt)
      return std::move(*report);
    return search(world, nullptr, request, opening_, by_envelope).value();
  }

  /// Searches `sliced` if there is one. Gives nothing if its answer may not be that of `world`.
  std::optional<Report> search(const World& world, const World* sliced, const Request& request,
                               Report opening, bool by_envelope) {
    const World& model = sliced != nullptr ? *sliced : world;
    opening.title = model.about.title;
    const Brief brief{model,
                      request,
                      workers_,
                      until_,
                      std::move(opening),
                      start_of_game_,
                      precedents_,
                      sliced != nullptr ? &world : nullptr,
                      by_envelope};
    const std::unique_ptr<Inspection> answer = race(brief);
    Report& report = answer->report();
    const Requirement requirement = request.requirement.value_or(model.requirement);
    // Where the slice must lose, the world may loop by moves that were sliced away.
    if (sliced != nullptr && requirement == Requirement::win_or_loss && report.can_be_ruined)
      return std::nullopt;
    const bool goes_on =
        until_ == Until::exhausted && report.verdict != Verdict::inconclusive && !report.stopped_by;
    std::vector<Remedies> remedies;
    if (goes_on && request.no_return) {
      answer->add_phase("no-return", [&] {
        report.no_return = points_of_no_return(model, *answer->solution(), answer->effort());
      });
    }
    if (goes_on && wants_fixes(request, model, report)) {
      answer->add_phase("guards", [&] { remedies = remedies_for(model, report, *answer->solution()); });
    }
    if (!report.stopped_by && report.verdict != Verdict::inconclusive && !world.subgoals.empty()) {
      answer->add_phase("losses", [&] {
        const RelaxedTask relaxed = relax(world, answer->effort().budget());
        count_losses(Planner(relaxed, answer->effort().budget()), workers_, report);
      });
    }
    if (goes_on && request.observer.look) observe(model, request, *answer);
    if (goes_on && request.thorough && report.endings && report.judges_each_ending())
      answer->add_phase("misses", [&] { judge_endings(brief, *answer->solution(), *report.endings); });
    if (goes_on && request.thorough && requirement == Requirement::ending && report.win_path) {
      report.ruins.emplace();
      if (report.can_be_ruined)
        answer->add_phase("ruins",
                          [&] { list_ruins(brief, *answer->solution(), answer->effort().budget(), report); });
    }
    if (request.narrate) narrate(model, report.findings, budget_);
    stop_clock(report.profile);
    // After the clock has stopped, so that the profile does not measure itself.
    if (request.profile && report.engine) add_detail(brief, *answer);
    answer->release();

    const double paused = budget_.seconds();
    if (!remedies.empty())
      answer->add_phase("fixes", [&] { try_remedies(brief, remedies, report, answer->effort().budget()); });
    if (goes_on && request.needs && report.win_path) {
      answer->add_phase("needs",
                        [&] { report.needs = needs_of_every_win(brief, answer->effort().budget()); });
    }
    report.profile.seconds += budget_.seconds() - paused;
    return std::move(report);
  }

  Report run_by_witnesses(const World& model, const Request& request) {
    Report opening = opening_;
    opening.title = model.about.title;
    if (std::ranges::none_of(model.endings, &Ending::won)) {
      opening.diagnostics.push_back(
          file_error(request.world, "bad-option", "the witness engine needs a win to look for"));
      opening.diagnostics.back().hint = "name one with --win";
      opening.checks = five_checks(opening, std::nullopt);
      return opening;
    }
    if (request.needs || request.no_return || request.fixes == Fixes::always) {
      opening.diagnostics.push_back(
          {Severity::warning,
           "needs-every-state",
           "--needs, --no-return and --fix need every state, and the witness engine sees only some",
           {request.world}});
    }
    const Brief brief{model, request, workers_, until_, std::move(opening), start_of_game_, precedents_};
    const std::unique_ptr<Inspection> answer = inspect_by_witnesses(brief);
    Report& report = answer->report();
    const bool has_run_its_course = !report.stopped_by || report.stopped_by == name_of(Stop::capacity);
    if (has_run_its_course && request.observer.look) observe(model, request, *answer);
    if (request.narrate) narrate(model, report.findings, budget_);
    stop_clock(report.profile);
    return std::move(report);
  }

  static void observe(const World& world, const Request& request, Inspection& answer) {
    Report& report = answer.report();
    answer.add_phase("maps", [&] {
      request.observer.look({world, report, answer.solution(), answer.effort(), report.diagnostics},
                            report.observation.result);
    });
  }

  static Request with_clock(Request request) {
    if (!request.limits.began) request.limits.began = std::chrono::steady_clock::now();
    return request;
  }

  void try_reading(const std::function<void()>& reading) {
    try {
      reading();
    } catch (const OutOfBudget&) {
      opening_.stopped_by = name_of(budget_.reason());
    } catch (const std::bad_alloc&) {
      opening_.stopped_by = name_of(Stop::memory);
    } catch (const Growth& growth) {
      opening_.growth = growth;
      opening_.diagnostics.push_back({Severity::warning, "unbounded",
                                      in_quotes(growth.fact) + ' ' + growth.how, growth.location,
                                      "--bound N checks the world up to N"});
    }
    if (opening_.stopped_by || opening_.growth) opening_.verdict = Verdict::inconclusive;
    opening_.profile.phases.push_back(
        {"read", 0, budget_.seconds(), request_.profile ? budget_.take_peak_bytes() : 0});
  }

  std::optional<World> read() {
    Diagnostics& diagnostics = opening_.diagnostics;
    auto model = read_world(request_.world, request_.read_options(budget_), diagnostics);
    if (!model) return std::nullopt;
    // The moves are played by the world's own rules: they may pass through a goal.
    if (request_.after) {
      auto& labels = opening_.after.emplace();
      auto played = play_opening(*model, *request_.after, diagnostics, budget_);
      if (!played) return std::nullopt;
      precedents_ = std::move(*played);
      for (const Precedent& move : precedents_) labels.push_back(move.label);
      start_of_game_ = model->start;
      if (!precedents_.empty()) model->start = precedents_.back().after;
    }
    if (format_of(*model).takes.goals) return model;
    const std::size_t own_endings = model->endings.size();
    if (!set_goals(*model, request_.win, request_.lose, diagnostics)) return std::nullopt;
    opening_.has_new_goals = model->endings.size() > own_endings;
    return model;
  }

  /// Steps with conditions are slow in both engines, so a world that has them is counted only if it is small.
  bool is_worth_slicing(const World& world, const Request& request) {
    Budget trial(request.limits);
    return request.reduce && has_conditional_steps(world) && !is_quick_to_count(world, workers_, trial);
  }

  void stop_clock(Profile& profile) const {
    profile.seconds = budget_.seconds();
    profile.threads = workers_.count();
    profile.peak_bytes = peak_resident_bytes();
  }

  Request request_;
  Workers& workers_;
  Until until_;
  Budget budget_;
  Report opening_;
  State start_of_game_;
  std::vector<Precedent> precedents_;
};

}  // namespace

Report check_world(const Request& request, Workers& workers) {
  std::optional<World> model;
  return check_keeping_model(request, workers, model);
}

Report check_keeping_model(const Request& request, Workers& workers, std::optional<World>& model) {
  return Job(request, workers, Until::exhausted).read_and_run(model);
}

Report query_world(const Request& request, Workers& workers) {
  return Job(request, workers, Until::first_win).query();
}

Report check_model(const World& model, const Request& request, Workers& workers) {
  return Job(request, workers, Until::exhausted).run(model);
}

Report solve_world(const Request& request, Workers& workers) {
  std::optional<World> model;
  return Job(request, workers, Until::first_win).read_and_run(model);
}

Report solve_model(const World& model, const Request& request, Workers& workers) {
  return Job(request, workers, Until::first_win).run(model);
}

std::optional<World> read_model(const Request& request, Diagnostics& diagnostics) {
  Workers workers(1);
  auto model = Job(request, workers, Until::exhausted).read_only(diagnostics);
  if (model) model->requirement = request.requirement.value_or(model->requirement);
  return model;
}

Validation validate_world(const std::string& path, ReadOptions options) {
  options.only_validates = true;
  Validation validation{.world = path};
  if (const auto model = read_world(path, options, validation.diagnostics)) {
    warn_of_unmet(*model, features_possibly_met(*model), validation.diagnostics);
    validation.invariants = model->invariants;
  }
  return validation;
}

}  // namespace clew

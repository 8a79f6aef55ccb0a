#include "checker/checker.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "checker/advice.hpp"
#include "checker/cause.hpp"
#include "checker/findings.hpp"
#include "checker/five_checks.hpp"
#include "checker/moves_file.hpp"
#include "checker/profiler.hpp"
#include "checker/root_cause.hpp"
#include "checker/shallow_trap.hpp"
#include "checker/warnings.hpp"
#include "engine/explicit_engine.hpp"
#include "support/machine_memory.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"
#include "worlds/interpreter.hpp"

namespace clew {
namespace {

const char* name_of(Stop stop) {
  switch (stop) {
    case Stop::memory: return "memory";
    case Stop::interrupt: return "interrupt";
    case Stop::capacity: return "capacity";
    default: return "time";
  }
}

/// One world's way from file to report. Each phase adds what it learns, so a limit loses nothing known.
class Inspection {
 public:
  Inspection(const Request& request, Workers& workers, Until until)
      : request_(request), workers_(workers), until_(until), budget_(request.limits) {
    report_.world = request.world;
    if (request.profile) workers.start_log([this] { return budget_.seconds(); });
  }
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection() { (void)workers_.take_log(); }

  Report run() && {
    std::optional<Model> model;
    if (!phase("read", [&] { model = read(); })) report_.verdict = Verdict::inconclusive;
    if (model) return std::move(*this).run(*model);
    finish();
    return std::move(report_);
  }

  Report run(const Model& model) && {
    requirement_ = request_.requirement.value_or(model.requirement);
    report_.requirement = requirement_ == Requirement::win ? "win" : "ending";
    report_.assumptions = model.assumptions;
    report_.verdict = Verdict::inconclusive;
    try {
      const SearchOptions options{until_, request_.profile};
      phase("explore", [&] { solution_ = solve_explicitly(model, options, workers_, budget_); });
      if (solution_) examine(model);
    } catch (const std::logic_error& flaw) {
      distrust(flaw.what());
    }
    if (audit_ && !audit_->agreed) distrust("the engine and the interpreter disagree");
    if (solution_) {
      report_.engine = solution_->engine();
      report_.profile.seen = solution_->extent();
    }
    finish();
    if (solution_ && request_.profile) add_detail(model);
    return std::move(report_);
  }

 private:
  /// Returns whether `work` finished.
  bool phase(const char* name, const std::function<void()>& work) {
    const double began = budget_.seconds();
    budget_.enter(name);
    const bool finished = budget_.attempt(work);
    report_.profile.phases.push_back(
        {name, began, budget_.seconds() - began, request_.profile ? budget_.take_peak_bytes() : 0});
    whole_ = whole_ && finished;
    return finished;
  }

  std::optional<Model> read() {
    Diagnostics& diagnostics = report_.diagnostics;
    diagnostics.clear();
    auto file = request_.text ? SourceFile::from_bytes(request_.world, *request_.text, diagnostics)
                              : SourceFile::read(request_.world, diagnostics);
    auto model = file ? read_world(std::move(*file), request_.format, diagnostics) : std::nullopt;
    if (!model || !request_.after) return model;
    auto& labels = report_.after.emplace();
    auto state = play_moves(*model, model->start, *request_.after, diagnostics,
                            [&](const Played& move) { labels.push_back(move.action.label); });
    if (!state) return std::nullopt;
    start_of_game_ = std::exchange(model->start, std::move(*state));
    return model;
  }

  void examine(const Model& model) {
    Solution& solution = *solution_;
    const bool names_a_win = std::ranges::any_of(model.endings, &Ending::won);
    report_.counts = solution.counts();
    const bool win_is_settled = phase("trace", [&] { find_win(model); });
    if (until_ == Until::first_win && report_.win_path) return;
    whole_ = whole_ && solution.is_complete();

    const bool unwinnable = names_a_win && win_is_settled && !report_.win_path && explain_unwinnable(model);
    if (until_ == Until::first_win) return;
    const bool stuck = names_a_win && find_softlocks(model, unwinnable);
    if (solution.is_complete()) phase("coverage", [&] { survey(model); });
    phase("audit", [&] { audit_ = solution.audit(request_.audit_whole); });

    if (unwinnable) return;
    if (stuck && report_.win_path) report_.verdict = Verdict::softlock;
    if (whole_ && !stuck) report_.verdict = names_a_win ? Verdict::proved : Verdict::explored;
  }

  void find_win(const Model& model) {
    const auto trace = solution_->shortest_win();
    if (!trace) return;
    const Ending* ending = ending_of(model, replay(model, model.start, *trace));
    if (ending == nullptr || !ending->won) throw std::logic_error("a winning trace does not win");
    report_.win_path = labels_of(model, *trace);
  }

  /// No win was seen. Returns whether there is certainly none.
  bool explain_unwinnable(const Model& model) {
    const bool complete = solution_->is_complete();
    const ValueSets possible = possible_values(model, sets_of(model, model.start));
    if (!complete && may_meet(model, Requirement::win, possible)) return false;
    report_.verdict = Verdict::unwinnable;
    if (requirement_ == Requirement::win && ending_of(model, model.start) == nullptr) {
      report_.shortest_softlock = 0;
    }
    phase("root-cause", [&] {
      const auto ever_holds = [&](const Condition& condition) {
        return !complete || solution_->ever_holds(condition);
      };
      Finding root = root_cause(model, complete ? solution_->values_reached() : possible, ever_holds);
      if (report_.after) blame_moves(model, root);
      report_.findings.push_back(std::move(root));
    });
    return true;
  }

  void blame_moves(const Model& model, Finding& root) {
    const auto may_win = [&](const State& state) {
      budget_.require();
      return may_meet(model, Requirement::win, possible_values(model, sets_of(model, state)));
    };
    if (!may_win(start_of_game_)) return;
    root.cause.insert(0, "from here on, ");
    bool blamed = false;
    Diagnostics ignored;
    play_moves(model, start_of_game_, *request_.after, ignored, [&](const Played& move) {
      if (blamed || may_win(move.after)) return;
      blamed = true;
      const std::string text =
          "the win was out of reach by the time of the move " + in_quotes(move.action.label);
      root.why.insert(root.why.begin(), {text, request_.after->locate(move.line)});
    });
  }

  /// Returns whether some state is certainly stuck.
  bool find_softlocks(const Model& model, bool unwinnable) {
    Solution& solution = *solution_;
    std::optional<CauseFinder> causes;
    std::optional<Finding> shallow;
    // This goes first, since it is quick and the pass over a huge graph may not fit in the grace.
    if (!solution.is_complete() && !unwinnable) {
      causes.emplace(model, requirement_, budget_);
      phase("probe", [&] { shallow = find_shallow_trap(model, *causes, budget_); });
    }
    std::optional<std::size_t> depth;
    phase("reverse", [&] {
      solution.find_stuck(requirement_);
      depth = solution.stuck_depth();
    });
    report_.counts = solution.counts();
    if (depth && solution.is_complete()) report_.shortest_softlock = depth;
    if (depth > 0U && (!shallow || depth <= shallow->trace.size())) {
      if (!causes) causes.emplace(model, requirement_, budget_);
      phase("findings",
            [&] { whole_ = find_mistakes(model, solution, *causes, budget_, report_.findings) && whole_; });
    }
    if (shallow && report_.findings.empty()) report_.findings.push_back(std::move(*shallow));
    return depth || shallow;
  }

  void survey(const Model& model) {
    const FeaturesMet met = solution_->features_met();
    report_.unreachable_rooms = rooms_unmet(model, met);
    // After some moves, much is rightly out of reach for good.
    if (!report_.after) warn_of_unmet(model, met, report_.diagnostics);
  }

  void distrust(const std::string& flaw) {
    report_.verdict = Verdict::inconclusive;
    report_.counts = {};
    report_.findings.clear();
    report_.shortest_softlock.reset();
    report_.diagnostics.push_back(
        file_error(report_.world, "internal-error", flaw + "; this is a bug in clew"));
  }

  void finish() {
    if (!whole_ && budget_.reason() != Stop::none) report_.stopped_by = name_of(budget_.reason());
    report_.checks = five_checks(report_, audit_);
    report_.profile.seconds = budget_.seconds();
    report_.profile.threads = workers_.count();
    report_.profile.peak_bytes = peak_resident_bytes();
  }

  // After the clock has stopped, so that the profile does not measure itself.
  void add_detail(const Model& model) {
    constexpr double kLeastTrialSeconds = 0.5;
    Profile& profile = report_.profile;
    Workers::Log log = workers_.take_log();
    const Census census = solution_->census();
    const bool complete = solution_->is_complete();
    solution_.reset();
    Profile::Detail& detail = profile.detail.emplace(name_census(model, census, profile.seen));
    for (std::vector<Interval>& intervals : log.workers) {
      double work = detail.threads.empty() ? profile.seconds - log.shared_seconds : 0;
      for (const Interval& interval : intervals) work += interval.end - interval.begin;
      detail.threads.push_back({work, std::move(intervals)});
    }
    detail.advice =
        advise(model, census, profile.seen, complete,
               {std::max(kLeastTrialSeconds, profile.seconds / 2), request_.limits.bytes}, workers_);
  }

  const Request& request_;
  Workers& workers_;
  Until until_;
  Budget budget_;
  Requirement requirement_ = Requirement::win;
  std::unique_ptr<Solution> solution_;
  std::optional<Audit> audit_;
  State start_of_game_;  ///< Before the moves of `after`.
  bool whole_ = true;
  Report report_;
};

}  // namespace

Report check_world(const Request& request, Workers& workers) {
  return Inspection(request, workers, Until::exhausted).run();
}

Report check_model(const Model& model, const Request& request, Workers& workers) {
  return Inspection(request, workers, Until::exhausted).run(model);
}

Report solve_world(const Request& request, Workers& workers) {
  return Inspection(request, workers, Until::first_win).run();
}

Validation validate_world(const std::string& path, const std::string& format) {
  Validation validation{.world = path};
  if (const auto model = read_world(path, format, validation.diagnostics)) {
    warn_of_unmet(*model, features_possibly_met(*model), validation.diagnostics);
  }
  return validation;
}

}  // namespace clew

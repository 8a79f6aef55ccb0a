#include "apps/simulate/simulator.hpp"

#include <algorithm>
#include <deque>

#include "apps/simulate/variants.hpp"
#include "checker/checker.hpp"
#include "support/machine.hpp"

namespace clew::simulation {
namespace {

constexpr std::size_t kMostCausesOfAnAction = 64;
// Shares of the time limit: where the checks must stop, and what the runs get even if those overran.
constexpr double kShareForChecks = 0.5;
constexpr double kLeastShareForRuns = 0.25;

/// A variant before it is played.
struct Draft {
  Changes changes;
  World world;
  Hazards hazards;
};

/// Whether both leave the same states reachable, so that one check serves them.
bool have_same_states(const Draft& one, const Draft& other) {
  const auto is_same = [](const Setting& a, const Setting& b) {
    return a.name == b.name && a.value == b.value;
  };
  return std::ranges::equal(one.changes.of_reader, other.changes.of_reader, is_same) &&
         std::ranges::equal(one.changes.starts, other.changes.starts, is_same);
}

class Simulator {
 public:
  Simulator(const Request& request, const Plan& plan, Workers& workers)
      : request_(request), plan_(plan), workers_(workers) {
    if (!request_.limits.began) request_.limits.began = std::chrono::steady_clock::now();
    simulation_ = {.world = request.world,
                   .win = request.win,
                   .lose = request.lose,
                   .settings = plan.settings,
                   .is_paired = plan.is_paired,
                   .max_states = plan.max_states.value_or(kUsualMaxStates),
                   .runs_asked = plan.runs};
    if (request.after) simulation_.after = request.after->path();
    if (!plan.values.empty()) simulation_.parameter = plan.parameter;
  }

  Simulation run(RunLog* log) && {
    Timings& timings = simulation_.timings;
    if (read_variants() && check_variants()) {
      timings.check_seconds = seconds();
      play(log);
    }
    timings.threads = workers_.count();
    timings.peak_bytes = peak_resident_bytes();
    return std::move(simulation_);
  }

 private:
  [[nodiscard]] double seconds() const { return Budget(request_.limits).seconds(); }

  [[nodiscard]] Limits limits_for(std::string_view phase) const {
    Limits limits = request_.limits;
    if (!limits.on_progress) return limits;
    limits.on_progress = [this, phase](Progress progress) {
      progress.phase = phase;
      request_.limits.on_progress(progress);
    };
    return limits;
  }

  std::optional<World> read(const std::vector<Setting>& settings) {
    request_.settings = settings;
    Diagnostics& diagnostics = simulation_.diagnostics;
    auto world = compile_world(request_, diagnostics);
    if (world && request_.world == "-") request_.texts = {{"-", std::string(world->sources.front().text())}};
    if (Budget budget(request_.limits); !world && budget.exhausted())
      simulation_.stopped_by = name_of(budget.reason());
    return world;
  }

  /// All are read before any is checked, so that a slip in the last value wastes no time.
  bool read_variants() {
    const std::optional<World> written = read({});
    if (!written) return false;
    simulation_.title = written->about.title;
    simulation_.requirement = name_of(written->requirement);
    try {
      for (std::size_t i = 0; i < std::max<std::size_t>(plan_.values.size(), 1); ++i) {
        std::vector<Setting> settings = plan_.settings;
        if (!plan_.values.empty()) settings.push_back({plan_.parameter, plan_.values[i]});
        Changes changes = changes_of(settings, *written, plan_.max_moves);
        std::optional<World> world = changes.of_reader.empty() ? written : read(changes.of_reader);
        if (!world) return false;
        apply_changes(changes, *world);
        drafts_.push_back({std::move(changes), std::move(*world)});
      }
    } catch (const BadParameter& refusal) {
      simulation_.diagnostics.push_back(file_error(request_.world, "bad-parameter", refusal.message));
      simulation_.diagnostics.back().hint = refusal.hint;
      return false;
    }
    return true;
  }

  bool check_variants() {
    for (auto draft = drafts_.begin(); draft != drafts_.end(); ++draft) {
      const auto twin =
          std::ranges::find_if(drafts_, [&](const Draft& one) { return have_same_states(one, *draft); });
      if (twin != draft) {
        draft->hazards = twin->hazards;
      } else if (plan_.checks) {
        if (!check(*draft)) return false;
      } else if (std::ranges::any_of(draft->world.endings, &Ending::won)) {
        draft->hazards.basis.lower_bound = "the world was not checked";
      }
    }
    return true;
  }

  bool check(Draft& draft) {
    Request request{.world = request_.world,
                    .engine = request_.engine,
                    .reduce = request_.reduce,
                    .fixes = Fixes::never,
                    .most_causes_of_an_action = kMostCausesOfAnAction,
                    .limits = limits_for(kChecking),
                    .resources = request_.resources};
    if (request.limits.seconds) *request.limits.seconds *= kShareForChecks;
    const Report report = check_compiled(draft.world, request, workers_);
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (diagnostic.severity == Severity::error) simulation_.diagnostics.push_back(diagnostic);
    }
    draft.hazards = hazards_of(draft.world, report);
    return report.verdict != Verdict::invalid;
  }

  void play(RunLog* log) {
    std::vector<Subject> subjects;
    for (const auto& [changes, world, hazards] : drafts_) {
      subjects.emplace_back(world, WalkRules{world, hazards.traps, hazards.finding_of, changes.max_moves},
                            hazards.findings.size(), plan_.seed + (plan_.is_paired ? 0 : subjects.size()));
    }
    if (auto& limit = request_.limits.seconds)
      limit = std::max(*limit, seconds() + *limit * kLeastShareForRuns);
    if (log != nullptr) {
      Budget budget(limits_for(kLogging));
      *log = log_runs(subjects, plan_.values, std::min(plan_.runs, plan_.logged_runs), budget);
    }
    const std::vector<Tally> tallies = sample_of(subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      const auto& [changes, world, hazards] = drafts_[i];
      Variant& variant = simulation_.variants.emplace_back(
          Variant{.value = plan_.values.empty() ? "" : plan_.values[i],
                  .seed = subjects[i].seed,
                  .max_moves = changes.max_moves,
                  .assumptions = world.assumptions,
                  .names_a_win = std::ranges::any_of(world.endings, &Ending::won),
                  .basis = hazards.basis,
                  .findings = hazards.findings});
      add_sampled_figures(variant, subjects[i], tallies[i]);
      if (plan_.is_exact) solve(hazards, subjects[i], variant);
      if (i > 0) add_differences(variant, tallies[i], simulation_.variants[0], tallies[0], plan_.is_paired);
    }
  }

  std::vector<Tally> sample_of(const std::vector<Subject>& subjects) {
    Limits limits = limits_for(kPlaying);
    // Runs need no more memory as they go, and should not suffer for what the check has left behind.
    limits.bytes.reset();
    Budget budget(std::move(limits));
    const double began = seconds();
    std::vector<Tally> tallies = take_sample(subjects, plan_.runs, workers_, budget);
    simulation_.timings.run_seconds = seconds() - began;
    for (const Tally& tally : tallies)
      simulation_.timings.moves += static_cast<std::uint64_t>(moments_of(tally.moves).sum);
    simulation_.runs = moments_of(tallies.front().moves).count;
    if (simulation_.runs < plan_.runs) simulation_.stopped_by = name_of(budget.reason());
    return tallies;
  }

  void solve(const Hazards& hazards, const Subject& subject, Variant& variant) {
    const auto is_never_taken = [](const Action& action) {
      return action.weight == 0 && !action.weight_from;
    };
    // A player who shuns some actions may see far fewer states than the check did.
    if (!plan_.max_states && hazards.live_states > Count(kUsualMaxStates) &&
        std::ranges::none_of(subject.world.actions, is_never_taken)) {
      variant.solving = Solving{.stopped_by = name_of(Stop::capacity)};
      return;
    }
    Limits limits = limits_for(kSolving);
    limits.allows_grace = false;
    Budget budget(std::move(limits));
    const double began = seconds();
    Odds odds;
    if (budget.attempt([&] { odds = exact_odds(subject.rules, simulation_.max_states, workers_, budget); })) {
      variant.solving = Solving{odds.states, odds.edges};
      add_exact_figures(variant, subject, odds);
    } else {
      variant.solving = Solving{.stopped_by = name_of(budget.reason())};
    }
    simulation_.timings.exact_seconds += seconds() - began;
  }

  Request request_;
  const Plan& plan_;
  Workers& workers_;
  std::deque<Draft> drafts_;
  Simulation simulation_;
};

}  // namespace

Simulation simulate(const Request& request, const Plan& plan, Workers& workers, RunLog* log) {
  return Simulator(request, plan, workers).run(log);
}

int exit_code_of(const Simulation& simulation) {
  if (simulation.stopped_by) return 3;
  const auto is_a_limit = [](const Diagnostic& one) {
    return one.code == "stopped" || one.code == "unbounded";
  };
  if (simulation.variants.empty()) return std::ranges::any_of(simulation.diagnostics, is_a_limit) ? 3 : 2;
  const auto is_cut_short = [](const Variant& variant) {
    return variant.basis.stopped_by || (variant.solving && variant.solving->stopped_by);
  };
  return std::ranges::any_of(simulation.variants, is_cut_short) ? 3 : 0;
}

}  // namespace clew::simulation

// Which engine answers, and whether on a reduced task. There are three ranks, and each gives turns only to
// those below it:
//
// 1. The explicit engine runs a layer at a time, on all cores.
// 2. Between layers the symbolic engine takes turns, and may spend a fifth of the work that the explicit
//    one has done or is by then known to need. So it costs little where diagrams are poor, and where they
//    are good it never has to wait.
// 3. Reduced tasks take smaller turns still. Their answer has no counts, so it is kept in reserve until
//    the world has proved too large to count.
//
// Only the explicit engine can pause; any other turn starts afresh. Turns are measured in work and not in
// time, so the same engine answers in every run, at any thread count.

#include <algorithm>
#include <limits>

#include "checker/portfolio/portfolio.hpp"
#include "checker/portfolio/trials.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/reduced_space.hpp"

namespace clew {
namespace {

constexpr double kSymbolicShare = 0.2;
// A search for the nearest win need not see every state, so the states known say less of what it will cost.
constexpr double kMostShareForAWin = 4;
constexpr double kReducedShare = 1.0 / 32;
constexpr double kReducedShareBeyondCounting = 1.0 / 8;
// A turn starts afresh, so each waits until it may be this many times longer than the last.
constexpr double kGrowth = 4;
constexpr double kFirstSymbolicTurn = 2'000;
// Less would not even set the diagrams up.
constexpr double kShortestSymbolicTurn = 12'000;
constexpr double kWorkBeforeReducing = 16'000'000;
// With no time limit, there is no use for a reserve until the explicit engine is close to giving up.
constexpr double kWorkBeforeReserve = kStepsForAState * kCountableStates / 2;
// How long the symbolic engine may try to count a world whose verdict is in reserve.
constexpr double kPatience = 50'000'000;
constexpr std::uint64_t kRouteStepsOfABackwardSearch = 4'000'000;

class Schedule {
 public:
  explicit Schedule(const Problem& problem) : problem_(problem), request_(problem.request) {
    symbolic_.is_out = request_.engine == EngineChoice::explicit_only;
    if (!request_.reduce) return;
    for (const bool symbolic : {false, true}) {
      if (request_.engine == (symbolic ? EngineChoice::explicit_only : EngineChoice::symbolic_only)) continue;
      for (const bool merges : {false, true}) reduced_.push_back({symbolic, Passes{.merge = merges}});
    }
  }

  std::unique_ptr<EngineRun> run() && {
    Resources resources = request_.resources;
    if (request_.engine != EngineChoice::symbolic_only) run_explicit(resources);
    // A graph that only just fits leaves no room for the questions that follow.
    if (!is_over() && resources.steps_down && has_outgrown_graph_) {
      resources.starts_external = true;
      resources.tell(step_down_note(problem_.world, "memory is short"));
      run_explicit(resources);
    }
    is_explicit_over_ = true;
    readmit_those_short_of_memory();
    if (!is_over() && !symbolic_.is_out) run_symbolic();
    while (!is_over() && !reserve_ && !std::ranges::all_of(reduced_, &Method::is_out))
      run_reduced(next_reduced_turn_);
    std::unique_ptr<EngineRun> best = std::move(winner_ ? winner_ : reserve_ ? reserve_ : furthest_);
    best->claims.profile.turns = std::move(turns_);
    return best;
  }

 private:
  /// An engine, and the passes that reduce the task for it.
  struct Method {
    bool is_symbolic = true;
    std::optional<Passes> passes;
    bool is_out = false;
    std::shared_ptr<const Reduction> reduction = {};
  };
  using Solve = std::function<std::unique_ptr<StateSpace>(EngineRun&)>;

  [[nodiscard]] bool is_over() const { return winner_ || is_stopped_; }
  [[nodiscard]] bool is_beyond_counting() const {
    return is_explicit_over_ || states_known_ > kCountableStates;
  }

  void run_explicit(const Resources& resources) {
    const Solve by_layers = [&](EngineRun& turn) {
      ExplicitSearch search(problem_.world, {problem_.until, request_.profile, least_states}, resources,
                            problem_.workers, turn.budget);
      for (; !search.is_over(); search.advance()) {
        search.is_stepping_down() ? use_free_memory() : give_turns(search.extent());
        if (winner_) return std::unique_ptr<StateSpace>();
      }
      return search.finish();
    };
    if (auto finished = take_turn(explicit_, by_layers, {})) winner_ = std::move(finished);
  }

  void give_turns(const Extent& extent) {
    forecast_.update(extent);
    if (!is_over() && !symbolic_.is_out && symbolic_credit() >= next_symbolic_turn_) run_symbolic();
    run_reduced(forecast_.steps());
    if (!winner_ && extent.states > kCountableStates) winner_ = std::move(reserve_);
  }

  void use_free_memory() {
    reduced_resources_ = request_.resources;
    reduced_resources_.checkpoint = nullptr;
    reduced_resources_.network = nullptr;
    const bool was_short = std::ranges::count(short_of_memory_, &symbolic_) > 0;
    readmit_those_short_of_memory();
    if (was_short && !is_over()) run_symbolic();
  }

  /// What stopped them may have been the graph, which the explicit engine has given up.
  void readmit_those_short_of_memory() {
    for (Method* method : std::exchange(short_of_memory_, {})) method->is_out = false;
  }

  /// The work that the symbolic engine may spend on one turn.
  [[nodiscard]] double symbolic_credit() const {
    if (is_explicit_over_) return std::numeric_limits<double>::infinity();
    const double credit =
        kSymbolicShare * std::max(forecast_.steps(), (kStepsForAState + kStepsForAnEdge) * states_known_);
    return problem_.until == Until::first_win ? std::min(credit, kMostShareForAWin * forecast_.steps())
                                              : credit;
  }

  void run_symbolic() {
    // It cannot pause, so the reduced tasks have their turns whenever it asks.
    const auto may_go_on = [this](const Effort& effort) {
      const auto work = static_cast<double>(effort.work());
      states_known_ = std::max(states_known_, effort.states_known());
      next_symbolic_turn_ = kGrowth * work;
      run_reduced(forecast_.steps() + work);
      if (reserve_ && work > kPatience && is_beyond_counting()) winner_ = std::move(reserve_);
      return !winner_ && work <= std::max(symbolic_credit(), kShortestSymbolicTurn);
    };
    const Solve by_diagrams = [this](EngineRun& turn) {
      SymbolicOptions options{.counts_edges = problem_.unsliced == nullptr,
                              .by_invariant = problem_.is_backward};
      if (problem_.is_backward) options.route_steps = kRouteStepsOfABackwardSearch;
      if (request_.reduce)
        options.quick_win = [&turn] {
          return quick_win(turn.problem.world, turn.problem.workers, turn.budget);
        };
      auto space = solve_symbolically(problem_.world, options, turn.effort);
      // Diagrams that hold the states seldom fail at the rest.
      next_reduced_turn_ = std::max(next_reduced_turn_, kPatience);
      return space;
    };
    if (auto finished = take_turn(symbolic_, by_diagrams, may_go_on)) winner_ = std::move(finished);
  }

  void run_reduced(double work_so_far) {
    if (work_so_far < next_reduced_turn_) return;
    if (!is_beyond_counting() && !request_.limits.seconds && work_so_far < kWorkBeforeReserve) return;
    next_reduced_turn_ = kGrowth * work_so_far;
    const double steps = work_so_far * (is_beyond_counting() ? kReducedShareBeyondCounting : kReducedShare);
    const auto may_go_on = [steps](const Effort& effort) {
      return static_cast<double>(effort.work()) <= steps;
    };
    for (Method& method : reduced_) {
      if (reserve_ || is_over() || method.is_out) continue;
      const Solve search = [&](EngineRun& turn) { return search_reduced(method, turn); };
      reserve_ = take_turn(method, search, may_go_on);
      if (!reserve_ || !method.reduction) continue;
      std::vector<std::string>& passes = reserve_->claims.reductions;
      for (const Reduction::Note& note : method.reduction->notes) {
        if (std::ranges::count(passes, note.pass) == 0) passes.push_back(note.pass);
      }
    }
  }

  std::unique_ptr<StateSpace> search_reduced(Method& method, EngineRun& turn) {
    if (!method.reduction)
      method.reduction =
          std::make_shared<const Reduction>(reduce(problem_.world, *method.passes, turn.effort));
    turn.reduction = method.reduction;
    // With nothing reduced, it would only repeat another method's work.
    method.is_out =
        method.passes->merge ? method.reduction->undoable.empty() : method.reduction->notes.empty();
    if (method.is_out) return nullptr;
    return solve_reduced(problem_.world, *method.reduction, turn.budget, [&](const Task& task) {
      return method.is_symbolic ? solve_symbolically(task, {}, turn.effort)
                                : solve_on_account(task, Until::exhausted, problem_.workers, turn.effort,
                                                   reduced_resources_);
    });
  }

  /// Gives the run if it finished.
  std::unique_ptr<EngineRun> take_turn(Method& method, const Solve& search,
                                       std::function<bool(const Effort&)> may_go_on) {
    Limits limits = request_.limits;
    // The explicit engine alone gets grace after a limit: it has a partial result to work out.
    limits.allows_grace = limits.allows_grace && &method == &explicit_;
    auto turn = std::make_unique<EngineRun>(problem_, std::move(limits), std::move(may_go_on));
    const std::size_t number = turns_.size();
    turns_.push_back({method.is_symbolic ? "symbolic" : "explicit",
                      method.passes.has_value(),
                      "outpaced",
                      {turn->budget.seconds()}});
    bool is_outpaced = false;
    try {
      claim_from_states(*turn, [&] { return search(*turn); });
    } catch (const Outpaced&) {
      is_outpaced = true;
    }
    turns_[number].time.end = turn->budget.seconds();
    const bool had_nothing_to_do = method.passes && method.is_out;
    if (had_nothing_to_do) turns_.pop_back();
    if (had_nothing_to_do || is_outpaced || winner_) return nullptr;
    turns_[number].outcome = turn->claims.stopped_by.value_or("finished");
    if (!turn->claims.stopped_by) return turn;
    retire(method, std::move(turn));
    return nullptr;
  }

  /// A limit has stopped `turn`.
  void retire(Method& method, std::unique_ptr<EngineRun> turn) {
    const Stop reason = turn->budget.reason();
    method.is_out = true;
    if (reason == Stop::memory && &method != &explicit_) short_of_memory_.push_back(&method);
    if (reason == Stop::memory && &method == &explicit_)
      has_outgrown_graph_ = turn->space && turn->space->is_complete() && !turn->claims.profile.external;
    is_stopped_ = is_stopped_ || reason == Stop::time || reason == Stop::interrupt;
    turn->release();
    const auto progress_of = [](const Claims& claims) {
      return std::tuple(verdict_of(claims) != Verdict::inconclusive, claims.findings.size(),
                        claims.win_path.has_value(), claims.engine.has_value());
    };
    if (!furthest_ || progress_of(turn->claims) > progress_of(furthest_->claims)) furthest_ = std::move(turn);
  }

  const Problem& problem_;
  const Request& request_;
  Method explicit_{.is_symbolic = false};
  Method symbolic_;
  std::vector<Method> reduced_;
  std::vector<Method*> short_of_memory_;
  /// A reduced task is searched on this rank alone, is not saved, and steps down only after the whole one
  /// has.
  Resources reduced_resources_;
  bool is_explicit_over_ = false;
  bool has_outgrown_graph_ = false;
  bool is_stopped_ = false;
  Forecast forecast_{problem_.world};
  double states_known_ = 0;
  double next_symbolic_turn_ = kFirstSymbolicTurn;
  double next_reduced_turn_ = kWorkBeforeReducing;
  std::unique_ptr<EngineRun> winner_;
  std::unique_ptr<EngineRun> reserve_;
  std::unique_ptr<EngineRun> furthest_;  ///< Of those that a limit stopped.
  std::vector<Profile::Turn> turns_;
};

}  // namespace

std::unique_ptr<EngineRun> take_turns(const Problem& problem) { return Schedule(problem).run(); }

}  // namespace clew

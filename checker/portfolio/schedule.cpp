#include "checker/portfolio/race.hpp"

#include <algorithm>
#include <limits>

#include "checker/portfolio/trials.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/reduced_space.hpp"
#include "engine/transform/slicing.hpp"

namespace clew {
namespace {

// All work is in the steps that Effort counts. These rates make the explicit engine's about as long, on two
// cores.
constexpr double kStepsForAState = 0.5;
constexpr double kStepsForAnEdge = 0.05;
constexpr double kStepsForAnInterpretedEdge = 4;
constexpr double kStepsForAnInterpretedVariable = 0.1;
constexpr double kSymbolicShare = 0.2;
// A search for the nearest win need not see every state, so the states known say less of what it will cost.
constexpr double kMostShareForAWin = 4;
constexpr double kReducedShare = 1.0 / 32;
constexpr double kReducedShareWithoutLead = 1.0 / 8;
// A turn starts afresh, so each waits until it may be this many times longer than the last.
constexpr double kGrowth = 4;
constexpr double kFirstSymbolicTurn = 2'000;
// Less would not even set the diagrams up.
constexpr double kShortestSymbolicTurn = 12'000;
constexpr double kWorkBeforeReducing = 16'000'000;
// With no time limit, there is no use for a reserve until the lead is close to giving up.
constexpr double kWorkBeforeReserve = kStepsForAState * kCountableStates / 2;
// How long the symbolic engine may try to count a world whose verdict is in reserve.
constexpr double kPatience = 50'000'000;
constexpr double kQuickWinSteps = 400'000;
constexpr double kQuickCountSteps = 4'000'000;
constexpr std::uint64_t kRouteStepsInAnEnvelope = 4'000'000;
constexpr Passes kKeepingLengths{.merge = false};

/// What an explicit search will have cost once its next layer is done, if that grows as the last one did.
class Forecast {
 public:
  explicit Forecast(const Task& model)
      : edge_steps_(has_conditional_steps(model)
                        ? kStepsForAnInterpretedEdge +
                              kStepsForAnInterpretedVariable * static_cast<double>(model.variables.size())
                        : kStepsForAnEdge) {}

  void update(const Extent& extent) {
    const auto states = static_cast<double>(extent.states);
    const double so_far = kStepsForAState * states + edge_steps_ * static_cast<double>(extent.edges);
    steps_ = std::max(steps_, so_far * states / std::exchange(states_before_, states));
  }
  [[nodiscard]] double steps() const { return steps_; }

 private:
  double edge_steps_;
  double states_before_ = 1;
  double steps_ = 0;
};

/// Charges an explicit search to `effort`, so that a referee can end it.
std::unique_ptr<StateSpace> solve_on_account(const Task& model, Until until, Workers& workers, Effort& effort,
                                             const Resources* resources = nullptr) {
  Forecast forecast(model);
  ExplicitSearch search(model, {until, false, least_states}, resources != nullptr ? *resources : Resources(),
                        workers, effort.budget());
  for (; !search.is_over(); search.advance()) {
    if (search.is_stepping_down()) continue;
    const auto charged = static_cast<std::uint64_t>(forecast.steps());
    forecast.update(search.extent());
    effort.spend(static_cast<std::uint64_t>(forecast.steps()) - charged);
  }
  return search.finish();
}

/// Deep, thin worlds are the worst for breadth-first search on diagrams, and often shrink to little.
std::optional<Trace> quick_win(const World& world, Workers& workers, Budget& budget) {
  Effort effort(budget,
                [](const Effort& spent) { return static_cast<double>(spent.work()) < kQuickWinSteps; });
  try {
    const Reduction reduction = reduce(world, kKeepingLengths, effort);
    if (reduction.notes.empty()) return std::nullopt;
    const Task model = reduction.as_task(world);
    const auto path = solve_on_account(model, Until::first_win, workers, effort)->shortest_win();
    return path ? std::optional(lift(world, reduction, world.start, path->trace).trace) : std::nullopt;
  } catch (const Outpaced&) {
    return std::nullopt;
  }
}

class Race {
 public:
  explicit Race(const Brief& brief) : brief_(brief), request_(brief.request) {
    symbolic_.is_out = request_.engine == EngineChoice::explicit_only;
    own_resources_.checkpoint = nullptr;
    own_resources_.network = nullptr;

    if (!request_.reduce) return;
    for (const bool symbolic : {false, true}) {
      if (request_.engine == (symbolic ? EngineChoice::explicit_only : EngineChoice::symbolic_only)) continue;
      for (const bool merges : {false, true}) reduced_.push_back({symbolic, Passes{.merge = merges}});
    }
  }

  std::unique_ptr<Inspection> run() && {
    if (request_.engine != EngineChoice::symbolic_only) lead();
    lead_is_out_ = true;
    // What stopped a rival may have been the memory that the lead has now given back.
    for (Rival* one : short_of_memory_) one->is_out = false;
    if (!is_over() && !symbolic_.is_out) try_symbolic();
    while (!is_over() && !reserve_ && std::ranges::count(reduced_, false, &Rival::is_out) > 0) {
      try_reduced(next_reduced_turn_);
    }
    std::unique_ptr<Inspection> best = std::move(winner_ ? winner_ : reserve_ ? reserve_ : furthest_);
    best->report().profile.turns = std::move(turns_);
    return best;
  }

 private:
  struct Rival {
    bool is_symbolic = true;
    std::optional<Passes> passes;
    bool is_out = false;
    std::shared_ptr<const Reduction> reduction = {};
  };

  [[nodiscard]] bool is_over() const { return winner_ || is_stopped_; }

  void lead() {
    lead_with(request_.resources);
    // A graph that only just fits leaves no room for the questions that follow.
    if (is_over() || !request_.resources.steps_down || !has_lead_outgrown_graph_) return;
    Resources resources = request_.resources;
    resources.starts_external = true;
    if (resources.tell) resources.tell(step_down_note(brief_.world, "memory is short"));
    lead_with(resources);
  }

  void lead_with(const Resources& resources) {
    const Solver solver = [this, &resources](Effort& effort) {
      ExplicitSearch search(brief_.world, {brief_.until, request_.profile, least_states}, resources,
                            brief_.workers, effort.budget());
      for (; !search.is_over(); search.advance())
        search.is_stepping_down() ? use_free_memory() : give_turns(search.extent());
      return search.finish();
    };
    if (auto finished =
            take_turn(lead_rival_, std::make_unique<Inspection>(brief_, request_.limits, solver))) {
      winner_ = std::move(finished);
    }
  }

  /// The lead has given up its graph, which may have been what stopped a rival.
  void use_free_memory() {
    has_lead_stepped_down_ = true;
    const bool was_short = std::ranges::count(short_of_memory_, &symbolic_) > 0;
    for (Rival* one : std::exchange(short_of_memory_, {})) one->is_out = false;
    if (was_short && !is_over()) try_symbolic();
    if (winner_) throw Outpaced{};
  }

  void give_turns(const Extent& extent) {
    lead_.update(extent);
    if (!is_over() && !symbolic_.is_out && credit() >= next_symbolic_turn_) try_symbolic();
    try_reduced(lead_.steps());
    if (!winner_ && extent.states > kCountableStates) winner_ = std::move(reserve_);
    if (winner_) throw Outpaced{};
  }

  /// The work that the symbolic engine may spend on one turn.
  [[nodiscard]] double credit() const {
    if (lead_is_out_) return std::numeric_limits<double>::infinity();
    const double credit =
        kSymbolicShare * std::max(lead_.steps(), (kStepsForAState + kStepsForAnEdge) * states_known_);
    return brief_.until == Until::first_win ? std::min(credit, kMostShareForAWin * lead_.steps()) : credit;
  }

  void try_symbolic() {
    const auto may_go_on = [this](const Effort& effort) {
      const auto work = static_cast<double>(effort.work());
      states_known_ = std::max(states_known_, effort.states_known());
      next_symbolic_turn_ = kGrowth * work;
      try_reduced(lead_.steps() + work);
      if (reserve_ && work > kPatience && is_beyond_lead()) winner_ = std::move(reserve_);
      return !winner_ && work <= std::max(credit(), kShortestSymbolicTurn);
    };
    const Solver solver = [this, &brief = brief_](Effort& effort) {
      SymbolicOptions options{.counts_edges = brief.unsliced == nullptr, .by_invariant = brief.by_envelope};
      if (brief.by_envelope) options.route_steps = kRouteStepsInAnEnvelope;
      if (brief.request.reduce) {
        options.quick_win = [&] { return quick_win(brief.world, brief.workers, effort.budget()); };
      }
      auto solution = solve_symbolically(brief.world, options, effort);
      // Diagrams that hold the states seldom fail at the rest.
      next_reduced_turn_ = std::max(next_reduced_turn_, kPatience);
      return solution;
    };
    if (auto finished = take_turn(symbolic_, rival(solver, may_go_on))) winner_ = std::move(finished);
  }

  [[nodiscard]] bool is_beyond_lead() const { return lead_is_out_ || states_known_ > kCountableStates; }

  void try_reduced(double work_so_far) {
    if (work_so_far < next_reduced_turn_) return;
    if (!is_beyond_lead() && !request_.limits.seconds && work_so_far < kWorkBeforeReserve) return;
    next_reduced_turn_ = kGrowth * work_so_far;
    const double steps = work_so_far * (is_beyond_lead() ? kReducedShareWithoutLead : kReducedShare);
    const auto may_go_on = [steps](const Effort& effort) {
      return static_cast<double>(effort.work()) <= steps;
    };
    for (Rival& one : reduced_) {
      if (reserve_ || is_over() || one.is_out) continue;
      reserve_ =
          take_turn(one, rival([&](Effort& effort) { return solve_reduced_by(one, effort); }, may_go_on));
      if (!reserve_ || !one.reduction) continue;
      reserve_->keep(one.reduction);
      std::vector<std::string>& passes = reserve_->report().reductions;
      for (const Reduction::Note& note : one.reduction->notes) {
        if (std::ranges::count(passes, note.pass) == 0) passes.push_back(note.pass);
      }
    }
  }

  std::unique_ptr<StateSpace> solve_reduced_by(Rival& one, Effort& effort) {
    if (!one.reduction)
      one.reduction = std::make_shared<const Reduction>(reduce(brief_.world, *one.passes, effort));
    // With nothing reduced, it would only repeat another rival's work.
    one.is_out = one.passes->merge ? one.reduction->undoable.empty() : one.reduction->notes.empty();
    if (one.is_out) throw Outpaced{};
    return solve_reduced(brief_.world, *one.reduction, effort.budget(), [&](const Task& model) {
      return one.is_symbolic ? solve_symbolically(model, {}, effort)
                             : solve_on_account(model, Until::exhausted, brief_.workers, effort,
                                                has_lead_stepped_down_ ? &own_resources_ : nullptr);
    });
  }

  /// The lead alone gets grace after a limit: it has a partial result to work out.
  [[nodiscard]] std::unique_ptr<Inspection> rival(Solver solver,
                                                  std::function<bool(const Effort&)> may_go_on) const {
    Limits limits = request_.limits;
    limits.allows_grace = false;
    return std::make_unique<Inspection>(brief_, std::move(limits), std::move(solver), std::move(may_go_on));
  }

  /// Gives `inspection` back if it finished.
  std::unique_ptr<Inspection> take_turn(Rival& one, std::unique_ptr<Inspection> inspection) {
    const Budget& clock = inspection->effort().budget();
    const std::size_t turn = turns_.size();
    turns_.push_back(
        {one.is_symbolic ? "symbolic" : "explicit", one.passes.has_value(), "outpaced", {clock.seconds()}});
    bool is_outpaced = false;
    try {
      inspection->run();
    } catch (const Outpaced&) {
      is_outpaced = true;
    }
    turns_[turn].time.end = clock.seconds();
    if (is_outpaced && one.is_out) turns_.pop_back();
    if (is_outpaced) return nullptr;
    turns_[turn].outcome = inspection->report().stopped_by.value_or("finished");
    if (!inspection->report().stopped_by) return inspection;

    one.is_out = true;
    if (clock.reason() == Stop::memory && &one != &lead_rival_) short_of_memory_.push_back(&one);
    if (clock.reason() == Stop::memory && &one == &lead_rival_) {
      const StateSpace* solution = inspection->solution();
      has_lead_outgrown_graph_ =
          solution != nullptr && solution->is_complete() && !inspection->report().profile.lean;
    }
    is_stopped_ = is_stopped_ || clock.reason() == Stop::time || clock.reason() == Stop::interrupt;
    inspection->release();
    if (!furthest_ || progress_of(inspection->report()) > progress_of(furthest_->report()))
      furthest_ = std::move(inspection);
    return nullptr;
  }

  static std::tuple<bool, std::size_t, bool, bool> progress_of(const Report& report) {
    return {report.verdict != Verdict::inconclusive, report.findings.size(), report.win_path.has_value(),
            report.engine.has_value()};
  }

  const Brief& brief_;
  const Request& request_;
  Rival lead_rival_{.is_symbolic = false};
  Rival symbolic_;
  std::vector<Rival> reduced_;
  std::vector<Rival*> short_of_memory_;
  bool lead_is_out_ = false;
  bool has_lead_stepped_down_ = false;
  bool has_lead_outgrown_graph_ = false;
  /// For a reduced model, which is searched on this rank alone, and is not saved.
  Resources own_resources_ = request_.resources;
  bool is_stopped_ = false;
  Forecast lead_{brief_.world};
  double states_known_ = 0;
  double next_symbolic_turn_ = kFirstSymbolicTurn;
  double next_reduced_turn_ = kWorkBeforeReducing;
  std::unique_ptr<Inspection> winner_;
  std::unique_ptr<Inspection> reserve_;
  std::unique_ptr<Inspection> furthest_;  ///< Of those that a limit stopped.
  std::vector<Profile::Turn> turns_;
};

}  // namespace

bool is_quick_to_count(const World& model, Workers& workers, Budget& budget) {
  Effort effort(budget,
                [](const Effort& spent) { return static_cast<double>(spent.work()) < kQuickCountSteps; });
  try {
    return solve_on_account(model, Until::exhausted, workers, effort)->is_complete();
  } catch (const Outpaced&) {
    return false;
  } catch (const OutOfBudget&) {
    return false;
  }
}

std::unique_ptr<Inspection> race(const Brief& brief) { return Race(brief).run(); }

}  // namespace clew

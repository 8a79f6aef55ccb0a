#include <utility>

#include "apps/play/game.hpp"
#include "apps/play/players.hpp"
#include "checker/checker.hpp"
#include "engine/search.hpp"

namespace clew::play {

Solver::Solver(World world, Request request, Workers& workers)
    : world_(std::move(world)), request_(std::move(request)), workers_(workers) {
  request_.fixes = Fixes::never;
  request_.after.reset();
  for (Action& action : world_.actions) {
    if (is_only_for_checks(action)) action.cases.clear();
  }
}

bool Solver::knows_a_win_from(const State& state) const {
  const auto known = known_.find(state);
  return known != known_.end() && known->second.kind == Outlook::Kind::winnable;
}

Outlook Solver::ask(const State& state, bool wants_shortest) {
  if (const Ending* ending = ending_of(world_, state))
    return {.kind = ending->won ? Outlook::Kind::winnable : Outlook::Kind::unwinnable,
            .is_shortest = ending->won};
  if (!has_a_win_to_look_for()) return {.kind = Outlook::Kind::unwinnable};
  if (!wants_shortest && !known_.contains(state)) {
    std::optional<Trace> route = adapt_last_route(state);
    if (!route) route = rejoin_a_route(state);
    if (route) learn(state, std::move(*route), {.kind = Outlook::Kind::winnable, .is_patched = true});
  }
  if (!known_.contains(state) || (wants_shortest && knows_a_win_from(state) && !known_[state].is_shortest))
    search(state);
  Outlook outlook = known_[state];
  if (outlook.kind == Outlook::Kind::winnable) last_route_ = outlook.route;
  // Another limit would only run out again, but an interrupt need not come twice.
  if (outlook.stopped_by == name_of(Stop::interrupt)) known_.erase(state);
  return outlook;
}

void Solver::search(const State& state) {
  world_.start = state;
  const Report report = solve_compiled(world_, request_, workers_);
  if (report.stopped_by != name_of(Stop::interrupt)) searched_.insert(state);
  if (report.win_path) {
    if (!report.win_is_shortest && report.stopped_by != name_of(Stop::interrupt)) proves_shortest_ = false;
    learn(state, report.win_choices,
          {.kind = Outlook::Kind::winnable, .is_shortest = report.win_is_shortest});
  } else if (report.verdict == Verdict::unwinnable) {
    known_[state] = {.kind = Outlook::Kind::unwinnable};
  } else {
    known_.try_emplace(state, Outlook{.stopped_by = report.stopped_by.value_or(name_of(Stop::capacity))});
  }
}

/// The same moves often still win, but for those that have been made meanwhile.
std::optional<Trace> Solver::adapt_last_route(const State& state) const {
  for (const std::size_t skipped : {1U, 0U}) {
    if (last_route_.size() <= skipped) continue;
    Trace route;
    State now = state;
    for (const Choice& choice : last_route_.subspan(skipped)) {
      std::vector<Move> moves;
      append_moves(world_, choice.action, now, moves);
      if (choice.result >= moves.size()) continue;
      now = std::move(moves[choice.result].next);
      route.push_back(choice);
      const Ending* ending = ending_of(world_, now);
      if (ending != nullptr && ending->won) return route;
      if (ending != nullptr) break;
    }
  }
  return std::nullopt;
}

std::optional<Trace> Solver::rejoin_a_route(const State& state) const {
  // Enough to take back a stray move or two.
  constexpr std::size_t kStatesLookedAround = 24;
  if (routes_.empty()) return std::nullopt;
  Search<> nearby(state, {.expansions = kStatesLookedAround});
  const auto found =
      nearby.breadth_first([&](const State& from) { return transitions_of(moves_from(world_, from)); },
                           [&](const State& to) { return knows_a_win_from(to); });
  if (!found) return std::nullopt;
  Trace route = nearby.trace_to(*found);
  const std::span<const Choice> rest = known_.at(nearby[*found]).route;
  route.insert(route.end(), rest.begin(), rest.end());
  return route;
}

// What is left of a shortest win is a shortest win. A state's route is only ever replaced by one that is no
// longer, so a player who follows them cannot go round in circles.
void Solver::learn(State state, Trace route, Outlook outlook) {
  for (std::span<const Choice> rest = routes_.emplace_back(std::move(route)); !rest.empty();
       rest = rest.subspan(1)) {
    Outlook& known = known_[state];
    outlook.route = rest;
    outlook.is_shortest = outlook.is_shortest || rest.size() == 1;
    if (known.kind != Outlook::Kind::winnable || outlook.is_shortest || rest.size() < known.route.size())
      known = outlook;
    state = replay(world_, std::move(state), {rest.front()});
  }
}

}  // namespace clew::play

#include "checker/portfolio/slices.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "engine/transform/copies.hpp"
#include "engine/transform/slicing.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

/// The findings that have a fatal move, and then the ruins.
std::vector<const Finding*> mistakes_of(const Report& report) {
  std::vector<const Finding*> mistakes;
  for (const Finding& finding : report.traps()) mistakes.push_back(&finding);
  for (std::size_t i = 0; report.ruins && i < report.ruins->size(); ++i)
    mistakes.push_back(&(*report.ruins)[i]);
  return mistakes;
}

enum class Damage { strands, ruins, cuts_off };
/// An action, a room that it is taken in, what it does there, and the room that it cuts off, if any.
using Harms = std::set<std::tuple<std::string, std::string, Damage, std::string>>;

Harms harms_of(const Report& report) {
  Harms harms;
  const std::vector<const Finding*> mistakes = mistakes_of(report);
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    const Damage damage = i < report.traps().size() ? Damage::strands : Damage::ruins;
    for (const Finding::Fatal& move : mistakes[i]->fatal) {
      for (const std::string& room : move.rooms) harms.emplace(move.action, room, damage, "");
    }
  }
  for (const NoReturn& move : report.no_return.value_or(std::vector<NoReturn>())) {
    for (const std::string& room : move.from) {
      for (const std::string& lost : move.rooms_lost)
        harms.emplace(move.action, room, Damage::cuts_off, lost);
    }
  }
  return harms;
}

class Slicer {
 public:
  Slicer(const World& world, Request request, const SliceCheck& check)
      : world_(world), request_(std::move(request)), check_(check) {
    for (const VariableId variable : world.variables.ids()) {
      if (std::ranges::count(request_.observer.variables, world.variables[variable].id) > 0)
        projected_.push_back(variable);
    }
    unfolded_ = projected_;
  }

  std::optional<Report> run() && {
    std::optional<Report> report = check_smaller();
    // A checkpoint holds the search of one model.
    request_.resources.checkpoint = nullptr;
    while (report && !report->stopped_by && (restore_detours(*report) || unfold_things(*report))) {
      std::optional<Report> next = check_smaller();
      // What the last one found is real.
      if (next && next->stopped_by) {
        report->stopped_by = next->stopped_by;
        report->profile = std::move(next->profile);
      } else {
        report = std::move(next);
      }
    }
    return report;
  }

 private:
  /// A room in which an action is offered, a variable that it sets, and the value.
  using Assignment = std::tuple<std::string, VariableId, Value>;

  std::optional<Report> check_smaller() {
    // Slicing drops an action for its detours alone.
    World plain = world_;
    for (const ActionId id : restored_) {
      for (Case& option : plain.actions[id].cases) option.detour.clear();
    }
    std::optional<Task> sliced = slice_steps(plain, projected_);
    std::vector<std::string> passes;
    if (sliced) passes.emplace_back("slicing");
    smaller_ = sliced ? plain.with(std::move(*sliced)) : std::move(plain);
    for (const ActionId id : restored_) {
      for (std::size_t i = 0; i < smaller_.actions[id].cases.size(); ++i)
        smaller_.actions[id].cases[i].detour = world_.actions[id].cases[i].detour;
    }
    folded_ = fold_copies(smaller_, unfolded_);
    if (!folded_.empty()) passes.emplace_back("folding copies");
    return passes.empty() ? std::nullopt : check_(world_, smaller_, request_, std::move(passes));
  }

  /// An action was dropped if others do the same, so it may do harm wherever they do. Returns whether any
  /// may.
  bool restore_detours(const Report& report) {
    std::map<std::string, std::set<std::string>> harmful;
    for (const auto& [action, room, damage, lost] : harms_of(report)) harmful[action].insert(room);
    const auto does_harm = [&](const Action& action) {
      const auto rooms = harmful.find(action.label);
      return rooms != harmful.end() && std::ranges::any_of(rooms_of(action), [&](const std::string& room) {
               return rooms->second.contains(room);
             });
    };
    std::set<Assignment> harmful_writes;
    for (const Action& action : smaller_.actions) {
      if (does_harm(action)) harmful_writes.merge(writes_of(action));
    }
    const std::size_t before = restored_.size();
    for (const ActionId id : world_.actions.ids()) {
      if (smaller_.actions[id].cases.empty() && has_detour(world_.actions[id]) &&
          std::ranges::any_of(writes_of(world_.actions[id]),
                              [&](const Assignment& one) { return harmful_writes.contains(one); }))
        restored_.insert(id);
    }
    return restored_.size() > before;
  }

  [[nodiscard]] std::set<Assignment> writes_of(const Action& action) const {
    std::set<std::pair<VariableId, Value>> assignments;
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        for (const Step& step : outcome.steps) {
          if (step.kind == Step::Kind::set && !step.is_incidental)
            assignments.emplace(step.variable, step.value);
        }
      }
    }
    std::set<Assignment> writes;
    for (const std::string& room : rooms_of(action)) {
      for (const auto& [variable, value] : assignments) writes.emplace(room, variable, value);
    }
    return writes;
  }

  [[nodiscard]] std::vector<std::string> rooms_of(const Action& action) const {
    if (!room_) return {};
    const Domain& all = world_.domain(*room_);
    const auto test = std::ranges::find(action.offered, *room_, &Test::variable);
    const bool is_tied = test != action.offered.end() && !test->negated && !test->same_as;
    std::vector<std::string> rooms;
    for (std::size_t i = 0; i < (is_tied ? test->values.size() : all.size()); ++i)
      rooms.push_back(all[is_tied ? test->values[i] : i].id);
    return rooms;
  }

  /// The folded things that a cause of `move` speaks of; all of them, if some cause is not listed.
  [[nodiscard]] std::vector<VariableId> things_in(const Finding::Fatal& move) const {
    std::vector<VariableId> things = folded_;
    std::erase_if(things, [&](VariableId thing) {
      return !move.has_more_causes && std::ranges::none_of(move.conditions, [&](const Condition& cause) {
        return mentions(cause, thing);
      });
    });
    return things;
  }

  /// Returns whether copies may do harm that `report` does not list. copies.hpp has the argument.
  bool unfold_things(Report& report) {
    const auto turns_on_things = [&](const Finding* mistake) {
      return std::ranges::any_of(mistake->fatal,
                                 [&](const Finding::Fatal& move) { return !things_in(move).empty(); });
    };
    // A ruin is left out, causes and all, if its moves also strand the player.
    const bool lacks_causes = report.no_return || (report.ruins && !report.traps().empty());
    if (folded_.empty() || (!lacks_causes && std::ranges::none_of(mistakes_of(report), turns_on_things)))
      return false;

    Request request = request_;
    request.fixes = Fixes::never;
    request.needs = request.narrate = request.profile = request.audit_whole = false;
    request.observer = {};
    World spared = smaller_.with(with_spare_copies(smaller_, folded_));
    spared.endings_are_neutral = false;
    std::optional<Report> bound = check_(spared, spared, request, {});
    if (bound) {
      report.profile.phases.push_back(
          {"copies", report.profile.seconds, bound->profile.seconds - report.profile.seconds});
      report.profile.seconds = bound->profile.seconds;
      report.stopped_by = bound->stopped_by;
      if (report.stopped_by) return false;
    }
    std::vector<VariableId> suspects = folded_;
    if (bound && bound->verdict == report.verdict) {
      suspects = things_behind_new_harms(report, *bound);
      doubt_lengths(report.findings, bound->findings, report.shortest_softlock);
      if (report.ruins && bound->ruins) doubt_lengths(*report.ruins, *bound->ruins, std::nullopt);
    }
    for (const VariableId id : world_.variables.ids()) {
      const Variable& variable = world_.variables[id];
      if (variable.role == Role::floor && std::ranges::count(suspects, variable.thing) > 0)
        unfolded_.push_back(id);
    }
    return !suspects.empty();
  }

  [[nodiscard]] std::vector<VariableId> things_behind_new_harms(const Report& report,
                                                                const Report& bound) const {
    const Harms known = harms_of(report);
    std::set<std::string> new_actions;
    for (const auto& harm : harms_of(bound)) {
      if (!known.contains(harm)) new_actions.insert(std::get<0>(harm));
    }
    new_actions.erase(kSpareCopy);
    if (new_actions.empty()) return {};
    std::vector<VariableId> things;
    for (const Finding* mistake : mistakes_of(bound)) {
      for (const Finding::Fatal& move : mistake->fatal) {
        if (new_actions.contains(move.action)) extend(things, things_in(move));
      }
    }
    return things.empty() ? folded_ : things;
  }

  /// The `soonest` mistake is as soon with copies. Any other is known to be only if it is so in `bound`.
  static void doubt_lengths(std::vector<Finding>& mistakes, const std::vector<Finding>& bound,
                            std::optional<std::size_t> soonest) {
    std::map<ActionId, std::size_t> fewest_moves;
    for (const Finding& mistake : bound) {
      for (const Finding::Fatal& move : mistake.fatal)
        fewest_moves[move.action_id] = mistake.trace_is_shortest ? mistake.trace.size() : 0;
    }
    for (Finding& mistake : mistakes) {
      const auto may_come_sooner = [&](const Finding::Fatal& move) {
        return fewest_moves[move.action_id] < mistake.trace.size();
      };
      if (mistake.trace.size() != soonest && std::ranges::any_of(mistake.fatal, may_come_sooner))
        mistake.trace_is_shortest = false;
    }
  }

  const World& world_;
  Request request_;
  const SliceCheck& check_;
  std::optional<VariableId> room_ = world_.room_variable();
  std::vector<VariableId> projected_;  ///< What a map shows.
  std::vector<VariableId> unfolded_;   ///< Those, and the floors of the things that must keep their copies.
  std::set<ActionId> restored_;
  World smaller_;
  std::vector<VariableId> folded_;
};

}  // namespace

std::optional<Report> check_by_slices(const World& world, const Request& request, const SliceCheck& check) {
  return Slicer(world, request, check).run();
}

}  // namespace clew

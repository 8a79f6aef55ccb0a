#include "checker/profiler.hpp"

#include <algorithm>
#include <cmath>

namespace clew {

Profile::Detail name_census(const Model& model, const Census& census, Extent seen) {
  Profile::Detail detail{.search = census.cost, .actions_are_sampled = census.tally.is_sampled};
  const auto room = model.room_variable();
  for (const ActionId id : model.actions.ids()) {
    const ActionTally::Entry& entry = census.tally.actions[id];
    if (entry.edges == 0) continue;
    const Action& action = model.actions[id];
    const bool in_one_room =
        !action.offered.empty() && action.offered[0].variable == room && action.offered[0].values.size() == 1;
    detail.actions.push_back({action.label,
                              in_one_room ? model.domain(*room)[action.offered[0].values[0]].id : "",
                              model.locate(action.source), entry.edges, entry.new_states});
  }
  std::ranges::stable_sort(detail.actions, std::greater(), &Profile::Action::new_states);

  for (const VariableId id : model.variables.ids()) {
    const Variable& variable = model.variables[id];
    const double multiplier = census.multipliers[id];
    if (const std::size_t values = census.values[id].count(); values > 1) {
      detail.variables.push_back({variable.id, id == room ? Location{} : model.locate(variable.source),
                                  values, multiplier,
                                  std::log(multiplier) / std::log(static_cast<double>(seen.states))});
    }
  }
  std::ranges::stable_sort(detail.variables, std::greater(), &Profile::Variable::multiplier);
  return detail;
}

std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads) {
  request.profile = false;
  std::vector<Profile::Scaling> runs;
  for (unsigned threads = 1;; threads = std::min(threads < 4 ? threads + 1 : 2 * threads, most_threads)) {
    Workers workers(threads);
    const Report report = check_world(request, workers);
    if (report.stopped_by == "interrupt" || !report.engine) return runs;
    runs.push_back({threads, report.profile.seconds, report.profile.seen.edges});
    if (threads == most_threads) return runs;
  }
}

}  // namespace clew

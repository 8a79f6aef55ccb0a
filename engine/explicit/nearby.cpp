#include "engine/explicit/nearby.hpp"

namespace clew {

Choice choice_at(const std::vector<ActionId>& actions, std::size_t position) {
  Choice choice{actions[position]};
  while (choice.result < position && actions[position - choice.result - 1] == choice.action) ++choice.result;
  return choice;
}

const std::vector<Neighbours::Edge>& Neighbours::of(StateId state) {
  const std::size_t words = generator_.layout().words();
  generator_.expand_labelled(key_(state), actions_, targets_);
  edges_.clear();
  for (std::size_t edge = 0; edge < actions_.size(); ++edge) {
    target_.assign(targets_.data() + edge * words, targets_.data() + (edge + 1) * words);
    const auto to = space_.cells.find(target_);
    edges_.push_back({choice_at(actions_, edge), to && space_.seen.contains(*to) ? to : std::nullopt});
  }
  return edges_;
}

}  // namespace clew

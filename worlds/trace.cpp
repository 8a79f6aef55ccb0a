#include "worlds/trace.hpp"

#include <stdexcept>

#include "support/text.hpp"
#include "worlds/interpreter.hpp"

namespace clew {

State replay(const Model& model, State state, const Trace& trace) {
  std::vector<Move> moves;
  for (const Choice& choice : trace) {
    moves.clear();
    if (ending_of(model, state) == nullptr) append_moves(model, choice.action, state, moves);
    if (choice.result >= moves.size()) {
      throw std::logic_error("the interpreter refuses " + in_quotes(model.actions[choice.action].label) +
                             " in a trace");
    }
    state = std::move(moves[choice.result].next);
  }
  return state;
}

std::vector<std::string> labels_of(const Model& model, const Trace& trace) {
  std::vector<std::string> labels;
  labels.reserve(trace.size());
  for (const Choice& choice : trace) labels.push_back(model.actions[choice.action].label);
  return labels;
}

}  // namespace clew

// A quick proof that a game is lost, for worlds that are too large to search.
import { domainOf } from './interpreter.mjs';

/** @import { Model, State, Step, Test } from './interpreter.mjs' */
/** @import { Work } from './space.mjs' */

/**
 * False only if no win can be reached. It lets each variable keep every value that it ever has, so true proves nothing.
 * @param {Model} model @param {State} state @returns {Work<boolean>}
 */
export function* mayStillWin(model, state) {
  const possible = state.map((value) => new Set([value]));
  /** @param {Test} test */
  const mayPass = ({ variable, values, same_as, negated }) => {
    for (const value of possible[variable]) {
      if (values.includes(value) !== negated || (!negated && same_as !== null && possible[same_as].has(value))) return true;
    }
    return false;
  };
  /** @param {Step} step */
  const run = ({ when, variable, set, copy, add = 0 }) => {
    if (variable === undefined || !when.every(mayPass)) return;
    const values = possible[variable];
    const last = domainOf(model, variable).length - 1;
    if (set !== undefined) values.add(set);
    else for (const value of possible[copy ?? variable]) values.add(Math.max(0, Math.min(value + add, last)));
  };
  const size = () => possible.reduce((sum, values) => sum + values.size, 0);

  for (let before = 0; before < size();) {
    before = size();
    for (const action of model.actions) {
      if (!action.offered.every(mayPass)) continue;
      for (const option of action.cases) {
        if (option.when.every(mayPass)) for (const outcome of option.outcomes) outcome.steps.forEach(run);
      }
      yield;
    }
    model.after_move.forEach(run);
  }
  return model.endings.some((ending) => ending.won && ending.when.every(mayPass));
}

// For a large world that is mostly the game's own moves, where a plan that counts on luck is of little use.
import { pick } from './dice.mjs';
import { isSameState, isWin, legalActions, outcomesOf, stateAfter } from './interpreter.mjs';

/** @import { Model, Move, State } from './interpreter.mjs' */
/** @import { Work } from './space.mjs' */

const MOST_MOVES_PLAYED = 30_000;
const MOST_MOVES_OF_A_GAME = 1000;

/**
 * Plays random games after each legal action. Gives the shortest win of the action that won most often, or null.
 * @param {Model} model @param {State} start @returns {Work<Move[] | null>}
 */
export function* bestPlayout(model, start) {
  // These are not the game's dice: the ghost does not know what will be rolled.
  const cup = { dice: 1 };
  const openings = legalActions(model, start).map((action) => ({ action, wins: 0, best: /** @type {Move[] | null} */ (null) }));
  for (let played = 0; played < MOST_MOVES_PLAYED && openings.length > 0;) {
    for (const opening of openings) {
      /** @type {Move[]} */
      const path = [];
      let state = start;
      for (let open = [opening.action], left = MOST_MOVES_OF_A_GAME; open.length > 0 && left > 0; --left, ++played) {
        const action =
          open[
            pick(
              cup,
              open.map((id) => model.actions[id]),
              state,
            )
          ];
        const outcomes = outcomesOf(model.actions[action], state);
        const next = stateAfter(model, outcomes[pick(cup, outcomes, state)], state);
        if (!isSameState(next, state)) path.push({ action, next });
        state = next;
        open = legalActions(model, state);
        yield;
      }
      if (!isWin(model, state)) continue;
      ++opening.wins;
      if (!opening.best || path.length < opening.best.length) opening.best = path;
    }
  }
  return openings.sort((a, b) => b.wins - a.wins)[0]?.best ?? null;
}

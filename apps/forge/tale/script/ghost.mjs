// "Let it play": solves from the live state, and then announces each move before it makes it.
import { counted } from './checks.mjs';
import { byId } from './dom.mjs';
import { endingOf, isSameState } from './interpreter.mjs';
import { gamesActions } from './layout.mjs';
import { search } from './solver.mjs';
import { inSlices } from './space.mjs';
import { actionPhrase } from './wording.mjs';

/** @import { Stamp } from './checks.mjs' */
/** @import { Move } from './interpreter.mjs' */
/** @import { View } from './view.mjs' */

const PHASE_MILLISECONDS = 2000;

const APOLOGIES = {
  unwinnable: 'The game can no longer be won from here. Start over to try again.',
  unknown: 'The ghost found no way to win from here. This world is too large to search in a page, so there may still be one.',
  noWin: 'This world has no win, so the ghost has nothing to play for.',
};

/** Gives whether the phase ran its course. @param {AbortSignal} signal @returns {Promise<boolean>} */
const phasePasses = (signal) => new Promise((resolve) => setTimeout(() => resolve(!signal.aborted), PHASE_MILLISECONDS));

export class Ghost {
  /** @type {AbortController | null} */
  #run = null;

  /** @param {View} view @param {Stamp} stamp @param {(action: number | null) => void} takeTurn */
  constructor(view, stamp, takeTurn) {
    this.view = view;
    this.stamp = stamp;
    this.takeTurn = takeTurn;
  }

  toggle() {
    if (this.#run) return this.stop();
    this.#run = new AbortController();
    this.#play(this.#run.signal);
  }

  /** Leaves the game as it is, in whichever phase. */
  stop(remark = '') {
    if (!this.#run) return;
    this.#run.abort();
    this.#run = null;
    this.#enter('idle', remark);
  }

  /** @param {'idle' | 'solve' | 'announce' | 'act'} phase @param {string} remark @param {number | null} [action] */
  #enter(phase, remark, action) {
    byId('auto').dataset.phase = phase;
    this.view.remark(remark);
    this.view.spotlight(action);
    if (phase === 'idle' && remark) byId('remark').scrollIntoView({ block: 'nearest' });
  }

  /** @param {AbortSignal} signal */
  async #play(signal) {
    const { model, game } = this.view;
    if (!model.endings.some((ending) => ending.won)) return this.stop(APOLOGIES.noWin);
    /** @type {Move[]} */
    let plan = [];
    while (!endingOf(model, game.state)) {
      if (plan.length === 0) {
        this.#enter('solve', 'The ghost is looking for a way…');
        const found = await inSlices(search(model, game.state, this.stamp), signal);
        if (!found || signal.aborted) return;
        if (found.verdict !== 'won') return this.stop(APOLOGIES[found.verdict]);
        plan = found.path;
      }
      const action = gamesActions(model, game.state).length ? null : plan[0].action;
      const left = plan.filter((move) => !model.actions[move.action].automatic).length;
      const intent = action === null ? 'let the game go on' : actionPhrase(model, action);
      this.#enter('announce', `The ghost’s next move: ${intent}.${left ? ` ${counted(left, 'move')} to go.` : ''}`, action);
      if (!(await phasePasses(signal))) return;

      this.#enter('act', '');
      this.takeTurn(action);
      // The dice may have left the plan.
      const done = plan.findIndex((move) => isSameState(move.next, game.state));
      plan = done < 0 ? [] : plan.slice(done + 1);
      if (!endingOf(model, game.state) && !(await phasePasses(signal))) return;
    }
    this.stop();
  }
}

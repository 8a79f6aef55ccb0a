// The states that a search has seen. Searches are generators that yield after each state, so that a page stays responsive.
import { movesFrom } from './interpreter.mjs';

/** @import { Model, Move, State } from './interpreter.mjs' */
/** @template T @typedef {Generator<void, T, void>} Work */

/** @param {State} state */
export const keyOf = (state) =>
  state.length < 10_000 && state.every((value) => value <= 0xffff) ? String.fromCharCode(...state) : state.join();

/** States in the order in which they were found, each with the move that first led to it. */
export class Space {
  /** @param {State} start */
  constructor(start) {
    this.states = [start];
    this.parents = [-1];
    this.actions = [-1];
    this.ids = new Map([[keyOf(start), 0]]);
  }

  /** The number of the state that `move` leads to. @param {number} from @param {Move} move */
  add(from, move) {
    const key = keyOf(move.next);
    const known = this.ids.get(key);
    if (known !== undefined) return known;
    this.ids.set(key, this.states.length);
    this.parents.push(from);
    this.actions.push(move.action);
    return this.states.push(move.next) - 1;
  }

  /** @param {number} id @returns {Move[]} */
  pathTo(id) {
    const path = [];
    for (let at = id; at > 0; at = this.parents[at]) path.push({ action: this.actions[at], next: this.states[at] });
    return path.reverse();
  }
}

/**
 * Everything that can be reached, breadth first, with each state's predecessors; null if that is over `most` states.
 * @param {Model} model @param {number} most
 * @returns {Work<{space: Space, sources: number[][], edges: number} | null>}
 */
export function* explore(model, most) {
  const space = new Space(model.start);
  /** @type {number[][]} */
  const sources = [[]];
  let edges = 0;
  for (let from = 0; from < space.states.length; ++from) {
    if (space.states.length > most) return null;
    for (const move of movesFrom(model, space.states[from])) {
      (sources[space.add(from, move)] ??= []).push(from);
      ++edges;
    }
    yield;
  }
  return { space, sources, edges };
}

/** @template T @param {Work<T>} work */
export function atOnce(work) {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

const SLICE_MILLISECONDS = 12;

/**
 * Does `work` between the page's other tasks. Gives undefined if it is stopped.
 * @template T @param {Work<T>} work @param {AbortSignal} [signal]
 */
export async function inSlices(work, signal) {
  // A timer would be slowed to one a second in a tab that is out of sight.
  const { port1, port2 } = new MessageChannel();
  try {
    for (;;) {
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(null);
      });
      if (signal?.aborted) return undefined;
      for (const end = performance.now() + SLICE_MILLISECONDS; performance.now() < end;) {
        const step = work.next();
        if (step.done) return step.value;
      }
    }
  } finally {
    port1.close();
  }
}

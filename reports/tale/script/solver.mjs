// Finds a way to a win from any state. Chance counts as choice, as it does in clew's proofs.
import { mayStillWin } from './hope.mjs';
import { apply, endingOf, isSameState, isWin, movesFrom, resultsOf } from './interpreter.mjs';
import { Space } from './space.mjs';

/** @import { Stamp } from './checks.mjs' */
/** @import { Model, Move, State } from './interpreter.mjs' */
/** @import { Work } from './space.mjs' */
/**
 * @typedef {object} Solution
 * @property {'won' | 'unwinnable' | 'unknown'} verdict 'unwinnable' is proved; 'unknown' is a search that gave up.
 * @property {Move[]} path
 * @property {boolean} isShortest
 */

/** In a large world: the states that get a plain search, and those from which the stamped route is tried. */
const NEARBY_STATES = 2000;
const REJOINING_STATES = 150;
/** Of the states that a search keeps: their number, and their number times the variables. */
const MOST_STATES_KEPT = 250_000;
const MOST_VALUES_KEPT = 12_000_000;
/** Moves of the stamped route that may fail in a row, such as taking a thing that is already carried. */
const MOST_MOVES_SKIPPED = 3;

/** @param {Solution['verdict']} verdict @param {Move[]} path @returns {Solution} */
const solution = (verdict, path = [], isShortest = false) => ({ verdict, path, isShortest });

/** @param {Model} model @param {Space} space @param {number} most @returns {Work<Solution>} */
function* breadthFirst(model, space, most) {
  for (let from = 0; from < space.states.length; ++from) {
    if (space.states.length > most) return solution('unknown');
    for (const move of movesFrom(model, space.states[from])) {
      const to = space.add(from, move);
      if (isWin(model, move.next)) return solution('won', space.pathTo(to), true);
    }
    yield;
  }
  return solution('unwinnable');
}

/** The stamped route's moves from number `first` on, if they win from `start`. @param {Model} model @param {NonNullable<Stamp['route']>} route @param {number} first @param {State} start */
function follow(model, route, first, start) {
  /** @type {Move[]} */
  const path = [];
  let state = start;
  for (let i = first, skipped = 0; i < route.length && skipped <= MOST_MOVES_SKIPPED; ++i) {
    const [action, result] = route[i];
    const next = resultsOf(model, state, action)[result];
    if (!next && i === first) break;
    skipped = next ? 0 : skipped + 1;
    if (!next) continue;
    path.push({ action, next });
    state = next;
    if (endingOf(model, state)) return isWin(model, state) ? path : null;
  }
  return null;
}

/** @param {Model} model @param {NonNullable<Stamp['route']>} route @param {Space} nearby @returns {Work<Move[] | null>} */
function* rejoin(model, route, nearby) {
  for (const [id, state] of nearby.states.slice(0, REJOINING_STATES).entries()) {
    if (endingOf(model, state)) continue;
    for (let first = route.length - 1; first >= 0; --first) {
      const rest = follow(model, route, first, state);
      if (rest) return [...nearby.pathTo(id), ...rest];
      yield;
    }
  }
  return null;
}

/**
 * Best first by novelty: a state comes first if it gives a variable a value that none had before, and next if it gives
 * a pair of them such values. Novelty starts afresh with each part of a win that is met.
 * @param {Model} model @param {State} start @returns {Work<Solution>}
 */
function* noveltyFirst(model, start) {
  const most = Math.min(MOST_STATES_KEPT, MOST_VALUES_KEPT / start.length);
  const wins = model.endings.filter((ending) => ending.won);
  /** @param {State} state */
  const progress = (state) =>
    Math.max(...wins.map(({ when }) => when.filter((test) => test.values.includes(state[test.variable]) !== test.negated).length));
  // A bit for each fact and pair of facts that has been seen, by hash. A collision only delays a state.
  const seen = new Uint8Array(1 << 21);
  /** @param {number} fact @param {number} other */
  const isNew = (fact, other) => {
    const bit = Math.imul(Math.imul(fact, 0x9e3779b1) ^ other, 0x85ebca6b) >>> 8;
    const before = seen[bit >> 3];
    seen[bit >> 3] |= 1 << (bit & 7);
    return seen[bit >> 3] !== before;
  };
  /** @param {State} before @param {State} state */
  const rankOf = (before, state) => {
    const met = progress(state);
    let rank = 2;
    state.forEach((value, variable) => {
      if (value === before[variable]) return;
      const fact = (met << 26) ^ (variable << 14) ^ value;
      if (isNew(fact, -1)) rank = 0;
      for (let other = 0; other < state.length; ++other) {
        if (isNew(fact, (other << 14) ^ state[other])) rank = Math.min(rank, 1);
      }
    });
    return rank;
  };

  const space = new Space(start);
  /** @type {{ids: number[], done: number}[]} */
  const queues = [[0], [], []].map((ids) => ({ ids, done: 0 }));
  while (space.states.length <= most) {
    const queue = queues.find(({ ids, done }) => done < ids.length);
    if (!queue) return solution('unwinnable');
    const from = queue.ids[queue.done++];
    for (const move of movesFrom(model, space.states[from])) {
      const fresh = space.states.length;
      if (space.add(from, move) !== fresh) continue;
      if (isWin(model, move.next)) return solution('won', space.pathTo(fresh));
      queues[rankOf(space.states[from], move.next)].ids.push(fresh);
    }
    yield;
  }
  return solution('unknown');
}

/** The rest of the stamped route, if `state` is on it. @param {Model} model @param {NonNullable<Stamp['route']>} route @param {State} state */
function restOfRoute(model, route, state) {
  let at = model.start;
  const path = route.map(([action, result]) => ({ action, next: (at = apply(model, at, action, result)) }));
  const done = [model.start, ...path.map((move) => move.next)].findIndex((one) => isSameState(one, state));
  return done >= 0 && isWin(model, at) ? path.slice(done) : null;
}

/** @param {Model} model @param {State} state @param {Stamp} [stamp] @returns {Work<Solution>} */
export function* search(model, state, stamp) {
  if (endingOf(model, state)) return isWin(model, state) ? solution('won', [], true) : solution('unwinnable');
  const route = stamp?.route;
  const rest = route && !stamp.is_small ? restOfRoute(model, route, state) : null;
  if (rest) return solution('won', rest, stamp?.route_is_shortest);
  if (!(yield* mayStillWin(model, state))) return solution('unwinnable');

  const nearby = new Space(state);
  const plain = yield* breadthFirst(model, nearby, stamp?.is_small ? Number(stamp.states) : NEARBY_STATES);
  if (plain.verdict !== 'unknown') return plain;
  const rejoined = route ? yield* rejoin(model, route, nearby) : null;
  return rejoined ? solution('won', rejoined) : yield* noveltyFirst(model, state);
}

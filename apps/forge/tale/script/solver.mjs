// Finds a way to a win from any state. Chance counts as choice, as it does in clew's proofs.
import { pick, pickAction } from './dice.mjs';
import { domainOf, endingOf, isSameState, isWin, legalActions, movesFrom, outcomesOf, resultsOf, stateAfter } from './interpreter.mjs';
import { Space } from './space.mjs';

/** @import { Stamp } from './checks.mjs' */
/** @import { Model, Move, State, Step, Test } from './interpreter.mjs' */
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
const MOST_MOVES_PLAYED = 30_000;
const MOST_MOVES_OF_A_GAME = 1000;

/** @param {Solution['verdict']} verdict @param {Move[]} path @returns {Solution} */
const solution = (verdict, path = [], isShortest = false) => ({ verdict, path, isShortest });

/**
 * Delete relaxation, for worlds that are too large to search: each variable keeps every value that it ever has. So false
 * proves that no win can be reached, and true proves nothing.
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

/**
 * For a large world that is mostly the game's own moves, where a plan that counts on luck is of little use.
 * Plays random games after each legal action. Gives the shortest win of the action that won most often, or null.
 * @param {Model} model @param {State} start @returns {Work<Move[] | null>}
 */
function* bestPlayout(model, start) {
  // These are not the game's dice: the ghost does not know what will be rolled.
  const generator = { dice: 1 };
  const openings = legalActions(model, start).map((action) => ({ action, wins: 0, best: /** @type {Move[] | null} */ (null) }));
  for (let played = 0; played < MOST_MOVES_PLAYED && openings.length > 0;) {
    for (const opening of openings) {
      /** @type {Move[]} */
      const path = [];
      let state = start;
      for (let open = [opening.action], left = MOST_MOVES_OF_A_GAME; open.length > 0 && left > 0; --left, ++played) {
        const action = pickAction(generator, model, open, state);
        const outcomes = outcomesOf(model.actions[action], state);
        const next = stateAfter(model, outcomes[pick(generator, outcomes, state)], state);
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
 * a pair of them such values. Novelty starts afresh at each level of progress, and progress breaks ties: it is how much
 * of a known win a state shares, or else how many flags it has set.
 * @param {Model} model @param {State} start @param {State | undefined} win @returns {Work<Solution>}
 */
function* noveltyFirst(model, start, win) {
  const most = Math.min(MOST_STATES_KEPT, MOST_VALUES_KEPT / start.length);
  const goals = model.variables.flatMap(({ role }, variable) => {
    const value = win?.[variable] ?? (role === 'flag' ? 1 : model.start[variable]);
    return role === 'room' || value === model.start[variable] ? [] : [{ variable, value }];
  });
  // A bit for each fact and pair of facts that has been seen, by hash. A collision only delays a state.
  const seen = new Uint8Array(1 << 21);
  /** @param {number} fact @param {number} other */
  const isNew = (fact, other) => {
    const bit = Math.imul(Math.imul(fact, 0x9e3779b1) ^ other, 0x85ebca6b) >>> 8;
    const before = seen[bit >> 3];
    seen[bit >> 3] |= 1 << (bit & 7);
    return seen[bit >> 3] !== before;
  };
  /** The lowest comes first. @param {State} before @param {State} state */
  const rankOf = (before, state) => {
    const unmet = goals.filter(({ variable, value }) => state[variable] !== value).length;
    let rank = 2;
    state.forEach((value, variable) => {
      if (value === before[variable]) return;
      const fact = Math.imul(unmet, 0x27d4eb2f) ^ (variable << 14) ^ value;
      if (isNew(fact, -1)) rank = 0;
      for (let other = 0; other < state.length; ++other) {
        if (isNew(fact, (other << 14) ^ state[other])) rank = Math.min(rank, 1);
      }
    });
    return rank * (goals.length + 1) + unmet;
  };

  const space = new Space(start);
  const queues = Array.from({ length: 3 * (goals.length + 1) }, (_, rank) => ({ ids: rank ? [] : [0], done: 0 }));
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

/** @param {Model} model @param {State} state @param {Stamp} [stamp] @returns {Work<Solution>} */
export function* search(model, state, stamp) {
  if (endingOf(model, state)) return isWin(model, state) ? solution('won', [], true) : solution('unwinnable');
  const route = stamp?.route;
  const stamped = route && !stamp.is_small ? follow(model, route, 0, model.start) : null;
  if (stamped) {
    const done = [model.start, ...stamped.map((move) => move.next)].findIndex((one) => isSameState(one, state));
    if (done >= 0) return solution('won', stamped.slice(done), stamp?.route_is_shortest);
  }
  if (!(yield* mayStillWin(model, state))) return solution('unwinnable');

  const nearby = new Space(state);
  const plain = yield* breadthFirst(model, nearby, stamp?.is_small ? Number(stamp.states) : NEARBY_STATES);
  if (plain.verdict !== 'unknown') return plain;
  const isMostlyChance = 2 * model.actions.filter((action) => action.automatic).length > model.actions.length;
  const played = isMostlyChance ? yield* bestPlayout(model, state) : null;
  if (played) return solution('won', played);
  const rejoined = route ? yield* rejoin(model, route, nearby) : null;
  return rejoined ? solution('won', rejoined) : yield* noveltyFirst(model, state, stamped?.at(-1)?.next);
}

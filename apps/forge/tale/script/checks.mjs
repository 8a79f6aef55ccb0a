// What the chip reports: clew's checks, run again on the page's own interpreter if the world is small.
import { domainOf, endingOf, isSameState, isWin, movesFrom } from './interpreter.mjs';
import { explore } from './space.mjs';

/** @import { Model, Step, Test } from './interpreter.mjs' */
/** @import { Space, Work } from './space.mjs' */
/**
 * @typedef {{name: string, passed: boolean | null, detail: string, ranHere?: boolean}} Check
 * @typedef {object} Stamp What clew found when it forged the page.
 * @property {string} version
 * @property {string} kind
 * @property {string} verdict Or "failed" or "undecided", where a check keeps a world from being called proved.
 * @property {boolean} is_forced
 * @property {boolean} is_small
 * @property {boolean} is_of_a_part
 * @property {boolean | null} can_be_ruined Whether the author allows states with no win left, and there are some.
 * @property {number | string | null} states
 * @property {number | string | null} edges
 * @property {Check[]} checks
 * @property {string[]} endings Those that must be in reach, where each is judged by itself.
 * @property {[action: number, result: number][] | null} route
 * @property {boolean} route_is_shortest
 * @typedef {object} Audit
 * @property {Check[]} checks
 * @property {Stamp['states']} states
 * @property {Stamp['edges']} edges
 * @property {number | null} winMoves
 * @property {boolean} agrees Whether the page found what clew did.
 */

/** @param {number | string} number @param {string} noun */
export const counted = (number, noun) => `${BigInt(number).toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** @param {Model} model */
function usesOnlyWhatIsImplemented(model) {
  /** @param {number | undefined} variable */
  const isVariable = (variable) => variable !== undefined && variable in model.variables;
  /** @param {Test[]} condition */
  const isCondition = (condition) =>
    condition.every((test) => isVariable(test.variable) && (test.same_as === null || isVariable(test.same_as)));
  /** @param {Step} step */
  const isEffect = ({ variable, set, copy, add, prose }) => {
    if (variable === undefined) return prose !== undefined && prose in model.prose;
    return isVariable(variable) && (set === undefined ? isVariable(copy) || Number.isInteger(add) : set in domainOf(model, variable));
  };
  const cases = model.actions.flatMap((action) => action.cases);
  const steps = [...model.after_move, ...cases.flatMap((option) => option.outcomes.flatMap((outcome) => outcome.steps))];
  return (
    steps.every(isEffect) &&
    model.actions.every((action) => isCondition(action.offered)) &&
    [...cases, ...steps, ...model.endings].every((one) => isCondition(one.when))
  );
}

/** The states from which some play, or every play, leads into `goals`. @param {number[]} goals @param {number[][]} sources */
function statesReaching(goals, sources, byEveryPlay = false) {
  const movesLeft = sources.map(() => 0);
  for (const list of sources) for (const source of list) ++movesLeft[source];
  const found = new Set(goals);
  for (const id of found) for (const source of sources[id]) if (--movesLeft[source] === 0 || !byEveryPlay) found.add(source);
  return found;
}

/** @param {Model} model @param {Space} space @param {number[][]} sources */
function countStuck(model, { states }, sources) {
  const endings = [...states.keys()].filter((id) => endingOf(model, states[id]));
  if (model.require === 'ending') return states.length - statesReaching(endings, sources).size;
  const wins = endings.filter((id) => isWin(model, states[id]));
  const excused = model.require === 'win-or-loss' ? statesReaching(endings, sources, true) : endings;
  return states.length - new Set([...statesReaching(wins, sources), ...excused]).size;
}

/** @param {Model} model @param {number} stuck */
function softlockDetail({ require }, stuck) {
  if (require === 'win-or-loss')
    return stuck ? `in ${counted(stuck, 'state')} no win is left, and play may never end` : 'every state can be won, or is sure to end';
  const goal = require === 'win' ? 'the win' : 'an ending';
  return stuck ? `${goal} is out of reach in ${counted(stuck, 'state')}` : `${goal} can be reached from every state`;
}

/** @param {Model} model @param {Space} space */
function roomsUnreached(model, space) {
  const room = model.variables.findIndex((variable) => variable.role === 'room');
  const reached = new Set(space.states.map((state) => state[room]));
  return model.rooms.flatMap((_, value) => (reached.has(value) ? [] : [domainOf(model, room)[value].id]));
}

/** Whether every move, run again, leads where it did. @param {Model} model @param {Space} space @param {number[][]} sources @returns {Work<boolean>} */
function* repeats(model, space, sources) {
  const known = space.states.length;
  const seen = sources.map(() => 0);
  for (let from = 0; from < known; ++from) {
    for (const move of movesFrom(model, space.states[from])) {
      const to = space.add(from, move);
      if (to >= known || sources[to][seen[to]++] !== from || !isSameState(move.next, space.states[to])) return false;
    }
    yield;
  }
  return sources.every((list, to) => list.length === seen[to]);
}

/** @param {Model} model @param {Stamp} stamp @returns {Work<Audit>} */
export function* audit(model, stamp) {
  const stamped = { checks: stamp.checks, states: stamp.states, edges: stamp.edges, winMoves: stamp.route?.length ?? null, agrees: true };
  if (!stamp.is_small) return stamped;
  const found = yield* explore(model, 2 * Number(stamp.states) + 1000);
  if (!found) return { ...stamped, agrees: false };

  const { space, sources, edges } = found;
  const states = space.states.length;
  const win = space.states.findIndex((state) => isWin(model, state));
  const winMoves = win < 0 ? null : space.pathTo(win).length;
  const stuck = countStuck(model, space, sources);
  const unreached = roomsUnreached(model, space);
  const met = new Set(space.states.map((state) => endingOf(model, state)?.id));
  const unmet = stamp.endings.filter((id) => !met.has(id));
  const isSteady = yield* repeats(model, space, sources);
  const isTotal = usesOnlyWhatIsImplemented(model);
  /** @type {Record<string, [boolean, string] | undefined>} */
  const results = {
    winnable: winMoves === null ? [false, 'no win can be reached'] : [true, `the shortest win takes ${counted(winMoves, 'move')}`],
    'reachable-map': unreached.length
      ? [stamp.is_of_a_part, `never reached: ${unreached.join(', ')}`]
      : [true, 'every room can be reached'],
    'no-softlock': [stuck === 0, softlockDetail(model, stuck)],
    determinism: [isSteady, `the same moves, run again, gave ${isSteady ? 'the same' : 'other'} results`],
    'effects-total': [isTotal, `${isTotal ? 'every' : 'not every'} guard and effect is one that this page implements`],
    endings: unmet.length ? [stamp.is_of_a_part, `no play reaches ${unmet.join(', ')}`] : [true, 'every ending can be reached'],
  };
  const checks = stamp.checks.map((check) => {
    const result = results[check.name];
    return result ? { name: check.name, passed: result[0], detail: result[1], ranHere: true } : check;
  });
  const agrees =
    states === stamp.states &&
    edges === (stamp.edges ?? edges) &&
    checks.every((check, i) => check.passed === (stamp.checks[i].passed ?? check.passed));
  return { checks, states, edges, winMoves, agrees };
}

/** @param {Audit} result @param {Stamp} stamp */
export function summaryOf({ checks, winMoves, agrees }, stamp) {
  const passed = checks.filter((check) => check.passed).length;
  const isGreen = agrees && !stamp.is_forced && passed > 0 && passed === checks.length;
  const ranHere = checks.length > 0 && checks.every((check) => check.ranHere);
  const word = stamp.verdict === 'explored' ? 'explored' : 'verified';
  const greenHead = ranHere ? `${stamp.kind} ${word}` : 'Stamped by clew';
  const head = isGreen ? greenHead : 'Not verified';
  const parts = [`${head} — ${passed}/${checks.length}${isGreen ? ' ✓' : ''}`];
  if (isGreen && winMoves !== null) parts.push(`solved in ${winMoves}`);
  if (stamp.can_be_ruined !== false) parts.push(stamp.can_be_ruined ? 'can be ruined' : 'might be ruined');
  if (!isGreen && !ranHere) parts.push('stamped by clew');
  return { text: parts.join(' · '), isGreen };
}

// Finds moves that lead to a saved game which holds only its state, as numbers, and the words of its last turn.
import { holds, isSameState, movesFrom, outcomesOf, stateAfter } from './interpreter.mjs';
import { keyOf, Space } from './space.mjs';
import { actionPhrase, roomVariable } from './wording.mjs';

/** @import { Progress } from './game.mjs' */
/** @import { Model, State } from './interpreter.mjs' */

/** For a search: states times actions and variables. It takes a second or so. */
const MOST_WORK_TO_RETRACE = 10_000_000;
const MOST_TRIES_TO_RENUMBER = 1_000_000;

/** @param {Model} model */
const mostStatesToRetrace = (model) => MOST_WORK_TO_RETRACE / (model.actions.length + model.variables.length);

/** A shortest way from the start: null if there is none, and undefined if the search gives up. @param {Model} model @param {State} goal */
export function wayTo(model, goal) {
  const space = new Space(model.start);
  for (let from = 0; from < space.states.length; ++from) {
    if (isSameState(space.states[from], goal)) return space.pathTo(from);
    if (space.states.length > mostStatesToRetrace(model)) return undefined;
    for (const move of movesFrom(model, space.states[from])) space.add(from, move);
  }
  return null;
}

/** The rooms that have the saved description, word for word. @param {Model} model @param {Progress} old */
export const roomsDescribed = (model, { description }) =>
  [...model.rooms.keys()].filter((room) => {
    const prose = model.prose[model.rooms[room].description ?? -1];
    return description !== '' && (description === prose?.first || description === prose?.later);
  });

/**
 * Whether a place that had the number `was` can now have the number `is`. The rooms may have changed their order. The
 * places after them, such as the player's hands, all move along by as many rooms as were added.
 * @param {Model} model @param {Progress} old @param {number[][]} pairs Those already taken to be so. @param {number} was @param {number} is
 */
function canBecome({ rooms }, old, pairs, was, is) {
  if (is >= rooms.length && old.visited.some((room) => room >= was)) return false;
  return pairs.every(([otherWas, otherIs]) => {
    if (is >= rooms.length && otherIs >= rooms.length) return is - was === otherIs - otherWas;
    if (is >= rooms.length || otherIs >= rooms.length) return was !== otherWas && is < otherIs === was < otherWas;
    return (was === otherWas) === (is === otherIs);
  });
}

/**
 * Whether `state` can be the saved one, after an edit that renumbered the places or added variables, which are then as they start.
 * @param {Model} model @param {Progress} old @param {State} state @param {{left: number}} tries
 */
function isRenumbered(model, old, state, tries) {
  const open = [{ saved: 0, variable: 0, pairs: old.visited.slice(0, 1).map((room) => [room, model.start[roomVariable(model)]]) }];
  const tried = new Set();
  for (let next; (next = open.pop()) && --tries.left > 0; ) {
    const { saved, variable, pairs } = next;
    const key = `${saved} ${variable} ${pairs}`;
    if (tried.has(key) || state.length - variable < old.state.length - saved) continue;
    if (variable === state.length) return true;
    tried.add(key);
    const [was, is, { role }] = [old.state[saved], state[variable], model.variables[variable]];
    if (role !== 'room' && is === model.start[variable]) open.push({ saved, variable: variable + 1, pairs });
    const isPlace = role === 'room' || role === 'place';
    if (was === undefined || !(isPlace ? canBecome(model, old, pairs, was, is) : was === is)) continue;
    const isNew = isPlace && !pairs.some(([known]) => known === was);
    open.push({ saved: saved + 1, variable: variable + 1, pairs: isNew ? [...pairs, [was, is]] : pairs });
  }
  return false;
}

/**
 * As `wayTo`, where the numbers may have changed their meaning. The way ends in the room and with the move that the save
 * tells of, if the tale still has those words. It leads to the same numbers, or else to the only state that they can have
 * become and that is no further than the moves made.
 * @param {Model} model @param {Progress} old
 */
export function wayToRenumbered(model, old) {
  const rooms = roomsDescribed(model, old);
  const isInRoom = (/** @type {State} */ state) => rooms.length === 0 || rooms.includes(state[roomVariable(model)]);
  const phrase = old.lines.filter(({ kind }) => kind === 'yours' || kind === 'games').at(-1)?.text;
  const lastMoves = model.actions.filter((_, id) => actionPhrase(model, id) === phrase);
  /** @param {State} state */
  const afterLastMove = (state) =>
    lastMoves
      .filter(({ offered }) => holds(offered, state))
      .map((action) => outcomesOf(action, state))
      .flatMap((outcomes) => (outcomes.length ? outcomes.map((one) => stateAfter(model, one, state)) : [state]));
  const furthest = model.actions.some(({ automatic }) => automatic) ? Infinity : old.moves;

  const space = new Space(model.start);
  const depths = [0];
  const tries = { left: MOST_TRIES_TO_RENUMBER };
  /** @type {Set<number>} */
  const fits = new Set();
  let from = 0;
  for (; from < space.states.length && space.states.length <= mostStatesToRetrace(model); ++from) {
    const state = space.states[from];
    for (const move of movesFrom(model, state)) depths[space.add(from, move)] ??= depths[from] + 1;
    for (const end of (lastMoves.length ? afterLastMove(state) : [state]).filter(isInRoom)) {
      const id = space.ids.get(keyOf(end));
      if (id === undefined) continue;
      if (end.length === old.state.length && isSameState(end, old.state)) return space.pathTo(id);
      if (depths[id] <= furthest && fits.size < 2 && !fits.has(id) && isRenumbered(model, old, end, tries)) fits.add(id);
    }
  }
  const hasSeenAll = from === space.states.length || depths[from] > furthest;
  if (!hasSeenAll) return isInRoom(old.state) ? undefined : null;
  return fits.size === 1 && tries.left > 0 ? space.pathTo([...fits][0]) : null;
}

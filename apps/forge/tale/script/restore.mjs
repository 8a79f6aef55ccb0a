// Brings a saved game into this edition of the tale. It knows nothing of a page. A save may hold anything at all.
import { Game, namesakes } from './game.mjs';
import { domainOf, endingOf, holds, isSameState, movesFrom, outcomesOf, stateAfter } from './interpreter.mjs';
import { keyOf, Space } from './space.mjs';
import { actionPhrase, roomVariable } from './wording.mjs';

/** @import { Edition } from './edition.mjs' */
/** @import { Played, Progress } from './game.mjs' */
/** @import { Model, Move, State } from './interpreter.mjs' */
/**
 * @typedef {{model: Model, fingerprint: string, edition: Edition}} Target
 * @typedef {object} Save Of version 2. One of version 1 has only `fingerprint` and `progress`, without a history.
 * @property {number} version
 * @property {string} [fingerprint]
 * @property {{id: string, title: string, path: string}} [tale]
 * @property {Edition} [edition]
 * @property {number} [time] Of the last move.
 * @property {Progress | null} progress Null after "Start over".
 * @typedef {object} Restored
 * @property {Progress} progress
 * @property {'same' | 'changed' | 'unknown'} rules
 * @property {string} [obstacle] The first move that does not play, if there is one.
 */

/** @param {any} number @param {number} end */
const isBelow = (number, end) => Number.isInteger(number) && number >= 0 && number < end;
/** @param {any} list @param {(item: any) => boolean} isItem */
const isListOf = (list, isItem) => Array.isArray(list) && list.every(isItem);

/** Whether it is the progress of some game, of whatever tale. @param {any} progress @returns {progress is Progress} */
export const isProgress = (progress) =>
  [progress?.state, progress?.told, progress?.visited].every((list) => isListOf(list, (number) => isBelow(number, Infinity))) &&
  isBelow(progress.dice, 2 ** 32) &&
  isBelow(progress.moves, 2 ** 32) &&
  typeof progress.description === 'string' &&
  isListOf(progress.lines, (line) => ['yours', 'games', 'said', 'note'].includes(line?.kind) && typeof line.text === 'string') &&
  isListOf(
    progress.history ?? [],
    (played) => typeof played?.label === 'string' && [played.namesake, played.outcome].every((number) => isBelow(number ?? 0, Infinity)),
  );

/** @param {Model} model @param {State} state */
const isStateOf = (model, state) =>
  state.length === model.variables.length && state.every((value, variable) => value < domainOf(model, variable).length);

/**
 * Plays `history` up to the first move that is not offered or no longer changes anything. The dice fall as they did.
 * @param {Model} model @param {Played[]} history @param {number} dice
 */
function replay(model, history, dice) {
  const game = Game.begin(model, dice);
  const { progress } = game;
  for (const { label, changed, namesake = 0, outcome = 0 } of history) {
    const id = endingOf(model, game.state) ? undefined : namesakes(model, game.state, label)[namesake];
    const result = id === undefined ? undefined : outcomesOf(model.actions[id], game.state)[outcome];
    const changes = result !== undefined && !isSameState(stateAfter(model, result, game.state), game.state);
    if (changed && !changes) return { progress, obstacle: label };
    // A look that has gained an effect is not a move that the player made.
    if (id === undefined || (changes && !changed)) continue;
    const isPlayers = !model.actions[id].automatic;
    if (isPlayers || !game.hasPlayer) progress.lines = [];
    if (game.move(id, outcome) && isPlayers) ++progress.moves;
  }
  return { progress };
}

// A save of version 1 holds only its state, as numbers, and the words of its last turn. These find moves that lead there.

/** For a search: states times actions and variables. It takes a second or so. */
const MOST_WORK_TO_RETRACE = 10_000_000;
const MOST_TRIES_TO_RENUMBER = 1_000_000;

/** @param {Model} model */
const mostStatesToRetrace = (model) => MOST_WORK_TO_RETRACE / (model.actions.length + model.variables.length);

/** A shortest way from the start: null if there is none, and undefined if the search gives up. @param {Model} model @param {State} goal */
function wayTo(model, goal) {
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
function wayToRenumbered(model, old) {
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

/** @param {Model} model @param {Move[]} way */
function walk(model, way) {
  const game = Game.begin(model, 0);
  for (const { action, next } of way) {
    const leadsThere = outcomesOf(model.actions[action], game.state).map((one) => isSameState(stateAfter(model, one, game.state), next));
    game.move(action, leadsThere.indexOf(true));
  }
  return game.progress;
}

/**
 * For a save that has a state but no history. It gets one if a way there is found, so that it outlives the next edit.
 * @param {Target} target @param {Save} save @param {Progress} old @returns {Restored | null}
 */
function retrace({ model, fingerprint, edition }, save, old) {
  // The fingerprint of version 1 also changes when a line of prose is added or removed.
  const isNumberedAlike = save.fingerprint === fingerprint;
  const known = save.edition ? 'changed' : 'unknown';
  const rules = isNumberedAlike || save.edition?.rules === edition.rules ? 'same' : known;
  if (rules === 'same' && !isStateOf(model, old.state)) return null;
  const way = rules === 'same' ? wayTo(model, old.state) : wayToRenumbered(model, old);
  if (!way && rules !== 'same' && (way === null || rules === 'changed' || !isStateOf(model, old.state))) return null;

  const walked = way && walk(model, way);
  const isAsSaved = !walked || (walked.state.length === old.state.length && isSameState(walked.state, old.state));
  const { state, visited } = isAsSaved ? old : walked;
  const seen = visited.flatMap((room) => model.rooms[room]?.description ?? []);
  const told = isNumberedAlike ? old.told.filter((id) => id < model.prose.length) : [...new Set([...seen, ...(walked?.told ?? [])])];
  const prose = model.prose[model.rooms[state[roomVariable(model)]]?.description ?? -1];
  const description = old.description === prose?.later ? old.description : (prose?.first ?? '');
  return { progress: { ...old, state, visited, told, description, history: walked?.history ?? null }, rules };
}

/** Null if none of it can be played here. @param {Target} target @param {Save} save @returns {Restored | null} */
export function restore(target, save) {
  const { model, edition } = target;
  const old = save.progress;
  if (!old) return null;
  if (save.edition?.text === edition.text) return isStateOf(model, old.state) ? { progress: old, rules: 'same' } : null;
  if (!old.history) return retrace(target, save, old);
  const { progress, obstacle } = replay(model, old.history, old.dice);
  // A history that was retraced is shorter than the game.
  if (obstacle === undefined) progress.moves = old.moves;
  return { progress, obstacle, rules: save.edition?.rules === edition.rules ? 'same' : 'changed' };
}

// Brings a saved game into this edition of the tale. It knows nothing of a page. A save may hold anything at all.
import { Game, namesakes } from './game.mjs';
import { domainOf, endingOf, isSameState, outcomesOf, stateAfter } from './interpreter.mjs';
import { wayTo, wayToRenumbered } from './retrace.mjs';
import { roomVariable } from './wording.mjs';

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

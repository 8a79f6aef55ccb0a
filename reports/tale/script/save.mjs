// The autosave and the crumbs. Storage may be switched off, full, or hold anything at all.
import { domainOf } from './interpreter.mjs';

/** @import { Progress } from './game.mjs' */
/** @import { Model } from './interpreter.mjs' */

const SAVE_VERSION = 1;

/** @param {Model} model @param {any} progress @returns {progress is Progress} */
function isProgress(model, progress) {
  /** @param {any} number @param {number} end */
  const isBelow = (number, end) => Number.isInteger(number) && number >= 0 && number < end;
  /** @param {any} list @param {(item: any, i: number) => boolean} isItem */
  const isList = (list, isItem) => Array.isArray(list) && list.every(isItem);
  return (
    progress?.state?.length === model.variables.length &&
    isList(progress.state, (value, variable) => isBelow(value, domainOf(model, variable).length)) &&
    isBelow(progress.dice, 2 ** 32) &&
    isBelow(progress.moves, 2 ** 32) &&
    isList(progress.told, (prose) => isBelow(prose, model.prose.length)) &&
    isList(progress.visited, (room) => isBelow(room, Infinity)) &&
    typeof progress.description === 'string' &&
    isList(progress.lines, (line) => ['yours', 'games', 'said', 'note'].includes(line?.kind) && typeof line.text === 'string')
  );
}

/** Gives whether `use` worked. @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
    return true;
  } catch {
    return false;
  }
}

export class Keeper {
  /** @param {Model} model @param {string} id @param {string} fingerprint */
  constructor(model, id, fingerprint) {
    this.model = model;
    this.id = id;
    this.fingerprint = fingerprint;
    this.key = `ws:save:${id}`;
  }

  /** A save that cannot be used is left in place until a new game replaces it. @returns {{progress?: Progress, trouble?: string}} */
  load() {
    let text = /** @type {string | null} */ (null);
    if (!withStorage((storage) => (text = storage.getItem(this.key))))
      return { trouble: 'This browser is not keeping saves, so the game lasts until you leave the page.' };
    if (text === null) return {};
    let save;
    try {
      save = JSON.parse(text);
    } catch {
      save = null;
    }
    const isOurs = save?.version === SAVE_VERSION && save.fingerprint === this.fingerprint;
    if (isOurs && isProgress(this.model, save.progress)) return { progress: save.progress };
    const what = !isOurs && save?.fingerprint ? 'is from another version of this tale' : 'cannot be read';
    return { trouble: `Your saved game ${what}. A new game will replace it.` };
  }

  /** @param {Progress} progress */
  save(progress) {
    return withStorage((storage) =>
      storage.setItem(this.key, JSON.stringify({ version: SAVE_VERSION, fingerprint: this.fingerprint, progress })),
    );
  }

  forget() {
    withStorage((storage) => storage.removeItem(this.key));
  }

  markSeen() {
    this.#raise(`ws:seen:${this.id}`, String(Date.now()));
  }

  markWon() {
    this.#raise(`ws:flag:${this.id}-won`, '1');
  }

  /** @param {string} key @param {string} value */
  #raise(key, value) {
    withStorage((storage) => storage.getItem(key) === null && storage.setItem(key, value));
  }
}

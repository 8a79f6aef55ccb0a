// The autosaves and the marks for a shelf. Storage may be switched off, full, or hold anything at all, and other tabs and other
// tales of the same id use it too. So each game has a key of its own, and a tab only replaces what it last read or wrote.
import { isProgress, restore, roomsDescribed } from './restore.mjs';

/** @import { Played, Progress } from './game.mjs' */
/** @import { Restored, Save, Target } from './restore.mjs' */
/**
 * @typedef {object} Stored
 * @property {string} key
 * @property {string} text
 * @property {Save | null} save Null if it cannot be read.
 * @property {'own' | 'perhaps' | 'other'} ownership Whether it is of this tale.
 * @property {Restored | null} restored
 * @typedef {Stored & {save: Save & {progress: Progress}, restored: Restored}} SavedGame
 */

const SAVE_VERSION = 2;

/** Gives undefined if it throws, as storage does when it refuses. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} text @returns {Save | null} */
function parseSave(text) {
  const save = attempt(() => JSON.parse(text));
  if (save?.version === 1) return isProgress(save.progress) ? { version: 1, fingerprint: save.fingerprint, progress: save.progress } : null;
  const isWhole = save?.version === SAVE_VERSION && save.tale && save.edition && Number.isFinite(save.time);
  return isWhole && (save.progress === null || isProgress(save.progress)) ? save : null;
}

/** @param {Stored} stored @returns {stored is SavedGame} */
const isPlayable = (stored) => stored.restored !== null;

/** @param {Played[]} part @param {Played[] | null | undefined} whole */
const isStartOf = (part, whole) => part.every((played, i) => JSON.stringify(played) === JSON.stringify(whole?.[i]));

export class SaveStore {
  /** Where this tab's game is saved, and the text that the tab last saw there. @type {{key: string, text: string | null} | null} */
  #slot = null;
  /** @type {Save | null} */
  #save = null;
  /** Restoring may take a search, so it is done once. @type {Map<string, Stored>} */
  #known = new Map();

  /** @param {Target} target @param {NonNullable<Save['tale']>} tale */
  constructor(target, tale) {
    this.target = target;
    this.tale = tale;
    this.firstKey = `ws:save:${tale.id}`;
    this.tabKey = `ws:tab:${tale.path}`;
  }

  /** The game to go on with: this tab's, or else the one played last. @returns {{game?: SavedGame, trouble?: string}} */
  load() {
    const all = this.#stored();
    if (!all) return { trouble: 'This browser is not keeping saves, so the game lasts until you leave the page.' };
    const own = all.filter(({ ownership, restored, save }) => ownership === 'own' && (restored || !save?.progress));
    const tabs = attempt(() => sessionStorage.getItem(this.tabKey));
    const last = own.find(({ key }) => key === tabs) ?? own.at(0);
    if (last && isPlayable(last)) {
      // An author who takes an edit back gives the player the game from before it.
      const before = own.filter(isPlayable).find(({ restored }) => restored.rules === 'same');
      const isFurther = last.restored.rules !== 'same' && before && before.restored.progress.moves > last.restored.progress.moves;
      return { game: isFurther ? before : last };
    }
    if (last) this.#slot = last;
    const lost = last ? undefined : all.find(({ ownership, restored }) => ownership !== 'other' && !restored);
    if (!lost || lost.save?.progress === null) return {};
    const what = lost.save ? 'is from another version of this tale, and cannot be played in this one' : 'cannot be read';
    return { trouble: `A saved game ${what}. A new game will not replace it.` };
  }

  /** The other games that can be taken up, the latest first, less those that another only goes on from. @param {Progress | null} current */
  others(current) {
    const games = (this.#stored() ?? []).filter(isPlayable).filter(({ key }) => key !== this.#slot?.key);
    const histories = games.map(({ save, restored }) => save.progress.history ?? restored.progress.history);
    return games.filter(({ ownership, restored }, i) => {
      const history = histories[i];
      if (ownership !== 'own' && restored.progress.moves === 0) return false;
      if (!history) return true;
      const goesOn = (/** @type {Played[] | null} */ other, /** @type {number} */ j) =>
        games[j].ownership === 'own' && isStartOf(history, other) && (j < i || other?.length !== history.length);
      return !isStartOf(history, current?.history) && !histories.some(goesOn);
    });
  }

  /** Makes a saved game this tab's. One that was made under other rules, or may be another tale's, is never replaced. @param {SavedGame} game */
  takeUp(game) {
    const { key, save, ownership, restored } = game;
    const progress = structuredClone(restored.progress);
    // Version 1 does not name its tale, and two tales may have the same rules.
    const isOld = save.version === 1;
    const isReplaceable = !isOld && ownership === 'own' && restored.obstacle === undefined && restored.rules === 'same';
    this.#slot = isReplaceable ? game : null;
    this.#save = this.#saveOf(progress, save.time ?? Date.now());
    attempt(() => sessionStorage.setItem(this.tabKey, key));
    if (isOld) this.#write();
    return progress;
  }

  /** Gives whether that worked. Another game than the last gets a key of its own. @param {Progress} progress */
  save(progress) {
    if (this.#save?.progress && this.#save.progress !== progress) this.#slot = null;
    this.#save = this.#saveOf(progress, Date.now());
    return this.#write();
  }

  /** If another tab has replaced or removed this one's game, saves it anew, and gives true. */
  rescue() {
    return Boolean(this.#slot && this.#save?.progress) && !this.#holdsSlot() && this.#write();
  }

  /** Removes this tab's game. */
  forget() {
    const key = this.#slot?.key;
    if (key && this.#holdsSlot()) attempt(() => localStorage.removeItem(key));
    this.#slot = this.#save = null;
    if (!this.#stored()?.some(({ ownership, restored }) => ownership === 'own' && restored)) return;
    // Or the next visit would open an older game.
    this.#save = this.#saveOf(null, Date.now());
    this.#write();
  }

  markSeen() {
    this.#setOnce(`ws:seen:${this.tale.id}`, String(Date.now()));
  }

  markWon() {
    this.#setOnce(`ws:flag:${this.tale.id}-won`, '1');
  }

  /** @param {string} key @param {string} value */
  #setOnce(key, value) {
    attempt(() => localStorage.getItem(key) === null && localStorage.setItem(key, value));
  }

  /** @param {Progress | null} progress @param {number} time @returns {Save} */
  #saveOf(progress, time) {
    return { version: SAVE_VERSION, tale: this.tale, edition: this.target.edition, time, progress };
  }

  #holdsSlot() {
    const slot = this.#slot;
    return slot !== null && attempt(() => localStorage.getItem(slot.key)) === slot.text;
  }

  #write() {
    const text = JSON.stringify(this.#save);
    const key = attempt(() => {
      const place = this.#slot && this.#holdsSlot() ? this.#slot.key : this.#freeKey();
      localStorage.setItem(place, text);
      return place;
    });
    if (key === undefined) return false;
    this.#slot = { key, text };
    attempt(() => sessionStorage.setItem(this.tabKey, key));
    return true;
  }

  #freeKey() {
    let key = this.firstKey;
    for (let number = 2; localStorage.getItem(key) !== null; ++number) key = `${this.firstKey}#${number}`;
    return key;
  }

  /** All that is saved under this tale's id, the latest first. */
  #stored() {
    const keys = attempt(() => Object.keys(localStorage))?.filter(
      (key) => key.startsWith(this.firstKey) && /^(#\d+)?$/.test(key.slice(this.firstKey.length)),
    );
    const all = keys?.sort().map((key) => this.#read(key, localStorage.getItem(key) ?? ''));
    return all?.sort((a, b) => (b.save?.time ?? 0) - (a.save?.time ?? 0));
  }

  /** @param {string} key @param {string} text @returns {Stored} */
  #read(key, text) {
    const known = this.#known.get(key);
    if (known?.text === text) return known;
    const save = parseSave(text);
    const ownership = save ? this.#ownershipOf(save) : 'perhaps';
    const stored = { key, text, save, ownership, restored: save && ownership !== 'other' ? restore(this.target, save) : null };
    this.#known.set(key, stored);
    return stored;
  }

  /** An author may move a page, retitle it or change its rules. If two of those differ, it may be another tale. @param {Save} save @returns {Stored['ownership']} */
  #ownershipOf({ tale, edition, fingerprint, progress }) {
    const { model } = this.target;
    if (!tale) return fingerprint === this.target.fingerprint || (progress && roomsDescribed(model, progress).length > 0) ? 'own' : 'perhaps';
    const names = Number(tale.path === this.tale.path) + Number(tale.title === this.tale.title);
    if (tale.id !== this.tale.id || names === 0) return 'other';
    return names === 2 || edition?.rules === this.target.edition.rules ? 'own' : 'perhaps';
  }
}

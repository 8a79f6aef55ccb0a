// One game: the state, the dice, and what has been told. It knows nothing of a page.
import { pick, pickAction } from './dice.mjs';
import { holds, isSameState, outcomesOf, stateAfter } from './interpreter.mjs';
import { gamesActions } from './layout.mjs';
import { actionPhrase, factsIn, plainName, roomVariable, thingsIn } from './wording.mjs';

/** @import { Model, State, Step } from './interpreter.mjs' */
/**
 * @typedef {{kind: string, text: string}} Line Its kind is 'yours' or 'games' for a move, 'said' for prose, or 'note'.
 * @typedef {object} Played A move by its name, which outlives an edit to the tale. A number that is 0 is left out.
 * @property {string} label
 * @property {boolean} changed
 * @property {number} [namesake] Which of the actions on offer that have this label.
 * @property {number} [outcome] Which of those that could happen.
 * @typedef {object} Progress Plain data, for a save.
 * @property {State} state
 * @property {number} dice The random generator's state.
 * @property {number} moves The player's, that changed something.
 * @property {number[]} told Prose.
 * @property {number[]} visited Rooms.
 * @property {string} description Of the room, as it was told on the way in.
 * @property {Line[]} lines What the latest turn brought.
 * @property {Played[] | null} history Every move from the start, the game's own too. Null if they are not known.
 */

/** The game's own moves may go on for ever, so it then waits to be told to go on. */
const MOST_MOVES_IN_A_ROW = 40;

/** The actions on offer that have this label. @param {Model} model @param {State} state @param {string} label */
export const namesakes = (model, state, label) =>
  [...model.actions.keys()].filter((id) => model.actions[id].label === label && holds(model.actions[id].offered, state));

export class Game {
  /** @param {Model} model @param {Progress} progress */
  constructor(model, progress) {
    this.model = model;
    this.progress = progress;
    this.room = roomVariable(model);
    this.hasPlayer = model.actions.some((action) => !action.automatic);
  }

  /** A new game, before anyone has moved. @param {Model} model @param {number} seed */
  static begin(model, seed) {
    const untold = { told: [], visited: [], description: '', lines: [] };
    const game = new Game(model, { state: model.start, dice: seed >>> 0, moves: 0, history: [], ...untold });
    game.#enterRoom();
    return game;
  }

  get state() {
    return this.progress.state;
  }

  /** The player's action, if any, and then the game's own. @param {number | null} action */
  turn(action) {
    this.progress.lines = [];
    if (action !== null && this.move(action)) ++this.progress.moves;
    // Where the player never has a say, each move is shown by itself.
    for (let left = this.hasPlayer ? MOST_MOVES_IN_A_ROW : 1; left > 0; --left) {
      const open = gamesActions(this.model, this.state);
      if (open.length === 0) break;
      this.move(pickAction(this.progress, this.model, open, this.state));
    }
  }

  /**
   * Takes one action, and tells of it. Gives whether the state changed.
   * @param {number} id @param {number} [fixed] Its outcome, if that is not up to the dice.
   */
  move(id, fixed) {
    const { model, progress } = this;
    const action = model.actions[id];
    const before = this.state;
    const outcomes = outcomesOf(action, before);
    /** @type {Step[]} */
    const ran = [];
    const outcome = fixed ?? (outcomes.length ? pick(progress, outcomes, before) : 0);
    if (outcome in outcomes) progress.state = stateAfter(model, outcomes[outcome], before, ran);

    const hasMoved = before[this.room] !== this.state[this.room];
    const hasChanged = !isSameState(before, this.state);
    const namesake = namesakes(model, before, action.label).indexOf(id);
    progress.history?.push({ label: action.label, changed: hasChanged, ...(namesake > 0 && { namesake }), ...(outcome > 0 && { outcome }) });
    if (hasMoved) this.#enterRoom();
    const said = ran.flatMap(({ prose }) => (prose === undefined ? [] : [this.#tell(prose)])).filter(Boolean);
    progress.lines.push({ kind: action.automatic ? 'games' : 'yours', text: actionPhrase(model, id) });
    progress.lines.push(...said.map((text) => ({ kind: 'said', text })));
    const note = said.length || hasMoved ? '' : this.#changesSince(before);
    if (note || (!hasChanged && said.length === 0)) progress.lines.push({ kind: 'note', text: note || 'Nothing happens.' });
    return hasChanged;
  }

  /** For a move that has no prose. @param {State} before */
  #changesSince(before) {
    /** @param {State} state */
    const carried = (state) => thingsIn(this.model, state).carried.map((thing) => plainName(this.model.variables[thing].name));
    const [had, has] = [before, this.state].map((state) => (this.room < 0 ? factsIn(this.model, state) : carried(state)));
    const [gain, loss] = this.room < 0 ? ['Now', 'No longer'] : ['Taken', 'Given up'];
    /** @param {string} heading @param {string[]} all @param {string[]} but */
    const list = (heading, all, but) => {
      const items = all.filter((item) => !but.includes(item));
      return items.length ? `${heading}: ${items.join(', ')}. ` : '';
    };
    return (list(gain, has, had) + list(loss, had, has)).trim();
  }

  #enterRoom() {
    if (this.room < 0) return;
    const room = this.state[this.room];
    const description = this.model.rooms[room]?.description ?? null;
    this.progress.description = description === null ? '' : this.#tell(description);
    if (!this.progress.visited.includes(room)) this.progress.visited.push(room);
  }

  /** @param {number} id */
  #tell(id) {
    const { first, later } = this.model.prose[id];
    if (this.progress.told.includes(id)) return later ?? first;
    this.progress.told.push(id);
    return first;
  }
}

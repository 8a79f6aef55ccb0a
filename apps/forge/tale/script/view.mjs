// Shows a game and the saved ones, and turns clicks and keys into turns.
import { drawScene, sceneFor } from './art.mjs';
import { counted } from './checks.mjs';
import { byId, element, paragraphs } from './dom.mjs';
import { domainOf, endingOf, legalActions } from './interpreter.mjs';
import { Layout } from './layout.mjs';
import { actionPhrase, factsIn, plainName, roomName, roomVariable } from './wording.mjs';

/** @import { Game } from './game.mjs' */
/** @import { Ending, Model, State } from './interpreter.mjs' */
/** @import { Exit, Thing } from './layout.mjs' */
/** @import { SavedGame } from './save.mjs' */

/** @param {Thing} thing */
const thingKey = ({ thing, isCarried }) => `${isCarried ? 'carried' : 'here'}-${thing}`;

/** Fills a group of controls, and hides it if it is empty. @param {string} id @param {Node[]} children */
function fillGroup(id, children) {
  byId(id).hidden = children.length === 0;
  byId(id).lastElementChild?.replaceChildren(...children);
}

/** @param {Model} model @param {Ending | undefined} ending */
function closingWords(model, ending) {
  if (!ending) return ['Nothing more can happen', 'Stopped'];
  if (model.endings_are_neutral) return ['The End', 'Ended'];
  return ending.won ? ['You have won', 'Won'] : ['You have lost', 'Lost'];
}

/** For a player who has just taken the game up. @param {Model} model @param {SavedGame} game */
export function welcomeBack(model, { save, restored: { progress, rules, obstacle } }) {
  if (obstacle !== undefined) {
    const action = model.actions.findIndex(({ label }) => label === obstacle);
    return (
      `The tale has changed since you saved. ${progress.moves} of your ${counted(save.progress.moves, 'move')} could be played again: ` +
      `the next, “${action < 0 ? obstacle : actionPhrase(model, action)}”, no longer works. The old save is kept.`
    );
  }
  if (rules === 'changed') return 'The tale has changed since you saved. All of your moves could be played again. The old save is kept.';
  if (rules === 'unknown') return 'The tale has changed since you saved. Your game goes on from the point that fits your save. The old save is kept.';
  return endingOf(model, progress.state) ? '' : 'You are back where you left off.';
}

/** @param {Model} model @param {SavedGame} game @param {() => void} onPress */
export function savedGameRow(model, { save, ownership, restored: { progress, obstacle } }, onPress) {
  const room = progress.state[roomVariable(model)];
  const moves = counted(save.progress.moves, 'move');
  const details = [
    save.time ? new Date(save.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '',
    obstacle === undefined ? '' : `${progress.moves} can be played in this version`,
    ownership === 'own' ? '' : 'perhaps of another tale',
  ];
  const button = element(
    'button',
    { type: 'button' },
    room === undefined ? moves : `${moves} · ${roomName(model, room)}`,
    element('small', {}, details.filter(Boolean).join(' · ')),
  );
  button.onclick = onPress;
  return element('li', {}, button);
}

export class View {
  /** The key of the thing whose verbs are shown. */
  #chosen = '';
  /** @type {number | undefined} */
  #drawnRoom = -1;

  /**
   * @param {Model} model @param {string} title @param {Game} game
   * @param {{onTurn: (action: number | null) => void, onTouch: () => void}} listener Hears each turn, and first each use of a control.
   */
  constructor(model, title, game, listener) {
    this.model = model;
    this.title = title;
    this.game = game;
    this.listener = listener;
    this.layout = new Layout(model);
    byId('controls').addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** An art key that is not known gets the neutral scene. A room without one is drawn by its name. @param {State} state */
  sceneOf(state) {
    const room = this.model.rooms[state[this.layout.room]];
    if (!room) return drawScene(-1, this.title);
    const name = roomName(this.model, state[this.layout.room]);
    // A "room" of a cave has no window.
    const clues = [name.replace(/\b(room|chamber)\b/gi, ''), room.region, this.title, name];
    return drawScene(sceneFor(room.art ? [room.art] : clues), name);
  }

  /** Shows the game as it is after a turn. */
  show() {
    this.#showScene();
    this.#showProse();
    this.#showStatus();
    this.#showControls();
  }

  /** A line from the page, and not from the world. An empty one clears it. @param {string} text */
  remark(text) {
    byId('remark').textContent = text;
  }

  /** Makes the control for an action glow, or that for the game's turn, or none. @param {number | null | undefined} action */
  spotlight(action) {
    document.querySelector('.glowing')?.classList.remove('glowing');
    if (action === undefined) return;
    const owner = this.layout.controls(this.game.state).things.find(({ verbs }) => action !== null && verbs.includes(action));
    this.#choose(owner ? thingKey(owner) : '');
    const control = this.#control(`do-${action}`);
    control?.classList.add('glowing');
    control?.scrollIntoView({ block: 'nearest' });
  }

  /** @param {string} key @returns {HTMLElement | null} */
  #control(key) {
    return byId('controls').querySelector(`[data-key="${key}"]`);
  }

  #showScene() {
    const { state } = this.game;
    const room = state[this.layout.room];
    if (room === this.#drawnRoom) return;
    this.#drawnRoom = room;
    this.#chosen = '';
    byId('art').innerHTML = this.sceneOf(state);
    byId('place').textContent = room === undefined ? this.title : roomName(this.model, room);
  }

  #showProse() {
    const { description, lines, state, moves } = this.game.progress;
    // A screen reader reads out whatever is replaced.
    const told = paragraphs(description);
    if (byId('description').textContent !== told.map((part) => part.textContent).join('')) byId('description').replaceChildren(...told);
    byId('events').replaceChildren(...lines.flatMap(({ kind, text }) => paragraphs(text, kind)));

    const ending = endingOf(this.model, state);
    const isOver = ending !== undefined || legalActions(this.model, state).length === 0;
    byId('ending').hidden = !isOver;
    byId('game').dataset.ending = ending ? (ending.won ? 'won' : 'lost') : '';
    if (!isOver) return;
    const [heading, verb] = closingWords(this.model, ending);
    byId('ending-title').textContent = ending?.title || heading;
    byId('ending-text').replaceChildren(...paragraphs(ending?.text ?? ''));
    byId('ending-count').textContent = `${verb} after ${counted(moves, 'move')}`;
  }

  #showStatus() {
    const { model } = this;
    const { state } = this.game;
    /** @param {number} id */
    const readout = (id) => {
      const { name, is_gauge } = model.variables[id];
      const label = name.match(/^the tracker ('.*')$/)?.[1] ?? name.replace(/^the count of /, '');
      const domain = domainOf(model, id);
      const meter = is_gauge ? element('meter', { max: `${domain.length - 1}`, value: `${state[id]}`, 'aria-label': name }) : '';
      return element('li', {}, element('span', {}, plainName(label)), element('b', {}, domain[state[id]].name), meter);
    };
    const [chief, lesser] = this.layout.readouts;
    fillGroup('gauges', chief.map(readout));
    fillGroup('counts', lesser.filter((id) => state[id] > 0).map(readout));
    const facts = factsIn(model, state).map((fact) => element('li', {}, fact));
    fillGroup('facts', facts);
  }

  /** @param {string} key @param {() => void} onPress @param {Record<string, string>} attributes @param {(Node | string)[]} children */
  #button(key, onPress, attributes, ...children) {
    const button = element('button', { type: 'button', 'data-key': key, ...attributes }, ...children);
    button.onclick = () => {
      this.listener.onTouch();
      onPress();
    };
    return button;
  }

  /** @param {number | null} action @param {number} [thing] The one that is chosen. */
  #actionButton(action, thing) {
    const press = () => this.listener.onTurn(action);
    if (action === null) return this.#button('do-null', press, {}, 'Go on');
    const attributes = { 'data-action': this.model.actions[action].label };
    return this.#button(`do-${action}`, press, attributes, actionPhrase(this.model, action, thing));
  }

  /** @param {Exit} exit */
  #exitButton({ action, word, isOpen, to, reason }) {
    const isKnown = to !== undefined && this.game.progress.visited.includes(to);
    const aside = isOpen ? (isKnown ? roomName(this.model, to) : '') : 'barred';
    const press = () => {
      this.listener.onTurn(action);
      const { lines } = this.game.progress;
      if (isOpen || lines[1]?.kind !== 'note') return;
      lines[1] = { kind: 'note', text: reason };
      this.#showProse();
    };
    const attributes = { 'data-action': this.model.actions[action].label, ...(!isOpen && { class: 'barred', title: reason }) };
    return this.#button(`do-${action}`, press, attributes, word, ' ', aside && element('small', {}, aside));
  }

  /** @param {Thing} thing */
  #thingButton(thing) {
    const { variables } = this.model;
    const { id, name, role } = variables[thing.thing];
    const key = thingKey(thing);
    // A variable with the thing's name is its condition: the lamp is on.
    const condition = role === 'place' ? variables.findIndex((other) => other.role === 'choice' && other.name === name) : -1;
    const aside = condition < 0 ? '' : element('small', {}, domainOf(this.model, condition)[this.game.state[condition]].name);
    const press = () => {
      this.#choose(this.#chosen === key ? '' : key);
      byId('verbs').querySelector('button')?.focus();
    };
    const attributes = { 'data-thing': id, 'aria-expanded': `${this.#chosen === key}`, 'aria-controls': 'verbs' };
    return this.#button(key, press, attributes, plainName(name), ' ', aside);
  }

  /** @param {string} key */
  #choose(key) {
    this.#chosen = key;
    this.#showControls();
  }

  #showControls() {
    const panel = byId('controls');
    const focused = /** @type {HTMLElement | null} */ (panel.querySelector('button:focus'));
    const group = focused?.closest('section');
    const { exits, things, others, isGamesTurn } = this.layout.controls(this.game.state);
    // A thing stays chosen when it is taken or dropped.
    const chosen =
      things.find((thing) => thingKey(thing) === this.#chosen) ?? things.find(({ thing }) => this.#chosen.endsWith(`-${thing}`));
    this.#chosen = chosen ? thingKey(chosen) : '';
    const isOver = endingOf(this.model, this.game.state) !== undefined;

    const ways = exits.map((exit) => this.#exitButton(exit));
    fillGroup('exits', ways);
    /** @param {boolean} isCarried */
    const thingButtons = (isCarried) => things.filter((thing) => thing.isCarried === isCarried).map((thing) => this.#thingButton(thing));
    fillGroup('here', isOver ? [] : thingButtons(false));
    const carried = thingButtons(true);
    if (isOver) for (const button of carried) button.setAttribute('disabled', '');
    fillGroup('carried', carried.length || !this.layout.hasThings ? carried : [element('p', {}, 'Nothing.')]);
    const verbs = chosen?.verbs.map((action) => this.#actionButton(action, chosen.thing)) ?? [];
    const hint = element('p', {}, chosen ? 'Nothing can be done with it now.' : 'Choose a thing to act on.');
    fillGroup('verbs', isOver || things.length === 0 ? [] : verbs.length ? verbs : [hint]);
    byId('verbs-title').textContent = chosen ? plainName(this.model.variables[chosen.thing].name) : 'Do';
    const rest = (isGamesTurn ? [null] : others).map((action) => this.#actionButton(action));
    fillGroup('others', rest);

    if (!focused) return;
    const toFocus =
      this.#control(focused.dataset.key ?? '') ??
      group?.querySelector('button') ??
      this.#control(this.#chosen) ??
      panel.querySelector('button');
    toFocus?.focus({ preventScroll: true });
  }

  /** Arrows move among the controls, and Escape puts a thing's verbs away. @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === 'Escape' && this.#chosen) {
      const key = this.#chosen;
      this.#choose('');
      this.#control(key)?.focus();
    }
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const buttons = [...byId('controls').querySelectorAll('button')];
    buttons.at((buttons.findIndex((button) => button === event.target) + step) % buttons.length)?.focus();
  }
}

// Sorts a model's actions into exits, things' verbs and the rest, and its variables into what is worth showing.
import { domainOf, endingOf, holds, legalActions, outcomesOf, stateAfter } from './interpreter.mjs';
import { roomVariable, thingsIn } from './wording.mjs';

/** @import { Action, Model, State, Step } from './interpreter.mjs' */
/**
 * @typedef {{action: number, word: string, isOpen: boolean, to: number | undefined, reason: string}} Exit
 * @typedef {{thing: number, isCarried: boolean, verbs: number[]}} Thing
 * @typedef {object} Controls Every legal action is among these, unless it is the game's turn.
 * @property {Exit[]} exits
 * @property {Thing[]} things
 * @property {number[]} others
 * @property {boolean} isGamesTurn
 */

const MOST_COUNTERS_SHOWN = 4;

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? /** @type {string[]} */ ([]);

/** The actions from which the game picks, if the player has none. @param {Model} model @param {State} state */
export function gamesActions(model, state) {
  const legal = legalActions(model, state);
  return legal.every((action) => model.actions[action].automatic) ? legal : [];
}

export class Layout {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.room = roomVariable(model);
    this.hasThings = model.variables.some(({ role }) => role === 'place' || role === 'hand');
    this.subjects = model.actions.map((action) => this.#thingsOf(action));
    // A direction that leads away from one room is an exit wherever it is offered, though here it may lead to a fall.
    const isTried = model.actions.map((action, id) => this.subjects[id].length === 0 && this.#isDirection(action));
    const directions = new Set(model.actions.filter((action, id) => isTried[id] && this.#leadsAway(action)).map(({ label }) => label));
    this.isExit = model.actions.map(({ label }, id) => isTried[id] && directions.has(label));
    this.readouts = this.#readouts();
  }

  /** The things that an action is about: its object and tool, or else those that it touches and its label names. @param {Action} action */
  #thingsOf(action) {
    const { variables } = this.model;
    /** @param {{variable?: number}[]} parts */
    const thingsAmong = (parts) => {
      const ids = parts.flatMap(({ variable }) => (variable === undefined ? [] : [variables[variable].thing ?? variable]));
      return [...new Set(ids)].filter((id) => ['place', 'hand'].includes(variables[id].role));
    };
    if (action.object !== null) return thingsAmong([{ variable: action.object }, ...action.offered]);
    const nouns = wordsOf(action.label).slice(1);
    if (action.automatic || nouns.length === 0 || action.label.startsWith('go ')) return [];
    const touched = thingsAmong([...action.offered, ...action.cases.flatMap((one) => [...one.when, ...(one.outcomes[0]?.steps ?? [])])]);
    const named = touched.filter((id) => wordsOf(`${variables[id].id} ${variables[id].name}`).some((word) => nouns.includes(word)));
    return named.length ? named : thingsAmong(action.offered);
  }

  /** Whether it is a bare word, tied to a room, that waits for nothing to happen first. @param {Action} action */
  #isDirection(action) {
    return (
      !action.automatic &&
      /^(go .*|\S+)$/s.test(action.label) &&
      action.offered.some((test) => test.variable === this.room && !test.negated) &&
      action.offered.every((test) => test.variable === this.room || test.values.includes(this.model.start[test.variable]) !== test.negated)
    );
  }

  /** @param {Action} action */
  #leadsAway(action) {
    /** @param {Step} step */
    const walks = (step) => step.variable === this.room && step.when.length === 0;
    return action.cases.some((option) => !option.detour && option.outcomes.some((outcome) => outcome.steps.some(walks)));
  }

  /** The variables whose values a player should see: first those always in sight, and then those to be unfolded. */
  #readouts() {
    const { variables, actions } = this.model;
    const all = this.room < 0 ? [] : [...variables.keys()];
    const gauges = all.filter((id) => variables[id].is_gauge);
    // Among things, a variable is a puzzle's secret, unless it is the player's own.
    if (this.hasThings) return [[...gauges, ...all.filter((id) => variables[id].name.startsWith('your '))], []];
    // What most actions wait for only says whose turn it is.
    /** @param {number} id */
    const isTurnMarker = (id) => 2 * actions.filter(({ offered }) => offered.some((test) => test.variable === id)).length > actions.length;
    const trackers = all.filter((id) => variables[id].role === 'choice' && !isTurnMarker(id));
    const counters = all.filter((id) => variables[id].role === 'counter' && !gauges.includes(id) && domainOf(this.model, id).length > 1);
    return [[...gauges, ...counters.slice(0, MOST_COUNTERS_SHOWN), ...trackers], counters.slice(MOST_COUNTERS_SHOWN)];
  }

  /** Each outcome that the action could have now: the steps that would run, and the state. @param {number} action @param {State} state */
  #tryOut(action, state) {
    return outcomesOf(this.model.actions[action], state).map((outcome) => {
      const ran = /** @type {Step[]} */ ([]);
      return { ran, next: stateAfter(this.model, outcome, state, ran) };
    });
  }

  /** @param {number} action @param {State} state @returns {Exit} */
  #exit(action, state) {
    const { label } = this.model.actions[action];
    const results = this.#tryOut(action, state);
    const rooms = results.map(({ ran, next }) => (ran.some((step) => step.variable === this.room) ? next[this.room] : undefined));
    const said = results[0]?.ran.flatMap(({ prose }) => (prose === undefined ? [] : [this.model.prose[prose].first])) ?? [];
    return {
      action,
      word: label.replace(/^go /, ''),
      isOpen: rooms.some((room) => room !== undefined),
      to: new Set(rooms).size === 1 ? rooms[0] : undefined,
      reason: said[0] || 'The way is barred.',
    };
  }

  /** @param {State} state @returns {Controls} */
  controls(state) {
    const { model } = this;
    const isGamesTurn = gamesActions(model, state).length > 0;
    const isIdle = isGamesTurn || endingOf(model, state) !== undefined;
    const legal = isIdle ? [] : legalActions(model, state);
    const offered = isIdle ? [] : [...model.actions.keys()].filter((id) => holds(model.actions[id].offered, state));
    const exits = offered.filter((id) => this.isExit[id]).map((id) => this.#exit(id, state));

    /** @param {number} id */
    const hasAnswer = (id) => legal.includes(id) || this.#tryOut(id, state)[0]?.ran.some((step) => step.prose !== undefined);
    /** @param {number} thing @param {boolean} isCarried */
    const withVerbs = (thing, isCarried) => ({
      thing,
      isCarried,
      verbs: offered.filter((id) => this.subjects[id].includes(thing) && hasAnswer(id)),
    });
    const { here, carried } = thingsIn(model, state);
    const things = [...here.map((thing) => withVerbs(thing, false)), ...carried.map((thing) => withVerbs(thing, true))];
    const others = legal.filter((id) => !this.isExit[id] && !things.some(({ verbs }) => verbs.includes(id)));
    return { exits, things, others, isGamesTurn };
  }
}

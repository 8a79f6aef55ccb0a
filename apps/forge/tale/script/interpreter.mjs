// What a model means: the twin of worlds/model/interpreter.cpp. It is pure, and knows nothing of a page.
// docs/reference/model.md gives the model's fields. Actions, variables and values are named by position.

/**
 * @typedef {readonly number[]} State
 * @typedef {{variable: number, values: number[], same_as: number | null, negated: boolean}} Test
 * @typedef {{when: Test[], variable?: number, set?: number, copy?: number, add?: number, prose?: number}} Step
 * @typedef {{weight: number, weight_from: number | null}} Weighted
 * @typedef {Weighted & {steps: Step[]}} Outcome
 * @typedef {{when: Test[], outcomes: Outcome[], detour: string}} Case
 * @typedef {Weighted & {label: string, automatic: boolean, object: number | null, offered: Test[], cases: Case[]}} Action
 * @typedef {{id: string, won: boolean, when: Test[], title: string, text: string}} Ending
 * @typedef {{id: string, name: string, kind: string}} DomainValue
 * @typedef {{id: string, name: string, role: string, domain: number, is_gauge: boolean, thing?: number, room?: number}} Variable
 * @typedef {object} Model
 * @property {string} require
 * @property {DomainValue[][]} domains
 * @property {Variable[]} variables
 * @property {State} start
 * @property {Action[]} actions
 * @property {Step[]} after_move
 * @property {Ending[]} endings
 * @property {boolean} endings_are_neutral
 * @property {string[]} assumptions
 * @property {{first: string, later: string | null}[]} prose
 * @property {{art: string, description: number | null, region: string}[]} rooms
 * @typedef {{action: number, next: State}} Move
 */

/** @param {Model} model @param {number} variable */
export const domainOf = (model, variable) => model.domains[model.variables[variable].domain];

/** @param {Weighted} option @param {State} state */
export const weightIn = (option, state) => (option.weight_from === null ? option.weight : state[option.weight_from]);

/** @param {State} a @param {State} b */
export const isSameState = (a, b) => a.every((value, i) => value === b[i]);

/** @param {Test[]} condition @param {State} state */
export function holds(condition, state) {
  for (const test of condition) {
    const value = state[test.variable];
    const matches = test.values.includes(value) || (test.same_as !== null && value === state[test.same_as]);
    if (matches === test.negated) return false;
  }
  return true;
}

/** @param {Model} model @param {State} state */
export const endingOf = (model, state) => model.endings.find((ending) => holds(ending.when, state));

/** @param {Model} model @param {State} state */
export const isWin = (model, state) => endingOf(model, state)?.won ?? false;

/** @param {Action} action @param {State} state */
export const caseTaken = (action, state) =>
  holds(action.offered, state) ? action.cases.find((option) => holds(option.when, state)) : undefined;

/** The outcomes that can happen. @param {Action} action @param {State} state */
export const outcomesOf = (action, state) => caseTaken(action, state)?.outcomes.filter((one) => weightIn(one, state) > 0) ?? [];

/**
 * @param {Model} model @param {Outcome} outcome @param {State} state
 * @param {Step[]} [ran] Gets the steps whose turn came and whose condition held.
 * @returns {State}
 */
export function stateAfter(model, outcome, state, ran) {
  const next = state.slice();
  for (const steps of [outcome.steps, model.after_move]) {
    for (const step of steps) {
      if (!holds(step.when, next)) continue;
      ran?.push(step);
      const { variable } = step;
      if (variable === undefined) continue;
      if (step.set !== undefined) next[variable] = step.set;
      else if (step.copy !== undefined) next[variable] = next[step.copy];
      else next[variable] = Math.max(0, Math.min(next[variable] + (step.add ?? 0), domainOf(model, variable).length - 1));
    }
  }
  return next;
}

/** The distinct other states that an action can lead to. @param {Model} model @param {State} state @param {number} action */
export function resultsOf(model, state, action) {
  /** @type {State[]} */
  const results = [];
  for (const outcome of outcomesOf(model.actions[action], state)) {
    const next = stateAfter(model, outcome, state);
    if (!isSameState(next, state) && !results.some((known) => isSameState(known, next))) results.push(next);
  }
  return results;
}

/** Every edge from a state. @param {Model} model @param {State} state */
export function movesFrom(model, state) {
  /** @type {Move[]} */
  const moves = [];
  if (endingOf(model, state)) return moves;
  for (let action = 0; action < model.actions.length; ++action) {
    if (!holds(model.actions[action].offered, state)) continue;
    for (const next of resultsOf(model, state, action)) moves.push({ action, next });
  }
  return moves;
}

/** The actions that can change the state, the game's own included. @param {Model} model @param {State} state */
export const legalActions = (model, state) => [...new Set(movesFrom(model, state).map((move) => move.action))];

/**
 * The state after an action, which is `state` itself if the action does not apply.
 * @param {Model} model @param {State} state @param {number} action
 * @param {number} result Which of its results, where chance gives it several.
 */
export const apply = (model, state, action, result = 0) =>
  (endingOf(model, state) ? undefined : resultsOf(model, state, action)[result]) ?? state;

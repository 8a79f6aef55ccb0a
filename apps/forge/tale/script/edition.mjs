// Tells one edition of a tale from another, and a change of wording from a change of rules.

/** @import { Action, Model, Step } from './interpreter.mjs' */
/** @typedef {{rules: string, text: string}} Edition Hashes of what decides the play, and of that with all its words. */

/** Two lanes of FNV-1a, with different multipliers. @param {unknown} data */
function hashOf(data) {
  const text = JSON.stringify(data);
  let [high, low] = [0x811c9dc5, 0x811c9dc5];
  for (let i = 0; i < text.length; ++i) {
    high = Math.imul(high ^ text.charCodeAt(i), 0x01000193);
    low = Math.imul(low ^ text.charCodeAt(i), 0x5bd1e995);
  }
  return [high, low].map((lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
}

/** @param {Step[]} steps */
const effectsAmong = (steps) => steps.filter((step) => step.variable !== undefined);

/** An action's cases, less those that are there only to say something. @param {Action} action */
function decidingCases({ cases }) {
  const kept = [];
  let next = { when: /** @type {string[]} */ ([]), effects: '' };
  for (const option of cases.slice().reverse()) {
    const outcomes = option.outcomes.map((outcome) => ({ ...outcome, steps: effectsAmong(outcome.steps) }));
    const effects = outcomes.some(({ steps }) => steps.length > 0) ? JSON.stringify(outcomes) : '';
    const when = option.when.map((test) => JSON.stringify(test));
    // Without it, the next case would be taken and do the same.
    if (effects === next.effects && next.when.every((test, i) => test === when[i])) continue;
    kept.push((next = { when, effects }));
  }
  return kept;
}

/** @param {Model} model @returns {Edition} */
export function editionOf(model) {
  const rules = [
    model.domains.map((domain) => domain.map(({ id }) => id)),
    model.variables.map(({ id, domain }) => [id, domain]),
    model.start,
    model.actions.map((action) => ({ ...action, cases: decidingCases(action) })).filter(({ cases }) => cases.length > 0),
    effectsAmong(model.after_move),
    model.endings.map(({ won, when }) => [won, when]),
  ];
  return { rules: hashOf(rules), text: hashOf(model) };
}

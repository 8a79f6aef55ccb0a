// Seeded chance. The generator's state is one number, so that a save can hold it.
import { weightIn } from './interpreter.mjs';

/** @import { Model, State, Weighted } from './interpreter.mjs' */

/** From 0 up to 1: a Weyl sequence through MurmurHash3's finaliser. @param {{dice: number}} generator */
function roll(generator) {
  let bits = (generator.dice = (generator.dice + 0x9e3779b9) >>> 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** A position in `options`, by their weights; evenly if none has any. @param {{dice: number}} generator @param {Weighted[]} options @param {State} state */
export function pick(generator, options, state) {
  if (options.length === 1) return 0;
  const weights = options.map((option) => weightIn(option, state));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let left = Math.floor(roll(generator) * (total || options.length));
  return total ? weights.findIndex((weight) => (left -= weight) < 0) : left;
}

/** One of `actions`, by their weights. @param {{dice: number}} generator @param {Model} model @param {number[]} actions @param {State} state */
export function pickAction(generator, model, actions, state) {
  const options = actions.map((id) => model.actions[id]);
  return actions[pick(generator, options, state)];
}

// A state and an action in words.
import { domainOf, endingOf, legalActions } from './interpreter.mjs';

/** @import { Model, State } from './interpreter.mjs' */

/** A name as a label: "lamp" of "the lamp", and "ice hook" of "'ice-hook'". @param {string} name */
export const plainName = (name) => (/^'[^]*'$/.test(name) ? name.slice(1, -1).replace(/[-_]/g, ' ') : name.replace(/^the /, ''));

/** The variable that says where the player is, or -1 in a world of facts. @param {Model} model */
export const roomVariable = (model) => (model.rooms.length ? model.variables.findIndex((one) => one.role === 'room') : -1);

/** Without the id that tells two rooms of one name apart in a report. @param {Model} model @param {number} room */
export function roomName(model, room) {
  const { id, name } = domainOf(model, roomVariable(model))[room];
  return name.replace(` (${id})`, '');
}

/** The things that lie in the player's room, and those that are carried. @param {Model} model @param {State} state */
export function thingsIn(model, state) {
  const room = state[roomVariable(model)];
  /** @type {number[]} */
  const here = [];
  /** @type {number[]} */
  const carried = [];
  model.variables.forEach((variable, id) => {
    if (domainOf(model, id)[state[id]].kind === 'carried') carried.push(id);
    else if (variable.role === 'place' && state[id] === room) here.push(id);
    else if (variable.thing !== undefined && variable.room === room && state[id] > 0) here.push(variable.thing);
  });
  return { here, carried };
}

/** What holds, in a world of facts. @param {Model} model @param {State} state */
export function factsIn(model, state) {
  if (roomVariable(model) >= 0) return [];
  return model.variables.flatMap((variable, id) => {
    const value = domainOf(model, id)[state[id]];
    if (variable.role !== 'fact') return value.kind === 'plain' ? [value.id] : [];
    return state[id] === 0 ? [] : [state[id] === 1 ? variable.id : `${variable.id} ×${state[id]}`];
  });
}

/**
 * An action's label with its things' names for their ids: "use the oil on the lantern".
 * @param {Model} model @param {number} action @param {number} [understood] A thing that goes without saying.
 */
export function actionPhrase(model, action, understood) {
  const { label, object } = model.actions[action];
  if (object === null) return label;
  const { id, name } = model.variables[object];
  if (!label.endsWith(` ${id}`)) return label;
  const verb = label.slice(0, -id.length - 1);
  const tool = model.variables.find((thing) => thing.role === 'place' && verb === `use ${thing.id} on`);
  /** @param {string} words */
  const unquoted = (words) => (words.startsWith("'") ? plainName(words) : words);
  if (tool)
    return `use ${tool === model.variables[understood ?? -1] ? '' : `${unquoted(tool.name)} `}on ${object === understood ? 'it' : unquoted(name)}`;
  return object === understood ? verb : `${verb === 'look' ? 'look at' : verb} ${unquoted(name)}`;
}

/** A digest in plain text, for a bot. @param {Model} model @param {State} state */
export function describeForAgent(model, state) {
  /** @param {string} heading @param {string[]} items */
  const line = (heading, items) => (items.length ? [`${heading}: ${items.join(', ')}`] : []);
  /** @param {number[]} things */
  const names = (things) => things.map((thing) => plainName(model.variables[thing].name));
  const hasRooms = roomVariable(model) >= 0;
  const { here, carried } = thingsIn(model, state);
  const values = model.variables.flatMap(({ id, role }, variable) => {
    if (role === 'flag') return state[variable] ? [id] : [];
    return role === 'choice' || role === 'counter' ? [`${id} = ${domainOf(model, variable)[state[variable]].id}`] : [];
  });
  const labels = legalActions(model, state).map((action) => model.actions[action].label);
  const ending = endingOf(model, state);
  return [
    ...line('Room', hasRooms ? [roomName(model, state[roomVariable(model)])] : []),
    ...line('Here', names(here)),
    ...line('Carrying', names(carried)),
    ...line('Facts', hasRooms ? values : factsIn(model, state)),
    ...line('Ending', ending ? [`${ending.id} (${ending.won ? 'won' : 'lost'})`] : []),
    ...line('Actions', labels),
  ].join('\n');
}

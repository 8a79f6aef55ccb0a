// What the page says of saved games.
import { counted } from './checks.mjs';
import { element } from './dom.mjs';
import { endingOf } from './interpreter.mjs';
import { actionPhrase, roomName, roomVariable } from './wording.mjs';

/** @import { Model } from './interpreter.mjs' */
/** @import { SavedGame } from './save.mjs' */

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
export function savedGameRow(model, { save, kinship, restored: { progress, obstacle } }, onPress) {
  const room = progress.state[roomVariable(model)];
  const moves = counted(save.progress.moves, 'move');
  const details = [
    save.time ? new Date(save.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '',
    obstacle === undefined ? '' : `${progress.moves} can be played in this version`,
    kinship === 'own' ? '' : 'perhaps of another tale',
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

// Starts the page, and joins the game to its view, its save and its ghost.
import { showChip } from './chip.mjs';
import { byId, paragraphs } from './dom.mjs';
import { Game } from './game.mjs';
import { Ghost } from './ghost.mjs';
import { apply, endingOf, isWin, legalActions } from './interpreter.mjs';
import { Keeper } from './save.mjs';
import { search } from './solver.mjs';
import { atOnce } from './space.mjs';
import { View } from './view.mjs';
import { describeForAgent } from './wording.mjs';

/** @import { Stamp } from './checks.mjs' */
/** @import { Progress } from './game.mjs' */
/** @import { Model, State } from './interpreter.mjs' */
/** @typedef {{about: Record<'id' | 'title' | 'accent' | 'intro', string>, fingerprint: string, stamp: Stamp, model: Model}} Tale */

/** Uses the accent if it is a colour, made paler if it would not show on the dark page. @param {string} accent */
function useAccent(accent) {
  const pen = document.createElement('canvas').getContext('2d');
  if (!pen || !CSS.supports('color', accent)) return;
  pen.fillStyle = accent;
  const channels = /^#(..)(..)(..)$/
    .exec(pen.fillStyle)
    ?.slice(1)
    .map((digits) => parseInt(digits, 16));
  if (!channels) return;
  const [red, green, blue] = channels;
  const brightness = 0.21 * red + 0.72 * green + 0.07 * blue;
  const white = Math.max(0, (150 - brightness) / (256 - brightness));
  document.documentElement.style.setProperty('--accent', `rgb(${channels.map((one) => Math.round(one + (255 - one) * white))})`);
}

/** `#seed=7` in the address gives every new game the same luck. */
const newSeed = () => Number(/^#seed=(\d+)$/.exec(location.hash)?.[1] ?? crypto.getRandomValues(new Uint32Array(1))[0]);

/** @param {Tale} tale */
function startPage({ about, fingerprint, stamp, model }) {
  const keeper = new Keeper(model, about.id, fingerprint);
  const game = Game.begin(model, 0);
  const view = new View(model, about.title, game, { onTurn: takeTurn, onTouch: () => ghost.stop() });
  const ghost = new Ghost(view, stamp, takeTurn);
  let hasWarnedOfStorage = false;

  function showAndKeep() {
    view.show();
    view.remark('');
    byId('auto').hidden = endingOf(model, game.state) !== undefined;
    if (isWin(model, game.state)) keeper.markWon();
    if (keeper.save(game.progress) || hasWarnedOfStorage) return;
    hasWarnedOfStorage = true;
    view.remark('This browser is not saving the game.');
  }

  /** @param {number | null} action */
  function takeTurn(action) {
    const room = byId('place').textContent;
    game.turn(action);
    showAndKeep();
    if (endingOf(model, game.state)) byId('ending').focus();
    else byId(room === byId('place').textContent ? 'events' : 'scene').scrollIntoView({ block: 'nearest' });
  }

  /** @param {boolean} isShown */
  function showCard(isShown) {
    byId('card').hidden = !isShown;
    byId('game').hidden = byId('tools').hidden = isShown;
    scrollTo(0, 0);
  }

  /** @param {Progress} progress */
  function enter(progress) {
    game.progress = progress;
    showCard(false);
    showAndKeep();
    byId('place').focus({ preventScroll: true });
  }

  function begin() {
    const fresh = Game.begin(model, newSeed());
    if (fresh.hasPlayer) fresh.turn(null);
    enter(fresh.progress);
  }

  // The game that was left can be had back until another begins.
  function startOver() {
    ghost.stop();
    keeper.forget();
    byId('resume').hidden = endingOf(model, game.state) !== undefined;
    byId('trouble').textContent = '';
    showCard(true);
    byId('begin').focus({ preventScroll: true });
  }

  useAccent(about.accent);
  byId('card-art').innerHTML = view.sceneOf(model.start);
  byId('intro').replaceChildren(...paragraphs(about.intro));
  byId('begin').onclick = begin;
  byId('resume').onclick = () => enter(game.progress);
  byId('restart').onclick = byId('again').onclick = startOver;
  byId('auto').onclick = () => ghost.toggle();
  byId('close').onclick = () => /** @type {HTMLDialogElement} */ (byId('proof')).close();
  addEventListener('keydown', (event) => event.key === 'Escape' && ghost.stop());

  keeper.markSeen();
  const { progress, trouble = '' } = keeper.load();
  byId('trouble').textContent = trouble;
  if (progress) {
    enter(progress);
    if (!endingOf(model, game.state)) view.remark('You are back where you left off.');
  } else {
    showCard(true);
    byId('begin').focus({ preventScroll: true });
  }

  // docs/forge.md promises these.
  return Object.freeze({
    model,
    checked: showChip(model, stamp),
    state: () => game.state.slice(),
    legalActions: (state = game.state) => legalActions(model, state),
    apply: (/** @type {State} */ state, /** @type {number} */ action, result = 0) => apply(model, state, action, result),
    isWin: (state = game.state) => isWin(model, state),
    solve: (state = game.state) => atOnce(search(model, state, stamp)),
    describeForAgent: (state = game.state) => describeForAgent(model, state),
  });
}

Object.assign(globalThis, { clew: startPage(JSON.parse(byId('tale').textContent ?? '')) });

// Starts the page, and joins the game to its view, its save and its ghost.
import { showChip } from './chip.mjs';
import { byId, dialogOf, ignoreDoubleClicks, paragraphs } from './dom.mjs';
import { editionOf } from './edition.mjs';
import { Game } from './game.mjs';
import { Ghost } from './ghost.mjs';
import { apply, endingOf, isWin, legalActions } from './interpreter.mjs';
import { SaveStore } from './save.mjs';
import { search } from './solver.mjs';
import { atOnce } from './space.mjs';
import { savedGameRow, View, welcomeBack } from './view.mjs';
import { describeForAgent } from './wording.mjs';

/** @import { Stamp } from './checks.mjs' */
/** @import { Progress } from './game.mjs' */
/** @import { Model, State } from './interpreter.mjs' */
/** @import { SavedGame } from './save.mjs' */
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
  const path = location.pathname.replace(/\/index\.html$/, '/');
  const store = new SaveStore({ model, fingerprint, edition: editionOf(model) }, { id: about.id, title: about.title, path });
  const game = Game.begin(model, 0);
  const view = new View(model, about.title, game, { onTurn: takeTurn, onTouch: () => ghost.stop() });
  const ghost = new Ghost(view, stamp, takeTurn);
  let hasWarnedOfStorage = false;

  function showGame() {
    view.show();
    view.remark('');
    byId('auto').hidden = endingOf(model, game.state) !== undefined;
    if (isWin(model, game.state)) store.markWon();
  }

  function listOtherGames() {
    const others = store.others(byId('game').hidden && byId('resume').hidden ? null : game.progress);
    byId('saves').hidden = byId('games').hidden = others.length === 0;
    byId('saves').lastElementChild?.replaceChildren(...others.map((other) => savedGameRow(model, other, () => takeUp(other))));
  }

  function autosave() {
    const isKept = store.save(game.progress);
    listOtherGames();
    if (!isKept && !hasWarnedOfStorage) view.remark('This browser is not saving the game.');
    hasWarnedOfStorage = !isKept;
  }

  /** @param {number | null} action */
  function takeTurn(action) {
    const room = byId('place').textContent;
    game.turn(action);
    showGame();
    autosave();
    if (endingOf(model, game.state)) byId('ending').focus();
    else byId(room === byId('place').textContent ? 'events' : 'scene').scrollIntoView({ block: 'nearest' });
  }

  /** @param {boolean} isShown */
  function showCard(isShown) {
    byId('card').hidden = !isShown;
    byId('game').hidden = byId('tools').hidden = isShown;
    listOtherGames();
    scrollTo(0, 0);
    if (isShown) byId('begin').focus({ preventScroll: true });
  }

  /** @param {Progress} progress */
  function enter(progress) {
    game.progress = progress;
    showCard(false);
    showGame();
    byId('place').focus({ preventScroll: true });
  }

  function begin() {
    const fresh = Game.begin(model, newSeed());
    if (fresh.hasPlayer) fresh.turn(null);
    enter(fresh.progress);
    autosave();
  }

  function resume() {
    enter(game.progress);
    autosave();
  }

  /** @param {SavedGame} saved */
  function takeUp(saved) {
    enter(store.takeUp(saved));
    view.remark(welcomeBack(model, saved));
  }

  /** @param {boolean} canReturn */
  function leave(canReturn) {
    ghost.stop();
    byId('resume').hidden = !canReturn;
    byId('trouble').textContent = '';
    showCard(true);
  }

  // The game that was left can be had back until another begins.
  function startOver() {
    dialogOf('ask').close();
    store.forget();
    leave(endingOf(model, game.state) === undefined);
  }

  function askToStartOver() {
    ghost.stop();
    if (endingOf(model, game.state)) startOver();
    else dialogOf('ask').showModal();
  }

  /** @param {StorageEvent} event */
  function onOtherTabSaving({ key }) {
    // Without a key, the player has cleared the site's data.
    if (key !== null && store.rescue()) view.remark('This game is open in another tab too. From here on, each tab saves its own.');
    listOtherGames();
  }

  useAccent(about.accent);
  byId('card-art').innerHTML = view.sceneOf(model.start);
  byId('intro').replaceChildren(...paragraphs(about.intro));
  byId('begin').onclick = begin;
  byId('resume').onclick = resume;
  byId('games').onclick = () => leave(true);
  byId('restart').onclick = askToStartOver;
  byId('ask-yes').onclick = byId('again').onclick = startOver;
  byId('ask-no').onclick = () => dialogOf('ask').close();
  byId('auto').onclick = () => ghost.toggle();
  byId('close').onclick = () => dialogOf('proof').close();
  addEventListener('keydown', (event) => event.key === 'Escape' && ghost.stop());
  addEventListener('storage', onOtherTabSaving);
  ignoreDoubleClicks();

  store.markSeen();
  const { game: saved, trouble = '' } = store.load();
  byId('trouble').textContent = trouble;
  if (saved) takeUp(saved);
  else showCard(true);

  // docs/reference/page.md promises these.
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

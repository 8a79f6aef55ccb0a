// Plays forged pages in Chromium.
/* global document, localStorage, window */
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { PROVED, SCENARIO, SOFTLOCK } = require('./paths');
const { asFile, clickOn, clickThrough, controlsFor, launch, startOver, stateOf, stored } = require('./tale_player');
const { FOLDER, clew, dataOf, example, forge, scratch } = require('./tales');

const TALE = forge(PROVED, '--back-link', 'index.html', '--back-label', 'the shelf');
const { id: ID } = dataOf(TALE).about;
const SAVE = `ws:save:${ID}`;
const WIN = JSON.parse(clew('solve', PROVED, '--json', '-')).win_path;
const PHASE = 2000;

// One tab serves all the tests, since a new one costs more than most of them do.
let browser;
let tab;
const trouble = [];
const server = http.createServer((request, response) =>
  response.writeHead(200, { 'content-type': 'text/html' }).end(fs.readFileSync(path.join(FOLDER, path.basename(request.url)))),
);
before(async () => {
  browser = await launch();
  tab = await browser.newPage({ reducedMotion: 'reduce' });
  tab.on('console', (message) => trouble.push(message.text()));
  tab.on('pageerror', (error) => trouble.push(error.message));
  tab.on('dialog', (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  tab.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
  await tab.clock.install({ time: 0 });
  await tab.clock.pauseAt(1e9);
  await tab.addInitScript(() => {
    const refuse = () => {
      throw new DOMException('Storage is off', 'SecurityError');
    };
    if (window.location.hash === '#no-storage') Object.defineProperty(window, 'localStorage', { get: refuse });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
});
after(async () => {
  await browser.close();
  server.close();
});
const served = (file) => `http://127.0.0.1:${server.address().port}/${path.basename(file)}`;

/** Runs `use` on a page with empty storage, whose timers stand still. It must log nothing and ask for nothing. */
async function withPage(url, use, viewport = { width: 800, height: 600 }) {
  await tab.setViewportSize(viewport);
  await tab.goto(url);
  try {
    await use(tab);
    assert.deepEqual(trouble, []);
  } finally {
    trouble.length = 0;
    await tab.evaluate(() => window.location.hash === '#no-storage' || localStorage.clear());
  }
}

const phaseIs = (page, phase) => page.waitForSelector(`#auto[data-phase=${phase}]`, { state: 'attached' });
const chipOf = async (page) => [await page.innerText('#chip:enabled'), await page.getAttribute('#chip', 'class')];

async function pressThrough(page, labels) {
  for (const label of labels) {
    for (const control of await controlsFor(page, label)) {
      const distance = await page.evaluate((selector) => {
        const stops = [...document.querySelectorAll('#place, #controls button')];
        return stops.includes(document.activeElement)
          ? stops.indexOf(document.querySelector(selector)) - stops.indexOf(document.activeElement)
          : null;
      }, control);
      assert.notEqual(distance, null, `the focus was lost before '${label}'`);
      for (let i = 0; i < Math.abs(distance); ++i) await page.keyboard.press(distance > 0 ? 'Tab' : 'ArrowLeft');
      await page.keyboard.press('Enter');
    }
  }
}

for (const [origin, urlOf] of [
  ['a file', asFile],
  ['a server', served],
]) {
  test(`from ${origin}, a tale is won by clicks, across a reload`, () =>
    withPage(urlOf(TALE), async (page) => {
      assert.deepEqual(await chipOf(page), [`Lantern verified — 5/5 ✓ · solved in ${WIN.length}`, 'green']);
      assert.equal(await page.getAttribute('[name=clew-chip]', 'content'), await page.innerText('#chip'));
      assert.ok(await stored(page, `ws:seen:${ID}`));
      await clickOn(page, '#begin');
      await clickThrough(page, WIN.slice(0, 5));
      const seen = () =>
        Promise.all([stateOf(page), ...['#place', '#description', '#events', '#carried'].map((part) => page.innerText(part))]);
      const left = await seen();
      await page.reload();
      assert.deepEqual(await seen(), left);
      assert.equal(await stored(page, `ws:flag:${ID}-won`), null);
      await clickThrough(page, WIN.slice(5));
      assert.match(await page.innerText('#ending'), new RegExp(`won after ${WIN.length} moves`, 'i'));

      await clickOn(page, '#restart');
      assert.deepEqual((await page.evaluate(() => Object.keys(localStorage))).sort(), [`ws:flag:${ID}-won`, `ws:seen:${ID}`]);
      assert.ok(await page.isVisible('#card'));
    }));

  test(`from ${origin}, a tale is won by keyboard alone`, () =>
    withPage(urlOf(TALE), async (page) => {
      await page.keyboard.press('Enter');
      await pressThrough(page, WIN);
      assert.deepEqual(await page.evaluate(() => [window.clew.isWin(), document.activeElement.id]), [true, 'ending']);
    }));

  test(`from ${origin}, "Let it play" stops in either phase, and finishes a game that was begun by hand`, () =>
    withPage(urlOf(TALE), async (page) => {
      await clickOn(page, '#begin');
      await clickThrough(page, ['go out']);
      const begun = await stateOf(page);
      const box = await page.locator('#auto').boundingBox();
      await clickOn(page, '#auto');
      await phaseIs(page, 'announce');
      assert.deepEqual([await page.locator('#auto').boundingBox(), await page.innerText('#auto')], [box, '■ Stop the play']);
      assert.match(await page.innerText('#remark'), new RegExp(await page.getAttribute('.glowing', 'data-action')));
      assert.deepEqual(await page.evaluate(() => document.getAnimations()), []);
      await page.clock.runFor(PHASE - 1);
      await clickOn(page, '#auto');
      await page.clock.runFor(3 * PHASE);
      assert.deepEqual([await stateOf(page), await page.locator('.glowing').count(), await page.innerText('#remark')], [begun, 0, '']);

      await clickOn(page, '#auto');
      await phaseIs(page, 'announce');
      await page.clock.runFor(PHASE);
      await phaseIs(page, 'act');
      const moved = await stateOf(page);
      assert.notDeepEqual(moved, begun);
      await clickOn(page, '#auto');
      await page.clock.runFor(3 * PHASE);
      assert.deepEqual([await stateOf(page), await page.getAttribute('#auto', 'data-phase')], [moved, 'idle']);

      const left = await page.evaluate(() => window.clew.solve().path.length);
      await clickOn(page, '#auto');
      await phaseIs(page, 'announce');
      await page.clock.runFor((2 * left - 1) * PHASE - 1);
      assert.equal(await page.isVisible('#ending'), false);
      await page.clock.runFor(1);
      assert.ok(await page.isVisible('#ending'));
      assert.equal(await stored(page, `ws:flag:${ID}-won`), '1');
    }));
}

test('a forced world has no green chip, gives the reason for a barred exit, and says when it is lost', () =>
  withPage(asFile(forge(SOFTLOCK, '--force')), async (page) => {
    assert.deepEqual(await chipOf(page), ['Not verified — 4/5', 'amber']);
    await clickOn(page, '#chip');
    assert.match(await page.innerText('#proof'), /15 states[^]*forged anyway[^]*✗\s*no-softlock\s*run in this page/);
    await page.keyboard.press('Escape');
    await clickOn(page, '#begin');
    const reason = await page.getAttribute('.barred', 'title');
    await clickOn(page, '.barred');
    assert.equal(await page.innerText('#events .said'), reason);
    await clickThrough(page, ['take boots', 'go across']);
    await clickOn(page, '#auto');
    await page.waitForSelector('#remark:has-text("can no longer be won")');
    await phaseIs(page, 'idle');
  }));

const cliff = (rooms) => ({
  start: 'top',
  win: { flag: 'won' },
  rooms: { top: { exits: { on: { to: 'home' } } }, home: { onEnter: { do: { win: true } } }, ...rooms },
});

test('the chip does not say "proved" of a world that fails a check', () =>
  withPage(asFile(forge(scratch('attic.json', JSON.stringify(cliff({ attic: {} }))), '--force')), async (page) => {
    assert.deepEqual(await chipOf(page), ['Not verified — 4/5', 'amber']);
    await clickOn(page, '#chip');
    assert.match(await page.innerText('#proof'), /verdict: failed/);
    assert.doesNotMatch(await page.innerText('body'), /proved/);
  }));

test('the chip says when a game that may be lost can also be ruined', async () => {
  const top = (to) => ({ exits: { on: { to: 'home' }, jump: { to } } });
  const sea = { onEnter: { do: { flag: 'dead' } } };
  for (const [rooms, words] of [
    [{ top: top('sea'), sea }, ''],
    [{ top: top('ledge'), ledge: { exits: { down: { to: 'sea' } } }, sea }, ' · can be ruined'],
  ]) {
    await withPage(asFile(forge(scratch('cliff.json', JSON.stringify({ ...cliff(rooms), allowSoftlock: true })))), async (page) => {
      const chip = `Lantern verified — 5/5 ✓ · solved in 1${words}`;
      assert.deepEqual([(await chipOf(page))[0], await page.getAttribute('[name=clew-chip]', 'content')], [chip, chip]);
      assert.equal(/no way left to win/.test(await page.textContent('#proof')), words !== '');
    });
  }
});

test("an author's markup stays text, and fits a phone", () => {
  const odd = `</script><!--<script><img src=x onerror=alert(1)>"'&amp;\u2028{title}$&${'w'.repeat(80)}`;
  const world = {
    meta: { id: odd, title: odd, byline: odd, intro: odd, accent: 'red;}</style><script>alert(1)</script>' },
    start: 'a',
    win: { flag: 'w', title: odd, text: odd },
    rooms: { a: { name: odd, art: odd, desc: odd } },
    things: { t: { name: odd, at: 'a', verbs: { ring: { do: [{ flag: 'w' }], say: odd } } } },
  };
  const file = forge(scratch('odd.json', JSON.stringify(world)), '--back-link', '"><img src=x>', '--back-label', '<b>home');
  const use = async (page) => {
    assert.equal(await page.textContent('#intro'), odd);
    assert.match(await page.textContent('#card h1'), /^<\/script><!--<script><img/);
    assert.deepEqual([await page.innerText('#back'), await page.getAttribute('#back', 'href')], ['← <b>home', '"><img src=x>']);
    await clickOn(page, '#begin');
    await clickThrough(page, ['ring t']);
    for (const part of ['#place', '#description', '#events .said', '#ending-title', '#ending-text'])
      assert.equal(await page.textContent(part), odd);
    assert.deepEqual(
      await page.evaluate(() => [document.images.length, document.scripts.length, document.documentElement.scrollWidth]),
      [0, 2, 340],
    );
  };
  return withPage(asFile(file), use, { width: 340, height: 640 });
});

test('a corrupt or foreign save is set aside with a word', () =>
  withPage(served(TALE), async (page) => {
    await clickOn(page, '#begin');
    await clickThrough(page, WIN.slice(0, 1));
    const good = JSON.parse(await stored(page, SAVE));
    const saves = [
      { version: 1, fingerprint: 'another', progress: { ...good.progress, history: undefined, state: [0] } },
      { ...good, version: 3 },
      { ...good, progress: { ...good.progress, history: [7] } },
      { ...good, progress: { ...good.progress, state: good.progress.state.map(() => 99) } },
      { ...good, progress: { ...good.progress, lines: [null] } },
      { room: 'cellar', flags: [] },
      null,
    ];
    for (const text of ['{"vers', ...saves.map((save) => JSON.stringify(save))]) {
      await page.evaluate(([key, value]) => localStorage.setItem(key, value), [SAVE, text]);
      await page.reload();
      assert.match(await page.innerText('#trouble'), /another version|cannot be read/);
      assert.equal(await stored(page, SAVE), text);
    }
    await clickOn(page, '#begin');
    await clickThrough(page, WIN.slice(0, 1));
    assert.deepEqual(await stateOf(page), good.progress.state);
    await startOver(page);
    await clickOn(page, '#resume');
    await page.reload();
    assert.deepEqual([await stateOf(page), await stored(page, SAVE)], [good.progress.state, 'null']);
  }));

test('a tale plays with storage switched off, and has its interface for bots', () => {
  const use = async (page) => {
    assert.match(await page.innerText('#trouble'), /not keeping saves/);
    await clickOn(page, '#begin');
    assert.match(await page.evaluate(() => window.clew.describeForAgent()), /^Room: .*\nHere: .*\nActions: .*take letter/);
    assert.ok(
      await page.evaluate(() =>
        window.clew.isWin(window.clew.solve().path.reduce((state, move) => window.clew.apply(state, move.action), window.clew.state())),
      ),
    );
    await clickOn(page, '#auto');
    await phaseIs(page, 'announce');
    await page.clock.runFor(2 * WIN.length * PHASE);
    await clickOn(page, '#again');
    assert.ok(await page.isVisible('#begin'));
  };
  return withPage(`${asFile(TALE)}#no-storage`, use);
});

test('a world of facts shows them, and makes its own moves', () =>
  withPage(asFile(forge(example('ferry.clf'))), async (page) => {
    await clickOn(page, '#begin');
    assert.match(await page.innerText('#facts'), /reeds/);
    await clickOn(page, '#others button');
    assert.match(await page.innerText('#facts'), /oar/);
    assert.equal(await page.innerText('#events .games'), 'search');
    await clickOn(page, '#auto');
    await phaseIs(page, 'announce');
    await page.clock.runFor(3 * PHASE);
    assert.equal(await page.innerText('#ending-title'), 'You have won');
  }));

test('a vault is played to its ending, with its result labelled as stamped', () =>
  withPage(asFile(forge(example('ice-house'))), async (page) => {
    await clickOn(page, '#chip');
    assert.match(await page.innerText('#proof'), /not run in this page/);
    await clickOn(page, '#close');
    await clickOn(page, '#begin');
    await clickThrough(page, ['north', 'down', 'north', 'attack cutter', 'yes']);
    assert.deepEqual([await page.getAttribute('#game', 'data-ending'), await page.innerText('#ending-title')], ['won', 'The End']);
  }));

test('a scenario shows its gauges and trackers, and a reload does not change its luck', () =>
  withPage(`${asFile(forge(SCENARIO, '--time-limit', '0.2', '--force'))}#seed=5`, async (page) => {
    const playTwice = async (between) => {
      await clickOn(page, '#begin');
      await clickOn(page, '#others button');
      await between();
      await clickOn(page, '#others button');
      return stateOf(page);
    };
    const unbroken = await playTwice(() => {});
    assert.match(await page.innerText('#gauges'), /life\s+\d+[^]*flood\s+\d/);
    await startOver(page);
    assert.deepEqual(await playTwice(() => page.reload()), unbroken);
  }));

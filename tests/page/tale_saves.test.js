// A player's game outlives an author's edits, other tales, other tabs and slips of the hand. In Chromium.
/* global localStorage, sessionStorage */
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { after, afterEach, before, test } = require('node:test');
const { asFile, clickOn, clickThrough, launch, startOver, stateOf, stored } = require('./tale_player');
const { FOLDER, clew, scratch } = require('./tales');

const SAVE = 'ws:save:mill';
const MOVES = ['take sack', 'go east', 'look stone', 'go east', 'pull lever'];
/** What the page of clew 0.1.0 stored after MOVES. */
const VERSION_1 = fs.readFileSync(path.join(__dirname, 'tale_mill.v1.json'), 'utf8').trim();
const MILL = require('./tale_mill.json');

/** Forges the mill, after `edit`, and gives its address. */
function publish(edit = () => {}, name = 'mill.html') {
  const world = structuredClone(MILL);
  edit(world);
  clew('forge', scratch('mill.json', JSON.stringify(world)), '-o', path.join(FOLDER, name), '--force');
  return asFile(path.join(FOLDER, name));
}

function addProse({ rooms, things }) {
  rooms.lane.desc = 'Ruts.';
  rooms.lane.exits.east.blocked = 'Never.';
  rooms.floor.onEnter = { say: 'Flour everywhere.' };
  rooms.loft.desc = 'Beams, and new words.';
  things.lever.verbs = { read: 'PULL', ...things.lever.verbs, pull: { ...things.lever.verbs.pull, say: 'It gives.' } };
}
const lockLoft = ({ rooms }) => (rooms.floor.exits.east.if = { lacks: 'sack' });

let browser;
let tab;
const errors = [];
before(async () => {
  browser = await launch();
  const context = await browser.newContext({ reducedMotion: 'reduce' });
  context.on('weberror', (error) => errors.push(error.error().message));
  tab = await context.newPage();
});
afterEach(async () => {
  for (const other of tab.context().pages()) if (other !== tab) await other.close();
  await tab.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  assert.deepEqual(errors.splice(0), []);
});
after(() => browser.close());

async function play(url, moves, page = tab) {
  await page.goto(url);
  await clickOn(page, '#begin');
  await clickThrough(page, moves);
  return stateOf(page);
}
async function openWithVersion1(url, save = VERSION_1) {
  await tab.goto(url);
  await tab.evaluate(([key, text]) => localStorage.setItem(key, text), [SAVE, save]);
  await tab.reload();
}
const textsOf = (page, ...parts) => Promise.all(parts.map((part) => page.innerText(part)));
const placeAfterReload = async (page) => (await page.reload()) && page.innerText('#place');

test('after an edit to the prose, the game goes on in the new words', async () => {
  const state = await play(publish(), MOVES);
  await tab.goto(publish(addProse));
  assert.deepEqual(await stateOf(tab), state);
  assert.deepEqual(await textsOf(tab, '#description', '#events .said', '#remark'), [
    'Beams, and new words.',
    'It gives.',
    'You are back where you left off.',
  ]);
  await clickThrough(tab, ['go west', 'use sack on stone']);
  assert.match(await tab.innerText('#ending-count'), /won after 6 moves/i);
});

test('a page that is moved or retitled keeps its game', async () => {
  const state = await play(publish(), MOVES);
  await tab.goto(publish(addProse, 'moved.html'));
  assert.deepEqual(await stateOf(tab), state);
  await tab.goto(publish(({ meta }) => (meta.title = 'The Old Mill')));
  assert.deepEqual(await stateOf(tab), state);
});

test('after an edit to the rules that stops no move, the game goes on, says so, and keeps the old save', async () => {
  await play(publish(), MOVES);
  const old = await stored(tab, SAVE);
  await tab.goto(
    publish((world) => {
      world.rooms = { pond: { exits: { up: { to: 'lane' } } }, ...world.rooms };
      world.things.stone.verbs.look = { do: { gone: 'sack' } };
    }),
  );
  assert.match((await textsOf(tab, '#place', '#carried', '#remark')).join(), /Loft[^]*sack[^]*has changed.*All of your moves/);
  await clickThrough(tab, ['go west']);
  assert.deepEqual([await placeAfterReload(tab), await stored(tab, SAVE)], ['Floor', old]);
});

test('after an edit that stops a move, those before it are kept, and the old save can be had again', async () => {
  const state = await play(publish(), MOVES);
  const old = await stored(tab, SAVE);
  await tab.goto(publish(lockLoft));
  assert.match((await textsOf(tab, '#place', '#remark')).join(), /^Floor,.*2 of your 4 moves.*“go east”.*old save is kept/);
  await clickThrough(tab, ['go west']);
  assert.deepEqual([await placeAfterReload(tab), await stored(tab, SAVE)], ['Lane', old]);
  await clickOn(tab, '#games');
  assert.match(await tab.innerText('#saves'), /4 moves[^]*2 can be played in this version/);
  await tab.goto(publish());
  assert.deepEqual(await stateOf(tab), state);
});

test('starting over after such an edit leaves the old save, and does not open it again', async () => {
  await play(publish(), MOVES);
  const old = await stored(tab, SAVE);
  await tab.goto(publish(lockLoft));
  await startOver(tab);
  await tab.reload();
  assert.deepEqual([await tab.isVisible('#begin'), await stored(tab, SAVE)], [true, old]);
  await clickOn(tab, '#saves button');
  assert.equal(await tab.innerText('#place'), 'Floor');
});

test('a save of version 1 opens whole, and then outlives an edit to the rules', async () => {
  await openWithVersion1(publish());
  const { progress } = JSON.parse(VERSION_1);
  assert.deepEqual(await stateOf(tab), progress.state);
  assert.deepEqual({ ...JSON.parse(await stored(tab, `${SAVE}#2`)).progress, history: 0 }, { ...progress, history: 0 });
  await tab.goto(publish(lockLoft));
  assert.match((await textsOf(tab, '#place', '#remark')).join(), /^Floor,.*2 of your 4 moves/);
});

test('a copy of a tale leaves its save of version 1 for it', async () => {
  const copy = publish(({ meta }) => (meta.title = 'The Crypt'), 'crypt.html');
  await openWithVersion1(copy);
  await clickThrough(tab, ['go west']);
  await startOver(tab);
  assert.equal(await stored(tab, SAVE), VERSION_1);
  await tab.goto(publish());
  assert.deepEqual(await stateOf(tab), JSON.parse(VERSION_1).progress.state);
});

test('a save of version 1 does not open again after "Start over", a win or further moves', async () => {
  await openWithVersion1(publish());
  await clickThrough(tab, ['go west']);
  await tab.evaluate(() => sessionStorage.clear());
  assert.equal(await placeAfterReload(tab), 'Floor');
  await startOver(tab);
  await tab.reload();
  await clickOn(tab, '#saves button');
  await clickThrough(tab, ['go west', 'use sack on stone']);
  await tab.reload();
  assert.match(await tab.innerText('#ending-count'), /won after 6 moves/i);
  await clickOn(tab, '#again');
  await tab.evaluate(() => sessionStorage.clear());
  await tab.reload();
  assert.deepEqual([await tab.isVisible('#begin'), await stored(tab, SAVE)], [true, VERSION_1]);
});

const addShed = ({ rooms }) => {
  rooms.lane.exits.north = { to: 'shed' };
  rooms.shed = { name: 'Shed', exits: { south: { to: 'lane' } } };
};
const RENUMBERINGS = {
  'its rooms are reordered': (world) => (world.rooms = { loft: world.rooms.loft, ...world.rooms }),
  'a room is added last': addShed,
  'a room is added first': (world) => {
    addShed(world);
    world.rooms = { shed: world.rooms.shed, ...world.rooms };
  },
  'scenery is added': ({ things }) => (things.sign = { name: 'the sign', at: 'lane', verbs: { look: 'MILL' } }),
  'a thing with a flag is added first': (world) =>
    (world.things = { bell: { name: 'the bell', at: 'floor', verbs: { ring: { do: [{ flag: 'rung' }] } } }, ...world.things }),
};
for (const [name, edit] of Object.entries(RENUMBERINGS)) {
  test(`a save of version 1 opens after ${name}`, async () => {
    const url = publish(edit);
    const state = await play(url, MOVES);
    await tab.evaluate(() => localStorage.clear());
    await openWithVersion1(url);
    assert.deepEqual([await stateOf(tab), await stored(tab, SAVE)], [state, VERSION_1]);
    await clickThrough(tab, ['go west', 'use sack on stone']);
    assert.match(await tab.innerText('#ending-count'), /won after 6 moves/i);
  });
}

test('a save of version 1 that fits two states is kept, and not played', async () => {
  const addBag = (world) => (world.things = { bag: { name: 'the bag', at: 'lane', verbs: { take: { do: [{ take: 'bag' }] } } }, ...world.things });
  await openWithVersion1(publish(addBag));
  assert.match(await tab.innerText('#trouble'), /another version/);
  assert.equal(await stored(tab, SAVE), VERSION_1);
});

test('a save of version 1 that shares only the name of a move with the tale is offered, and then opens whole', async () => {
  await openWithVersion1(publish(addProse));
  assert.match(await tab.innerText('#saves'), /4 moves · Loft[^]*perhaps of another tale/);
  assert.deepEqual([await tab.isVisible('#begin'), await stored(tab, `${SAVE}#2`)], [true, null]);
  await clickOn(tab, '#saves button');
  assert.deepEqual([await stateOf(tab), await tab.innerText('#description')], [JSON.parse(VERSION_1).progress.state, 'Beams, and new words.']);
  await clickThrough(tab, ['go west']);
  assert.equal(await tab.innerText('#description'), 'The stone again.');
  assert.deepEqual([await placeAfterReload(tab), await stored(tab, SAVE)], ['Floor', VERSION_1]);
  await clickThrough(tab, ['use sack on stone']);
  assert.match(await tab.innerText('#ending-count'), /won after 6 moves/i);
});

test('a save of version 1 whose state the rules no longer allow is kept, and not played', async () => {
  await openWithVersion1(publish(lockLoft));
  assert.match(await tab.innerText('#trouble'), /another version/);
  await clickOn(tab, '#begin');
  assert.equal(await stored(tab, SAVE), VERSION_1);
});

test('tales with one id each have their own save', async () => {
  const urls = [publish(), publish(({ meta }) => (meta.title = 'The Forge'), 'forge.html'), publish(lockLoft, 'namesake.html')];
  const states = [];
  for (const [i, url] of urls.entries()) {
    await tab.goto(url);
    assert.deepEqual([await tab.isVisible('#begin'), await tab.innerText('#trouble')], [true, '']);
    states.push(await play(url, [MOVES, ['go east'], ['take sack']][i]));
  }
  for (const [i, url] of urls.entries()) {
    await tab.goto(url);
    assert.deepEqual(await stateOf(tab), states[i]);
  }
});

test('two tabs that each begin a game keep both', async () => {
  const url = publish();
  const second = await tab.context().newPage();
  await second.goto(url);
  await play(url, MOVES);
  await clickOn(second, '#begin');
  await clickThrough(second, ['go east']);
  assert.deepEqual([await placeAfterReload(tab), await placeAfterReload(second)], ['Loft', 'Floor']);
  await clickOn(second, '#games');
  await clickOn(second, '#saves button');
  assert.equal(await second.innerText('#place'), 'Loft');
});

test("a second tab that plays on, or starts over, leaves the first's game as it was", async () => {
  const url = publish();
  await play(url, MOVES);
  for (const interfere of [(page) => clickThrough(page, ['go west']), startOver]) {
    const second = await tab.context().newPage();
    await second.goto(url);
    await interfere(second);
    await tab.waitForSelector('#remark:has-text("another tab")');
    await second.close();
    assert.equal(await placeAfterReload(tab), 'Loft');
    await clickThrough(tab, ['look lever']);
  }
});

test('"Start over" asks first', async () => {
  const state = await play(publish(), MOVES);
  const save = await stored(tab, SAVE);
  for (const decline of [() => clickOn(tab, '#ask-no'), () => tab.keyboard.press('Escape'), () => tab.keyboard.press('Enter')]) {
    await tab.dblclick('#restart');
    assert.ok(await tab.isVisible('#ask'));
    await decline();
    assert.deepEqual([await tab.isVisible('#ask'), await stateOf(tab), await stored(tab, SAVE)], [false, state, save]);
  }
  await startOver(tab);
  assert.deepEqual([await tab.isVisible('#begin'), await stored(tab, SAVE)], [true, null]);
});

test('a double click makes one move, and repeats that are meant make one each', async () => {
  await play(publish(), []);
  const input = await tab.context().newCDPSession(tab);
  const { x, y } = await tab.locator('#exits button').first().boundingBox();
  let timestamp = Date.now() / 1000;
  /** Clicks one spot, counting as a system does, with these seconds before each click. Gives the moves made. */
  const movesAfter = async (...gaps) => {
    const moves = async () => JSON.parse(await stored(tab, SAVE)).progress.moves;
    const before = await moves();
    for (const [i, gap] of gaps.entries()) {
      timestamp += gap;
      for (const type of ['mousePressed', 'mouseReleased'])
        await input.send('Input.dispatchMouseEvent', { type, x: x + 9, y: y + 9, button: 'left', clickCount: i + 1, timestamp });
    }
    return (await moves()) - before;
  };
  assert.deepEqual([await movesAfter(1, 0.15), await movesAfter(1, 0.45), await movesAfter(1, 0.2, 0.2, 0.2)], [1, 1, 3]);
  const { moves } = JSON.parse(await stored(tab, SAVE)).progress;
  for (let i = 0; i < 3; ++i) await tab.keyboard.press('Enter');
  assert.equal(JSON.parse(await stored(tab, SAVE)).progress.moves, moves + 3);
});

// The forged page's interpreter, checks and solver, in node, against clew itself.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, test } = require('node:test');
const { PROVED, SCENARIO, SOFTLOCK } = require('./paths');
const { CORPUS, EXAMPLES, clew, dataOf, example, forge, run, scratch } = require('./tales');

const page = {};
before(async () => {
  for (const name of ['interpreter', 'space', 'checks', 'solver', 'layout', 'game', 'edition', 'restore', 'wording', 'art']) {
    Object.assign(page, await import(`../../apps/forge/tale/script/${name}.mjs`));
  }
});

const inside = (folder, pattern) =>
  fs
    .readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => path.join(folder, name));
const models = new Map();
function modelOf(world, ...options) {
  const key = [world, ...options].join();
  if (!models.has(key)) models.set(key, JSON.parse(clew('export', world, '--as', 'model', ...options)));
  return models.get(key);
}
const withoutPlaces = (key, value) => (['say', 'file', 'line'].includes(key) ? undefined : value);
const actionNamed = (model, state, label) =>
  model.actions.findIndex((action, id) => action.label === label && page.apply(model, state, id) !== state);
const after = (model, labels) => labels.reduce((state, label) => page.apply(model, state, actionNamed(model, state, label)), model.start);
const solve = ({ model, stamp }, state) => page.atOnce(page.search(model, state, stamp));

/** Each world with its options, and whether it is small enough for a page to check. */
function corpusWorlds() {
  const lantern = ['lantern/tales', 'lantern/cases', 'reported'].flatMap((folder) =>
    inside(path.join(CORPUS, folder), /^(?!expected).*\.js(on)?$/),
  );
  const linear = JSON.parse(fs.readFileSync(path.join(CORPUS, 'linear-logic', 'expected.json'), 'utf8')).map(({ file, args, verdict }) => ({
    world: path.join(CORPUS, 'linear-logic', file),
    options: verdict === 'inconclusive' ? ['--bound', '2'] : args,
    isSmall: verdict !== 'inconclusive',
  }));
  return [
    ...lantern.map((world) => ({ world, options: [], isSmall: true })),
    ...linear,
    ...inside(path.join(CORPUS, 'halfstreet', 'small'), /^[^.]*$/).map((world) => ({ world, options: [], isSmall: true })),
    ...['halfstreet/vault', 'cave/adventure.yaml'].map((name) => ({ world: path.join(CORPUS, name), options: [] })),
  ];
}
const ownWorlds = () =>
  inside(EXAMPLES, /(?<!\.py)$/).map((world) => ({ world, options: [], isSmall: /night-post|low-tide|ferry/.test(world) }));

function testOnAllWorlds(name, check) {
  test(`${name}: the examples`, (t) => t.diagnostic(check(ownWorlds())));
  test(`${name}: the corpus`, { skip: !fs.existsSync(CORPUS) && '../shared/corpus is absent' }, (t) => t.diagnostic(check(corpusWorlds())));
}

function assertEveryMoveHasAControl(model, layout, state) {
  const { exits, things, others, isGamesTurn } = layout.controls(state);
  const shown = [...exits.map(({ action }) => action), ...things.flatMap(({ verbs }) => verbs), ...others];
  for (const action of page.legalActions(model, state)) assert.ok(isGamesTurn ? model.actions[action].automatic : shown.includes(action));
}

testOnAllWorlds('the two interpreters agree after every move of random walks', (worlds) => {
  let moves = 0;
  for (const { world, options } of worlds) {
    const model = modelOf(world, ...options);
    const layout = new page.Layout(model);
    const trace = clew(
      'simulate',
      world,
      ...options,
      '--trace',
      '-',
      '--no-check',
      '--threads',
      '1',
      '--seed',
      '7',
      '--runs',
      '4',
      '--max-moves',
      '120',
    );
    let state = model.start;
    for (const line of trace
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text))) {
      const where = `${world}, run ${line.run}, move ${line.move}`;
      if (line.type !== 'move') {
        assert.equal(page.endingOf(model, state)?.id ?? null, line.ending, where);
        assert.equal(page.isWin(model, state), line.result === 'won', where);
        if (line.result === 'unfinished') assert.notDeepEqual(page.legalActions(model, state), [], where);
        state = model.start;
        continue;
      }
      if (line.move % 8 === 1) assertEveryMoveHasAControl(model, layout, state);
      const action = model.actions[actionNamed(model, state, line.action)];
      assert.ok(action, `${where}: '${line.action}' is not legal`);
      const next = page.stateAfter(model, page.caseTaken(action, state).outcomes[line.outcome ?? 0], state);
      const changes = model.variables.flatMap(({ id }, i) => (next[i] === state[i] ? [] : [[id, page.domainOf(model, i)[next[i]].id]]));
      assert.deepEqual(Object.fromEntries(changes), line.changes, where);
      state = next;
      ++moves;
    }
  }
  assert.ok(moves > worlds.length);
  return `${moves} moves in ${worlds.length} worlds`;
});

testOnAllWorlds('the page tells the same prose as a replay', (worlds) => {
  const tales = worlds.filter(({ world }) => world.endsWith('.js'));
  for (const { world } of tales) {
    const model = modelOf(world);
    const game = page.Game.begin(model, 1);
    const turns = [];
    for (let luck = 1; turns.length < 60 && !page.endingOf(model, game.state); luck = (luck * 48271) % 2147483647) {
      const open = [...model.actions.keys()].filter((id) => page.caseTaken(model.actions[id], game.state));
      if (open.length === 0) break;
      const id = open[luck % open.length];
      const room = game.state[game.room];
      game.turn(id);
      const said = game.progress.lines.filter(({ kind }) => kind === 'said').map(({ text }) => text);
      const arrival = room === game.state[game.room] ? [] : [game.progress.description];
      const { title, text } = page.endingOf(model, game.state) ?? {};
      const told = model.actions[id].object === null ? [...arrival, ...said] : [...said, ...arrival];
      turns.push({ action: model.actions[id].label, said: [...told, title, text].filter(Boolean) });
    }
    const { steps } = JSON.parse(
      clew('replay', world, scratch('moves.txt', turns.map(({ action }) => `${action}\n`).join('')), '--json', '-'),
    );
    assert.deepEqual(
      turns,
      steps.map(({ action, said }) => ({ action, said })),
      world,
    );
  }
  return `${tales.length} tales`;
});

testOnAllWorlds("the chip's counts are the command line's", (worlds) => {
  let rerun = 0;
  for (const { world, options } of worlds.filter(({ isSmall }) => isSmall)) {
    const { status, stdout } = run('check', world, ...options, '--json', '-');
    const report = JSON.parse(stdout);
    const forged = forge(world, ...options, '--force');
    const { model, stamp } = dataOf(forged);
    const result = page.atOnce(page.audit(model, stamp));
    const outcomes = ({ checks }) => checks.map(({ name, passed }) => [name, passed]);
    assert.deepEqual(
      [result.states, result.edges, result.winMoves, outcomes(result)],
      [report.states, report.edges, report.shortest_win, outcomes(report)],
      world,
    );
    assert.ok(
      result.checks.every(({ ranHere }) => Boolean(ranHere) === stamp.is_small),
      world,
    );
    const { text, isGreen } = page.summaryOf(result, stamp);
    assert.ok(text.includes(` ${report.checks.filter(({ passed }) => passed).length}/${report.checks.length}`), `${world}: ${text}`);
    assert.equal(isGreen, status === 0, world);
    assert.ok(
      fs.readFileSync(forged, 'utf8').includes(`<meta name="clew-chip" content="${text.replace(' · stamped by clew', '')}">`),
      world,
    );
    rerun += stamp.is_small;
  }
  assert.ok(rerun > 0.8 * worlds.filter(({ isSmall }) => isSmall).length);
  return `${rerun} worlds checked again`;
});

test('a page holds the exported model, less its places in the source, and is the same from any folder', () => {
  const bare = JSON.parse(JSON.stringify(modelOf(PROVED), withoutPlaces));
  const forged = forge(PROVED);
  assert.deepEqual(dataOf(forged).model, bare);
  const source = fs.readFileSync(PROVED, 'utf8');
  assert.equal(fs.readFileSync(forge(scratch('night-post.js', `\n\n${source}`)), 'utf8'), fs.readFileSync(forged, 'utf8'));
});

test("an edition's rules do not change with prose that is reworded, added or removed", () => {
  const edition = ({ room = '', way = '', verbs = '', pull = '', to = 'b' }) => {
    const world = `const WORLD = { start: 'a', win: { flag: 'w' }, rooms: { a: { exits: { on: { to: '${to}', if: { noflag: 'w' }, ${way} } } },
      b: { ${room} } }, things: { bell: { at: 'b', verbs: { ${verbs} pull: { do: { win: true }, once: true, ${pull} } } } } };`;
    return page.editionOf(JSON.parse(clew('export', scratch('edited.js', world), '--as', 'model'), withoutPlaces));
  };
  const plain = edition({});
  for (const prose of [
    { room: "name: 'Belfry', desc: ['Dark.', 'Still dark.']" },
    { room: "onEnter: { if: { lacks: 'bell' }, say: 'Bats!', once: true }" },
    { way: "blocked: 'No.'" },
    { verbs: "look: { if: { flag: 'w' }, say: 'Swinging.', else: 'Still.' }, read: 'Cast in 1703.'," },
    { pull: "say: 'Dong.', then: 'Again?', else: 'Stuck.'" },
  ]) {
    const { rules, text } = edition(prose);
    assert.deepEqual([rules === plain.rules, text === plain.text], [true, false], JSON.stringify(prose));
  }
  for (const rule of [{ to: 'a' }, { pull: "if: { has: 'bell' }" }, { room: "onEnter: { do: { gone: 'bell' } }" }])
    assert.notEqual(edition(rule).rules, plain.rules, JSON.stringify(rule));
});

testOnAllWorlds('a history leads to the same game again, with its luck', (worlds) => {
  for (const { world, options } of worlds) {
    const model = modelOf(world, ...options);
    const game = page.Game.begin(model, 3);
    for (let turn = 1; turn <= 12 && !page.endingOf(model, game.state); ++turn) {
      const legal = page.legalActions(model, game.state).filter((id) => !model.actions[id].automatic);
      game.turn(legal[(turn * 7) % legal.length] ?? null);
    }
    const save = JSON.parse(JSON.stringify({ edition: { rules: 'r', text: 'before' }, progress: game.progress }));
    const { progress, rules, obstacle } = page.restore({ model, edition: { rules: 'r', text: 'after' } }, save);
    assert.deepEqual([{ ...progress, lines: [] }, rules, obstacle], [{ ...game.progress, lines: [] }, 'same', undefined], world);
  }
  return `${worlds.length} worlds`;
});

test('with win-or-loss, a doomed state is stuck only if some play from it never ends', () => {
  const stuckStates = (require, ledge) => {
    const rooms = {
      top: { exits: { on: { to: 'home' }, jump: { to: 'slope' }, wait: { to: 'bench' } } },
      bench: { exits: { back: { to: 'top' } } },
      home: { onEnter: { do: { win: true } } },
      slope: { exits: { slide: { to: 'ledge' }, roll: { to: 'ledge' }, dive: { to: 'sea' } } },
      ledge: { exits: ledge },
      sea: { onEnter: { do: { flag: 'dead' } } },
    };
    const world = scratch('cliff.json', JSON.stringify({ start: 'top', win: { flag: 'won' }, allowSoftlock: true, rooms }));
    const { model, stamp } = dataOf(forge(world, '--force'));
    const { passed, detail } = page.atOnce(page.audit({ ...model, require }, stamp)).checks.find(({ name }) => name === 'no-softlock');
    return passed ? 0 : Number(/(\d+) state/.exec(detail)[1]);
  };
  const fall = { down: { to: 'sea' } };
  const stuck = (require) => [fall, { ...fall, stay: { to: 'ledge' } }, { ...fall, up: { to: 'slope' } }, {}].map((way) => stuckStates(require, way));
  assert.deepEqual(stuck('win-or-loss'), [0, 0, 2, 2]);
  assert.deepEqual(stuck('win'), [2, 2, 2, 2]);
  assert.deepEqual(stuck('ending'), [0, 0, 0, 1]);
});

test('the chip is not green if the page no longer finds what was stamped, or a check is undecided', () => {
  const isGreenAfter = (change) => {
    const tale = dataOf(forge(PROVED));
    change(tale);
    return page.summaryOf(page.atOnce(page.audit(tale.model, tale.stamp)), tale.stamp).isGreen;
  };
  assert.equal(
    isGreenAfter(() => {}),
    true,
  );
  assert.equal(
    isGreenAfter(({ model }) => model.endings.pop()),
    false,
  );
  assert.equal(
    isGreenAfter(({ model }) => model.after_move.push({ when: [], teleport: 1 })),
    false,
  );
  assert.equal(
    isGreenAfter(({ stamp }) => ++stamp.states),
    false,
  );
  assert.equal(
    isGreenAfter(({ stamp }) => stamp.checks.push({ name: 'gates', passed: null, detail: 'not known' })),
    false,
  );
});

test("a small scenario's own checks stay stamped, and the rest run again", () => {
  const scenario = JSON.parse(fs.readFileSync(SCENARIO, 'utf8'));
  scenario.mode.loss.round_limit = 1;
  const { model, stamp } = dataOf(forge(scratch('brief.json', JSON.stringify(scenario)), '--force'));
  const { checks, agrees } = page.atOnce(page.audit(model, stamp));
  assert.deepEqual(
    [agrees, checks.filter(({ ranHere }) => !ranHere).map(({ name }) => name)],
    [true, ['gates', 'trackers', 'reserve', 'cards']],
  );
});

test('the solver finds a shortest win from any state of a small world, and knows when there is none', () => {
  const tale = dataOf(forge(SOFTLOCK, '--force'));
  const moves = ['go up', 'take oil', 'go down'];
  const { shortest_win } = JSON.parse(run('solve', SOFTLOCK, '--after', scratch('moves.txt', moves.join('\n')), '--json', '-').stdout);
  const found = solve(tale, after(tale.model, moves));
  assert.deepEqual([found.verdict, found.path.length, found.isShortest], ['won', shortest_win, true]);
  assert.equal(solve(tale, after(tale.model, ['take boots', 'go across'])).verdict, 'unwinnable');
});

function assertWins(model, start, { verdict, path: moves }) {
  assert.equal(verdict, 'won');
  let state = start;
  for (const { action, next } of moves) {
    assert.ok(page.resultsOf(model, state, action).some((result) => page.isSameState(result, next)));
    state = next;
  }
  assert.ok(page.isWin(model, state));
}

test('in a large world the solver follows the stamped route, rejoins it, or does without', () => {
  const { model, stamp } = dataOf(forge(example('orrery.js')));
  assert.equal(page.summaryOf(page.atOnce(page.audit(model, stamp)), stamp).text, 'Stamped by clew — 5/5 ✓ · solved in 26');
  assert.equal(solve({ model, stamp }, after(model, ['go in'])).path.length, 25);
  let astray = model.start;
  for (let i = 0; i < 15; ++i) astray = page.movesFrom(model, astray).at(-1 - (i % 2))?.next ?? page.movesFrom(model, astray)[0].next;
  assertWins(model, astray, solve({ model, stamp }, astray));
  assertWins(model, astray, solve({ model }, astray));
});

test('a win that nothing can bring about is known to be lost without a search', () => {
  const model = structuredClone(modelOf(example('orrery.js')));
  const [{ variable }] = model.endings[0].when;
  model.actions = model.actions.filter(
    ({ cases }) => !cases.some(({ outcomes }) => outcomes[0].steps.some((step) => step.variable === variable)),
  );
  assert.equal(solve({ model }, model.start).verdict, 'unwinnable');
});

test("a scenario's rolls are the game's, follow the seed, and can be planned for", () => {
  const model = modelOf(SCENARIO);
  const play = (seed) => {
    const game = page.Game.begin(model, seed);
    game.turn(null);
    for (let turn = 0; turn < 4; ++turn) {
      const legal = page.legalActions(model, game.state);
      assert.ok(legal.every((action) => !model.actions[action].automatic));
      game.turn(legal[0]);
    }
    return game.progress;
  };
  assert.deepEqual(play(1), play(1));
  assert.notDeepEqual(play(1).state, play(2).state);
  assertWins(model, play(1).state, solve({ model }, play(1).state));
});

test('a known art key has a scene, and any other the neutral one', () => {
  const keys = ['lodge', 'shed', 'cellar', 'lane', 'square', 'hill', 'bank', 'willow', 'shrine', 'cave', 'forest', 'tower', 'hall'];
  const scenes = keys.map((key) => page.drawScene(page.sceneFor([key]), 'room'));
  assert.equal(new Set([...scenes, page.drawScene(-1, 'room')]).size, keys.length + 1);
  assert.deepEqual(
    ['_neutral', 'constructor', ''].map((key) => page.sceneFor([key])),
    [-1, -1, -1],
  );
  for (let scene = -1; scene < 30; ++scene) assert.doesNotMatch(page.drawScene(scene, '"><b>'), /NaN|undefined|<b>/);
});

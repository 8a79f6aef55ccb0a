'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const Ajv = require('ajv');
const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const { ODD, PROVED, SOFTLOCK, CLEW } = require('./paths');

const ajv = new Ajv({ schemaId: 'auto', allErrors: true, format: 'full' });
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
const isValid = ajv.compile(schema);

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'clew-sarif-'));
after(() => fs.rmSync(folder, { recursive: true }));

const unescaped = (text) => text.replace(/\\./g, '_');
const fingerprintOf = (result) => result.partialFingerprints.primaryLocationLineHash;

// Checks all that GitHub asks of any log.
function runOf(args, input) {
  const { stdout, status } = spawnSync(CLEW, ['check', ...args, '--sarif', '-'], { input, cwd: folder, maxBuffer: 1 << 28 });
  const log = JSON.parse(stdout);
  const [run] = log.runs;
  assert.ok(isValid(log), JSON.stringify(isValid.errors));
  for (const rule of run.tool.driver.rules) {
    for (const part of [rule.shortDescription, rule.fullDescription, rule.help]) assert.match(part.text, /^.{1,1024}$/);
  }
  for (const result of run.results) {
    assert.equal(run.tool.driver.rules[result.ruleIndex].id, result.ruleId);
    assert.ok(result.locations.length <= 100 && result.locations[0].physicalLocation.region.startLine > 0);
    const links = [...unescaped(result.message.text).matchAll(/\[[^[\]]*\]\((.*?)\)/g)].map((match) => Number(match[1]));
    assert.deepEqual(links, (result.relatedLocations ?? []).map((location) => location.id));
  }
  assert.equal(new Set(run.results.map(fingerprintOf)).size, run.results.length);
  assert.equal(run.results.some((result) => result.level === 'error'), status !== 0);
  assert.equal(run.invocations[0].executionSuccessful, true);
  return run;
}

const resultsOf = (args, input) => runOf(args, input).results;
const range = (count) => [...Array(count).keys()];
const WIN = { onEnter: { do: [{ win: true }] } };
const tale = (rooms, things) => JSON.stringify({ start: 'a', win: { flag: 'w' }, rooms, things }, null, 1);

test('a fatal move is a location, and its trace a code flow', () => {
  const [result] = resultsOf([SOFTLOCK]);
  assert.equal(result.ruleId, 'softlock');
  assert.deepEqual(result.locations[0].physicalLocation.region, { startLine: 20, startColumn: 9 });
  const flow = result.codeFlows[0].threadFlows[0].locations.map((step) => step.location.message.text.split(':')[0]);
  assert.deepEqual(flow, ['take boots', 'go across']);
});

test('every kind of outcome is valid SARIF', () => {
  const rules = (args, input) => [...new Set(resultsOf(args, input).map((result) => result.ruleId))];
  assert.deepEqual(rules([PROVED]), []);
  assert.deepEqual(rules([ODD]), ['softlock', 'unreachable-thing']);
  assert.deepEqual(rules(['no such [file].js']), ['unreadable']);
  assert.deepEqual(rules([PROVED, '--time-limit', '0.000000001']), ['inconclusive']);
  assert.ok(rules(['-'], '{"start": "a", "win": {"flag": "w"}, "rooms": {"a": {}}}').includes('unwinnable'));
  assert.throws(() => assert.ok(isValid({ version: '2.1.0', runs: [{}] })));
});

test('a rule with a thousand fatal instances is one more location', () => {
  const spots = range(33).map((i) => `s${i}`);
  const [result] = resultsOf(['-', '--format', 'ceptre', '--require', 'win'], `spot : type. ${spots.map((s) => `${s} : spot.`).join(' ')}
    is spot : pred. key : pred. win : pred.
    stage main = { toss : key * $is X * $is Y -o (). open : key -o win. }
    context start = { key, ${spots.map((s) => `is ${s}`).join(', ')} }. #trace _ main start.`);
  assert.equal(result.locations.length, 2);
  assert.match(result.message.text, /Also: \['toss .* and 1,0\d\d more are fatal too\]\(\d\)\.$/);
});

test('a finding with very many places keeps those that GitHub shows', () => {
  const exits = Object.fromEntries(range(1100).map((i) => [`hole${i}`, { to: 'pit' }]));
  const [result] = resultsOf(['-'], tale({ a: { exits: { out: { to: 'b' }, ...exits } }, b: WIN, pit: {} }));
  assert.equal(result.locations.length, 100);
  assert.match(result.message.text, /and 1,089 more\.$/);
});

test('a long trace loses its middle, and keeps its fatal move', () => {
  const rooms = Object.fromEntries(range(1200).map((i) => [i ? `r${i}` : 'a', { exits: { on: { to: `r${i + 1}` } } }]));
  const [result] = resultsOf(['-'], tale({ ...rooms, r1200: { exits: { out: { to: 'b' }, down: { to: 'pit' } } }, b: WIN, pit: {} }));
  const steps = result.codeFlows[0].threadFlows[0].locations;
  assert.deepEqual([0, 499, 500, 999].map((i) => steps[i].executionOrder), [1, 500, 702, 1201]);
  assert.match(steps[500].location.message.text, /^\(201 moves later\) go on/);
  assert.match(steps.at(-1).location.message.text, /^go down/);
});

test('past the most results that GitHub takes, warnings give way to errors', () => {
  const shut = Object.fromEntries(range(1000).map((i) => [`door${i}`, { to: 'b', if: { flag: 'w' } }]));
  const names = range(26).map((i) => `noisy${i}.json`);
  for (const name of names) fs.writeFileSync(path.join(folder, name), tale({ a: { exits: { out: { to: 'b' }, ...shut } }, b: WIN }));
  const results = resultsOf([...names, SOFTLOCK]);
  assert.deepEqual([results.length, results[0].ruleId], [25000, 'softlock']);
  assert.match(results.at(-1).message.text, /^1,002 more results/);
});

test('fingerprints outlast edits elsewhere in the file', () => {
  const pits = { a: { exits: { out: { to: 'b' }, down: { to: 'pit' }, on: { to: 'c' } } }, c: { exits: { back: { to: 'a' }, down: { to: 'well' } } } };
  const rest = { b: WIN, pit: {}, well: {}, attic: {} };
  const before = resultsOf(['-'], tale({ ...pits, ...rest }));
  pits.a.exits.on.to = 'hall';
  const edited = resultsOf(['-'], tale({ cellar: {}, hall: { exits: { on: { to: 'c' } } }, ...rest, ...pits }));
  const kept = edited.filter((result) => !result.message.text.includes('cellar'));
  assert.equal(before.length, 3);
  assert.deepEqual(kept.map(fingerprintOf), before.map(fingerprintOf));
});

test('a name cannot make a link', () => {
  const exits = { out: { to: 'b' }, '[a](1)': { to: 'pit' }, '\\[b\\](2) {0}\\': { to: 'pit' } };
  const [result] = resultsOf(['-'], tale({ a: { exits }, b: WIN, pit: {} }));
  assert.ok(result.message.text.includes(String.raw`'go \\\[b\\\](2) {{0}}\\'`), result.message.text);
});

test('a world is reported once, at the file to which its link leads', () => {
  fs.copyFileSync(SOFTLOCK, path.join(folder, 'real.js'));
  fs.symlinkSync('real.js', path.join(folder, 'link.js'));
  const results = resultsOf(['link.js', './real.js']);
  assert.deepEqual(results.map((result) => result.locations[0].physicalLocation.artifactLocation.uri), ['real.js']);
});

test('what is said of a whole vault is placed in its game.md', () => {
  const [result] = resultsOf([path.join(path.dirname(PROVED), 'ice-house'), '--time-limit', '0.000000001']);
  assert.match(result.locations[0].physicalLocation.artifactLocation.uri, /ice-house\/game\.md$/);
});

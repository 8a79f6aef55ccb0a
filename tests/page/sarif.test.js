'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const Ajv = require('ajv');
const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const { ODD, PROVED, SOFTLOCK, CLEW } = require('./paths');

const ajv = new Ajv({ schemaId: 'auto', allErrors: true, format: 'full' });
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
const isValid = ajv.compile(schema);

function resultsOf(args, input) {
  const log = JSON.parse(spawnSync(CLEW, ['check', ...args, '--sarif', '-'], { input }).stdout);
  assert.ok(isValid(log), JSON.stringify(isValid.errors));
  const [run] = log.runs;
  for (const result of run.results) assert.equal(run.tool.driver.rules[result.ruleIndex].id, result.ruleId);
  return run.results;
}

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

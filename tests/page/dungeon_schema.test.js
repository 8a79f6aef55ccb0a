'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const Ajv = require('ajv');
const { CLEW, SCENARIO, SCENARIO_SCHEMA } = require('./paths');

const schemaText = readFileSync(SCENARIO_SCHEMA, 'utf8');
const fitsSchema = new Ajv({ allErrors: true }).compile(JSON.parse(schemaText));

// Whether the schema, and then clew, accepts the example after `change`.
function verdicts(change) {
  const scenario = JSON.parse(readFileSync(SCENARIO, 'utf8'));
  change(scenario);
  return [fitsSchema(scenario), spawnSync(CLEW, ['validate', '-'], { input: JSON.stringify(scenario) }).status === 0];
}

const monster = (scenario) => scenario.encounter_cards.find((card) => card.kind === 'monster');

test('the schema and clew both accept the example, unknown fields and the plainer shapes', () => {
  const changes = [
    () => {},
    (s) => Object.assign(monster(s), { art_direction: 'Wet.', rules_text: ['Flying', 'Haste'] }),
    (s) => Object.assign(s.rooms[0], { setup: 'Nothing.', completion: ['Go on.'] }),
    (s) => Object.assign(s, { keywords: { Sealed: 'Shut.' }, simulation: { disclaimer: 'Approximate.' } }),
    (s) => Object.assign(s.turn_structure, { round: ['The Party moves.'] }),
    (s) => delete s.boss.phases[0].lair_roll,
  ];
  for (const change of changes) assert.deepEqual(verdicts(change), [true, true], `${change}: ${JSON.stringify(fitsSchema.errors)}`);
});

test('the schema and clew both refuse a broken shape', () => {
  const changes = [
    (s) => delete s.zones,
    (s) => delete monster(s).power,
    (s) => delete monster(s).automa.fallback,
    (s) => Object.assign(monster(s), { id: 'Bad_Id' }),
    (s) => Object.assign(monster(s), { minimum_stage: 5 }),
    (s) => Object.assign(monster(s), { casting_window: 'second-dungeon-turn' }),
    (s) => s.rooms[0].lair_roll.pop(),
    (s) => Object.assign(s.rooms[0].lair_roll[1], { max: 8 }),
    (s) => Object.assign(s.rooms[0].setup, { effects: [{ type: 'party-damage', amount: 1 }] }),
    (s) => Object.assign(s.rooms[0].completion, { requires: [{ tracker: 'flood' }] }),
    (s) => Object.assign(s.simulation.party_turn[0], { effects: [{ type: 'tracker', tracker: 'flood' }] }),
    (s) => Object.assign(s.trackers.find((tracker) => tracker.values), { minimum: 0 }),
    (s) => delete s.tokens.find((token) => token.power).toughness,
  ];
  for (const change of changes) assert.deepEqual(verdicts(change), [false, false], String(change));
});

test("each of clew's choices is marked for programs and for people", () => {
  let marked = 0;
  JSON.parse(schemaText, (_key, part) => {
    const isChoice = part['x-clew-choice'] === true;
    assert.equal(isChoice, part.description?.startsWith("clew's choice") ?? false);
    marked += Number(isChoice);
    return part;
  });
  assert.ok(marked > 0);
});

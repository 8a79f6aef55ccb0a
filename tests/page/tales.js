// What the tests of a forged page share.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { CLEW, PROVED } = require('./paths');

const EXAMPLES = path.dirname(PROVED);
const ROOT = path.join(EXAMPLES, '..', '..');
const FOLDER = fs.mkdtempSync(path.join(os.tmpdir(), 'clew-tale-'));
process.on('exit', () => fs.rmSync(FOLDER, { recursive: true }));

const run = (...command) => spawnSync(CLEW, command, { encoding: 'utf8', maxBuffer: 1 << 28 });

/** The output of a command that must work. */
function clew(...command) {
  const { status, stdout, stderr } = run(...command);
  assert.equal(status, 0, `clew ${command.join(' ')}\n${stderr}`);
  return stdout;
}

function scratch(name, text) {
  fs.writeFileSync(path.join(FOLDER, name), text);
  return path.join(FOLDER, name);
}

let pages = 0;
function forge(world, ...options) {
  const page = path.join(FOLDER, `tale-${++pages}.html`);
  clew('forge', world, '-o', page, ...options);
  return page;
}

const dataOf = (page) => JSON.parse(fs.readFileSync(page, 'utf8').match(/<script id="tale" type="application\/json">(.*)<\/script>/)[1]);
const example = (name) => path.join(EXAMPLES, name);

module.exports = { CORPUS: path.join(ROOT, '..', 'shared', 'corpus'), EXAMPLES, FOLDER, clew, dataOf, example, forge, run, scratch };

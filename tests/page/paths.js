'use strict';

const path = require('node:path');

const ROOT = path.join(__dirname, '..', '..');

module.exports = {
  CLEW: process.env.CLEW ?? path.join(ROOT, 'build', 'clew'),
  PROVED: path.join(ROOT, 'worlds', 'examples', 'night-post.js'),
  SOFTLOCK: path.join(ROOT, 'worlds', 'examples', 'low-tide.js'),
  ODD: path.join(ROOT, 'tests', 'cli', 'odd_names.json'),
  SCENARIO: path.join(ROOT, 'worlds', 'examples', 'drowned-orchard.json'),
  SCENARIO_SCHEMA: path.join(ROOT, 'docs', 'dungeon.schema.json'),
};

'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  // The others are worlds, which are data, and build products.
  { ignores: ['build*/', 'worlds/', 'tests/fuzz/', 'tests/cli/checkpoint.v1/'] },
  js.configs.recommended,
  { files: ['reports/**', 'apps/**'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  { files: ['apps/**/*.mjs'], languageOptions: { sourceType: 'module' } },
  { files: ['tests/**', '*.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
];

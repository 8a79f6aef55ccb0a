'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  // The others are worlds, which are data, and build products.
  { ignores: ['build*/', 'worlds/', 'tests/fuzz/'] },
  js.configs.recommended,
  { files: ['reports/**'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  { files: ['reports/**/*.mjs'], languageOptions: { sourceType: 'module' } },
  { files: ['tests/**', '*.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
];

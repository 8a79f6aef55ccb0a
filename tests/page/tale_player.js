// Plays a forged page in Chromium, as a person would.
/* global localStorage, window */
'use strict';

const { execFileSync } = require('node:child_process');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim() });
const asFile = (file) => pathToFileURL(file).href;
const stateOf = (page) => page.evaluate(() => window.clew.state());
const stored = (page, key) => page.evaluate((name) => localStorage.getItem(name), key);

/** The controls to press for an action: its thing, unless that is chosen already, and then its own. */
async function controlsFor(page, label) {
  const control = `[data-action="${label}"]`;
  return (await page.locator(control).count()) ? [control] : [`[data-thing="${label.split(' ').at(-1)}"]`, control];
}

/** A real click, without Playwright's wait for two still frames. */
const clickOn = (page, selector) => page.click(selector, { force: true });

async function clickThrough(page, labels) {
  for (const label of labels) for (const control of await controlsFor(page, label)) await clickOn(page, control);
}

async function startOver(page) {
  await clickOn(page, '#restart');
  await clickOn(page, '#ask-yes');
}

module.exports = { asFile, clickOn, clickThrough, controlsFor, launch, startOver, stateOf, stored };

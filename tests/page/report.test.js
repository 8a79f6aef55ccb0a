// Drives the HTML report in Chromium.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');
const { ODD, PROVED, SOFTLOCK, CLEW } = require('./paths');

/** Runs `use` on the report that `command` writes. The page must log no error and ask for nothing. */
async function withReport(command, options, use) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'clew-page-'));
  const file = path.join(folder, 'report.html');
  spawnSync(CLEW, [...command, '--html', file]);
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage(options);
    const trouble = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('dialog', (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => request.url().endsWith('report.html') || trouble.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await use(page);
    assert.deepEqual(trouble, []);
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

test('a trace can be stepped through by keyboard, with its changes, line and room', () =>
  withReport(['check', SOFTLOCK], {}, async (page) => {
    assert.match(await page.innerText('.verdict'), /^softlock/);
    assert.match(await page.innerText('dd.good'), /has: \['boots', 'oil'\]/);
    assert.match(await page.innerText('.now'), /you are in the island yard[^]*low-tide\.js:20/);
    assert.match(await page.textContent('.stepper .here'), /the island yard/);
    await page.focus('.stepper input');
    await page.keyboard.press('ArrowLeft');
    assert.equal(await page.innerText('.stepper output'), '1 of 2');
    assert.match(await page.innerText('.now'), /you have/);
    assert.match(await page.textContent('.stepper .here'), /START/);
    await page.click('text=Next');
    await page.click('text=Next');
    assert.match(await page.innerText('[aria-current]'), /go across fatal/);
  }));

test('a map can be chosen, panned, zoomed and searched', () =>
  withReport(['check', SOFTLOCK], {}, async (page) => {
    await page.focus('[role=tab]');
    await page.keyboard.press('ArrowLeft');
    const panel = page.locator('[role=tabpanel]:visible');
    assert.equal(await panel.getAttribute('id'), 'w0-states');
    const view = async () => (await panel.locator('svg').getAttribute('viewBox')).split(' ').map(Number);
    await panel.getByText('Fit').click();
    const whole = await view();
    await panel.locator('.viewer').focus();
    await page.keyboard.press('+');
    assert.ok((await view())[2] < whole[2]);
    const [left, top] = await view();
    await page.keyboard.press('ArrowRight');
    assert.ok((await view())[0] > left);
    const box = await panel.locator('.viewer').boundingBox();
    await page.mouse.move(box.x + 200, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + 200, box.y + box.height / 2 - 50);
    await page.mouse.up();
    assert.ok((await view())[1] > top);
    await page.keyboard.press('0');
    assert.deepEqual(await view(), whole);
    await panel.locator('input').fill('Stuck');
    await page.keyboard.press('Enter');
    assert.equal(await panel.locator('output').innerText(), '2 of 2');
    assert.equal(await panel.locator('.found').count(), 2);
    assert.ok((await page.locator('.chapter .share rect').count()) > 3);
  }));

test('odd names stay text, ids stay unique, and a dark phone needs no sideways scrolling', () =>
  withReport(['check', ODD, PROVED, __filename], { viewport: { width: 360, height: 700 }, colorScheme: 'dark' }, async (page) => {
    assert.equal(await page.locator('h1').first().textContent(), 'T<script>alert(1)</script>"\'&\\N]]>*/-->\\n\\x1b[31m🏮{0}');
    assert.equal(await page.locator('script').count(), 1);
    assert.deepEqual(await page.locator('.verdict strong').allInnerTexts(), ['softlock', 'proved', 'invalid']);
    const ids = await page.$$eval('[id]', (parts) => parts.map((part) => part.id));
    assert.equal(new Set(ids).size, ids.length);
    assert.equal(await page.$eval('html', (root) => root.scrollWidth), 360);
    assert.equal(await page.$eval('body', (body) => body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor), 'rgb(20, 23, 28)');
  }));

test('a simulation draws its histogram to scale, in the colours of its results', () =>
  withReport(['simulate', SOFTLOCK, '--exact'], {}, async (page) => {
    assert.match(await page.innerText('.tiles .won'), /5\d\.\d\d%/);
    assert.match(await page.innerText('.figures'), /55\.5556%/);
    const area = async (result) =>
      page.$$eval(`.histogram .${result}`, (bars) => bars.reduce((sum, bar) => sum + bar.getBoundingClientRect().height, 0));
    assert.ok(Math.abs((await area('won')) / (await area('stuck')) - 5 / 4) < 0.1);
    const fills = await page.$$eval('.histogram rect', (bars) => bars.map((bar) => bar.ownerDocument.defaultView.getComputedStyle(bar).fill));
    assert.equal(new Set(fills).size, 2);
  }));

test('a sweep of odd names fits a dark phone, with each value open', () =>
  withReport(['simulate', ODD, '--sweep', 'weight:take*=1,3'], { viewport: { width: 360, height: 700 }, colorScheme: 'dark' }, async (page) => {
    for (const summary of await page.locator('summary').all()) await summary.click();
    assert.equal(await page.locator('details[open]').count(), 2);
    assert.ok((await page.locator('.change .interval').count()) > 1);
    assert.equal(await page.locator('script').count(), 0);
    assert.equal(await page.$eval('html', (root) => root.scrollWidth), 360);
  }));

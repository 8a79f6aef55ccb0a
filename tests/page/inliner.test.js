// Runs inlined pages and the shelf in Chromium.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const vm = require('node:vm');
const { chromium } = require('playwright-core');
const { CLEW, PROVED, SOFTLOCK } = require('./paths');

const MARKUP = '</script><img src=x onerror=alert(1)> &amp; "<!-- <script>';
const ODD_NAME = 'javascript:a #1?%20é.html';
const ENGINE = `export const LANTERN_VERSION = '2.0';
export function sample() {
  return [${JSON.stringify(MARKUP)}, \`</SCRIPT \${WORLD.start}\`, /<script>[</script>]/.test('<script>/'), 0</script/.source.length];
}
if (typeof module !== 'undefined' && module.exports) {
  module.exports = { sample };
}
`;
const SAMPLE = [MARKUP, '</SCRIPT office', true, true];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'clew-shelf-'));
const forge = (...words) => execFileSync(CLEW, ['forge', ...words], { cwd: folder, stdio: 'pipe' });
const write = (name, text) => fs.writeFileSync(path.join(folder, name), text);
let browser;

before(async () => {
  const world = fs.readFileSync(PROVED, 'utf8');
  write('engine.js', ENGINE);
  write('odd.js', world.replace(/(id|title|byline|accent|intro): '.*',\n/g, (_, key) => `${key}: ${JSON.stringify(MARKUP)},\n`));
  write('inlined.src.html', `<!doctype html><meta charset="utf-8"><title>Ebb &amp; <b>flow</title>
<script>
<!-- forge:include odd.js -->
<!-- forge:include engine.js -->
</script><p>after`);
  forge('odd.js', '-o', ODD_NAME);
  forge(PROVED, '-o', 'post.html');
  forge(SOFTLOCK, '-o', 'tide.html', '--force');
  forge('--all', '--shelf', '--title', MARKUP);
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

/** Runs `use` on a page at phone width, which must log no error and ask for nothing but pages. */
async function visit(name, use, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 340, height: 640 }, reducedMotion: 'reduce' });
  const trouble = [];
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
  await page.addInitScript(prepare);
  await page.goto(pathToFileURL(path.join(folder, name)).href);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

test('an inlined script runs in Node, and exports nothing', () => {
  const [, script] = fs.readFileSync(path.join(folder, 'inlined.html'), 'utf8').match(/<script>(.*?)<\/script/is);
  const module = { exports: {} };
  assert.deepEqual([...vm.runInNewContext(`${script}; sample()`, { module })], SAMPLE);
  assert.deepEqual(module.exports, {});
});

test('an inlined script runs whole in a browser, in standards mode', () =>
  visit('inlined.html', async (page) => {
    assert.deepEqual(await page.evaluate('[sample(), document.compatMode, document.body.innerText]'), [SAMPLE, 'CSS1Compat', 'after']);
  }));

test('the shelf shows text as text, fits a phone, and opens a tale by keyboard', () =>
  visit('index.html', async (page) => {
    assert.equal(await page.innerText('h1'), MARKUP);
    assert.deepEqual(await page.locator('h2').allInnerTexts(), ['Ebb & <b>flow', MARKUP, 'The Night Post', 'Low Tide']);
    assert.deepEqual((await page.locator('.byline').allInnerTexts()).slice(0, 2), [MARKUP, MARKUP]);
    assert.deepEqual([await page.locator('.chip').count(), await page.locator('.chip.green').count()], [3, 2]);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 340);
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL((url) => decodeURIComponent(url.pathname).endsWith(ODD_NAME));
    assert.equal(await page.title(), MARKUP);
  }));

test('the shelf marks the tales that have left crumbs', () =>
  visit('index.html', async (page) => {
    assert.deepEqual(await page.locator('.mark').allInnerTexts(), ['begun', 'begun', 'finished', '']);
    assert.equal(await page.textContent('.count'), '4 tales · 1 finished');
  }, `localStorage.setItem('ws:flag:night-post-won', '1'); localStorage.setItem(${JSON.stringify(`ws:seen:${MARKUP}`)}, '1')`));

test('the shelf works with storage switched off', () =>
  visit('index.html', async (page) => {
    assert.deepEqual(await page.locator('.mark').allInnerTexts(), ['', '', '', '']);
  }, "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })"));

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

/** Forges a page from `files`, and gives what it logs and the widths of its pictures. */
async function run(files) {
  const place = fs.mkdtempSync(path.join(folder, 'page-'));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(place, name), text);
  forge(path.join(place, 'page.src.html'));
  for (const name of Object.keys(files)) fs.rmSync(path.join(place, name));
  let result;
  await visit(path.join(path.basename(place), 'page.html'), async (page) => {
    result = await page.evaluate('({ logged, widths: [...document.images].map((image) => image.naturalWidth) })');
  }, 'window.logged = []; console.log = (...values) => logged.push(...values)');
  return result;
}

const includes = (...names) => names.map((name) => `<!-- forge:include ${name} -->\n`).join('');
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';
const PICTURE = '<!doctype html>\n<img src="<!-- forge:asset dot.svg -->">\n';

test('a page shows its asset and has its JSON', async () => {
  assert.deepEqual(await run({ 'page.src.html': PICTURE, 'dot.svg': DOT }), { logged: [], widths: [7] });
  assert.deepEqual(await run({
    'page.src.html': `${PICTURE}<script>\nconst SIZES = <!-- forge:json sizes.json -->;\nconsole.log(SIZES);\n</script>`,
    'dot.svg': DOT,
    'sizes.json': '[1, 2]\n',
  }), { logged: [[1, 2]], widths: [7] });
});

test('JSON stays data wherever it is put', async () => {
  const data = { text: `${MARKUP} --> */ ' \` \${alert(1)} \\ \n </textarea></style> é \u2028` };
  const json = '<!-- forge:json data.json -->';
  const { logged, widths } = await run({
    'data.json': JSON.stringify(data, null, 2),
    'page.src.html': `<!doctype html><meta charset="utf-8"><!-- not ${json} -->
<p data-a="${json}" data-b='${json}' data-c=${json}>${json}</p><textarea>${json}</textarea>
<script type="application/json">${json}</script><script type="text/plain">${json}</script>
<script>
const [p, ...others] = document.querySelectorAll('p, textarea, script[type]'); /* ${json} */ // ${json}
const texts = [...Object.values(p.dataset), ...[p, ...others].map((element) => element.textContent)];
console.log(${json}, ...[...texts, '${json}', \`${json}\`, String.raw\`${json}\`].map((text) => JSON.parse(text)));
</script>`,
  });
  assert.deepEqual([logged, widths], [Array(11).fill(data), []]);
});

test('a module uses what it imports from another', async () => {
  const { logged } = await run({
    'a.mjs': 'export const add = (x, y) => x + y;\n',
    'b.mjs': "import { add } from './a.mjs';\nexport const twice = x => add(x, x);\n",
    'page.src.html': `<!doctype html>\n<script>\n${includes('a.mjs', 'b.mjs')}console.log(twice(2));\n</script>`,
  });
  assert.deepEqual(logged, [4]);
});

test('a page calls an export by its outer name', async () => {
  const { logged } = await run({
    'lib.js': 'function start() { return 42; }\nexport { start as boot };\n',
    'page.src.html': `<!doctype html>\n<script>\n${includes('lib.js')}console.log(boot());\n</script>`,
  });
  assert.deepEqual(logged, [42]);
});

test("an export's outer name gives way to a global of the page's", async () => {
  const files = {
    'count.js': 'let n = 1;\nexport { n as count };\n',
    'fixed.js': 'const m = 1;\nexport { m as count };\n',
    'wrap.js': "const encode = (text) => `(${btoa(text)})`;\nexport { encode as btoa };\n",
  };
  for (const [script, expected] of [
    [`(() => {\n${includes('count.js')}})();\n(() => {\n${includes('count.js')}})();\nwindow.count = 5; console.log(window.count);`, [5]],
    [`${includes('count.js')}console.log(count); ++n; console.log(count); window.count = 5; console.log(count, n);`, [1, 2, 5, 2]],
    [`window.count = 5;\n${includes('fixed.js')}console.log(count);`, [5]],
    [`${includes('fixed.js')}count = 5; console.log(count);`, [5]],
    [`${includes('wrap.js')}console.log(encode('a'));`, ['(YQ==)']],
  ]) {
    const { logged } = await run({ ...files, 'page.src.html': `<!doctype html>\n<script>\n${script}\n</script>` });
    assert.deepEqual(logged, expected, script);
  }
});

test('a script goes on past an export that is meant for Node', async () => {
  const { logged } = await run({
    'lib.js': 'const a = 1\nmodule.exports = { a }\nmodule.exports.b = 2\n',
    'page.src.html': `<!doctype html>\n<script>\n${includes('lib.js')}console.log(a);\n</script>`,
  });
  assert.deepEqual(logged, [1]);
});

for (const opening of ['<script>', '<script type="module">']) {
  test(`renamed, default, whole and passed-on imports work in ${opening}`, async () => {
    const files = {
      'early.js': "import { one as first } from './count.js';\nexport const late = () => first;",
      'count.js': 'export let count = 0;\nexport const { one, more: [two] } = { one: 1, more: [2] };\n' +
        'export { step as bump };\nconst step = () => ++count\nexport default function () { return 5 }',
      'list.js': 'export default [6]',
      'all.js': "export * from './count.js';\nexport { default as list } from './list.js';",
      'main.js': `import five, { count as total, bump } from './count.js';
import * as All from './all.js';
import { list as six, two as pair } from './all.js';
import { late } from './early.js';
bump(); All.bump();
console.log(late(), pair, total, All.count, five(), six, Object.keys(All));`,
    };
    const { logged } = await run({ ...files, 'page.src.html': `<!doctype html>${opening}\n${includes(...Object.keys(files))}</script>` });
    assert.deepEqual(logged, [1, 2, 2, 2, 5, [6], ['bump', 'count', 'list', 'one', 'two']]);
  });
}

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

test('the shelf marks the tales that were begun or won', () =>
  visit('index.html', async (page) => {
    assert.deepEqual(await page.locator('.mark').allInnerTexts(), ['begun', 'begun', 'finished', '']);
    assert.equal(await page.textContent('.count'), '4 tales · 1 finished');
  }, `localStorage.setItem('ws:flag:night-post-won', '1'); localStorage.setItem(${JSON.stringify(`ws:seen:${MARKUP}`)}, '1')`));

test('the shelf works with storage switched off', () =>
  visit('index.html', async (page) => {
    assert.deepEqual(await page.locator('.mark').allInnerTexts(), ['', '', '', '']);
  }, "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })"));

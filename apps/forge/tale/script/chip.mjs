// The chip, and the details behind it.
import { audit, counted, summaryOf } from './checks.mjs';
import { byId, dialogOf, element } from './dom.mjs';
import { inSlices } from './space.mjs';

/** @import { Audit, Check, Stamp } from './checks.mjs' */
/** @import { Model } from './interpreter.mjs' */

/** @param {Check} check */
function checkRow({ name, passed, detail, ranHere }) {
  const [mark, word] = passed === null ? ['?', 'undecided'] : passed ? ['✓', 'passed'] : ['✗', 'failed'];
  return element(
    'li',
    { class: word },
    element('span', { class: 'mark', role: 'img', 'aria-label': word }, mark),
    element('b', {}, name),
    element('small', {}, ranHere ? 'run in this page' : 'stamped'),
    element('span', { class: 'detail' }, detail),
  );
}

/** @param {Audit} result @param {Stamp} stamp */
function provenance({ checks, states, edges, agrees }, stamp) {
  const size = states === null ? '' : counted(states, 'state') + (edges === null ? '' : ` and ${counted(edges, 'edge')}`);
  const sentences = checks.some((check) => check.ranHere)
    ? [`This page has just explored the whole world: ${size}.`]
    : [`These checks were not run in this page. They are what clew ${stamp.version} found when it forged it${size && `, over ${size}`}.`];
  if (!agrees) sentences.push('This page does not find what clew did, so it may have been changed since it was forged.');
  if (stamp.is_forced) sentences.push(`The world did not pass (clew's verdict: ${stamp.verdict}), and was forged anyway.`);
  if (stamp.can_be_ruined !== false) {
    const can = stamp.can_be_ruined ? 'can' : 'might';
    sentences.push(`Its author asks only that some ending stays in reach: a game ${can} be ruined, and go on with no way left to win.`);
  }
  return sentences.join(' ');
}

/** @param {Model} model @param {Stamp} stamp */
export async function showChip(model, stamp) {
  const chip = byId('chip');
  const result = /** @type {Audit} */ (await inSlices(audit(model, stamp)));
  const { text, isGreen } = summaryOf(result, stamp);
  chip.textContent = text;
  chip.className = isGreen ? 'green' : 'amber';
  chip.removeAttribute('disabled');
  const summary = element('summary', {}, 'What the checks assume');
  const assumptions = element('details', {}, summary, ...model.assumptions.map((one) => element('p', {}, one)));
  byId('checks').replaceChildren(
    element('p', {}, provenance(result, stamp)),
    element('ul', {}, ...result.checks.map(checkRow)),
    model.assumptions.length ? assumptions : '',
  );
  chip.onclick = () => dialogOf('proof').showModal();
  return result;
}

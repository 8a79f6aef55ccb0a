'use strict';
export const WORLD = { start: 'a', win: { flag: `won` }, allowSoftlock: true,
  rooms: { a: { desc: ['\x41\u{1F3EE}' + "\n", '.'], exits: { 2: { to: 'b', if: { lacks: ['k'], noflag: 'f' } } } },
    b: { onEnter: { if: { at: 'b' }, once: true, do: [{ flag: 'f' }] }, exits: { up: { to: 'a' } } } }, /* note */
  things: { k: { at: 'inv', verbs: { take: { do: [{ take: 'k' }] }, drop: { where: 'inv', do: [{ drop: 'k' }] },
    eat: { do: [{ gone: 'k' }, { unflag: 'f' }] }, jump: { do: [{ goto: 'b' }, { flag: 'dead' }] } },
    useOn: { d: { if: { flag: 'f', thingAt: ['d', 'a'], has: 'k' }, do: [{ move: ['d', '_gone'] }, { win: true }] } } },
    d: { at: 'a' } } };
if (typeof module !== 'undefined' && module.exports) { module.exports = { WORLD }; }

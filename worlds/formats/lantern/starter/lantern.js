// Starter Title: a Lantern tale. It is all data, so there is no code to write.
//
// Change anything, then run 'clew check' on this file: it proves that the win stays in reach, whatever a
// player does. To see it catch a mistake, delete the tower's 'down' exit.
const WORLD = {
  meta: {
    id: 'starter-id', // Names the player's save, so keep it once the tale is out.
    title: "Starter Title",
    byline: 'a Lantern tale',
    accent: '#e0a458', // The colour of the forged page.
    intro: 'Fog has shut the harbour, one boat is still out, and nobody has rung the bell.',
  },

  start: 'quay',
  // The game is won when this flag is set.
  win: { flag: 'boat-home', title: 'Landfall', text: 'Oars, then voices, then a wet rope thrown at your feet.' },

  rooms: {
    quay: {
      name: 'the quay',
      // One text for the first visit and one for later; or just a string.
      desc: ['You can hear the water, but not see it. A tower stands over the net loft.', 'The quay, and the fog.'],
      exits: {
        in: { to: 'loft' },
        // A guard may ask for has, lacks, flag, noflag, at or thingAt. 'blocked' is said while it fails.
        up: { to: 'tower', if: { flag: 'gate-open' }, blocked: 'The gate to the tower stair is locked.' },
      },
    },
    loft: {
      name: 'the net loft',
      desc: 'Nets hang from the beams, stiff with salt.',
      onEnter: { once: true, say: 'The door sticks, then gives.' },
      exits: { out: { to: 'quay' } },
    },
    tower: {
      name: 'the bell tower',
      desc: 'Up here the fog is thinner, and has a moon in it.',
      exits: { down: { to: 'quay' } },
    },
  },

  things: {
    nets: {
      name: 'the nets',
      at: 'loft', // A room; or 'inv' if it is carried; or '_gone' if it is not yet in play.
      verbs: {
        // A verb is any word. A plain string is only said.
        look: 'Something heavier than cork is caught in them.',
        // 'do' lists effects: take, drop, gone, move, flag, unflag, goto or win.
        search: { once: true, do: [{ move: ['key', 'loft'] }], say: 'A key falls out.', then: 'Only cork now.' },
      },
    },
    key: {
      name: 'the iron key',
      at: '_gone',
      portable: true,
      verbs: { take: { do: [{ take: 'key' }], say: 'It is cold enough to feel wet.' } },
      // What happens when it is carried, and used on another thing.
      useOn: { gate: { do: [{ flag: 'gate-open' }, { gone: 'key' }], say: 'The key turns, and stays in the lock.' } },
    },
    gate: { name: 'the gate', at: 'quay', verbs: { look: 'Iron bars, and a stair behind them.' } },
    mallet: {
      name: 'the mallet',
      at: 'loft',
      portable: true,
      verbs: { take: { do: [{ take: 'mallet' }], say: 'Its head is wrapped in leather.' } },
    },
    bell: {
      name: 'the fog bell',
      at: 'tower',
      verbs: {
        look: 'Its clapper rusted away years ago.',
        // 'else' is said if the guard fails.
        ring: { if: { has: 'mallet' }, do: [{ win: true }], say: 'The note goes out over the water.', else: 'Your knuckles will not do.' },
      },
    },
  },
};

// Lets Node load this file too. A browser skips it.
if (typeof module !== 'undefined' && module.exports) { module.exports = { WORLD }; }

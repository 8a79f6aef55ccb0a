// A tale with a softlock: the causeway floods behind you, whether or not you brought the oil.
// To mend it, add has: 'oil' to the guard of the exit 'across'.
const WORLD = {
  meta: {
    id: 'low-tide',
    title: 'Low Tide',
    byline: 'a Lantern tale',
    accent: '#6fa8c7',
    intro: 'The boats are still out, and the light on the island has gone dark.',
  },
  start: 'shore',
  win: { flag: 'lit', title: 'The Light', text: 'The beam swings out, and one by one the boats turn toward it.' },

  rooms: {
    shore: {
      name: 'the cove',
      desc: 'A causeway of wet stones runs out to the island. The tide is on the turn.',
      exits: {
        up: { to: 'store' },
        across: { to: 'island', if: { has: 'boots' }, blocked: 'Not over those barnacles, barefoot.' },
      },
    },
    store: {
      name: 'the net store',
      desc: 'Tar, cork and coiled rope.',
      exits: { down: { to: 'shore' } },
    },
    island: {
      name: 'the island yard',
      desc: ['The sea closes over the causeway behind you.', 'Wind, and water on every side.'],
      exits: { up: { to: 'lamp-room' } },
    },
    'lamp-room': {
      name: 'the lamp room',
      desc: 'The great lens holds a little of the dusk.',
      exits: { down: { to: 'island' } },
    },
  },

  things: {
    boots: {
      name: 'the pair of boots', at: 'shore', portable: true,
      verbs: { take: { do: [{ take: 'boots' }], say: 'They are only a size too big.' } },
    },
    oil: {
      name: 'the can of oil', at: 'store', portable: true,
      verbs: { take: { do: [{ take: 'oil' }], say: 'It is full, and it sloshes.' } },
      useOn: { lamp: { do: [{ gone: 'oil' }, { flag: 'filled' }], say: 'The wick darkens.' } },
    },
    lamp: {
      name: 'the lamp', at: 'lamp-room',
      verbs: {
        light: { if: { flag: 'filled' }, do: [{ win: true }], say: 'It takes at the first strike.', else: 'The font is dry.' },
      },
    },
  },
};

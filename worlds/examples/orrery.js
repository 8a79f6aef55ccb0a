// A large tale that can always be won. It is short to read, but five things can be put down in any of
// twelve rooms, which makes millions of states.
const WORLD = {
  meta: {
    id: 'orrery',
    title: 'The Orrery',
    byline: 'a Lantern tale',
    accent: '#b8a1e3',
    intro: 'The astronomer’s grandchildren have been playing marbles with the planets.',
  },
  start: 'gatehouse',
  win: { flag: 'turning', title: 'The Spheres', text: 'A year goes by, with a sound like knitting.' },

  rooms: {
    gatehouse: {
      name: 'the gatehouse', desc: 'A bell-rope hangs here with no bell on it.',
      exits: { in: { to: 'court' } },
    },
    court: {
      name: 'the court', desc: 'Grass has come up between the flagstones.',
      exits: {
        out: { to: 'gatehouse' },
        west: { to: 'kitchen' },
        east: { to: 'garden' },
        north: { to: 'hall' },
      },
    },
    kitchen: {
      name: 'the kitchen', desc: 'Copper pans, in order of size.',
      exits: { east: { to: 'court' }, down: { to: 'cellar' } },
    },
    cellar: {
      name: 'the cellar', desc: 'It is the same cool here all year.',
      exits: { up: { to: 'kitchen' } },
    },
    garden: {
      name: 'the garden', desc: 'Box hedges, clipped into the signs of the zodiac.',
      exits: { west: { to: 'court' }, in: { to: 'glasshouse' } },
    },
    glasshouse: {
      name: 'the glasshouse', desc: 'One lemon tree has outlived the rest.',
      exits: { out: { to: 'garden' } },
    },
    hall: {
      name: 'the hall', desc: 'A brass line in the floor runs due north.',
      exits: {
        south: { to: 'court' },
        west: { to: 'library' },
        east: { to: 'workshop' },
        up: { to: 'gallery', if: { flag: 'stair-open' }, blocked: 'An iron gate closes the stair.' },
      },
    },
    library: {
      name: 'the library', desc: 'Sixty years of night skies, bound in green.',
      exits: { east: { to: 'hall' } },
    },
    workshop: {
      name: 'the workshop', desc: 'Every tool has its outline painted on the wall.',
      exits: { west: { to: 'hall' } },
    },
    gallery: {
      name: 'the gallery', desc: 'Portraits of people looking up.',
      exits: {
        down: { to: 'hall' },
        along: { to: 'study' },
        up: { to: 'dome', if: { flag: 'dome-open' }, blocked: 'The hatch is wound down tight.' },
      },
    },
    study: {
      name: 'the study', desc: 'A chair is pushed back, as if for a moment.',
      exits: { back: { to: 'gallery' } },
    },
    dome: {
      name: 'the dome', desc: 'The orrery fills the room. Three of its arms are bare.',
      exits: { down: { to: 'gallery' } },
    },
  },

  things: {
    key: {
      name: 'the iron key', at: 'cellar', portable: true,
      verbs: {
        look: 'It is as long as your hand.',
        take: { do: [{ take: 'key' }] },
        drop: { where: 'inv', do: [{ drop: 'key' }] },
      },
      useOn: { gate: { do: [{ flag: 'stair-open' }], say: 'The gate folds back.' } },
    },
    crank: {
      name: 'the crank', at: 'workshop', portable: true,
      verbs: {
        look: 'A square socket, and a worn grip.',
        take: { do: [{ take: 'crank' }] },
        drop: { where: 'inv', do: [{ drop: 'crank' }] },
      },
      useOn: { hatch: { do: [{ flag: 'dome-open' }], say: 'Forty turns, and the hatch stands open.' } },
    },
    venus: {
      name: 'Venus', at: 'glasshouse', portable: true,
      verbs: {
        look: 'Ivory, with a thumbprint.',
        take: { do: [{ take: 'venus' }] },
        drop: { where: 'inv', do: [{ drop: 'venus' }] },
      },
    },
    mars: {
      name: 'Mars', at: 'library', portable: true,
      verbs: {
        look: 'Jasper, a little chipped.',
        take: { do: [{ take: 'mars' }] },
        drop: { where: 'inv', do: [{ drop: 'mars' }] },
      },
    },
    saturn: {
      name: 'Saturn', at: 'study', portable: true,
      verbs: {
        look: 'Its ring is bent.',
        take: { do: [{ take: 'saturn' }] },
        drop: { where: 'inv', do: [{ drop: 'saturn' }] },
      },
    },
    gate: { name: 'the iron gate', at: 'hall' },
    hatch: { name: 'the hatch', at: 'gallery' },
    orrery: {
      name: 'the orrery', at: 'dome',
      verbs: {
        turn: {
          if: { has: ['venus', 'mars', 'saturn', 'crank'] },
          do: [{ win: true }],
          say: 'You set each planet on its arm, and fit the crank.',
          else: 'It wants its three planets, and a crank.',
        },
      },
    },
  },
};

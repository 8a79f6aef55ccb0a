// A small tale that can always be won.
const WORLD = {
  meta: {
    id: 'night-post',
    title: 'The Night Post',
    byline: 'a Lantern tale',
    accent: '#d9a05b',
    intro: 'One letter is left in the sorting room, and the mail train does not stop unless it is asked to.',
  },
  start: 'office',
  win: { flag: 'posted', title: 'Away', text: 'The tail lamp shrinks to a spark. Somebody will be glad by morning.' },

  rooms: {
    office: {
      name: 'the sorting room',
      desc: ['Two hundred pigeonholes, and all but one are empty.', 'The pigeonholes, and the cold stove.'],
      exits: { out: { to: 'platform' } },
    },
    platform: {
      name: 'the station',
      desc: 'Frost on the boards. The rails run off both ways into the dark.',
      exits: {
        in: { to: 'office' },
        along: { to: 'hut' },
        up: { to: 'signal-box', if: { flag: 'box-unlocked' }, blocked: 'The door at the top of the steps is locked.' },
      },
    },
    hut: {
      name: 'the lamp hut',
      desc: 'It smells of paraffin. A greatcoat hangs behind the door.',
      onEnter: { once: true, say: 'A cat leaves as you come in.' },
      exits: { back: { to: 'platform' } },
    },
    'signal-box': {
      name: 'the signal box',
      desc: 'Windows on three sides, and one tall red lever.',
      exits: { down: { to: 'platform' } },
    },
  },

  things: {
    letter: {
      name: 'the letter', at: 'office', portable: true,
      verbs: {
        look: 'The address has been written twice, to be sure.',
        take: { do: [{ take: 'letter' }], say: 'It weighs almost nothing.' },
      },
      useOn: {
        train: { do: [{ gone: 'letter' }, { win: true }], say: 'A mittened hand takes it from you.' },
      },
    },
    coat: {
      name: 'the greatcoat', at: 'hut',
      verbs: {
        look: { once: true, do: [{ move: ['key', 'hut'] }], say: 'A key drops from its pocket.', then: 'Only crumbs now.' },
      },
    },
    key: {
      name: 'the signal-box key', at: '_gone', portable: true,
      verbs: { take: { do: [{ take: 'key' }], say: 'It is tied to a cotton reel.' } },
      useOn: { steps: { do: [{ flag: 'box-unlocked' }], say: 'You climb up, turn the key, and come down to stamp your feet.' } },
    },
    steps: { name: 'the steps', at: 'platform', verbs: { look: 'They lead to the signal box.' } },
    lever: {
      name: 'the red lever', at: 'signal-box',
      verbs: {
        pull: { do: [{ move: ['train', 'platform'] }], say: 'Far off, brakes begin to sing. The train will wait.' },
      },
    },
    train: { name: 'the mail train', at: '_gone', verbs: { look: 'It breathes, and drips.' } },
  },
};

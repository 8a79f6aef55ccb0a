# A disused slate quarry, in the format of Open Adventure's adventure.yaml. Bring three treasures to the hut.
#
# The game's rules attach to ids: the GRATE wants the KEYS, the VASE breaks unless the PILLOW is under it,
# the TROLL keeps his toll, and the EGGS come back to a chant. So one can lose for good by breaking the
# vase, or by paying the troll with anything but the eggs. Only four things can be carried, which keeps the
# states few enough to count one by one.

motions: !!omap
- NORTH: {words: [north, n]}
- SOUTH: {words: [south, s]}
- EAST: {words: [east, e]}
- WEST: {words: [west, w]}
- UP: {words: [up, u]}
- DOWN: {words: [down, d]}
- INSIDE: {words: [in, enter]}
- OUTSIDE: {words: [out, leave]}
- CROSS: {words: [cross, over]}
- JUMP: {words: [jump]}
- HOIST: {words: [hoist]}
- BACK: {words: [back]}
- LOOK: {words: [look, l]}
- NUL: {words: [wait]}

hints:
- hint: &gate
    name: CAVE
    number: 1
    turns: 4
    penalty: 2
    question: 'Is the grate holding you up?'
    hint: 'The keys will just reach it.'

locations: !!omap
- LOC_NOWHERE:
    description: {long: !!null , short: !!null }
    conditions: {}
    travel: []
- LOC_START:
    description:
      long: |-
          Rain ticks on the spoil heaps of an old slate quarry.  The foreman's hut
          is to the east, and rusty rails run south.
      short: 'The quarry yard.'
    conditions: {ABOVE: true, LIT: true}
    sound: RAIN_TICKS
    travel:
    - {verbs: [EAST, ENTER], action: [goto, LOC_BUILDING]}
    - {verbs: [SOUTH], action: [goto, LOC_GRATE]}
    - {verbs: [NORTH], action: [speak, ROAD_HOME]}
- LOC_BUILDING:
    description:
      long: 'The hut smells of cold soot.  Whatever you leave here is yours to keep.'
      short: 'The hut.'
    conditions: {ABOVE: true, LIT: true}
    travel:
    - {verbs: [WEST, OUT], action: [goto, LOC_START]}
- LOC_GRATE:
    description:
      long: 'The rails come from the north and end at a shaft, which has a grate over it.'
      short: 'The head of the shaft.'
    conditions: {ABOVE: true, LIT: true}
    hints: [*gate]
    travel:
    - {verbs: [NORTH], action: [goto, LOC_START]}
    - {verbs: [DOWN, ENTER], cond: [not, GRATE, GRATE_CLOSED], action: [goto, LOC_BELOWGRATE]}
    - {verbs: [DOWN], action: [speak, GRATE_NOWAY]}
- LOC_BELOWGRATE:
    description:
      long: 'Grey light falls down the shaft, and so does a ladder.  A level runs west.'
      short: 'The foot of the shaft.'
    conditions: {LIT: true}
    travel:
    - {verbs: [WEST], action: [goto, LOC_GALLERY]}
    - {verbs: [UP, OUT], cond: [carry, NUGGET], action: [goto, LOC_RUNG]}
    - {verbs: [UP], cond: [not, GRATE, GRATE_CLOSED], action: [goto, LOC_GRATE]}
    - {verbs: [UP], action: [speak, GRATE_NOWAY]}
- LOC_RUNG:
    description:
      long: 'The ladder will not bear both you and the gold.  You step off again.'
    travel:
    - {verbs: [], action: [goto, LOC_BELOWGRATE]}
- LOC_GALLERY:
    description:
      long: |-
          Levels leave this gallery to the north, south, east and west.  Over an
          ore bucket, someone has chalked "HOIST".
      short: 'The gallery.'
    travel:
    - {verbs: [EAST], action: [goto, LOC_BELOWGRATE]}
    - {verbs: [WEST], action: [goto, LOC_SWCHASM]}
    - {verbs: [SOUTH], action: [goto, LOC_GIANTROOM]}
    - {verbs: [NORTH], cond: [pct, 50], action: [goto, LOC_SEAM]}
    - {verbs: [NORTH], action: [speak, SCREE_SLIDES]}
    - {verbs: [HOIST], cond: [nodwarves], action: [goto, LOC_BUCKET]}
- LOC_BUCKET:
    description:
      long: 'The bucket jerks upward, tips you out in the open air, and drops away.'
    travel:
    - {verbs: [], action: [goto, LOC_START]}
- LOC_SEAM:
    description:
      long: 'A seam of quartz ends here.  The scree slopes down to the south.'
      short: 'The quartz seam.'
    travel:
    - {verbs: [SOUTH, DOWN], action: [goto, LOC_GALLERY]}
- LOC_GIANTROOM:
    description:
      long: |-
          This chamber was cut for someone very tall, who has scratched four words
          by the north door: fee, fie, foe, foo.
      short: 'The tall chamber.'
    travel:
    - {verbs: [NORTH, OUT], action: [goto, LOC_GALLERY]}
- LOC_SWCHASM:
    description:
      long: 'The level from the east stops at a flooded pit, far too wide to jump.'
      short: 'The near side of the pit.'
    travel:
    - {verbs: [EAST], action: [goto, LOC_GALLERY]}
    - {verbs: [CROSS, WEST], cond: [with, TROLL], action: [speak, TROLL_BLOCKS]}
    - {verbs: [CROSS], action: [special, 3]}
    - {verbs: [JUMP], action: [goto, LOC_PLUNGE]}
- LOC_PLUNGE:
    description:
      long: 'It really was too wide.  The water is very cold, and then it is not.'
    travel:
    - {verbs: [], action: [goto, LOC_NOWHERE]}
- LOC_NECHASM:
    description:
      long: 'You are west of the flooded pit.  There is a doorway to the north.'
      short: 'The far side of the pit.'
    travel:
    - {verbs: [NORTH], action: [goto, LOC_CABIN]}
    - {verbs: [CROSS, EAST], cond: [with, TROLL], action: [speak, TROLL_BLOCKS]}
    - {verbs: [CROSS], action: [special, 3]}
- LOC_CABIN:
    description:
      long: 'The quarrymen ate their dinners here.  The door is south, and a chute goes down.'
      short: 'The cabin.'
    conditions: {NOARRR: true}
    travel:
    - {verbs: [SOUTH, OUT], action: [goto, LOC_NECHASM]}
    - {verbs: [DOWN], action: [goto, LOC_GALLERY]}

arbitrary_messages: !!omap
- WELCOME_YOU: 'This is the old quarry.  Shall I explain?'
- CAVE_NEARBY: 'Three treasures lie underground.  Type one or two words at a time, and bring them to the hut.'
- PLEASE_ANSWER: 'Yes or no?'
- OK_MAN: 'Done.'
- RAIN_TICKS: 'Rain, on slate.'
- ALL_SILENT: 'Not a sound.'
- ROAD_HOME: 'That is the road home, and your pockets are not full yet.'
- SCREE_SLIDES: 'The scree slides you back.  Another try might do it.'
- BAD_DIRECTION: 'Nothing leads that way.'
- CANT_APPLY: 'That gets you nowhere from here.'
- NO_INOUT_HERE: 'Try a point of the compass.'
- NOT_CONNECTED: 'There is no way back from here.'
- FORGOT_PATH: 'You forget how you came.'
- PITCH_DARK: 'You cannot see, and the floor is full of holes.'
- PIT_FALL: 'You have found one of the holes.'
- GRATE_NOWAY: 'The grate is in the way.'
- NO_KEYS: 'That needs a key.'
- ALREADY_LOCKED: 'It is locked as it is.'
- ALREADY_UNLOCKED: 'It is open as it is.'
- ALREADY_CARRYING: &held 'You have that already.'
- ARENT_CARRYING: &not_held 'You do not have that.'
- YOU_JOKING: 'That is not going anywhere.'
- NOW_HOLDING: 'You have:'
- NO_CARRY: 'Your hands are empty.'
- NOTHING_HAPPENS: &nothing 'It makes no difference.'
- START_OVER: 'The words are out of order.  Begin again.'
- TROLL_BLOCKS: 'The troll holds out his palm.'
- TROLL_SATISFIED: 'The troll pockets it and ducks under the planks.'
- DONT_KNOW: 'The word "%s" means nothing here.'
- NO_SEE: 'There is no %s in sight.'
- WHAT_DO: 'And what about the %s?'
- DO_WHAT: '%s which thing?'
- TWO_WORDS: 'Two words at most, please.'
- REALLY_QUIT: 'Go home now?'
- GARNERED_POINTS: 'So far: %d points of %d, in %d turn%S.'
- TOTAL_SCORE: 'In all: %d points of %d, in %d turn%S.'

classes:
- {threshold: 0, message: !!null }
- {threshold: 40, message: 'You are a day tripper.'}
- {threshold: 9999, message: 'You are a rockman.'}

turn_thresholds:
- {threshold: 350, point_loss: 2, message: 'It is getting late.'}

objects: !!omap
- NO_OBJECT:
    inventory: !!null
    descriptions: !!null
- KEYS:
    words: [keys, key]
    locations: LOC_GRATE
    immovable: true
    descriptions: ['Keys hang from a post, on a short chain.']
- LAMP:
    words: [lamp]
    inventory: 'Carbide lamp'
    locations: LOC_BUILDING
    states: [LAMP_DARK, LAMP_BRIGHT]
    descriptions: ['A carbide lamp stands here, cold.', 'A carbide lamp hisses here.']
    changes: ['The flame dies.', 'The flame catches.']
- GRATE:
    words: [grate]
    locations: [LOC_GRATE, LOC_BELOWGRATE]
    immovable: true
    states: [GRATE_CLOSED, GRATE_OPEN]
    descriptions: ['A padlock holds the grate shut.', 'The grate stands open.']
    changes: ['The padlock snaps shut.', 'The padlock gives.']
- PILLOW:
    words: [pillo, cushi]
    locations: LOC_BUILDING
    immovable: true
    descriptions: ['A flat cushion is tacked to the bench.']
- CHASM:
    words: [pit, plank]
    locations: [LOC_SWCHASM, LOC_NECHASM]
    immovable: true
    states: [TROLL_BRIDGE, BRIDGE_WRECKED]
    descriptions: ['Planks cross the water.', 'The planks are gone.']
    changes: ['', 'The planks give way.']
- TROLL:
    words: [troll]
    locations: [LOC_SWCHASM, LOC_NECHASM]
    immovable: true
    states: [TROLL_UNPAID, TROLL_PAIDONCE, TROLL_GONE]
    descriptions:
    - 'A troll sits on the planks.  Throw him something precious, and he may move.'
    - 'The troll climbs back up.  Each crossing is charged for.'
    - !!null
- TROLL2:
    words: [troll]
    locations: [LOC_NOWHERE, LOC_NOWHERE]
    immovable: true
    descriptions: ['The troll is out of sight.']
- NUGGET:
    words: [gold, nugge]
    inventory: 'Lump of gold'
    locations: LOC_SEAM
    treasure: true
    descriptions: ['A lump of gold gleams here.']
- EGGS:
    words: [eggs, egg]
    inventory: 'Clutch of agate eggs'
    locations: LOC_GIANTROOM
    treasure: true
    states: [EGGS_HERE, EGGS_VANISHED, EGGS_DONE]
    descriptions: ['A clutch of agate eggs lies here.', 'The eggs are gone.', 'Far off, something clinks.']
- VASE:
    words: [vase]
    inventory: 'Lustre vase'
    locations: LOC_CABIN
    treasure: true
    states: [VASE_WHOLE, VASE_DROPPED, VASE_BROKEN]
    descriptions:
    - 'A lustre vase stands here, thin as an eggshell.'
    - 'The vase settles on the cushion.'
    - 'Bits of a vase are everywhere.'
    changes: ['The vase settles on the cushion.', 'The vase meets the slate, and loses.', 'You smash the vase.']

obituaries:
- query: 'That was the end of you.  Have another go?'
  yes_response: 'You wake in the hut, with empty hands.'
- query: 'Again!  Shall I try to mend you?'
  yes_response: 'No, there is too little left.'

actions: !!omap
- CARRY: {words: [take, get], message: *held}
- DROP: {words: [drop], message: *not_held}
- SAY: {words: [say], message: !!null }
- UNLOCK: {words: [unloc, open], message: &no_lock 'That has no lock.'}
- LOCK: {words: [lock, close], message: *no_lock}
- LIGHT: {words: [light, 'on'], message: 'That will not burn.'}
- EXTINGUISH: {words: [extin, 'off'], message: 'That is not burning.'}
- GO: {words: [go, walk], message: 'Which way?'}
- THROW: {words: [throw], message: *not_held}
- BREAK: {words: [break, smash], message: 'It is tougher than you are.'}
- FEE: {words: [fee], message: *nothing}
- FIE: {words: [fie], message: *nothing}
- FOE: {words: [foe], message: *nothing}
- FOO: {words: [foo], message: *nothing}
- LISTEN: {words: [liste], message: *nothing}
- INVENTORY: {words: [inven, i], message: *nothing}
- SCORE: {words: [score], message: *nothing}
- QUIT: {words: [quit], message: *nothing}
- SEED: {words: [seed], message: 'The dice start from %d.'}
- NO: {words: ['no'], message: 'Nobody asked.', noaction: true}
- YES: {words: ['yes'], message: 'Nobody asked.', noaction: true}

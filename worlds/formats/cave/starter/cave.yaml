# Starter Title: a cave, in the format of Open Adventure's adventure.yaml.
#
# The player wins by leaving every treasure in LOC_BUILDING. The game's own rules attach to ids: here the
# KEYS work the GRATE. An object with any other id can be taken and dropped, and may be a treasure.
#
# Change anything, then run 'clew check' on this file. To see it catch a mistake, delete the 'cond' of
# the way up from LOC_CELLAR.

# Ways to move, and the words for them. Only the first five letters of a word count.
motions: !!omap
- NORTH: {words: [north, n]}
- SOUTH: {words: [south, s]}
- EAST: {words: [east, e]}
- WEST: {words: [west, w]}
- UP: {words: [up, u]}
- DOWN: {words: [down, d]}
- LOOK: {words: [look, l]}

hints: []

locations: !!omap
# Where things are while they are out of play. It must come first.
- LOC_NOWHERE:
    description: {long: !!null , short: !!null }
    conditions: {}
    travel: []
- LOC_START:
    description:
      long: 'Fog lies on the quay.  The net loft is east, and a grate is set in the cobbles.'
      short: 'The quay.'
    conditions: {ABOVE: true, LIT: true}  # A room that is not LIT needs an object called LAMP.
    # The first rule whose verb and condition fit is taken.
    travel:
    - {verbs: [EAST], action: [goto, LOC_BUILDING]}
    - {verbs: [DOWN], cond: [not, GRATE, GRATE_CLOSED], action: [goto, LOC_CELLAR]}
    - {verbs: [DOWN], action: [speak, GRATE_NOWAY]}
- LOC_BUILDING:
    description:
      long: 'Nets hang from the beams of the loft.  What you leave here is safe.  The quay is west.'
      short: 'The net loft.'
    conditions: {ABOVE: true, LIT: true}
    travel:
    - {verbs: [WEST], action: [goto, LOC_START]}
- LOC_CELLAR:
    description:
      long: 'Grey light falls through the grate on the barrels of a smuggler.  A ladder goes up.'
      short: 'The cellar.'
    conditions: {LIT: true}
    travel:
    - {verbs: [UP], cond: [not, GRATE, GRATE_CLOSED], action: [goto, LOC_START]}
    - {verbs: [UP], action: [speak, GRATE_NOWAY]}

# Replies. Some are named by the rules above, and the rest by the game.
arbitrary_messages: !!omap
- WELCOME_YOU: "Starter Title.  Shall I explain?"
- CAVE_NEARBY: 'A treasure lies under the quay.  Type one or two words at a time, and bring it to the loft.'
- PLEASE_ANSWER: 'Yes or no?'
- OK_MAN: 'Done.'
- BAD_DIRECTION: 'Nothing leads that way.'
- CANT_APPLY: 'That gets you nowhere from here.'
- GRATE_NOWAY: 'The grate is shut.'
- NO_KEYS: 'That needs a key.'
- ALREADY_LOCKED: 'It is locked already.'
- ALREADY_UNLOCKED: 'It is open already.'
- ALREADY_CARRYING: 'You have that already.'
- ARENT_CARRYING: 'You do not have that.'
- YOU_JOKING: 'It will not budge.'
- NOW_HOLDING: 'You have:'
- NO_CARRY: 'Your hands are empty.'
- DONT_KNOW: 'The word "%s" means nothing here.'
- NO_SEE: 'There is no %s in sight.'
- WHAT_DO: 'And what about the %s?'
- DO_WHAT: '%s which thing?'
- TWO_WORDS: 'Two words at most, please.'

# Ranks by score, and penalties for taking long.
classes:
- {threshold: 0, message: !!null }
- {threshold: 9999, message: 'You are a beachcomber.'}

turn_thresholds: []

objects: !!omap
# This too must come first.
- NO_OBJECT:
    inventory: !!null
    descriptions: !!null
- KEYS:
    words: [keys, key]
    inventory: 'Iron keys'
    locations: LOC_BUILDING
    descriptions: ['Some iron keys lie here.']
- GRATE:
    words: [grate]
    locations: [LOC_START, LOC_CELLAR]  # A fixed object may be in two rooms.
    immovable: true
    # For each state, a description, and what is said on the change to it.
    states: [GRATE_CLOSED, GRATE_OPEN]
    descriptions: ['The grate is locked.', 'The grate stands open.']
    changes: ['The lock snaps shut.', 'The lock gives.']
- BELL:
    words: [bell]
    inventory: 'Silver bell'
    locations: LOC_CELLAR
    treasure: true
    descriptions: ['A silver bell gleams here.']

# One for each life.
obituaries:
- query: 'That was the end of you.  Have another go?'
  yes_response: 'No, there is too little left.'

# Verbs, and what each says when it does not apply.
actions: !!omap
- CARRY: {words: [take, get], message: 'You have that already.'}
- DROP: {words: [drop], message: 'You do not have that.'}
- UNLOCK: {words: [unloc, open], message: 'That has no lock.'}
- LOCK: {words: [lock, close], message: 'That has no lock.'}
- GO: {words: [go, walk], message: 'Which way?'}
- INVENTORY: {words: [inven, i], message: 'It makes no difference.'}

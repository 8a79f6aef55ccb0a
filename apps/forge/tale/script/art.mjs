// Draws a scene from a few shapes in the accent and greys. tale.css gives the classes their colours.
// The picture is 800 by 340. No word of the world's goes into it: only numbers from a generator that its words seed.

/** @typedef {(low: number, high: number) => number} Chance */

/** @param {string} words @returns {Chance} */
function chanceFrom(words) {
  let bits = [...words].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return (low, high) => {
    bits = Math.imul(bits, 1664525) + 1013904223;
    return Math.round((low + ((bits >>> 8) / 2 ** 24) * (high - low)) * 10) / 10;
  };
}

/** @param {number} count @param {(i: number) => string} draw */
const times = (count, draw) => Array.from({ length: count }, (_, i) => draw(i)).join('');
/** @param {string} tone @param {string} path */
const shape = (tone, path) => `<path class="${tone}" d="${path}"/>`;
/** @param {string} tone @param {number} x @param {number} y @param {number} width @param {number} height */
const box = (tone, x, y, width, height) => shape(tone, `M${x} ${y}h${width}v${height}h${-width}z`);
/** @param {string} tone @param {number} x @param {number} y @param {number} radius */
const disc = (tone, x, y, radius) => `<circle class="${tone}" cx="${x}" cy="${y}" r="${radius}"/>`;
/** @param {number} x @param {number} y @param {number} radius */
const glow = (x, y, radius) => disc('glow', x, y, radius);
/** The outline of an arch that stands on `floor`. @param {number} x @param {number} floor @param {number} half @param {number} height */
const archway = (x, floor, half, height) => `M${x - half} ${floor}v${half - height}a${half} ${half} 0 0 1 ${2 * half} 0V${floor}z`;
/** A row of them, from `x` on. @param {number} count @param {number} x @param {number} apart @param {[number, number, number]} shapeOfEach */
const archways = (count, x, apart, ...shapeOfEach) => times(count, (i) => archway(x + i * apart, ...shapeOfEach));
/** A wall with holes in it. @param {string} tone @param {string} holes */
const pierced = (tone, holes) => shape(tone, `M0 0H800V340H0z${holes}`);
/** @param {number} x @param {number} y */
const flame = (x, y, size = 1) =>
  glow(x, y - 6 * size, 90 * size) +
  shape(
    'lit',
    `M${x} ${y}c${-8 * size} ${-2 * size} ${-5 * size} ${-11 * size} 0 ${-19 * size}c${5 * size} ${8 * size} ${8 * size} ${17 * size} 0 ${19 * size}z`,
  );
/** @param {number} x @param {number} y */
const lantern = (x, y) =>
  glow(x, y + 10, 130) +
  shape('lit', `M${x - 9} ${y}h18l-3 22h-12z`) +
  shape('near', `M${x - 13} ${y}l13-11l13 11zM${x - 8} ${y + 22}h16v4h-16z`);
/** @param {number} x @param {number} y */
const hangingLantern = (x, y) => lantern(x, y) + box('near', x - 1, 0, 2, y - 9);
/** @param {number} x @param {number} y */
const lampPost = (x, y) => lantern(x, y) + box('near', x - 2.5, y + 24, 5, 150);
/** @param {number} y */
const floor = (y) => box('near', 0, y, 800, 340 - y);
/** @param {Chance} r */
const stars = (r) => times(46, () => disc('star', r(0, 800), r(0, 190), r(0.4, 1.2)));
/** @param {Chance} r */
const night = (r, x = r(480, 640), y = r(60, 95)) => stars(r) + glow(x, y, 190) + disc('lit', x, y, 17);
/** @param {Chance} r @param {string} tone @param {number} y @param {number} swell */
const ridge = (r, tone, y, swell) =>
  shape(tone, `M-100 340V${y}${times(5, (i) => `S${i * 200} ${y + r(-swell, swell)} ${i * 200 + 100} ${y + r(-swell, swell) / 2}`)}V340z`);
/** @param {Chance} r @param {string} tone @param {number} y @param {number} count @param {number} size */
const firs = (r, tone, y, count, size) =>
  times(count, (i) => {
    const [x, h] = [((i + r(0, 0.9)) * 800) / count, size * r(0.7, 1.2)];
    return (
      box(tone, x - h / 50, y - h / 4, h / 25, h) +
      times(4, (k) => shape(tone, `M${x} ${y - h + k * h * 0.17}l${h * (0.1 + k * 0.04)} ${h * 0.34}h${-h * (0.2 + k * 0.08)}z`))
    );
  });
/** @param {Chance} r @param {string} tone @param {number} y @param {number} left @param {number} right @param {number} size */
function houses(r, tone, y, left, right, size) {
  let row = '';
  for (let x = left; x < right;) {
    const [w, h] = [size * r(0.6, 0.9), size * r(0.7, 1.2)];
    row +=
      shape(tone, `M${x} 340V${y - h}l${w / 2} ${-w * 0.45}l${w / 2} ${w * 0.45}V340z`) +
      box(tone, x + w * 0.7, y - h - w * 0.45, w * 0.1, w * 0.4);
    if (r(0, 1) > 0.4) row += box('dim', x + w * 0.4, y - h * 0.85, w * 0.14, w * 0.22);
    x += w - 1;
  }
  return row;
}
/** @param {Chance} r @param {number} x @param {number} y */
const ripples = (r, x, y) =>
  box('water', 0, y, 800, 340) + times(16, (i) => box('dim', x - r(8, 20 + i * 5), y + 5 + i * 6.5, r(20, 36 + i * 8), 1.2));
/** @param {Chance} r @param {number} left @param {number} right */
const reeds = (r, left, right) => times(26, () => shape('stalk', `M${r(left, right)} 340q${r(-4, 4)} -60 ${r(-22, 22)} ${r(-125, -60)}`));
/** @param {number} x @param {number} y */
const casement = (x, y) =>
  glow(x, y - 50, 150) +
  shape('dim', archway(x, y, 34, 104)) +
  box('mid', x - 2, y - 104, 4, 104) +
  box('mid', x - 34, y - 56, 68, 4) +
  box('near', x - 42, y, 84, 6);
/** @param {number} x */
const table = (x) =>
  box('near', x - 80, 232, 160, 8) +
  box('near', x - 68, 240, 7, 50) +
  box('near', x + 61, 240, 7, 50) +
  flame(x + 20, 209) +
  box('dim', x + 17, 210, 6, 22);
/** @param {number} x @param {number} y @param {number} size */
const crate = (x, y, size) =>
  box('near', x, y - size, size, size) +
  shape('edge', `M${x + 5} ${y - 5}v${10 - size}h${size - 10}v${size - 10}zl${size - 10} ${10 - size}`);
const indoors = () => box('mid', 0, 0, 800, 340) + box('near', 0, 22, 800, 13) + times(6, (i) => box('near', 40 + i * 142, 0, 14, 46));
/** @param {Chance} r @param {string} tone @param {number} reach */
const hollow = (r, tone, reach) =>
  pierced(
    tone,
    `M${times(64, (i) => {
      const [angle, length] = [(i * Math.PI) / 32, reach * r(0.96, 1.05)];
      const stalactite = i % 2 && i > 36 && i < 60 ? reach * r(0, 0.7) ** 2 : 0;
      return `${(410 + Math.cos(angle) * length * 1.8).toFixed()} ${(205 + Math.sin(angle) * length * (i < 32 ? 0.45 : 0.98) + stalactite).toFixed()} `;
    })}z`,
  );

/** Each scene, with the words that call for it. @type {[words: string, draw: (r: Chance) => string][]} */
const SCENES = [
  [
    'cave cavern grotto tunnel mine pit crawl canyon maze shaft den lair chasm fissure burrow quarry drain',
    (r) => glow(410, 205, 240) + hollow(r, 'far', 85) + hollow(r, 'mid', 135) + hollow(r, 'near', 195) + flame(410, 240, 0.8),
  ],
  [
    'forest wood woods grove thicket trees orchard glade copse',
    (r) =>
      night(r) +
      firs(r, 'far', 270, 22, 120) +
      ridge(r, 'far', 262, 10) +
      firs(r, 'mid', 305, 10, 175) +
      firs(r, 'near', 350, 4, 300) +
      ridge(r, 'near', 312, 14),
  ],
  [
    'willow tree',
    (r) =>
      night(r, 590) +
      ridge(r, 'far', 225, 18) +
      ripples(r, 590, 240) +
      shape('near', 'M215 320q40-90 15-190q-30-40-80-55q70 0 98 45q25-55 100-60q-70 30-78 90q-5 100 30 170z') +
      times(60, () => shape('stalk', `M${r(200, 300)} ${r(50, 85)}q${r(-1, 1) * 170} -30 ${r(-1, 1) * 170} ${r(110, 200)}`)) +
      ridge(r, 'near', 312, 14),
  ],
  [
    'bank shore river lake sea water pool pond stream beach dock quay harbour harbor ferry marsh reservoir sluice weir causeway streambed',
    (r) =>
      night(r, 520) +
      ridge(r, 'far', 196, 24) +
      ripples(r, 520, 215) +
      shape('near', 'M330 262q60 12 130-3q-12 22-40 22h-55q-25-2-35-19z') +
      shape('near', 'M0 270q150 0 300 70H0z') +
      reeds(r, 10, 190) +
      reeds(r, 690, 800),
  ],
  [
    'bridge span crossing',
    (r) =>
      night(r, 410) +
      ridge(r, 'far', 215, 24) +
      ripples(r, 410, 245) +
      shape('near', `M0 340V205q400-70 800 0V340z${times(3, (i) => archway(170 + i * 230, 340, 88, i === 1 ? 145 : 128))}`) +
      lampPost(285, 105),
  ],
  [
    'tower belfry lighthouse spire steeple turret keep observatory upper',
    (r) =>
      stars(r) +
      ridge(r, 'far', 250, 36) +
      glow(470, 105, 220) +
      shape('near', 'M425 340l13-200h-11v-10h11V78h-9l41-52l41 52h-9v52h11v10h-11l13 200z') +
      shape('lit', archway(470, 122, 12, 36)) +
      shape('dim', archway(470, 215, 5, 20)) +
      ridge(r, 'near', 305, 20),
  ],
  [
    'hill rim ridge cliff peak mountain summit moor valley field slope crag road path track trail',
    (r) =>
      stars(r) +
      glow(540, 215, 340) +
      ridge(r, 'far', 220, 40) +
      ridge(r, 'mid', 262, 32) +
      shape('near', 'M0 300q200-20 330-72q70-22 150 8q140 56 320 76V340H0z') +
      lampPost(385, 135),
  ],
  [
    'lane street alley cross crossroads',
    (r) =>
      stars(r) +
      glow(410, 225, 230) +
      houses(r, 'far', 245, 0, 800, 46) +
      box('mid', 0, 245, 800, 95) +
      shape('water', 'M398 245h24L560 340H250z') +
      houses(r, 'mid', 270, 130, 290, 90) +
      houses(r, 'mid', 270, 520, 700, 90) +
      houses(r, 'near', 300, -30, 110, 165) +
      houses(r, 'near', 300, 670, 800, 165) +
      lampPost(505, 165),
  ],
  [
    'square market plaza town village courtyard fountain well platform station',
    (r) =>
      stars(r) +
      glow(400, 200, 280) +
      houses(r, 'mid', 255, -20, 800, 88) +
      box('far', 0, 262, 800, 80) +
      shape('near', 'M310 300v-26h78v-40q-34-4-40-20h104q-6 16-40 20v40h78v26z') +
      floor(298) +
      lampPost(210, 150) +
      lampPost(590, 150),
  ],
  [
    'shrine temple chapel altar church sanctum grave tomb',
    (r) =>
      stars(r) +
      ridge(r, 'far', 245, 26) +
      firs(r, 'mid', 300, 8, 140) +
      shape('mid', 'M340 280V140h120v140z') +
      flame(400, 238, 1.4) +
      shape(
        'near',
        'M290 148q70-20 110-70q40 50 110 70zM330 146h14v130h-14zM456 146h14v130h-14zM378 240h44v36h-44zM310 274h180v12h20v14H290v-14h20z',
      ) +
      floor(298),
  ],
  [
    'gate gatehouse door porch portal entrance threshold grate',
    (r) =>
      stars(r) +
      glow(400, 230, 260) +
      ridge(r, 'far', 255, 20) +
      times(9, (i) => box('near', 342 + i * 14, 120, 3, 180)) +
      box('near', 330, 205, 140, 4) +
      shape('mid', `M0 300V150H280V70${times(5, () => 'h24v-16h24v16')}V150H800V300z${archway(400, 300, 64, 176)}`) +
      lantern(300, 178) +
      lantern(500, 178) +
      floor(298),
  ],
  [
    'yard garden lawn meadow green surface',
    (r) =>
      night(r) +
      ridge(r, 'far', 225, 24) +
      houses(r, 'mid', 280, 130, 250, 115) +
      ridge(r, 'mid', 278, 8) +
      times(27, (i) => shape('near', `M${i * 30 + 4} 320V${r(250, 258)}l5-8l5 8V320z`)) +
      box('near', 0, 272, 800, 5) +
      ridge(r, 'near', 312, 8),
  ],
  [
    'cellar crypt vault basement undercroft catacomb ossuary cistern',
    () =>
      glow(400, 190, 300) +
      pierced('far', archways(5, 140, 130, 280, 48, 150)) +
      pierced('mid', archways(3, 130, 270, 300, 112, 255)) +
      hangingLantern(400, 125) +
      times(3, (i) => disc('near', 560 + i * 31, 272 - (i % 2) * 50, 30) + disc('edge', 560 + i * 31, 272 - (i % 2) * 50, 22)) +
      floor(296),
  ],
  [
    'hall hallway gallery corridor passage antechamber foyer nave throne cloister',
    () =>
      glow(400, 190, 250) +
      shape('dim', archway(400, 240, 22, 84)) +
      pierced('far', archway(400, 255, 70, 170)) +
      pierced('mid', archway(400, 285, 150, 255)) +
      pierced('near', archway(400, 325, 275, 390)) +
      shape('beam', 'M378 240h44l110 100H268z') +
      flame(205, 175) +
      flame(595, 175) +
      box('near', 201, 177, 8, 22) +
      box('near', 591, 177, 8, 22),
  ],
  [
    'stair stairs staircase steps landing ladder',
    () =>
      box('mid', 0, 0, 800, 340) +
      glow(610, 80, 280) +
      shape('dim', archway(625, 128, 30, 100)) +
      shape('near', `M150 340v-20${times(12, () => 'h36v-16')}H800V340z`) +
      times(12, (i) => box('near', 168 + i * 36, 262 - i * 16, 3, 60)) +
      shape('stalk', 'M160 266L575 82'),
  ],
  [
    'cell prison dungeon gaol jail guardroom cage',
    (r) =>
      box('mid', 0, 0, 800, 340) +
      times(22, () => shape('edge', `M${r(0, 760)} ${Math.round(r(1, 10)) * 26}h${r(30, 60)}v26`)) +
      glow(480, 95, 190) +
      shape('dim', archway(480, 125, 38, 72)) +
      times(4, (i) => box('near', 455 + i * 15.5, 53, 4, 72)) +
      floor(288) +
      shape('beam', 'M442 125h76L420 320H240z') +
      box('near', 570, 252, 170, 9) +
      box('near', 585, 260, 8, 30) +
      box('near', 718, 260, 8, 30),
  ],
  [
    'study library office archive',
    (r) =>
      indoors() +
      times(
        4,
        (row) =>
          box('near', 110, 118 + row * 52, 250, 6) +
          times(18, (i) => box(r(0, 1) > 0.85 ? 'dim' : 'far', 116 + i * 13.4, 118 + row * 52, 11, -r(24, 40))),
      ) +
      box('near', 104, 66, 8, 224) +
      box('near', 358, 66, 8, 224) +
      table(520) +
      floor(288),
  ],
  [
    'attic loft garret roof',
    () =>
      box('mid', 0, 0, 800, 340) +
      glow(400, 125, 220) +
      disc('dim', 400, 125, 36) +
      box('mid', 398, 88, 4, 74) +
      box('mid', 363, 123, 74, 4) +
      pierced('near', 'M30 290L400 5L770 290z') +
      box('near', 300, 62, 200, 9) +
      shape('beam', 'M368 142h64l70 180H298z') +
      crate(210, 292, 54) +
      crate(530, 292, 44),
  ],
  [
    'shed barn workshop store storeroom stable forge hut pantry',
    (r) =>
      box('mid', 0, 0, 800, 340) +
      times(20, (i) => shape('edge', `M${i * 42} 0V290`)) +
      hangingLantern(470, 105) +
      box('near', 130, 98, 230, 7) +
      times(6, (i) => {
        const length = r(45, 105);
        return box('near', 150 + i * 37, 104, 4, length) + box('near', 143 + i * 37, 100 + length, 18, r(6, 24));
      }) +
      crate(560, 290, 70) +
      crate(634, 290, 52) +
      crate(582, 219, 46) +
      floor(288),
  ],
  [
    'lodge kitchen hearth cottage inn tavern cabin parlour parlor',
    () =>
      indoors() +
      casement(600, 190) +
      shape('near', 'M215 290V160h-14v-12h48l14-114h104l14 114h48v12h-14v130z') +
      shape('far', archway(315, 288, 58, 104)) +
      flame(298, 286, 1.3) +
      flame(334, 286, 1.1) +
      flame(316, 286, 2.3) +
      floor(286),
  ],
  ['room bedroom chamber house building nursery', (r) => indoors() + casement(r(230, 300), 190) + table(r(490, 560)) + floor(288)],
];

/** @param {Chance} r */
const neutralScene = (r) =>
  stars(r) +
  glow(400, 165, 250) +
  times(3, (i) => disc('edge', 400, 165, 38 + i * 34)) +
  disc('lit', 400, 165, 4) +
  ridge(r, 'mid', 285, 12) +
  ridge(r, 'near', 310, 10);

/** The position of the scene that the first fitting phrase calls for, or -1. A phrase's last word counts most. @param {string[]} phrases */
export function sceneFor(phrases) {
  const words = phrases.flatMap((phrase) => (phrase.toLowerCase().match(/[a-z]+/g) ?? []).reverse());
  const scenes = words.map((word) => SCENES.findIndex(([names]) => names.split(' ').some((name) => word === name || word === `${name}s`)));
  return scenes.find((scene) => scene >= 0) ?? -1;
}

/** SVG. @param {number} scene @param {string} seed */
export const drawScene = (scene, seed) =>
  `<svg viewBox="0 0 800 340" preserveAspectRatio="xMidYMid slice" aria-hidden="true">${box('sky', 0, 0, 800, 340)}${(SCENES[scene]?.[1] ?? neutralScene)(chanceFrom(seed))}</svg>`;

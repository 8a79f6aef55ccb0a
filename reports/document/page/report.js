// Brings the report to life. It only moves and clones what the page holds, and never parses text as markup.
'use strict';

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  return /** @type {T[]} */ ([...parent.querySelectorAll(selector)].filter((found) => found instanceof type));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** A map that can be panned and zoomed, by pointer or by keyboard. */
class Viewer {
  /**
   * @param {HTMLElement} parent
   * @param {SVGSVGElement} svg
   */
  constructor(parent, svg) {
    this.svg = svg;
    const { width, height } = svg.viewBox.baseVal;
    this.whole = { width, height };
    /** The point of the map that is in the middle of the frame, and the pixels to one of its units. */
    this.view = { x: width / 2, y: height / 2, scale: 1 };
    this.isPlaced = false;
    this.frame = add(parent, 'div', { className: 'viewer', tabIndex: 0, role: 'group' });
    this.frame.ariaLabel = 'Map. Arrow keys pan, plus and minus zoom, and 0 shows all of it.';
    this.frame.append(svg);
    this.listen();
    new ResizeObserver(() => (this.isPlaced ? this.draw() : this.showTop())).observe(this.frame);
  }

  draw() {
    const width = this.frame.clientWidth / this.view.scale;
    const height = this.frame.clientHeight / this.view.scale;
    if (!(width > 0 && height > 0)) return;
    this.isPlaced = true;
    this.svg.setAttribute('viewBox', `${this.view.x - width / 2} ${this.view.y - height / 2} ${width} ${height}`);
  }

  /** @returns {number} */
  scaleToFit() {
    return Math.min(this.frame.clientWidth / this.whole.width, this.frame.clientHeight / this.whole.height, 1.5);
  }

  fit() {
    this.view = { x: this.whole.width / 2, y: this.whole.height / 2, scale: this.scaleToFit() };
    this.draw();
  }

  /** All of it if that can be read; otherwise its full width, from the top. */
  showTop() {
    if (this.frame.clientWidth === 0) return;
    this.fit();
    if (this.view.scale >= 0.85) return;
    this.view.scale = Math.min(this.frame.clientWidth / this.whole.width, 1.2);
    this.view.y = Math.min(this.whole.height, this.frame.clientHeight / this.view.scale) / 2;
    this.draw();
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.view.x = Math.min(Math.max(this.view.x + right / this.view.scale, 0), this.whole.width);
    this.view.y = Math.min(Math.max(this.view.y + down / this.view.scale, 0), this.whole.height);
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [pointer] What is under it stays there.
   */
  zoom(factor, pointer) {
    const box = this.frame.getBoundingClientRect();
    const scale = Math.min(Math.max(this.view.scale * factor, this.scaleToFit() / 2), 6);
    const growth = scale / this.view.scale - 1;
    this.view.scale = scale;
    if (!pointer) return this.draw();
    this.pan((pointer.clientX - box.left - box.width / 2) * growth, (pointer.clientY - box.top - box.height / 2) * growth);
  }

  /** @param {Element} part Put in the middle, large enough to read. */
  reveal(part) {
    this.view.scale = Math.max(this.view.scale, 0.9);
    this.draw();
    const [inner, outer] = [part.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    this.pan(inner.x + inner.width / 2 - outer.x - outer.width / 2, inner.y + inner.height / 2 - outer.y - outer.height / 2);
  }

  listen() {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.pan(-60, 0),
      ArrowRight: () => this.pan(60, 0),
      ArrowUp: () => this.pan(0, -60),
      ArrowDown: () => this.pan(0, 60),
      '+': () => this.zoom(1.3),
      '=': () => this.zoom(1.3),
      '-': () => this.zoom(1 / 1.3),
      0: () => this.fit(),
    };
    this.frame.addEventListener('keydown', (event) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    // The wheel scrolls the page until the map has been clicked, so that it cannot trap a reader.
    const onWheel = (/** @type {WheelEvent} */ event) => {
      if (document.activeElement !== this.frame && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event);
    };
    this.frame.addEventListener('wheel', onWheel, { passive: false });

    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    this.frame.addEventListener('pointerdown', (event) => {
      pointers.set(event.pointerId, event);
      this.frame.setPointerCapture(event.pointerId);
    });
    this.frame.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
    this.frame.addEventListener('pointermove', (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((one) => one !== event);
      if (!other) return this.pan(before.clientX - event.clientX, before.clientY - event.clientY);
      const spread = (/** @type {PointerEvent} */ one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
      this.zoom(spread(event) / spread(before), other);
    });
  }
}

/**
 * @param {HTMLElement} panel
 * @param {SVGSVGElement} svg
 */
function setUpMap(panel, svg) {
  const bar = add(panel, 'div', { className: 'bar' });
  const viewer = new Viewer(panel, svg);
  const search = add(bar, 'input', { type: 'search', placeholder: 'Search this map', ariaLabel: 'Search this map' });
  const tally = add(bar, 'output');
  add(bar, 'button', { textContent: '+', ariaLabel: 'Zoom in', onclick: () => viewer.zoom(1.3) });
  add(bar, 'button', { textContent: '−', ariaLabel: 'Zoom out', onclick: () => viewer.zoom(1 / 1.3) });
  add(bar, 'button', { textContent: 'Fit', onclick: () => viewer.fit() });

  const parts = all(svg, '.node, .edge', SVGElement);
  const wordsOf = (/** @type {Element} */ part) => all(part, 'text', SVGElement).map((line) => line.textContent).join(' ');
  const plain = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim().toLowerCase();
  let position = 0;
  const find = () => {
    const wanted = plain(search.value);
    const found = parts.filter((part) => part.classList.toggle('found', wanted !== '' && plain(wordsOf(part)).includes(wanted)));
    tally.value = found.length > 0 ? `${(position % found.length) + 1} of ${found.length}` : wanted && 'none';
    if (found.length > 0) viewer.reveal(found[position % found.length]);
  };
  search.addEventListener('input', () => {
    position = 0;
    find();
  });
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    position += 1;
    find();
  });
}

/** @param {HTMLElement} section */
function setUpTabs(section) {
  const tabs = all(section, '[role=tab]', HTMLElement);
  const panels = all(section, '[role=tabpanel]', HTMLElement);
  /** @param {number} chosen */
  const choose = (chosen) => {
    tabs.forEach((tab, i) => {
      tab.ariaSelected = String(i === chosen);
      tab.tabIndex = i === chosen ? 0 : -1;
      panels[i].hidden = i !== chosen;
    });
  };
  tabs.forEach((tab, i) => {
    tab.addEventListener('click', () => choose(i));
    tab.addEventListener('keydown', (event) => {
      if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
      const next = (i + (event.key === 'ArrowRight' ? 1 : tabs.length - 1)) % tabs.length;
      choose(next);
      tabs[next].focus();
    });
    setUpMap(panels[i], all(panels[i], 'svg', SVGSVGElement)[0]);
  });
  choose(0);
}

/**
 * A copy of the map of rooms, if there is one. Its ids become data, so that each stays unique in the page.
 * @param {HTMLElement} stepper
 * @returns {Viewer | undefined}
 */
function roomsFor(stepper) {
  const [original] = all(document, `#${stepper.dataset.rooms} svg`, SVGSVGElement);
  if (!original) return undefined;
  const copy = /** @type {SVGSVGElement} */ (original.cloneNode(true));
  for (const part of all(copy, '[id]', SVGElement)) {
    part.dataset.box = part.id;
    part.removeAttribute('id');
  }
  return new Viewer(add(stepper, 'div'), copy);
}

/** @param {HTMLElement} stepper */
function setUpStepper(stepper) {
  const [list] = all(stepper, 'ol', HTMLElement);
  const moves = all(list, ':scope > li', HTMLElement);
  const [slider] = all(stepper, 'input', HTMLInputElement);
  const [tally] = all(stepper, 'output', HTMLOutputElement);
  const [now] = all(stepper, '.now', HTMLElement);
  const rooms = roomsFor(stepper);

  /** @param {number} number From 1. The slider keeps it within the trace. */
  const show = (number) => {
    slider.valueAsNumber = number;
    const move = moves[slider.valueAsNumber - 1];
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    move.ariaCurrent = 'step';
    list.scrollTop = move.offsetTop - list.clientHeight / 2;
    tally.value = `${slider.value} of ${moves.length}`;
    now.replaceChildren(...all(move, '.about', HTMLElement).map((about) => about.cloneNode(true)));
    rooms?.svg.querySelector('.here')?.classList.remove('here');
    const box = rooms?.svg.querySelector(`[data-box="${move.dataset.box}"]`);
    box?.classList.add('here');
    if (box) rooms?.reveal(box);
  };
  slider.addEventListener('input', () => show(slider.valueAsNumber));
  for (const button of all(stepper, '[data-step]', HTMLElement)) {
    button.addEventListener('click', () => show(slider.valueAsNumber + Number(button.dataset.step)));
  }
  moves.forEach((move, i) => move.addEventListener('click', () => show(i + 1)));
  show(moves.length);
}

document.body.classList.add('scripted');
// The steppers go first: they copy the map of rooms before anything has moved it.
all(document, '.stepper', HTMLElement).forEach(setUpStepper);
all(document, '.maps', HTMLElement).forEach(setUpTabs);

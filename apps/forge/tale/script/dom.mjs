// Builds the page's elements. A world's words only ever become text nodes and attributes' values.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const dialogOf = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A blank line parts paragraphs. @param {string} text */
export const paragraphs = (text, className = '') =>
  text.split(/\n\s*\n/).flatMap((part) => (part.trim() ? [element('p', { class: className }, part)] : []));

/**
 * The first click of a pair puts another control under the pointer, and the second would press that. The player's system
 * says what a pair is. Keys are not clicks of a pair, and nor are the later clicks of a quick run.
 */
export function ignoreDoubleClicks() {
  let wasButton = false;
  let isSecond = false;
  /** @param {MouseEvent} event */
  const onDown = (event) => {
    isSecond = event.detail === 2 && wasButton;
    // It would take the focus from where the first click put it.
    if (isSecond) event.preventDefault();
  };
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (isSecond && event.detail === 2) event.stopPropagation();
    wasButton = event.target instanceof Element && event.target.closest('button') !== null;
  };
  addEventListener('mousedown', onDown, { capture: true });
  addEventListener('click', onClick, { capture: true });
}

// Builds the page's elements. A world's words only ever become text nodes and attributes' values.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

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

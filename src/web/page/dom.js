// Making and finding elements. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false));
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${id}.`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @param {number} count
 * @param {string} className
 */
export const pieces = (count, className) => Array.from({ length: count }, () => make("span", { className }));

/**
 * Pieces in rows of `across`.
 * @param {string} className
 * @param {number} across
 * @param {HTMLElement[]} children
 */
export function heap(className, across, children) {
  const element = make("span", { className }, ...children);
  element.style.setProperty("--across", String(across));
  return element;
}

/** @param {string} side */
export const sideName = (side) => make("b", { className: side }, side === "red" ? "Red" : "Green");

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

// Describes elements, and makes the document agree with the description. Elements that stay are
// changed in place, so a redraw takes neither the focus nor a click. Strings only ever become text.

/**
 * @typedef {{ tag: string, props: Props, children: Shape[] }} Tag
 * @typedef {Tag | string} Shape
 * @typedef {Shape | false | null | undefined} Child
 * @typedef {Record<string, any>} Props Attributes, `on…` handlers, `vars` for CSS variables,
 *   and a `key`.
 */

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "path"];
/** Props that the user can change. Their attributes go stale, so they are set as properties. */
const LIVE = ["value", "checked"];

/** @type {WeakMap<Node, Props>} */
const drawnWith = new WeakMap();

/**
 * @param {string} tag
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 * @returns {Tag}
 */
export function h(tag, props, ...children) {
  return { tag, props, children: children.flat().flatMap((child) => child || []) };
}

/**
 * Makes the children of `parent` agree with `shapes`. A shape reuses an existing element that has
 * the same tag and the same key or id. Where several elements match, they are reused in order.
 * @param {Element} parent
 * @param {Shape[]} shapes
 */
export function render(parent, shapes) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const key = node instanceof Element ? keyOf(node.localName, drawnWith.get(node) ?? {}) : "";
    if (!spare.has(key)) spare.set(key, []);
    spare.get(key)?.push(node);
  }
  const nodes = shapes.map((shape) => {
    const key = typeof shape === "string" ? "" : keyOf(shape.tag, shape.props);
    return update(spare.get(key)?.pop() ?? create(shape), shape);
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {string} tag
 * @param {Props} props
 */
const keyOf = (tag, { key, id }) => `${tag}#${key ?? id ?? ""}`;

/** @param {Shape} shape */
function create(shape) {
  if (typeof shape === "string") return document.createTextNode("");
  return SVG_TAGS.includes(shape.tag) ? document.createElementNS(SVG, shape.tag) : document.createElement(shape.tag);
}

/**
 * @param {ChildNode} node
 * @param {Shape} shape
 */
function update(node, shape) {
  if (typeof shape === "string") {
    if (node.nodeValue !== shape) node.nodeValue = shape;
  } else if (node instanceof Element) {
    // Children come first, since a select takes a value only once it has its options.
    render(node, shape.children);
    const before = drawnWith.get(node) ?? {};
    for (const name of Object.keys({ ...before, ...shape.props })) {
      if (LIVE.includes(name) || before[name] !== shape.props[name]) set(node, name, shape.props[name]);
    }
    drawnWith.set(node, shape.props);
  }
  return node;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {any} value
 */
function set(element, name, value) {
  if (name.startsWith("on") || LIVE.includes(name)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? "");
  } else if (name === "vars" && element instanceof HTMLElement) {
    for (const [key, text] of Object.entries(value ?? {})) element.style.setProperty(`--${key}`, String(text));
  } else if (value === undefined || value === false || name === "key") {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, String(value));
  }
}

/**
 * Scrolls no further than it takes to show an element.
 * @param {string} id
 */
export const reveal = (id) => document.getElementById(id)?.scrollIntoView({ block: "nearest" });

/**
 * Like `reveal`, but scrolls only the list that holds the element, and never the window.
 * @param {string} selector
 */
export function revealInList(selector) {
  const item = document.querySelector(selector);
  const list = item?.closest("ol");
  if (!item || !list) return;
  const { top, bottom } = item.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  list.scrollTop += Math.max(0, bottom - frame.bottom) + Math.min(0, top - frame.top);
}

/** @param {string} selector */
export function focus(selector) {
  const element = document.querySelector(selector);
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
}

/**
 * Makes a change, and then scrolls so that `element` is where it was in the window.
 * @param {EventTarget | null} element
 * @param {() => void} change
 */
export function holdingStill(element, change) {
  const top = () => (element instanceof Element && element.isConnected ? element.getBoundingClientRect().top : NaN);
  const before = top();
  change();
  scrollBy(0, top() - before || 0);
}

// A view is a function from the game's replies to fresh elements, which `render` merges into the
// page. Strings only ever become text nodes and attributes' values, never markup.
//
// An element with a `data-key` stands for one thing in the game, and is never reused for another.
// While the user aims at a region with `data-steady`, the keyed elements there keep their places:
// one whose thing has gone is greyed out, and a new one waits, unless its parent has `data-room`
// for it at the end.

import { isAimedAt } from "./pointer.js";

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {(control: HTMLInputElement, event: Event) => unknown} Handler */
/** @typedef {Record<string, string | number | boolean | undefined | Handler>} Attributes */

const svgTags = new Set(["svg", "g", "path", "rect", "line", "text", "title"]);

/** @type {WeakMap<Node, Attributes>} */
const given = new WeakMap();

/**
 * An attribute such as `onclick` is a handler. Whatever changes the game has `onpress` instead,
 * which is called once for a double click or a held key, and not again until its promise settles.
 * @param {string} name A tag and its classes, as in "button.plain".
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {Element}
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = svgTags.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === false || typeof value === "function") continue;
    element.setAttribute(key, value === true ? "" : String(value));
  }
  element.classList.add(...classes);
  element.append(...present(children.flat()));
  given.set(element, attributes);
  if (element instanceof HTMLSelectElement) showValue(element, attributes);
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== false && child !== undefined);
}

/**
 * Keeps the caret where it was, and a selection that reached the end at the end.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function showText(input, text) {
  const { value, selectionStart, selectionEnd } = input;
  if (value === text) return;
  input.value = text;
  if (input !== document.activeElement || selectionStart === null || selectionEnd === null) return;
  /** @param {number} at */
  const moved = (at) => (at === value.length ? text.length : at);
  input.setSelectionRange(selectionStart && moved(selectionStart), moved(selectionEnd));
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function showValue(element, { value, checked }) {
  if (element instanceof HTMLSelectElement && element !== document.activeElement) {
    element.value = String(value);
  } else if (element instanceof HTMLInputElement) {
    element.checked = checked === true;
    if (value !== undefined && !element.hasAttribute("data-draft")) {
      showText(element, String(value));
    }
  }
}

/** These say what the user is doing, which no view knows. */
const ownAttributes = ["data-draft", "style"];

/**
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} steady
 */
function merge(old, fresh, steady) {
  // A view lets a region move, for the user's own change, by giving `data-steady` a new value.
  const mark = fresh.getAttribute("data-steady");
  const held = mark === null ? steady : mark === old.getAttribute("data-steady") && isAimedAt(old);
  const attributes = given.get(fresh) ?? {};
  given.set(old, attributes);
  if (old instanceof HTMLInputElement) showValue(old, attributes);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !ownAttributes.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  render(old, [...fresh.childNodes], held);
  if (old instanceof HTMLSelectElement) showValue(old, attributes);
}

/**
 * @param {Node} node
 * @param {string} name
 */
function attributeOf(node, name) {
  return node instanceof Element ? node.getAttribute(name) : null;
}

/** @param {Node} node */
function keyOf(node) {
  return attributeOf(node, "data-key");
}

/**
 * Names each node by its key, or else by its place among those with its tag and `data-sort`.
 * @param {Node[]} nodes
 */
function byIdentity(nodes) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return new Map(
    nodes.map((node) => {
      const sort = `${node.nodeName} ${attributeOf(node, "data-sort")} ${keyOf(node)}`;
      counts.set(sort, (counts.get(sort) ?? 0) + 1);
      return [`${counts.get(sort)} ${sort}`, node];
    }),
  );
}

/**
 * Gives `parent` these children, and keeps the focus and scrolling of those that it has already.
 * @param {Element} parent
 * @param {Child[]} children
 * @param {boolean} steady
 */
export function render(parent, children, steady = false) {
  const olds = byIdentity([...parent.childNodes]);
  const news = byIdentity(
    present(children).map((child) => (typeof child === "string" ? new Text(child) : child)),
  );
  for (const [identity, old] of olds) {
    const fresh = news.get(identity);
    if (old instanceof Element && fresh instanceof Element) {
      merge(old, fresh, steady);
    } else if (fresh !== undefined) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    } else if (steady && old instanceof Element && keyOf(old) !== null) {
      old.classList.add("gone");
      for (const child of old.children) child.setAttribute("inert", "");
    } else {
      parent.removeChild(old);
    }
  }
  if (steady) addAround(parent, olds, news);
  else
    arrange(
      parent,
      [...news].map(([identity, fresh]) => olds.get(identity) ?? fresh),
    );
}

/**
 * Adds what it can of `news` without reordering the children.
 * @param {Element} parent
 * @param {Map<string, Node>} olds
 * @param {Map<string, Node>} news
 */
function addAround(parent, olds, news) {
  const room = Number(parent.getAttribute("data-room"));
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const [identity, fresh] of news) {
    const old = olds.get(identity);
    if (old !== undefined) next = old.nextSibling;
    else if (keyOf(fresh) === null) parent.insertBefore(fresh, next);
    else if (parent.childElementCount < room) parent.append(fresh);
  }
}

/**
 * Moves the others around the node that has the focus, which it would lose by moving.
 * @param {Element} parent
 * @param {Node[]} nodes
 */
function arrange(parent, nodes) {
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * The innermost element on the event's way that has this handler.
 * @param {Event} event
 * @param {string} name
 */
function handlerFor(event, name) {
  for (const node of event.composedPath()) {
    const handler = node instanceof Element ? given.get(node)?.[name] : undefined;
    const control = /** @type {HTMLInputElement} */ (node);
    if (typeof handler === "function") return { control, call: () => handler(control, event) };
  }
  return undefined;
}

for (const type of ["click", "change", "input", "keydown", "focusout", "compositionstart"]) {
  document.addEventListener(type, (event) => handlerFor(event, `on${type}`)?.call());
}

/** @type {WeakSet<Element>} */
const pressed = new WeakSet();

document.addEventListener("click", async (event) => {
  const handler = handlerFor(event, "onpress");
  if (handler === undefined) return;
  if (event.detail > 1 || pressed.has(handler.control)) return event.preventDefault();
  pressed.add(handler.control);
  try {
    await handler.call();
  } finally {
    pressed.delete(handler.control);
  }
});

document.addEventListener("keydown", (event) => {
  const repeated = event.repeat && (event.key === "Enter" || event.key === " ");
  if (repeated && handlerFor(event, "onpress") !== undefined) event.preventDefault();
});

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * A bar of stacked parts, each a fraction of its full width.
 * @param {[number, string][]} parts With their classes.
 */
export function bar(...parts) {
  return h(
    "svg.bar",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
    parts.map(([width, color]) => h("rect", { width: width || 0, height: 1, class: color })),
  );
}

/**
 * @param {string[]} headings Those that start with a space are over numbers.
 * @param {Element[]} rows
 * @param {Attributes} attributes The body's.
 */
export function table(headings, rows, attributes = {}) {
  const cells = headings.map((text) => h(text.startsWith(" ") ? "th.number" : "th", {}, text));
  return h("table", {}, h("thead", {}, h("tr", {}, cells)), h("tbody", attributes, rows));
}

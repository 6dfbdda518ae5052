// A view is a function from the game's replies to fresh elements, which `render` merges into the
// page. Strings only ever become text nodes and attributes' values, never markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {(control: HTMLInputElement) => unknown} Handler */
/** @typedef {Record<string, string | number | boolean | undefined | Handler>} Attributes */

const svgTags = new Set(["svg", "g", "path", "rect", "line", "text", "title"]);

/** @type {WeakMap<Node, Attributes>} */
const given = new WeakMap();

/**
 * An attribute such as `onclick` is a handler. `render` reuses no element with another `data-key`.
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
  showValue(element, attributes);
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== false && child !== undefined);
}

/**
 * What is being typed is left alone.
 * @param {Element} element
 * @param {Attributes} attributes
 */
function showValue(element, { value, checked }) {
  if (element instanceof HTMLInputElement) element.checked = checked === true;
  if (value === undefined || element === document.activeElement) return;
  if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    element.value = String(value);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function merge(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    const typing = name === "value" && old === document.activeElement;
    if (!typing && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const attributes = given.get(fresh) ?? {};
  given.set(old, attributes);
  render(old, [...fresh.childNodes]);
  showValue(old, attributes);
}

/**
 * Gives `parent` these children, and keeps the focus and scrolling of those that it has already.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, children) {
  const nodes = present(children).map((child) =>
    typeof child === "string" ? new Text(child) : child,
  );
  nodes.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (old === undefined) {
      parent.append(fresh);
    } else if (
      old instanceof Element &&
      fresh instanceof Element &&
      old.tagName === fresh.tagName &&
      old.getAttribute("data-key") === fresh.getAttribute("data-key")
    ) {
      merge(old, fresh);
    } else if (!old.isEqualNode(fresh)) {
      old.replaceWith(fresh);
    }
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

for (const type of ["click", "change", "input"]) {
  document.addEventListener(type, (event) => {
    for (const node of event.composedPath()) {
      const handler = node instanceof Element ? given.get(node)?.[`on${type}`] : undefined;
      if (typeof handler !== "function") continue;
      handler(/** @type {HTMLInputElement} */ (node));
      return;
    }
  });
}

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
 */
export function table(headings, rows) {
  const cells = headings.map((text) => h(text.startsWith(" ") ? "th.number" : "th", {}, text));
  return h("table", {}, h("thead", {}, h("tr", {}, cells)), h("tbody", {}, rows));
}

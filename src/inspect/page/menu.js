// A menu in which moving is not choosing. A `select` won't do: its arrow keys, its letters and in
// some browsers its Escape all count as a choice.

import { h } from "./dom.js";

/** @import { Attributes } from "./dom.js" */
/** @typedef {{label: string, key: string, current?: boolean, choose: () => unknown}} Choice */

/** @param {Element} root */
function partsOf(root) {
  const [button, list] = /** @type {HTMLElement[]} */ ([...root.children]);
  const items = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("button")]);
  return { button, list, items, isOpen: list.matches(":popover-open") };
}

/** @param {Element} root */
function open(root) {
  const { button, list, items } = partsOf(root);
  const { left, top, bottom, width } = button.getBoundingClientRect();
  const below = innerHeight - bottom >= Math.min(top, 240);
  Object.assign(list.style, {
    left: `${left}px`,
    top: below ? `${bottom}px` : "auto",
    bottom: below ? "auto" : `${innerHeight - top}px`,
    minWidth: `${width}px`,
    maxHeight: `${(below ? innerHeight - bottom : top) - 8}px`,
  });
  list.showPopover();
  // Without a current choice no item has the focus, so a second Enter chooses nothing.
  (items.find((item) => item.ariaChecked === "true") ?? list).focus();
}

/** @param {Element} root */
function close(root) {
  const { button, list, isOpen } = partsOf(root);
  if (isOpen) list.hidePopover();
  button.focus();
}

/**
 * @param {Element} root
 * @param {Event} event
 */
function onkeydown(root, event) {
  const { key, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
  const { items, isOpen } = partsOf(root);
  if (altKey || ctrlKey || metaKey) return;
  if (!isOpen) {
    if (key !== "ArrowDown" && key !== "ArrowUp") return;
    event.preventDefault();
    return open(root);
  }
  if (key === "Escape") event.preventDefault();
  if (key === "Escape" || key === "Tab") return close(root);
  const at = items.indexOf(/** @type {HTMLElement} */ (event.target));
  const ends = { Home: items[0], End: items.at(-1) };
  const steps = { ArrowDown: items[at + 1] ?? ends.End, ArrowUp: items[at - 1] ?? ends.Home };
  const next =
    new Map(Object.entries({ ...ends, ...steps })).get(key) ??
    [...items.slice(at + 1), ...items].find(
      (item) => item.textContent?.[0]?.toLowerCase() === key.toLowerCase(),
    );
  if (next === undefined) return;
  event.preventDefault();
  next.focus();
}

/**
 * @param {string} name The button's, as for `h`.
 * @param {Attributes} attributes The button's.
 * @param {string} text
 * @param {Choice[]} choices
 */
export function menu(name, attributes, text, choices) {
  /** @param {Element} inner */
  const rootOf = (inner) => /** @type {Element} */ (inner.closest(".menu"));
  const items = choices.map(({ label, key, current, choose }) =>
    h(
      "button",
      {
        role: current === undefined ? "menuitem" : "menuitemradio",
        "aria-checked": current === undefined ? undefined : String(current),
        "data-key": key,
        tabindex: -1,
        onpress: (item) => {
          close(rootOf(item));
          return choose();
        },
      },
      label,
    ),
  );
  return h(
    "div.menu",
    { onkeydown },
    h(name, { ...attributes, "aria-haspopup": "menu", onpress: (it) => open(rootOf(it)) }, text),
    h("div", { popover: "auto", role: "menu", tabindex: -1 }, items),
  );
}

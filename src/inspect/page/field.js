// A box of text. It follows the game until the user types, and from then on holds a draft, which
// only Enter or Tab writes. Nothing hangs on `change` or `blur`, since browsers also send those for
// another window, for Back, and for a box that is taken off the page.

import { byId, h } from "./dom.js";

/** @import { Attributes } from "./dom.js" */

/**
 * @typedef {object} Draft
 * @property {string | undefined} was The game's text when the typing began.
 * @property {boolean} left The focus has been elsewhere since the last key, so Tab only passes by.
 */

/**
 * @callback Write
 * @param {string} text
 * @param {Draft} draft
 * @param {(draft: Draft) => void} reopen Makes the text a draft again.
 * @returns {unknown}
 */

/** @type {Map<HTMLInputElement, Draft>} */
const drafts = new Map();

/**
 * `render` leaves the text of a box with `data-draft` alone.
 * @param {HTMLInputElement} input
 * @param {Draft | undefined} draft
 */
function setDraft(input, draft) {
  input.toggleAttribute("data-draft", draft !== undefined);
  if (draft === undefined) drafts.delete(input);
  else drafts.set(input, draft);
}

/** Call after drawing. Shows the text of each draft whose box has left the page. */
export function reportLostDrafts() {
  for (const input of drafts.keys()) {
    if (input.isConnected) continue;
    drafts.delete(input);
    if (!input.classList.contains("page")) {
      byId("error").append(h("div", {}, `Not written to ${input.ariaLabel}: ${input.value}`));
    }
  }
}

/** @param {HTMLInputElement} input */
function cancel(input) {
  setDraft(input, undefined);
  input.value = input.defaultValue;
  if (input === document.activeElement) input.select();
}

/** @param {HTMLInputElement} input */
function beginTyping(input) {
  setDraft(input, { was: input.defaultValue, ...drafts.get(input), left: false });
}

/**
 * @param {string} name As for `h`.
 * @param {Attributes} attributes
 * @param {Write} write
 */
export function field(name, attributes, write) {
  /** @type {(input: HTMLInputElement, event: Event) => void} */
  const onkeydown = (input, event) => {
    const draft = drafts.get(input);
    if (draft === undefined || !isCommand(event)) return;
    if (event.key !== "Enter" && (event.key !== "Tab" || draft.left)) return;
    const text = input.value;
    setDraft(input, undefined);
    input.select();
    write(text, draft, (again) => {
      if (drafts.has(input)) return;
      input.value = text;
      setDraft(input, { ...again, left: true });
    });
  };
  /** @param {HTMLInputElement} input */
  const onfocusout = (input) => {
    const draft = drafts.get(input);
    if (draft !== undefined && input !== document.activeElement) draft.left = true;
  };
  return h(name, {
    ...attributes,
    autocomplete: "off",
    spellcheck: "false",
    oninput: beginTyping,
    oncompositionstart: beginTyping,
    onkeydown,
    onfocusout,
  });
}

/**
 * A key that is meant for the page, and not for an input method or for the window manager.
 * Safari ends a composition ahead of its last key, which only the code 229 gives away.
 * @param {Event} event
 * @returns {event is KeyboardEvent}
 */
export function isCommand(event) {
  if (!(event instanceof KeyboardEvent) || event.isComposing || event.keyCode === 229) return false;
  return !event.repeat && !event.altKey && !event.ctrlKey && !event.metaKey;
}

// Escape cancels the draft that has the focus. Elsewhere it cancels all of them, unless it has just
// closed a menu or a question.
document.addEventListener("keydown", (event) => {
  if (!isCommand(event) || event.key !== "Escape") return;
  const open = [...drafts.keys()];
  const focused = open.filter((input) => input === event.target);
  for (const input of focused.length > 0 || event.defaultPrevented ? focused : open) cancel(input);
});

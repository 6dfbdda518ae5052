// The inputs for a component, a resource or a share.

import { act } from "./api.js";
import { h } from "./dom.js";

/** @import { Form, Piece } from "./api.js" */

/**
 * @typedef {object} Place
 * @property {object} subject The keys by which a request names it.
 * @property {(entity: string) => void} follow Shows the entity that a value refers to.
 */

/**
 * @param {Form} form
 * @param {Piece} piece
 * @param {Place} place
 * @param {string[]} path
 */
function control(form, piece, { subject, follow }, path) {
  const text = form.text ?? "";
  /** @param {HTMLInputElement} input */
  const onchange = (input) => {
    const typed = form.input === "bool" ? String(input.checked) : input.value;
    act("set", { ...subject, path, [form.input === "json" ? "json" : "text"]: typed });
    input.blur();
  };
  const common = {
    "aria-label": [piece.name, ...path].join("."),
    "data-key": JSON.stringify([subject, path]),
    disabled: !piece.settable || form.input === "fixed",
    onchange,
  };
  if (form.input === "bool") {
    return [h("input", { ...common, type: "checkbox", checked: text === "true" })];
  }
  if (form.options !== undefined) {
    const options = [...new Set([...form.options, text])];
    const choices = options.map((value) => h("option", { value }, value));
    return [h("select", { ...common, value: text }, choices)];
  }
  return [
    h(`input.${form.input}`, { ...common, value: text, spellcheck: "false" }),
    form.reason !== undefined && h("small.faint.reason", {}, form.reason),
    form.input === "entity" &&
      text !== "null" &&
      h("button.plain", { "aria-label": `Show ${text}`, onclick: () => follow(text) }, "→"),
  ];
}

/**
 * @param {Form} form
 * @param {Piece} piece
 * @param {Place} place
 * @param {string[]} path
 * @returns {Element}
 */
function inputs(form, piece, place, path) {
  if (form.parts === undefined) return h("div.control", {}, control(form, piece, place, path));
  const short = form.parts.every((part) => part.input === "number" && part.name?.length === 1);
  const rows = form.parts.map(({ name = "", ...part }) =>
    h("div.part", {}, h("span", {}, name), inputs(part, piece, place, [...path, name])),
  );
  return h(short ? "div.parts.short" : "div.parts", {}, rows);
}

/**
 * @param {Piece} piece
 * @param {Place} place
 */
export function pieceView(piece, place) {
  /** @type {(verb: string, label: string) => Element} */
  const button = (verb, label) =>
    h(
      "button.plain",
      { "aria-label": `${verb} ${piece.name}`, onclick: () => act(verb, place.subject) },
      label,
    );
  return h(
    "div.piece",
    {},
    h("div.name", {}, piece.name, piece.note !== "" && h("small", {}, piece.note)),
    piece.value !== undefined
      ? inputs(piece.value, piece, place, [])
      : h("div.faint", {}, piece.present ? "not described" : "none"),
    piece.erasable && button("erase", "×"),
    piece.addable && button("add", "+"),
  );
}

/**
 * A menu of the pieces that could be added.
 * @param {string} label
 * @param {[string, object][]} choices Each a name and a subject.
 */
export function addMenu(label, choices) {
  /** @param {HTMLInputElement} menu */
  const onchange = (menu) => {
    act("add", choices[Number(menu.value)][1]);
    menu.blur();
  };
  return (
    choices.length > 0 &&
    h(
      "select.add",
      { "aria-label": label, value: "", onchange },
      h("option", { value: "", hidden: true }, `${label}…`),
      choices.map(([name], value) => h("option", { value }, name)),
    )
  );
}

/**
 * @param {Piece[]} shares
 * @param {Place} place Its subject is what a share's name and scope are added to.
 */
export function sharesView(shares, place) {
  /** @param {Piece} share */
  const subjectOf = (share) => ({ ...place.subject, share: share.name, scope: share.note });
  const absent = shares.filter((share) => share.addable);
  return (
    shares.length > 0 &&
    h(
      "section",
      {},
      h("h3", {}, "Shares"),
      shares
        .filter((share) => share.present)
        .map((share) => pieceView(share, { ...place, subject: subjectOf(share) })),
      addMenu(
        "Add a share",
        absent.map((share) => [`${share.name}, for the ${share.note}`, subjectOf(share)]),
      ),
    )
  );
}

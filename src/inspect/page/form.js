// The inputs for a component, a resource or a share.

import { act, Conflict } from "./api.js";
import { h } from "./dom.js";
import { field } from "./field.js";
import { menu } from "./menu.js";

/** @import { Form, Piece } from "./api.js" */
/** @import { Write } from "./field.js" */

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
  /** @param {string} typed */
  const write = (typed) => act("set", { ...subject, path, text: typed });
  /**
   * A list is sent whole, which would undo what the game has done to its other items meanwhile.
   * So the first try is refused if it has changed. Its text is too much work to lose to a refusal.
   * @type {Write}
   */
  const writeJson = (json, draft, reopen) =>
    act("set", { ...subject, path, json, was: draft.was }, (error) =>
      reopen(error instanceof Conflict ? { ...draft, was: undefined } : draft),
    );
  const common = {
    "aria-label": [piece.name, ...path].join("."),
    disabled: !piece.settable || form.input === "fixed",
  };
  if (form.input === "bool") {
    /** @param {HTMLInputElement} box */
    const onpress = (box) => write(String(box.checked));
    return [h("input", { ...common, type: "checkbox", checked: text === "true", onpress })];
  }
  if (form.input === "enum") {
    const choices = (form.options ?? []).map((label) => ({
      label,
      key: label,
      current: label === text,
      choose: () => write(label),
    }));
    return [menu("button", common, text, choices)];
  }
  return [
    field(
      `input.${form.input}`,
      { ...common, value: text, title: form.options?.join("|"), "data-sort": form.input },
      form.input === "json" ? writeJson : write,
    ),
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
  if (form.parts === undefined) {
    return h("div.control", {}, control(form, piece, place, path));
  }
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
      { "aria-label": `${verb} ${piece.name}`, onpress: () => act(verb, place.subject) },
      label,
    );
  return h(
    "div.piece",
    { "data-key": JSON.stringify([place.subject, piece.present]) },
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
  const items = choices.map(([name, subject]) => ({
    label: name,
    key: JSON.stringify(subject),
    choose: () => act("add", subject),
  }));
  const attributes = { "aria-label": label, disabled: items.length === 0 };
  return menu("button.add", attributes, `${label}…`, items);
}

/**
 * @param {Piece[]} shares
 * @param {Place} place Its subject is what a share's name and scope are added to.
 */
export function sharesView(shares, place) {
  /** @param {Piece} share */
  const subjectOf = (share) => ({
    ...place.subject,
    share: share.name,
    scope: share.note,
    owner: share.owner,
  });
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

// One entity, and what belongs to no entity.

import { act, additions, ask, outdate } from "./api.js";
import { grouped, h } from "./dom.js";
import { field, isCommand } from "./field.js";
import { addMenu, pieceView, sharesView } from "./form.js";

/** @import { Entity, Family, Link, Piece, Status } from "./api.js" */
/** @import { Place } from "./form.js" */

/**
 * @param {Family} family
 * @param {Place} place
 * @param {() => void} listChildren
 */
function familyView({ parent, children, more }, { subject, follow }, listChildren) {
  /** @param {Link} link */
  const linkTo = ({ entity, kind }) =>
    h("button.link", { "data-key": entity, onclick: () => follow(entity) }, `${kind} ${entity}`);
  /** @param {string} text */
  const write = (text) => act("parent", { ...subject, parent: text });
  const value = parent?.entity ?? "null";
  return h(
    "section",
    {},
    h("h3", {}, "Hierarchy"),
    h(
      "div.piece",
      {},
      h("div.name", {}, "parent"),
      h(
        "div.control",
        {},
        field("input.entity", { "aria-label": "parent", value }, write),
        parent && linkTo(parent),
      ),
    ),
    h(
      "div.piece",
      {},
      h("div.name", {}, "children"),
      h(
        "div.links",
        {},
        children.map(linkTo),
        children.length === 0 && h("span.faint", {}, "none"),
        more && h("button", { onclick: listChildren }, "List all"),
      ),
    ),
  );
}

/** @type {{subject: string, descendants?: number} | undefined} The Destroy that is not yet done. */
let question;

/** Takes back a Destroy that is waiting for its answer. */
export function dismissQuestion() {
  if (question === undefined) return;
  question = undefined;
  document.querySelector(".question")?.remove();
  outdate();
}

document.addEventListener(
  "keydown",
  (event) => {
    if (!isCommand(event) || event.key !== "Escape") return;
    if (document.querySelector(".question") !== null) event.preventDefault();
    dismissQuestion();
  },
  { capture: true },
);

/**
 * The game decides whether there are descendants, since it may have added some just now.
 * @param {object} subject
 */
async function destroyOrAsk(subject) {
  /** @type {typeof question} */
  const asked = { subject: JSON.stringify(subject) };
  question = asked;
  asked.descendants = (await act("destroy", { ...subject, alone: true }))?.descendants;
}

/** @param {object} subject */
function questionView(subject) {
  if (question?.descendants === undefined || question.subject !== JSON.stringify(subject)) {
    return undefined;
  }
  const { descendants } = question;
  const whom = descendants === 1 ? "child" : `${grouped(descendants)} descendants`;
  const onpress = () => {
    dismissQuestion();
    return act("destroy", subject);
  };
  return h(
    "div.question",
    { role: "alert", "data-sort": "question" },
    h("span", {}, `This also destroys its ${whom}.`),
    h("button.danger", { onpress }, `Destroy all ${grouped(descendants + 1)}`),
    h("button", { onclick: dismissQuestion }, "Cancel"),
  );
}

/**
 * @param {Entity} entity
 * @param {Place} place
 * @param {Set<string>} kinds The schema's entries that are in use as kinds, and so no components.
 * @param {(search: string) => void} find
 */
export function entityView(entity, place, kinds, find) {
  /** @param {Piece} piece */
  const subjectOf = (piece) => ({ ...place.subject, component: piece.name });
  const shown = entity.pieces.filter((piece) => piece.field || piece.present);
  const others = entity.pieces.filter(
    (piece) => piece.addable && !piece.field && !kinds.has(piece.name),
  );
  return [
    h(
      "div.heading",
      {},
      h("h2", {}, entity.kind || "Entity", h("code", {}, entity.entity)),
      h("button.danger", { onpress: () => destroyOrAsk(place.subject) }, "Destroy"),
    ),
    questionView(place.subject),
    h(
      "section",
      {},
      shown.map((piece) => pieceView(piece, { ...place, subject: subjectOf(piece) })),
      addMenu(
        "Add a component",
        others.map((piece) => [piece.name, subjectOf(piece)]),
      ),
    ),
    entity.family && familyView(entity.family, place, () => find(`(parent) = ${entity.entity}`)),
    sharesView(entity.shares, place),
  ];
}

/**
 * @param {Status} status
 * @param {Place["follow"]} follow
 */
export async function resourcesView({ attachment }, follow) {
  const { resources, shares } = await ask("globals");
  const views = resources.map((piece) =>
    pieceView(piece, { subject: { attachment, resource: piece.name }, follow }),
  );
  return [
    h(
      "div.panel.sheet",
      { "data-key": attachment, "data-steady": additions },
      h(
        "section",
        {},
        h("h3", {}, "Resources"),
        views,
        views.length === 0 && h("p.faint", {}, "There are none in the schema."),
      ),
      sharesView(shares, { subject: { attachment }, follow }),
    ),
  ];
}

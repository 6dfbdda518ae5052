// One entity, and what belongs to no entity.

import { act, ask } from "./api.js";
import { h } from "./dom.js";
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
    h("button.link", { onclick: () => follow(entity) }, `${kind} ${entity}`);
  /** @param {HTMLInputElement} input */
  const onchange = (input) => {
    act("parent", { ...subject, parent: input.value });
    input.blur();
  };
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
        h("input.entity", { "aria-label": "parent", value, onchange }),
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
      h("button.danger", { onclick: () => act("destroy", place.subject) }, "Destroy"),
    ),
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
      {},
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

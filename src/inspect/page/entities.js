// The kinds, a page of their entities, and the selected one.

import { act, additions, ask, orMessage, outdate, refresh } from "./api.js";
import { dismissQuestion, entityView } from "./details.js";
import { grouped, h, table } from "./dom.js";
import { field } from "./field.js";
import { isAimedAt } from "./pointer.js";
import { stripView } from "./profile.js";

/** @import { Listing, Status } from "./api.js" */

const pageSize = 50;

const state = {
  attachment: 0,
  /** @type {string | undefined} Nothing is all kinds, and "" is the entities without one. */
  kind: undefined,
  search: "",
  offset: 0,
  /** @type {string | undefined} */
  selected: undefined,
  /** @type {number[]} */
  counts: [],
};

/** @param {Partial<typeof state>} changes */
function change(changes) {
  Object.assign(state, changes);
  outdate();
}

/** @param {string | undefined} selected */
export function select(selected) {
  if (selected === state.selected) return;
  // Until the reply comes, the panel is still the earlier entity's.
  document.querySelector(".details")?.setAttribute("inert", "");
  dismissQuestion();
  change({ selected });
}

/** @param {string} search */
function find(search) {
  change({ search, kind: undefined, offset: 0 });
}

/** @param {Status} status */
function kindsView({ kinds }) {
  /** @type {(kind: string | undefined, label: string, count: number) => Element} */
  const entry = (kind, label, count) =>
    h(
      count === 0 ? "button.faint" : "button",
      {
        "data-key": JSON.stringify([kind]),
        "aria-current": kind === state.kind && "true",
        onclick: () => change({ kind, offset: 0 }),
      },
      h("span", {}, label),
      h("small", {}, grouped(count)),
    );
  const all = state.counts.reduce((sum, count) => sum + count, 0);
  const others = state.counts[kinds.length] ?? 0;
  return h(
    "nav.panel.side",
    { "data-steady": `${state.attachment} ${state.counts.length}` },
    h("h3", {}, "Kinds"),
    entry(undefined, "All", all),
    kinds.map(({ name, doubtful }, index) => {
      const count = state.counts[index] ?? 0;
      return (count > 0 || !doubtful) && entry(name, name, count);
    }),
    others > 0 && entry("", "Without a kind", others),
  );
}

/** @param {Status} status */
function toolsView({ attachment, kinds }) {
  const { kind } = state;
  const spawn = async () => {
    const { selected } = state;
    const made = await act("spawn", { attachment, kind });
    if (made !== undefined && state.selected === selected) select(made.entity);
  };
  return h(
    "div.tools",
    {},
    h("input", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search: a word, health < 20, position.x >= 0, 0x2a",
      spellcheck: "false",
      value: state.search,
      oninput: (input) => change({ search: input.value, offset: 0 }),
    }),
    kinds.some(({ name, spawnable }) => spawnable && name === kind) &&
      h("button", { "data-key": kind, onpress: spawn }, `Spawn ${kind}`),
  );
}

function isListHeld() {
  return isAimedAt(document.querySelector(".list .scroll"));
}

/**
 * Says what was looked for, and where.
 * @param {Listing} listing
 */
function noMatchView({ reading }) {
  const { kind, search } = state;
  const among = kind === undefined ? "entity" : kind || "entity without a kind";
  return h(
    "p.notice",
    {},
    `No ${among} matches: ${reading}`,
    kind !== undefined && h("button", { onclick: () => find(search) }, "Search all kinds"),
  );
}

/**
 * @param {Listing} listing
 * @param {string} query The rows are held only for as long as this stays the same.
 */
function rowsView(listing, query) {
  const { columns, rows, held, total, partial, reading } = listing;
  const holding =
    isListHeld() && document.querySelector(".list .scroll")?.getAttribute("data-key") === query;
  const all = new Map([...rows, ...(holding ? held : [])].map((row) => [row.entity, row]));
  const byKind = columns.length > 0;
  const lines = [...all.values()].map(({ entity, kind, cells }) =>
    h(
      "tr.pick",
      {
        "data-key": entity,
        "aria-current": entity === state.selected && "true",
        onclick: () => select(entity),
      },
      h("td", {}, h("button.link", {}, entity)),
      !byKind && h("td", {}, kind),
      cells.map((cell) => h(byKind ? "td.value" : "td.value.wide", {}, cell)),
    ),
  );
  const headings = ["entity", ...(byKind ? columns : ["kind", "values"])];
  return h(
    "div.scroll",
    { "data-key": query, "data-steady": true },
    table(headings, lines, { "data-room": pageSize }),
    total === 0 && !partial && reading !== "" && noMatchView(listing),
  );
}

/** @param {number} total */
function lastOffset(total) {
  return Math.floor(Math.max(total - 1, 0) / pageSize) * pageSize;
}

/** @param {Listing} listing */
function pagerView({ total, partial, inPart }) {
  const { offset } = state;
  const last = lastOffset(total);
  /** @param {number} to */
  const go = (to) => change({ offset: Math.max(0, Math.min(to, last)) });
  /** @type {(label: string, sign: string, to: number, disabled: boolean) => Element} */
  const button = (label, sign, to, disabled) =>
    h("button.plain", { "aria-label": label, disabled, onclick: () => go(to) }, sign);
  const range = `${grouped(offset + 1)}–${grouped(Math.min(offset + pageSize, total))}`;
  const count = total > 0 ? `${range} of ${grouped(total)}` : "No entities";
  return h(
    "div.pager",
    { "data-sort": "pager" },
    h("span", { id: "count" }, partial ? `${grouped(total)} so far…` : count),
    inPart && h("small", {}, "Some values were too deep to search whole"),
    isListHeld() && h("small.held", {}, "The rows wait while you point at them"),
    button("First page", "«", 0, offset === 0),
    button("Previous page", "‹", offset - pageSize, offset === 0),
    field("input.page", { "aria-label": "Page", value: offset / pageSize + 1 }, (text) =>
      go(((Number.parseInt(text, 10) || 1) - 1) * pageSize),
    ),
    button("Next page", "›", offset + pageSize, offset >= last),
    button("Last page", "»", last, offset >= last),
  );
}

/** @param {Status} status */
async function selectedView({ attachment, kinds }) {
  const subject = { attachment, entity: state.selected };
  const entity = subject.entity && (await ask("entity", subject).catch(orMessage));
  const used = new Set(kinds.filter((_, i) => state.counts[i] > 0).map(({ name }) => name));
  return h(
    "aside.panel.details",
    { "data-key": JSON.stringify(subject), "data-steady": additions },
    typeof entity === "object"
      ? entityView(entity, { subject, follow: select }, used, find)
      : h("p.notice", {}, entity ?? "Select an entity to edit it."),
  );
}

/** @param {Status} status */
export async function entitiesView(status) {
  if (state.attachment !== status.attachment) {
    if (state.attachment !== 0) state.selected = undefined;
    if (state.kind && !status.kinds.some(({ name }) => name === state.kind)) state.kind = undefined;
    state.attachment = status.attachment;
  }
  const { kind, search, offset } = state;
  const query = { attachment: status.attachment, kind, search, offset };
  const shown = isListHeld() ? [...document.querySelectorAll("tr.pick")] : [];
  const held = shown.map((row) => row.getAttribute("data-key"));
  const [listing, details, strip] = await Promise.all([
    ask("entities", { ...query, count: pageSize, held }).catch(orMessage),
    selectedView(status),
    status.profiles && status.schedules > 0 && stripView(),
  ]);
  if (typeof listing === "object") {
    state.counts = listing.counts;
    if (listing.busy) refresh();
    const current = kind === state.kind && search === state.search && offset === state.offset;
    if (current && !listing.partial && offset > lastOffset(listing.total) && !isListHeld()) {
      change({ offset: lastOffset(listing.total) });
    }
  }
  const list = h(
    "div.panel.list",
    {},
    toolsView(status),
    typeof listing === "object"
      ? [rowsView(listing, JSON.stringify(query)), pagerView(listing)]
      : h("p.notice", {}, listing),
  );
  return [kindsView(status), h("div.stack", {}, list, strip), details];
}

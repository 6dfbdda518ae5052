// The kinds, a page of their entities, and the selected one.

import { act, ask, orMessage, refresh } from "./api.js";
import { entityView } from "./details.js";
import { grouped, h, table } from "./dom.js";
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
  refresh();
}

/** @param {string | undefined} selected */
export function select(selected) {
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
      { "aria-current": kind === state.kind && "true", onclick: () => change({ kind, offset: 0 }) },
      h("span", {}, label),
      h("small", {}, grouped(count)),
    );
  const all = state.counts.reduce((sum, count) => sum + count, 0);
  const others = state.counts[kinds.length] ?? 0;
  return h(
    "nav.panel.side",
    {},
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
    const made = await act("spawn", { attachment, kind });
    if (made !== undefined) select(made.entity);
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
      h("button", { onclick: spawn }, `Spawn ${kind}`),
  );
}

/** @param {Listing} listing */
function rowsView({ columns, rows }) {
  const byKind = columns.length > 0;
  const lines = rows.map(({ entity, kind, cells }) =>
    h(
      "tr.pick",
      { "aria-current": entity === state.selected && "true", onclick: () => select(entity) },
      h("td", {}, h("button.link", {}, entity)),
      !byKind && h("td", {}, kind),
      cells.map((cell) => h(byKind ? "td.value" : "td.value.wide", {}, cell)),
    ),
  );
  return h("div.scroll", {}, table(["entity", ...(byKind ? columns : ["kind", "values"])], lines));
}

/** @param {number} total */
function lastOffset(total) {
  return Math.floor(Math.max(total - 1, 0) / pageSize) * pageSize;
}

/** @param {Listing} listing */
function pagerView({ total, partial }) {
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
    {},
    h("span", { id: "count" }, partial ? `${grouped(total)} so far…` : count),
    button("First page", "«", 0, offset === 0),
    button("Previous page", "‹", offset - pageSize, offset === 0),
    h("input", {
      "aria-label": "Page",
      value: offset / pageSize + 1,
      onchange: (input) => go(((Number.parseInt(input.value, 10) || 1) - 1) * pageSize),
    }),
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
    { "data-key": JSON.stringify(subject) },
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
  const [listing, details, strip] = await Promise.all([
    ask("entities", { kind, search, offset, count: pageSize }).catch(orMessage),
    selectedView(status),
    status.profiles && status.schedules > 0 && stripView(),
  ]);
  if (typeof listing === "object") {
    state.counts = listing.counts;
    if (listing.busy) refresh();
    if (!listing.partial && state.offset > lastOffset(listing.total)) {
      change({ offset: lastOffset(listing.total) });
    }
  }
  const list = h(
    "div.panel.list",
    {},
    toolsView(status),
    typeof listing === "object"
      ? [rowsView(listing), pagerView(listing)]
      : h("p.notice", {}, listing),
  );
  return [kindsView(status), h("div.stack", {}, list, strip), details];
}

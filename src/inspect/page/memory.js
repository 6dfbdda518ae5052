// Memory by archetype and pool.

import { ask, refresh } from "./api.js";
import { bar, grouped, h, table } from "./dom.js";

/** @import { Archetype, Sizes } from "./api.js" */

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/**
 * The bar's bright part is in use.
 * @param {Sizes} sizes
 * @param {number} largest
 */
function sizeCells({ entities, capacity, bytes }, largest) {
  const width = bytes / largest;
  return [
    ...[grouped(entities), grouped(capacity), size(bytes)].map((text) => h("td.number", {}, text)),
    h("td.gauge", {}, bar([width, "pale"], [(width * entities) / capacity, "color0"])),
  ];
}

/**
 * @param {Archetype} archetype
 * @param {number} largest
 */
function archetypeRows(archetype, largest) {
  const { kind, columns, rowBytes, pools, poolCount } = archetype;
  const keyed = poolCount > 1 || pools.some(({ key }) => key !== "");
  const poolRows = pools.map((pool) =>
    h(
      "tr.pool",
      {},
      h("td", {}, "pool"),
      h("td.value.wide", { colspan: 2 }, pool.key || "no shares"),
      sizeCells(pool, largest),
    ),
  );
  if (poolCount > pools.length) {
    const more = `and ${grouped(poolCount - pools.length)} smaller pools`;
    poolRows.push(h("tr.pool", {}, h("td", { colspan: 7 }, more)));
  }
  const names = columns.join(", ");
  return [
    h(
      "tr",
      {},
      h("td", {}, kind || "—"),
      h("td.faint.wide", { title: names }, names),
      h("td.number", {}, size(rowBytes)),
      sizeCells(archetype, largest),
    ),
    ...(keyed ? poolRows : []),
  ];
}

export async function memoryView() {
  const { measured, busy, bytes, entities, archetypes, archetypeCount } = await ask("memory");
  if (busy) refresh();
  const rows = archetypes.flatMap((archetype) => archetypeRows(archetype, archetypes[0].bytes));
  const note = measured
    ? "What components own, such as a string's text, isn't counted."
    : "This backend doesn't measure its memory, so these are the sizes of each kind's fields.";
  const hidden = archetypeCount - archetypes.length;
  const headings = ["kind", "components", " a row", " entities", " capacity", " memory", ""];
  return [
    h(
      "div.panel.list",
      {},
      h(
        "div.heading",
        {},
        h("h2", {}, `${size(bytes)} for ${grouped(entities)} entities`),
        h("span.faint", {}, note),
      ),
      h("div.scroll", {}, table(headings, rows)),
      hidden > 0 && h("div.pager", {}, `and ${grouped(hidden)} smaller archetypes`),
    ),
  ];
}

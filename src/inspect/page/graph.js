// Draws the graphs of kinds and schedules.
//
// The game gives each node's column. Each node that is in a group gets a row of its own, so an edge
// can run along its source's row without meeting a node. Edges within a column are arcs beside it.

import { ask, orMessage, refresh } from "./api.js";
import { download, h } from "./dom.js";

/** @import { Graph, GraphEdge, GraphNode, Status } from "./api.js" */
/** @typedef {{x: number, y: number}} Point */

const box = { width: 200, height: 42 };
const gap = { column: 110, row: 8, group: 10, title: 18, margin: 8 };
const longestLabel = 26;

/** @type {Record<string, string>} */
const legends = {
  needs: "needed by",
  input: "input of",
  event: "event",
  order: "ordered before",
  conflict: "conflict, unless other arrows imply it",
};

const state = { kind: "", schedule: 0 };

/**
 * @param {string} text
 * @param {number} most
 */
function shortened(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * Each node's top left corner.
 * @param {Graph} graph
 * @returns {Point[]}
 */
function layOut({ nodes, edges, groups }) {
  /** @type {Point[]} */
  const places = [];
  /** @param {number} node */
  const xOf = (node) => nodes[node].column * (box.width + gap.column);
  let y = 0;
  for (const { first, count } of groups) {
    y += gap.title + gap.margin;
    for (let node = first; node < first + count; ++node) {
      places[node] = { x: xOf(node), y };
      y += box.height + gap.row;
    }
    y += gap.group;
  }
  // An event stands level with its first field, or as near below as is free.
  for (let node = places.length; node < nodes.length; ++node) {
    const edge = edges.find(({ from, to }) => from === node || to === node);
    const place = { x: xOf(node), y: edge ? places[Math.min(edge.from, edge.to)].y : 0 };
    while (places.some((other) => other.x === place.x && other.y === place.y)) {
      place.y += box.height + gap.row;
    }
    places.push(place);
  }
  return places;
}

/**
 * An edge's path, and the tip of its arrow, which points right unless `back`.
 * @param {GraphEdge} edge
 * @param {Point} from
 * @param {Point} to
 */
function route({ sort }, from, to) {
  const middle = box.height / 2;
  if (from.x !== to.x) {
    const [start, end, bend] = [from.y + middle, to.y + middle, to.x - gap.column / 2];
    const path = `M${from.x + box.width} ${start}H${to.x - gap.column}`;
    return { d: `${path}C${bend} ${start} ${bend} ${end} ${to.x} ${end}`, x: to.x, y: end };
  }
  const back = sort === "conflict";
  const x = back ? to.x + box.width : to.x;
  const reach = x + (back ? 1 : -1) * Math.min(100, 28 + (to.y - from.y) / 6);
  const [start, end] = [from.y + middle + 8, to.y + middle - 8];
  return { d: `M${x} ${start}C${reach} ${start} ${reach} ${end} ${x} ${end}`, x, y: end, back };
}

/**
 * @param {GraphEdge} edge
 * @param {Graph} graph
 * @param {Point[]} places
 */
function edgeView(edge, { nodes }, places) {
  const { d, x, y, back } = route(edge, places[edge.from], places[edge.to]);
  return h(
    `g.edge.${edge.sort}`,
    {},
    h("title", {}, `${nodes[edge.from].title} → ${nodes[edge.to].title}: ${edge.label}`),
    h("path", { d }),
    h("path.tip", { d: `M${x} ${y}l${back ? 7 : -7} -4v8z` }),
  );
}

/**
 * @param {GraphNode} node
 * @param {Point} place
 * @param {string[]} conflicts What it has to wait for.
 */
function nodeView({ sort, title, detail }, { x, y }, conflicts) {
  return h(
    `g.node.${sort}`,
    { transform: `translate(${x} ${y})` },
    h("title", {}, `${title}\n${detail}`),
    h("rect", { ...box, rx: sort === "event" ? box.height / 2 : 6 }),
    h("text", { x: 14, y: detail ? 18 : 26 }, shortened(title, 24)),
    h("text.detail", { x: 14, y: 33 }, shortened(detail, 32)),
    h("text.waits", { x: box.width + 84, y: 18 }, shortened(conflicts.join(", "), longestLabel)),
  );
}

/** @param {Graph} graph */
function drawing(graph) {
  if (graph.nodes.length === 0) return h("p.notice", {}, "It is empty.");
  const places = layOut(graph);
  /** @type {(points: Point[], margin: number) => Point & {width: number, height: number}} */
  const around = (points, margin) => {
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin - gap.title];
    const [right, bottom] = [Math.max(...xs) + box.width, Math.max(...ys) + box.height];
    return { x, y, width: right + margin - x, height: bottom + margin - y };
  };
  const groups = graph.groups.map(({ title, first, count }) => {
    const frame = around(places.slice(first, first + count), gap.margin);
    return h(
      "g.group",
      {},
      h("rect", { ...frame, rx: 9 }),
      h("text", { x: frame.x + 10, y: frame.y + 17 }, shortened(title, 34)),
    );
  });
  const nodes = graph.nodes.map((node, index) => {
    const conflicts = graph.edges.filter(({ sort, to }) => sort === "conflict" && to === index);
    const types = new Set(conflicts.flatMap(({ label }) => label.split(", ")));
    return nodeView(node, places[index], [...types]);
  });
  const all = around(places, 20);
  const [left, right] = graph.sequence ? [64, 220] : [0, 0];
  const width = all.width + left + right;
  return h(
    "svg.graph",
    { viewBox: `${all.x - left} ${all.y} ${width} ${all.height}`, width },
    groups,
    graph.edges.map((edge) => edgeView(edge, graph, places)),
    nodes,
  );
}

/**
 * @param {Element} heading
 * @param {object} request
 * @param {string} file
 */
async function graphView(heading, request, file) {
  const graph = await ask("graph", request).catch(orMessage);
  if (typeof graph === "string") return h("div.panel.drawing", {}, h("p.notice", {}, graph));
  const sorts = [...new Set(graph.edges.map(({ sort }) => sort))].sort();
  return h(
    "div.panel.drawing",
    {},
    h(
      "div.heading",
      {},
      heading,
      h(
        "div.legend",
        {},
        sorts.map((sort) => h(`span.key.${sort}`, {}, legends[sort])),
      ),
      h("button", { onclick: () => download(file, graph.dot) }, "Save DOT"),
    ),
    h("div.scroll", {}, drawing(graph)),
  );
}

/** @param {Partial<typeof state>} changes */
function choose(changes) {
  Object.assign(state, changes);
  refresh();
}

/** @param {Status} status */
export function scheduleView({ schedules }) {
  const schedule = state.schedule < schedules ? state.schedule : 0;
  const menu = h(
    "select",
    {
      "aria-label": "Schedule",
      value: schedule,
      onchange: (input) => choose({ schedule: Number(input.value) }),
    },
    Array.from({ length: schedules }, (_, value) =>
      h("option", { value }, `Schedule ${value + 1}`),
    ),
  );
  return graphView(schedules > 1 ? menu : h("h3", {}, "Schedule"), { schedule }, "schedule.dot");
}

/** @param {Status} status */
export async function kindsView({ kinds }) {
  const sorted = kinds.toSorted((a, b) => Number(a.doubtful) - Number(b.doubtful));
  const kind = (sorted.find(({ name }) => name === state.kind) ?? sorted[0])?.name;
  if (kind === undefined) return [h("p.notice", {}, "The schema has no kinds.")];
  const entries = sorted.map(({ name, doubtful }) =>
    h(
      doubtful ? "button.faint" : "button",
      { "aria-current": name === kind && "true", onclick: () => choose({ kind: name }) },
      h("span", {}, name),
    ),
  );
  return [
    h("nav.panel.side", {}, h("h3", {}, "Kinds"), entries),
    await graphView(h("h2", {}, kind), { kind }, `${kind}.dot`),
  ];
}

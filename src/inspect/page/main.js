// Asks the game for the open tab's data, draws that, and does so again.

import { ask, command, ifCurrent, outdate, refresh, rest } from "./api.js";
import { resourcesView } from "./details.js";
import { byId, grouped, h, render } from "./dom.js";
import { entitiesView, select } from "./entities.js";
import { reportLostDrafts } from "./field.js";
import { kindsView } from "./graph.js";
import { memoryView } from "./memory.js";
import { systemsView } from "./profile.js";

/** @import { Status } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @param {string} entity */
function showEntity(entity) {
  location.hash = "Entities";
  select(entity);
}

/** @type {Map<string, (status: Status) => Promise<Child[]>>} */
const tabs = new Map([
  ["Entities", entitiesView],
  ["Resources", (status) => resourcesView(status, showEntity)],
  ["Systems", systemsView],
  ["Kinds", kindsView],
  ["Memory", memoryView],
]);

/**
 * @param {string} open
 * @param {Status | undefined} status
 * @param {string} trouble
 */
function headerView(open, status, trouble) {
  const links = [...tabs.keys()].map((name) =>
    h("a", { href: `#${name}`, "aria-current": name === open && "page" }, name),
  );
  const paused = status?.paused ?? false;
  const frame = `${paused ? "paused at " : ""}frame ${grouped(status?.frame ?? 0)}`;
  return [
    h("h1", {}, "Ontic", h("code", { id: "backend" }, status?.backend)),
    h("nav", {}, links),
    h(`span.state.${trouble ? "lost" : paused ? "paused" : "live"}`, {}, trouble || frame),
    h(
      "button",
      { onpress: () => command("pause", { paused: !paused }) },
      paused ? "Resume" : "Pause",
    ),
    h("button", { onclick: () => command("step") }, "Step"),
  ];
}

async function run() {
  /** @type {Status | undefined} */
  let status;
  for (; ; await rest()) {
    if (document.hidden) continue;
    const open = tabs.has(location.hash.slice(1)) ? location.hash.slice(1) : "Entities";
    let trouble = "";
    try {
      const tab = await ifCurrent(async () => {
        status = await ask("status");
        const view = status.backend
          ? await tabs.get(open)?.(status)
          : h("p.notice", {}, "No backend is attached.");
        return h("div.tab", { "data-key": open }, view);
      });
      if (tab !== undefined) render(byId("view"), [tab]);
    } catch (error) {
      const unreachable = error instanceof TypeError || !(error instanceof Error);
      trouble = unreachable ? "the game can't be reached" : error.message;
    }
    reportLostDrafts();
    render(byId("header"), headerView(open, status, trouble));
  }
}

addEventListener("hashchange", outdate);
document.addEventListener("visibilitychange", refresh);
byId("error").addEventListener("click", () => {
  const copying =
    !getSelection()?.isCollapsed && byId("error").contains(getSelection()?.anchorNode ?? null);
  if (!copying) byId("error").replaceChildren();
});
run();

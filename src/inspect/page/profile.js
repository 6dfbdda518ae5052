// Each system's time, frame by frame.

import { ask } from "./api.js";
import { bar, download, h, table } from "./dom.js";
import { scheduleView } from "./graph.js";

/** @import { Profile, Status } from "./api.js" */
/** @typedef {{name: string, times: number[], color: string, mean: number}} Series */

const colors = 10;

/** @param {number[]} times */
function meanOf(times) {
  return times.reduce((sum, time) => sum + time, 0) / (times.length || 1);
}

/** @param {number} microseconds */
function duration(microseconds) {
  if (microseconds >= 1000) return `${(microseconds / 1000).toFixed(2)} ms`;
  return `${microseconds.toFixed(microseconds < 10 ? 1 : 0)} µs`;
}

/**
 * @param {Profile} profile
 * @returns {Series[]}
 */
function seriesOf({ systems, commands, events }) {
  return [
    ...systems.map((system, index) => ({ ...system, color: `color${index % colors}` })),
    { name: "(commands)", times: commands, color: "grey" },
    { name: "(events)", times: events, color: "pale" },
  ].map((series) => ({ ...series, mean: meanOf(series.times) }));
}

/**
 * A round number that few frames go beyond, so that one stall doesn't flatten the others.
 * @param {number[]} totals
 */
function ceilingOf(totals) {
  const sorted = totals.toSorted((a, b) => a - b);
  const high = Math.max(1, 1.1 * (sorted[Math.floor(sorted.length * 0.95)] ?? 0));
  const unit = 10 ** Math.floor(Math.log10(high));
  return unit * ([1, 1.5, 2, 3, 4, 6, 8].find((step) => step * unit >= high) ?? 10);
}

/**
 * A bar for each frame, with its systems stacked. The newest is on the right.
 * @param {Profile} profile
 * @param {Series[]} series
 */
function chartView({ length, frames }, series) {
  const totals = frames.map(() => 0);
  const layers = series.map(({ name, times, color }) => {
    const bars = times.map((time, frame) => {
      totals[frame] += time;
      return `M${length - frames.length + frame} ${-totals[frame]}h.8v${time}h-.8z`;
    });
    return h("path", { class: color, d: bars.join("") }, h("title", {}, name));
  });
  const top = ceilingOf(totals);
  return h(
    "div.chart",
    {},
    h(
      "div.axis",
      {},
      [duration(top), duration(top / 2), "0"].map((mark) => h("span", {}, mark)),
    ),
    h(
      "svg",
      { viewBox: `0 ${-top} ${length} ${top}`, preserveAspectRatio: "none" },
      [top, top / 2].map((y) => h("line", { x2: length, y1: -y, y2: -y })),
      layers,
    ),
  );
}

/** @param {Profile} profile */
function titleView({ frames }) {
  return h("h3", {}, "Time a frame", h("span", {}, `${duration(meanOf(frames))} in schedules`));
}

/** @param {Series} series */
function labelView({ name, color }) {
  return h("span.label", {}, bar([1, color]), name);
}

/** The chart, small enough to stand under the entities. */
export async function stripView() {
  const profile = await ask("profile");
  const series = seriesOf(profile);
  const heaviest = series.toSorted((a, b) => b.mean - a.mean).slice(0, 8);
  return h(
    "div.panel.strip",
    {},
    titleView(profile),
    chartView(profile, series),
    h("div.legend", {}, series.filter((one) => heaviest.includes(one)).map(labelView)),
  );
}

async function saveTrace() {
  download("trace.json", JSON.stringify(await ask("trace")));
}

/** @param {Status} status */
export async function systemsView(status) {
  if (status.schedules === 0) return [h("p.notice", {}, "No schedule is attached.")];
  if (!status.profiles) {
    const off = h("p.notice", {}, "Systems aren't timed, since InspectOptions::profile is false.");
    return [h("div.panel.times", {}, off), await scheduleView(status)];
  }
  const [profile, graph] = await Promise.all([ask("profile"), scheduleView(status)]);
  const series = seriesOf(profile);
  const heaviest = Math.max(...series.map(({ mean }) => mean));
  const rows = series.map((one) =>
    h(
      "tr",
      {},
      h("td", {}, labelView(one)),
      [one.times.at(-1) ?? 0, one.mean, Math.max(0, ...one.times)].map((time) =>
        h("td.number", {}, duration(time)),
      ),
      h("td.wide", {}, bar([one.mean / heaviest, one.color])),
    ),
  );
  return [
    h(
      "div.panel.times",
      {},
      h("div.heading", {}, titleView(profile), h("button", { onclick: saveTrace }, "Save trace")),
      chartView(profile, series),
      h("div.scroll", {}, table(["system", " latest", " mean", " worst", ""], rows)),
    ),
    graph,
  ];
}

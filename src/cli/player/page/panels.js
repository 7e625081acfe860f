// The side panels: the selected object and why it is there, the states, and the log.

import { SECOND, byId, clamp, countText, element, numberText, patch, timeText } from "./dom.js";
import { NO_OBJECT, hueOf } from "./film.js";
import { axesOf, cssColor } from "./shapes.js";

/** @import { Film, Items, PoolState } from "./film.js" */
/** @import { Player } from "./player.js" */

const MOST_ROWS = 12;
const MOST_LOG_ROWS = 60;

/** @type {(style: string, text: string) => HTMLElement} */
const cell = (style, text) => element("span", { class: style }, text);

/** @type {(text: string) => HTMLElement} */
const remark = (text) => element("p", {}, text);

/** @type {(share: number, style?: string) => HTMLElement} */
const meter = (share, style = "") =>
  element("span", { class: `meter ${style}`, style: `--share: ${Math.round(share * 100)}%` });

/** @type {(items: number[], draw: (item: number) => HTMLElement[]) => HTMLElement[]} */
const firstRows = (items, draw) => [
  ...items.slice(0, MOST_ROWS).flatMap(draw),
  ...(items.length > MOST_ROWS
    ? [remark(`and ${countText(items.length - MOST_ROWS, "other")}`)]
    : []),
];

/** @type {(quaternion: number[]) => number[]} Degrees about x, y and z, as a script reads them. */
function eulerOf(quaternion) {
  const [x, y, z] = axesOf(quaternion);
  const level = Math.hypot(z[0], z[2]);
  const radians =
    level > 1e-3
      ? [Math.atan2(-z[1], level), Math.atan2(z[0], z[2]), Math.atan2(x[1], y[1])]
      : [Math.atan2(-z[1], level), Math.atan2(-x[2], x[0]), 0];
  return radians.map((angle) => (angle * 180) / Math.PI).map((d) => (d < -179.95 ? 180 : d));
}

/** @type {(film: Film, property: number, object: number, time: number) => HTMLElement} */
function valueRow(film, property, object, time) {
  const { name, type } = film.header.properties[property];
  const value = film.values[property].read(object, time);
  const cells = {
    numbers: () => value.map((part) => cell("value part", numberText(part))),
    rotation: () =>
      eulerOf(value).map((part) => cell("value part", `${numberText(part, 1)}\u00b0`)),
    color: () => [
      cell("value part", cssColor(value)),
      element("span", { class: "swatch", style: `--kind: ${cssColor(value)}` }),
    ],
    text: () => [cell("value part", film.header.texts[Math.round(value[0])])],
  }[type]();
  return element("div", { class: "row", "data-property": name }, cell("name", name), ...cells);
}

/** @type {(list: PoolState[]) => Map<string, number[]>} Places in the list, by object and pool. */
const byPool = (list) => Map.groupBy(list.keys(), (i) => `${list[i].object} ${list[i].pool}`);

export class Panels {
  /** @param {Player} player */
  constructor(player) {
    const { header } = player.film;
    this.player = player;
    this.weights = byPool(header.weights);
    this.requests = byPool(header.requests);
    this.logFor = "";
    this.hasStates = header.sites.some((site) => site.kind === "state");
    byId("states-pane", HTMLElement).hidden = !this.hasStates;
    document.querySelector("aside")?.addEventListener("click", ({ target }) => {
      const row = target instanceof Element ? target.closest("button") : null;
      if (row?.dataset.time) player.seek(Number(row.dataset.time));
      if (row) player.change({ chosen: { site: header.sites[Number(row.value)] } });
    });
  }

  /**
   * A row that leads to the line of a span or mark.
   * @type {(items: Items, item: number, ...cells: HTMLElement[]) => HTMLElement}
   */
  link(items, item, ...cells) {
    const { film } = this.player;
    const site = film.siteOf(items, item);
    const title = [site.title, film.easeOf(site), film.placeOf(site)].filter(Boolean).join(", ");
    const style = `--kind: var(--${hueOf(site)})`;
    return element("button", { class: "row", value: items.site[item], title, style }, ...cells);
  }

  /** @param {number} span */
  actionRow(span) {
    const { film, time } = this.player;
    const { spans } = film;
    const [start, end] = [spans.start[span], spans.end[span]];
    const site = film.siteOf(spans, span);
    const outcome = film.outcomeOf(span);
    let progress = meter(clamp((time - start) / (end - start || 1), 0, 1));
    if (time < start) progress = cell("aside", `in ${timeText(start - time)}`);
    if (time >= end) progress = cell("aside", `${outcome} ${timeText(end)}`);
    const label = element("span", { class: "wide" }, site.title, " ");
    label.append(cell("muted", film.easeOf(site)));
    return this.link(
      spans,
      span,
      cell("dot", ""),
      label,
      progress,
      cell("aside", film.shortPlaceOf(site)),
    );
  }

  /** The last action to have ended on each property of the selected object. */
  lastActions() {
    const { film, time, selected } = this.player;
    const { object, end, count } = film.spans;
    /** @type {Map<string, number>} */
    const last = new Map();
    for (let span = 0; span < count; span++) {
      if (object[span] !== selected || end[span] > time) continue;
      const { property } = film.siteOf(film.spans, span);
      if (property && end[span] >= end[last.get(property) ?? span]) last.set(property, span);
    }
    return [...last.values()];
  }

  objectRows() {
    const { film, time, selected, running } = this.player;
    const { objects, properties, tolerance } = film.header;
    if (selected === NO_OBJECT) {
      return [remark(objects.length ? "Click an object to see what moves it." : "There are none.")];
    }
    const title = element("h3", {}, objects[selected]);
    if (time >= film.destroyedAt[selected]) {
      return [title, remark(`Destroyed at ${timeText(film.destroyedAt[selected])}.`)];
    }
    const own = running.filter(
      (span) => film.spans.object[span] === selected && film.siteOf(film.spans, span).property,
    );
    const actions = own.length ? own : this.lastActions();
    const heading = own.length ? "Moving it now" : `At rest${actions.length ? ", after" : ""}`;
    const rough = own.length && tolerance > 0.001;
    return [
      title,
      ...properties.map((_, property) => valueRow(film, property, selected, time)),
      element("h3", { class: "muted" }, heading),
      ...firstRows(actions, (span) => [this.actionRow(span)]),
      ...(rough ? [remark(`Values in motion are within ${numberText(tolerance * 100, 1)}%.`)] : []),
    ];
  }

  /** @param {number} span a state that runs */
  machineRows(span) {
    const { film, time } = this.player;
    const { objects, weights, requests } = film.header;
    const site = film.siteOf(film.spans, span);
    const object = film.spans.object[span];
    const key = `${object} ${site.name}`;
    const name = element("span", { class: "wide" }, element("b", {}, site.name), " ");
    name.append(cell("muted", objects[object] ?? ""));
    const weightRows = (this.weights.get(key) ?? []).map((track) => {
      const [weight] = film.weights.read(track, time);
      const cells = [meter(weight, "wide"), cell("value", weight.toFixed(2))];
      const attributes = { class: "row weight", style: "--kind: var(--state)" };
      return element("div", attributes, cell("name", weights[track].state), ...cells);
    });
    const held = (this.requests.get(key) ?? [])
      .filter((i) => requests[i].start <= time && time < requests[i].end)
      .sort((a, b) => requests[b].priority - requests[a].priority);
    const requestRows = firstRows(held, (i) => {
      const { state, source, priority, due } = requests[i];
      const text = `priority ${numberText(priority)}${source ? `, ${source}` : ""}`;
      const left = due === null ? "" : `${(Math.max(due - time, 0) / SECOND).toFixed(1)} s`;
      const cells = [cell("name", `\u21b3 ${state}`), cell("wide", text), cell("value", left)];
      return [element("div", { class: "row request", title: `A request: ${text}` }, ...cells)];
    });
    return [
      this.link(film.spans, span, name, cell("chip", site.state)),
      ...weightRows,
      ...requestRows,
    ];
  }

  stateRows() {
    const { film, running, selected } = this.player;
    const { object } = film.spans;
    /** @type {(span: number) => string} */
    const nameOf = (span) => film.siteOf(film.spans, span).name;
    /** @type {(span: number) => number} */
    const rankOf = (span) => (object[span] === selected ? -2 : object[span]);
    const states = running
      .filter((span) => film.siteOf(film.spans, span).kind === "state")
      .sort((a, b) => rankOf(a) - rankOf(b) || (nameOf(a) < nameOf(b) ? -1 : 1));
    if (!states.length) return [remark("No brain or pool is running.")];
    return firstRows(states, (span) => this.machineRows(span));
  }

  /** The latest comes first. */
  logRows() {
    const { film, fresh } = this.player;
    const { marks } = film;
    const rows = [];
    for (let mark = fresh.end - 1; mark >= Math.max(fresh.end - MOST_LOG_ROWS, 0); mark--) {
      const time = element("time", {}, (marks.start[mark] / SECOND).toFixed(2));
      const row = this.link(
        marks,
        mark,
        time,
        cell("dot", ""),
        cell("value wide", film.textOf(mark)),
      );
      row.dataset.time = String(marks.start[mark]);
      row.title = `${film.textOf(mark)}\n${film.placeOf(film.siteOf(marks, mark))}`;
      row.classList.toggle("fresh", mark >= fresh.first);
      row.classList.toggle("fault", hueOf(film.siteOf(marks, mark)) === "error");
      rows.push(row);
    }
    if (fresh.end > MOST_LOG_ROWS) rows.push(remark(`and ${fresh.end - MOST_LOG_ROWS} earlier`));
    return rows.length ? rows : [remark("Calls, events, prints and errors appear here.")];
  }

  draw() {
    const { first, end } = this.player.fresh;
    patch(byId("object", HTMLElement), this.objectRows());
    if (this.hasStates) patch(byId("states", HTMLElement), this.stateRows());
    if (this.logFor !== `${first} ${end}`) patch(byId("log", HTMLElement), this.logRows());
    this.logFor = `${first} ${end}`;
  }
}

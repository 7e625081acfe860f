// The pane of brains and pools: the state of each, and a pool's weights and requests.

import { SECOND, byId, cell, element, numberText, patch, remark } from "./dom.js";
import { firstRows, followLinks, linkRow, meter } from "./rows.js";

/** @import { PoolState } from "./film.js" */
/** @import { Player } from "./player.js" */

/** @type {(all: PoolState[]) => Map<string, number[]>} Their indexes, by object and pool. */
const byPool = (all) => Map.groupBy(all.keys(), (i) => `${all[i].object} ${all[i].pool}`);

export class StatesPane {
  weights = byPool([]);
  requests = byPool([]);

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.pane = byId("states-pane", HTMLElement);
    followLinks(this.pane, player);
  }

  load() {
    const { header } = this.player.film;
    this.weights = byPool(header.weights);
    this.requests = byPool(header.requests);
    this.pane.hidden = !header.origins.some((origin) => origin.kind === "state");
  }

  /** @param {number} request */
  requestRow(request) {
    const { film, time } = this.player;
    const { state, source, priority } = film.header.requests[request];
    const reading = film.requestMeters.read(request, time);
    const text = `priority ${numberText(priority)}${source ? `, ${source}` : ""}`;
    const left = reading ? `${(Math.max(-reading.elapsed, 0) / SECOND).toFixed(1)} s` : "";
    const cells = [cell("name", `\u21b3 ${state}`), cell("wide", text), cell("value", left)];
    return element("div", { class: "row request" }, ...cells);
  }

  /** @param {number} span a state that runs */
  machineRows(span) {
    const { film, time } = this.player;
    const { objects, weights, requests } = film.header;
    const origin = film.originOf(film.spans, span);
    const object = film.spans.object[span];
    const key = `${object} ${origin.name}`;
    const name = element("span", { class: "wide" }, element("b", {}, origin.name), " ");
    name.append(cell("muted", objects[object] ?? ""));
    const weightRows = (this.weights.get(key) ?? []).map((track) => {
      const [weight] = film.weights.read(track, time);
      const cells = [meter(weight), cell("value", weight.toFixed(2))];
      const attributes = { class: "row weight", style: "--kind: var(--state)" };
      return element("div", attributes, cell("name", weights[track].state), ...cells);
    });
    const held = (this.requests.get(key) ?? [])
      .filter((i) => requests[i].start <= time && time < requests[i].end)
      .sort((a, b) => requests[b].priority - requests[a].priority);
    return [
      linkRow(film, film.spans, span, name, cell("chip", origin.state)),
      ...weightRows,
      ...firstRows(held, (request) => [this.requestRow(request)]),
    ];
  }

  stateRows() {
    const { film, running, selected } = this.player;
    const { object } = film.spans;
    /** @type {(span: number) => string} */
    const nameOf = (span) => film.originOf(film.spans, span).name;
    /** @type {(span: number) => number} */
    const rankOf = (span) => (object[span] === selected ? -2 : object[span]);
    const states = running
      .filter((span) => film.originOf(film.spans, span).kind === "state")
      .sort((a, b) => rankOf(a) - rankOf(b) || (nameOf(a) < nameOf(b) ? -1 : 1));
    if (!states.length) return [remark("No brain or pool is running.")];
    return firstRows(states, (span) => this.machineRows(span));
  }

  draw() {
    if (!this.pane.hidden) patch(byId("states", HTMLElement), this.stateRows());
  }
}

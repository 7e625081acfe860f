// The log: all that has happened in an instant up to the present time, the latest first.

import { SECOND, byId, cell, countText, element, firstWhere, patch, remark } from "./dom.js";
import { hueOf, isSetting } from "./film.js";
import { followLinks, linkRow } from "./rows.js";

/** @import { Film } from "./film.js" */
/** @import { Player } from "./player.js" */

const PAGE_ROWS = 60;

/** @type {(film: Film) => number[]} In order, each mark as its index, and each state as -1 - its span. */
function entriesOf(film) {
  const { spans, marks } = film;
  const entries = [];
  for (let mark = 0, span = 0; mark <= marks.count; mark++) {
    for (; span < (marks.detail[mark] ?? spans.count); span++) {
      if (film.originOf(spans, span).kind === "state") entries.push(-1 - span);
    }
    if (mark < marks.count && !isSetting(film.originOf(marks, mark))) entries.push(mark);
  }
  return entries;
}

export class LogPane {
  /** @type {number[]} */
  entries = [];
  mostRows = PAGE_ROWS;
  drawnFor = "";

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.pane = byId("log", HTMLElement);
    followLinks(this.pane, player);
    this.pane.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element && target.closest(".earlier"))) return;
      this.mostRows *= 2;
      player.change();
    });
  }

  load() {
    this.entries = entriesOf(this.player.film);
    this.drawnFor = "";
  }

  /** @param {number} entry */
  timeOf(entry) {
    const { spans, marks } = this.player.film;
    return entry < 0 ? spans.start[-1 - entry] : marks.start[entry];
  }

  /** @type {(entry: number, isFresh: boolean) => HTMLElement} */
  row(entry, isFresh) {
    const { film } = this.player;
    const [items, item] = entry < 0 ? [film.spans, -1 - entry] : [film.marks, entry];
    const origin = film.originOf(items, item);
    const object = film.header.objects[items.object[item]];
    const text =
      entry < 0 ? `enter ${origin.title}${object ? ` on ${object}` : ""}` : film.textOf(item);
    const time = element("time", {}, (items.start[item] / SECOND).toFixed(2));
    const row = linkRow(film, items, item, time, cell("dot", ""), cell("value wide", text));
    row.dataset.time = String(items.start[item]);
    row.title = `${text}\n${film.placeOf(origin)}`;
    row.classList.toggle("fresh", isFresh);
    row.classList.toggle("fault", hueOf(origin) === "error");
    return row;
  }

  draw() {
    const { entries, player } = this;
    /** @type {(time: number) => number} */
    const countUpTo = (time) => firstWhere(entries.length, (i) => this.timeOf(entries[i]) > time);
    const [stale, end] = [countUpTo(player.freshSince), countUpTo(player.time)];
    const first = Math.max(end - this.mostRows, 0);
    const state = [first, stale, end].join();
    if (state === this.drawnFor) return;
    this.drawnFor = state;
    const rows = entries
      .slice(first, end)
      .map((entry, i) => this.row(entry, first + i >= stale))
      .reverse();
    if (first)
      rows.push(
        element(
          "button",
          { class: "row earlier" },
          `Show more of ${countText(first, "earlier row")}`,
        ),
      );
    patch(
      this.pane,
      rows.length ? rows : [remark("Calls, events, requests, prints and errors appear here.")],
    );
  }
}

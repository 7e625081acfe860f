// The timeline: the rows of seqrun's chart under a time axis, with the playhead.

import { ROW_HEIGHT, barsOf, drawBar, drawMark, drawPile } from "./bars.js";
import {
  SECOND,
  Surface,
  byId,
  clamp,
  countText,
  element,
  numberText,
  roundStep,
  timeText,
} from "./dom.js";
import { NO_OBJECT } from "./film.js";

/** @import { Bar } from "./bars.js" */
/** @import { Row } from "./film.js" */
/** @import { Player } from "./player.js" */

const AXIS_HEIGHT = 24;
const PADDING = 14;

export class Timeline {
  /** @param {Player} player */
  constructor(player) {
    const { rows, header } = player.film;
    this.player = player;
    /** @type {(Row | string)[]} A string is a heading. */
    this.lines = rows.flatMap((row, i) =>
      row.channel === rows[i - 1]?.channel ? [row] : [row.channel || "host", row],
    );
    if (header.rowsLeftOut) {
      this.lines.push(`${countText(header.rowsLeftOut, "more row")}: see --all and --only`);
    }
    this.scroller = byId("timeline-scroll", HTMLElement);
    this.height = AXIS_HEIGHT + this.lines.length * ROW_HEIGHT + 6;
    this.scroller.style.setProperty("--rows", `${this.height}px`);
    this.surface = new Surface("timeline", () => player.change());
    this.playhead = byId("playhead", HTMLElement);
    this.tip = byId("tip", HTMLElement);
    this.whole = header.end || SECOND;
    /** The stretch of time in view. */
    this.from = 0;
    this.length = this.whole;
    this.scrolled = 0;
    this.shownTime = 0;
    this.drawnFor = "";
    /** @type {Map<Row, Bar[]>} The bars in view, topmost last. */
    this.bars = new Map();
    this.listen();
  }

  /** Where the labels end. */
  get left() {
    return Math.min(320, this.surface.width * 0.4);
  }

  get pixelsPerFlick() {
    return (this.surface.width - this.left - 2 * PADDING) / this.length;
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + PADDING + (time - this.from) * this.pixelsPerFlick;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - this.left - PADDING) / this.pixelsPerFlick;
  }

  /** @param {number} from */
  pan(from) {
    this.from = clamp(from, 0, this.whole - this.length);
  }

  /** @param {number} factor */
  zoom(factor, about = this.player.time) {
    const share = clamp((about - this.from) / this.length, 0, 1);
    this.length = Math.min(Math.max(this.length / factor, SECOND / 100), this.whole);
    this.pan(about - share * this.length);
    this.player.change();
  }

  listen() {
    const { player, scroller } = this;
    const { canvas } = this.surface;
    scroller.addEventListener("scroll", () => {
      this.scrolled = scroller.scrollTop;
      player.change();
    });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX > this.left) canvas.setPointerCapture(event.pointerId);
      this.choose(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) player.seek(this.timeAt(event.offsetX));
      this.showTip(event);
    });
    canvas.addEventListener("pointerleave", () => (this.tip.hidden = true));
    canvas.addEventListener("wheel", (event) => {
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (event.ctrlKey || event.metaKey) {
        this.zoom(Math.exp(-event.deltaY / 200), this.timeAt(event.offsetX));
      } else if (sideways) {
        this.pan(this.from + (event.deltaX || event.deltaY) / this.pixelsPerFlick);
        player.change();
      } else return;
      event.preventDefault();
    });
  }

  /** @param {MouseEvent} event @returns {{row?: Row, bar?: Bar}} what lies under the pointer */
  find({ offsetX: x, offsetY: y }) {
    const row = this.lines[Math.floor((y - AXIS_HEIGHT + this.scrolled) / ROW_HEIGHT)];
    if (y < AXIS_HEIGHT || typeof row !== "object") return {};
    const bars = x > this.left ? (this.bars.get(row) ?? []) : [];
    /** @type {(slack: number) => Bar | undefined} */
    const within = (slack) => bars.findLast((b) => x >= b.left - slack && x <= b.right + slack);
    return { row, bar: within(0) ?? within(5) };
  }

  /** @param {MouseEvent} event */
  choose(event) {
    const { player } = this;
    const { film } = player;
    const { row, bar } = this.find(event);
    const time = this.timeAt(event.offsetX);
    if (row && bar) {
      const items = row.marks ? film.marks : film.spans;
      const object = items.object[bar.item];
      const alone = bar.count === 1;
      player.seek(
        alone || row.marks ? clamp(time, items.start[bar.item], items.end[bar.item]) : time,
      );
      player.change({ chosen: { site: film.siteOf(items, bar.item) } });
      if (object !== NO_OBJECT) player.change({ selected: object });
    } else if (event.offsetX > this.left) player.seek(time);
    else if (row && row.site >= 0) player.change({ chosen: { site: film.header.sites[row.site] } });
  }

  /** @type {(row: Row, bar: Bar) => string[]} */
  describe(row, { item, count }) {
    const { film } = this.player;
    const items = row.marks ? film.marks : film.spans;
    const site = film.siteOf(items, item);
    const start = timeText(items.start[item]);
    const object = film.header.objects[items.object[item]];
    return [
      row.marks ? film.textOf(item) : `${object ? `${object}: ` : ""}${site.title}`,
      row.marks ? start : `${start} to ${timeText(items.end[item])}, ${film.outcomeOf(item)}`,
      film.easeOf(site),
      `${film.placeOf(site)}, channel ${film.header.names[items.channel[item]] || "main"}`,
      count > 1 ? `and ${countText(count - 1, "other")} here` : "",
    ];
  }

  /** @param {MouseEvent} event */
  showTip(event) {
    const { tip } = this;
    const { row, bar } = this.find(event);
    const onLabel = event.offsetX <= this.left;
    this.surface.canvas.style.cursor = bar || (row && onLabel) ? "pointer" : "default";
    tip.hidden = !row || !(bar || onLabel) || event.buttons > 0;
    if (!row || tip.hidden) return;
    const [title, ...details] = bar ? this.describe(row, bar) : [row.label, row.subject];
    tip.replaceChildren(
      element("b", {}, title),
      ...details.map((detail) => element("div", { class: "muted" }, detail)),
    );
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${event.clientY - tip.offsetHeight - 12}px`;
  }

  /** @type {(text: string, x: number, y: number, width: number, hue: string) => void} */
  drawLabel(text, x, y, width, hue) {
    const { pen } = this.surface;
    const letters = [...text.slice(0, 200)];
    while (letters.length > 1 && pen.measureText(letters.join("")).width > width) {
      letters.splice(-2, 2, "\u2026");
    }
    pen.globalAlpha = 1;
    pen.fillStyle = this.surface.style(hue);
    pen.fillText(letters.join(""), x, y);
  }

  /** @type {(row: Row, above: Row | string | undefined, y: number) => void} */
  drawRow(row, above, y) {
    const { surface, left } = this;
    const { pen } = surface;
    const { film, selected } = this.player;
    const split = (row.subject ? left * 0.36 : PADDING) + (row.inLane ? 12 : 0);
    const site = film.header.sites[row.site];
    if (typeof above !== "object" || above.subject !== row.subject) {
      this.drawLabel(row.subject, PADDING, y, split - PADDING - 8, "text");
    }
    const place = site ? film.shortPlaceOf(site) : "";
    const placeWidth = Math.min(pen.measureText(place).width, left / 4);
    this.drawLabel(row.label, split, y, left - split - placeWidth - 16, "muted");
    pen.textAlign = "right";
    this.drawLabel(place, left - 8, y, placeWidth, "delay");
    pen.textAlign = "left";

    const { pixelsPerFlick } = this;
    const origin = this.xOf(0);
    /** @type {(time: number) => number} */
    const xOf = (time) => origin + time * pixelsPerFlick;
    const edges = [left, surface.width];
    const all = barsOf(film, row, xOf, edges);
    const own = selected === NO_OBJECT ? [] : barsOf(film, row, xOf, edges, selected);
    const draw = row.marks ? drawMark : drawBar;
    pen.save();
    pen.beginPath();
    pen.rect(left, y - ROW_HEIGHT, surface.width, 2 * ROW_HEIGHT);
    pen.clip();
    const loose = drawPile(surface, film, all, y);
    const whole = own.length || loose.length ? own : all.slice(0, 1);
    if (loose.length !== own.length || loose.some((bar) => bar.count > 1)) {
      for (const bar of loose) draw(surface, film, bar, y, own.length ? 0.4 : 1);
    }
    for (const bar of whole) draw(surface, film, bar, y, 1);
    pen.restore();
    this.bars.set(row, [...all, ...whole]);
  }

  /** @type {(hue: string, x: number, y: number, width: number, height: number) => void} */
  fill(hue, x, y, width, height) {
    const { pen } = this.surface;
    pen.globalAlpha = 1;
    pen.fillStyle = this.surface.style(hue);
    pen.fillRect(Math.round(x), y, width, height);
  }

  drawChart() {
    const { surface, left } = this;
    const { pen, width, height } = surface;
    const step = roundStep(80 / this.pixelsPerFlick / SECOND) * SECOND;
    const ticks = [];
    for (let n = Math.ceil(this.from / step); this.xOf(n * step) < width; n++) ticks.push(n * step);
    surface.clear();
    for (const tick of ticks) this.fill("rule", this.xOf(tick), 0, 1, height);

    this.bars.clear();
    for (let i = Math.max(Math.floor(this.scrolled / ROW_HEIGHT), 0); i < this.lines.length; i++) {
      const line = this.lines[i];
      const top = AXIS_HEIGHT + i * ROW_HEIGHT - this.scrolled;
      if (top > height) break;
      pen.font = `${typeof line === "string" ? 600 : 400} 12px ${surface.style("sans")}`;
      if (typeof line === "string") {
        this.fill("stripe", 0, top, width, ROW_HEIGHT - 2);
        this.drawLabel(line, PADDING, top + ROW_HEIGHT / 2 - 1, width, "text");
      } else this.drawRow(line, this.lines[i - 1], top + ROW_HEIGHT / 2);
    }

    this.fill("panel", 0, 0, width, AXIS_HEIGHT);
    this.fill("rule", 0, AXIS_HEIGHT - 1, width, 1);
    this.fill("rule", left, 0, 1, height);
    pen.font = `11px ${surface.style("mono")}`;
    for (const tick of ticks) {
      this.fill("rule", this.xOf(tick), 6, 1, AXIS_HEIGHT - 6);
      const label = `${numberText(tick / SECOND, 4)}s`;
      const x = this.xOf(tick) + 6;
      if (x + pen.measureText(label).width < width) this.drawLabel(label, x, 12, 80, "muted");
    }
  }

  draw() {
    const { time, selected } = this.player;
    const { width, height } = this.surface;
    if (time !== this.shownTime && (time < this.from || time > this.from + this.length)) {
      this.pan(time - this.length / 20);
    }
    this.shownTime = time;
    const { theme } = document.documentElement.dataset;
    const state = [this.from, this.length, this.scrolled, width, height, selected, theme].join();
    if (state !== this.drawnFor) {
      byId("timeline-rest", HTMLElement).style.height = `${Math.max(this.height - height, 0)}px`;
      this.drawChart();
      this.drawnFor = state;
    }
    this.playhead.hidden = this.xOf(time) < this.left;
    this.playhead.style.translate = `${this.xOf(time)}px`;
  }
}

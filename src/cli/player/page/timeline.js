// The timeline: the rows of seqrun's chart under a time axis, with the playhead.

import { ROW_HEIGHT, barsOf, drawBar, drawMark, drawPile } from "./bars.js";
import {
  ARROWS,
  SECOND,
  Surface,
  byId,
  clamp,
  countText,
  element,
  fitText,
  numberText,
  roundStep,
  takeKeys,
  timeText,
} from "./dom.js";
import { NO_OBJECT } from "./film.js";

/** @import { Bar } from "./bars.js" */
/** @import { Row } from "./film.js" */
/** @import { Player } from "./player.js" */

const AXIS_HEIGHT = 24;
const PADDING = 14;
/** Below this width, a row has its label on a line of its own above its bars. */
const NARROW = 640;
const LABEL_LINE = 16;

export class Timeline {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {(Row | string)[]} A string is a heading. */
    this.lines = [];
    this.scroller = byId("timeline-scroll", HTMLElement);
    this.surface = new Surface("timeline", () => player.change());
    this.playhead = byId("playhead", HTMLElement);
    this.tip = byId("tip", HTMLElement);
    this.whole = SECOND;
    /** The stretch of time in view. */
    this.from = 0;
    this.length = this.whole;
    this.scrolled = 0;
    this.shownTime = 0;
    this.drawnFor = "";
    /** @type {Map<Row, Bar[]>} The bars in view, topmost last. */
    this.bars = new Map();
    /** The line that the keys are at, and the index among its items. */
    this.cursor = { line: -1, index: 0 };
    this.listen();
    takeKeys(this.surface.canvas, (event) => this.press(event));
  }

  load() {
    const { rows, header, length } = this.player.film;
    this.lines = rows.flatMap((row, i) =>
      row.channel === rows[i - 1]?.channel ? [row] : [row.channel || "host", row],
    );
    if (header.rowsLeftOut) {
      this.lines.push(`${countText(header.rowsLeftOut, "more row")}: see --all and --only`);
    }
    const showsAll = this.length === this.whole;
    this.whole = length - header.start || SECOND;
    this.length = showsAll ? this.whole : Math.min(this.length, this.whole);
    this.pan(this.from);
    this.cursor = { line: -1, index: 0 };
    this.bars.clear();
    this.drawnFor = "";
  }

  /** Where the labels end. */
  get left() {
    return this.surface.width < NARROW ? 0 : Math.min(340, this.surface.width * 0.4);
  }

  get rowHeight() {
    return ROW_HEIGHT + (this.left ? 0 : LABEL_LINE);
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
    const { start } = this.player.film.header;
    this.from = clamp(from, start, start + this.whole - this.length);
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
    /** @type {number | undefined} Where a drag that marks a range began. */
    let anchor;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.offsetX > this.left) canvas.setPointerCapture(event.pointerId);
      anchor = event.shiftKey ? this.timeAt(event.offsetX) : undefined;
      if (anchor === undefined) this.choose(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      const time = Math.min(this.timeAt(event.offsetX), player.film.length);
      if (canvas.hasPointerCapture(event.pointerId)) {
        if (anchor === undefined) player.seek(time);
        else player.loopBetween(anchor, time);
      }
      this.hover(event);
    });
    canvas.addEventListener("blur", () => {
      this.tip.hidden = true;
      this.cursor = { line: -1, index: 0 };
      player.change();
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
    const row = this.lines[Math.floor((y - AXIS_HEIGHT + this.scrolled) / this.rowHeight)];
    if (y < AXIS_HEIGHT || typeof row !== "object") return {};
    const bars = x > this.left ? (this.bars.get(row) ?? []) : [];
    /** @type {(slack: number) => Bar | undefined} */
    const within = (slack) => bars.findLast((b) => x >= b.left - slack && x <= b.right + slack);
    return { row, bar: within(0) ?? within(5) };
  }

  /** @type {(row: Row, item: number, time: number) => void} */
  goTo(row, item, time) {
    const { player } = this;
    const items = row.marks ? player.film.marks : player.film.spans;
    player.seek(time);
    player.change({ chosen: { origin: player.film.originOf(items, item) } });
    if (items.object[item] !== NO_OBJECT) player.change({ selected: items.object[item] });
  }

  /** @param {MouseEvent} event */
  choose(event) {
    const { player } = this;
    const { film } = player;
    const { row, bar } = this.find(event);
    const time = this.timeAt(event.offsetX);
    if (row && bar) {
      const { start, end } = row.marks ? film.marks : film.spans;
      const isOne = bar.count === 1 || row.marks;
      this.goTo(row, bar.item, isOne ? clamp(time, start[bar.item], end[bar.item]) : time);
    } else if (event.offsetX > this.left) player.seek(time);
    else if (row && row.origin >= 0)
      player.change({ chosen: { origin: film.header.origins[row.origin] } });
  }

  /**
   * The arrows go from row to row and from bar to bar, or with Shift move the view.
   * @param {KeyboardEvent} event
   */
  press({ key, shiftKey }) {
    const { player, lines, scroller } = this;
    const [across, down] = ARROWS[key] ?? [];
    if (across && shiftKey) {
      this.pan(this.from + (across * this.length) / 5);
      player.change();
      return true;
    }
    let line = this.cursor.line + (this.cursor.line < 0 ? 1 : down);
    while (typeof lines[line] === "string") line += down < 0 && this.cursor.line >= 0 ? -1 : 1;
    const row = lines[line];
    if (across === undefined || typeof row !== "object") return across !== undefined;
    const { start } = row.marks ? player.film.marks : player.film.spans;
    const present = row.items.findLastIndex((item) => start[item] <= player.time);
    const wanted = line === this.cursor.line ? this.cursor.index + across : present;
    const index = clamp(wanted, 0, row.items.length - 1);
    const item = row.items[index];
    this.cursor = { line, index };
    this.goTo(row, item, start[item]);
    const top = line * this.rowHeight;
    const room = this.surface.height - AXIS_HEIGHT - this.rowHeight;
    scroller.scrollTop = clamp(scroller.scrollTop, top - room, top);
    const box = this.surface.canvas.getBoundingClientRect();
    this.showTip(
      this.describe(row, { item, count: 1 }),
      box.left + this.left,
      box.top + AXIS_HEIGHT + top - scroller.scrollTop,
    );
    return true;
  }

  /** @type {(row: Row, bar: Pick<Bar, "item" | "count">) => string[]} */
  describe(row, { item, count }) {
    const { film } = this.player;
    const items = row.marks ? film.marks : film.spans;
    const origin = film.originOf(items, item);
    const start = timeText(items.start[item]);
    const object = film.header.objects[items.object[item]];
    return [
      row.marks ? film.textOf(item) : `${object ? `${object}: ` : ""}${film.titleOf(item)}`,
      row.marks ? start : `${start} to ${timeText(items.end[item])}, ${film.outcomeOf(item)}`,
      film.mannerOf(origin),
      `${film.placeOf(origin)}, channel ${film.header.names[items.channel[item]] || "main"}`,
      count > 1 ? `and ${countText(count - 1, "other")} here` : "",
    ];
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const { row, bar } = this.find(event);
    const onLabel = event.offsetX <= this.left;
    this.surface.canvas.style.cursor = bar || (row && onLabel) ? "pointer" : "default";
    this.tip.hidden = true;
    if (!row || !(bar || onLabel) || event.buttons > 0) return;
    this.showTip(
      bar ? this.describe(row, bar) : [row.label, row.subject],
      event.clientX,
      event.clientY,
    );
  }

  /** @type {(lines: string[], x: number, y: number) => void} */
  showTip([title, ...details], x, y) {
    const { tip } = this;
    tip.hidden = false;
    tip.replaceChildren(
      element("b", {}, title),
      ...details.map((detail) => element("div", { class: "muted" }, detail)),
    );
    tip.style.left = `${Math.min(x + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${y - tip.offsetHeight - 12}px`;
  }

  /** @type {(text: string, x: number, y: number, width: number, hue: string) => void} */
  drawLabel(text, x, y, width, hue) {
    const { pen } = this.surface;
    pen.globalAlpha = 1;
    pen.fillStyle = this.surface.style(hue);
    pen.fillText(fitText(pen, text, width), x, y);
  }

  /** @type {(row: Row, above: Row | string | undefined, y: number) => void} */
  drawLabels(row, above, y) {
    const { pen, width } = this.surface;
    const { film } = this.player;
    const right = this.left || width;
    const subjectWidth = this.left
      ? right * 0.3
      : Math.min(pen.measureText(row.subject).width + 9, right / 2);
    const split = PADDING + (row.subject ? subjectWidth : 0) + (row.inLane ? 12 : 0);
    if (!this.left || typeof above !== "object" || above.subject !== row.subject) {
      this.drawLabel(row.subject, PADDING, y, subjectWidth - 8, "text");
    }
    const place = row.origin < 0 ? "" : film.shortPlaceOf(film.header.origins[row.origin]);
    const placeWidth = Math.min(pen.measureText(place).width, right / 4);
    this.drawLabel(row.label, split, y, right - split - placeWidth - 16, "muted");
    pen.textAlign = "right";
    this.drawLabel(place, right - 8, y, placeWidth, "delay");
    pen.textAlign = "left";
  }

  /** @type {(row: Row, y: number) => void} */
  drawBars(row, y) {
    const { surface, left } = this;
    const { pen } = surface;
    const { film, selected } = this.player;
    const { pixelsPerFlick } = this;
    const zero = this.xOf(0);
    /** @type {(time: number) => number} */
    const xOf = (time) => zero + time * pixelsPerFlick;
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
    const { surface, left, rowHeight } = this;
    const { pen, width, height } = surface;
    const step = roundStep(80 / this.pixelsPerFlick / SECOND) * SECOND;
    const ticks = [];
    for (let n = Math.ceil(this.from / step); this.xOf(n * step) < width; n++) ticks.push(n * step);
    surface.clear();
    for (const tick of ticks) this.fill("rule", this.xOf(tick), 0, 1, height);

    this.bars.clear();
    for (let i = Math.max(Math.floor(this.scrolled / rowHeight), 0); i < this.lines.length; i++) {
      const line = this.lines[i];
      const top = AXIS_HEIGHT + i * rowHeight - this.scrolled;
      if (top > height) break;
      pen.font = `${typeof line === "string" ? 600 : 400} 12px ${surface.style("sans")}`;
      if (typeof line === "string") {
        this.fill("stripe", 0, top + rowHeight - ROW_HEIGHT, width, ROW_HEIGHT - 2);
        this.drawLabel(line, PADDING, top + rowHeight - ROW_HEIGHT / 2 - 1, width, "text");
        continue;
      }
      if (i === this.cursor.line) this.fill("rule", 0, top, width, rowHeight);
      this.drawLabels(line, this.lines[i - 1], top + (left ? ROW_HEIGHT : LABEL_LINE + 2) / 2);
      this.drawBars(line, top + rowHeight - ROW_HEIGHT / 2);
    }

    this.fill("panel", 0, 0, width, AXIS_HEIGHT);
    this.fill("rule", 0, AXIS_HEIGHT - 1, width, 1);
    this.fill("rule", left, 0, 1, height);
    if (this.player.range) {
      const [from, to] = this.player.range.map((time) => clamp(this.xOf(time), left, width));
      this.fill("accent", from, AXIS_HEIGHT - 4, to - from, 3);
      pen.globalAlpha = 0.09;
      pen.fillRect(from, 0, to - from, height);
    }
    pen.font = `11px ${surface.style("mono")}`;
    for (const tick of ticks) {
      this.fill("rule", this.xOf(tick), 6, 1, AXIS_HEIGHT - 6);
      const label = `${numberText(tick / SECOND, 4)}s`;
      const x = this.xOf(tick) + 6;
      if (x + pen.measureText(label).width < width) this.drawLabel(label, x, 12, 80, "muted");
    }
  }

  draw() {
    const { time, selected, range } = this.player;
    const { width, height } = this.surface;
    if (time !== this.shownTime && (time < this.from || time > this.from + this.length)) {
      this.pan(time - this.length / 20);
    }
    this.shownTime = time;
    const { theme } = document.documentElement.dataset;
    const state = [
      this.from,
      this.length,
      this.scrolled,
      width,
      height,
      selected,
      theme,
      range,
      this.cursor.line,
    ].join();
    if (state !== this.drawnFor) {
      const needed = AXIS_HEIGHT + this.lines.length * this.rowHeight + 6;
      this.scroller.style.setProperty("--rows", `${needed}px`);
      byId("timeline-rest", HTMLElement).style.height = `${Math.max(needed - height, 0)}px`;
      this.drawChart();
      this.drawnFor = state;
    }
    this.playhead.hidden = this.xOf(time) < this.left;
    this.playhead.style.translate = `${this.xOf(time)}px`;
  }
}

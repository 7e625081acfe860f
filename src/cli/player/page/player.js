// What all the views share: the time, how it runs, and what is selected.

import { SECOND, clamp, firstWhere } from "./dom.js";
import { NO_OBJECT } from "./film.js";

/** @import { Film, Site } from "./film.js" */

/** A mark stays lit this long, in the viewer's own time, so that it can be seen at all. */
const AFTERGLOW = 0.35 * SECOND;

export class Player {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.time = 0;
    this.playing = false;
    this.looping = true;
    this.speed = 1;
    this.selected = NO_OBJECT;
    /** @type {{site: Site} | undefined} The line that was last asked for. */
    this.chosen = undefined;
    /** @type {number[]} The spans at this time. */
    this.running = [];
    /** Marks from `first` have only just happened, and those from `end` are still to come. */
    this.fresh = { first: 0, end: 0 };
    /** @type {{draw(): void}[]} */
    this.views = [];
    /** @type {number | undefined} When the last frame was played, in milliseconds. */
    this.lastFrame = undefined;
    this.drawRequested = false;
  }

  /** @param {Partial<Pick<Player, "looping" | "speed" | "selected" | "chosen">>} changes */
  change(changes = {}) {
    Object.assign(this, changes);
    if (!this.drawRequested) requestAnimationFrame((now) => this.drawFrame(now));
    this.drawRequested = true;
  }

  togglePlaying() {
    this.playing = !this.playing && this.film.header.end > 0;
    this.lastFrame = undefined;
    this.chosen = undefined;
    this.change();
  }

  /** @param {number} time where to pause */
  seek(time) {
    this.time = clamp(Math.round(time), 0, this.film.header.end);
    this.playing = false;
    this.change();
  }

  /** @param {number} frames */
  step(frames) {
    const { frame } = this.film.header;
    const at = this.time / frame;
    this.seek(((frames > 0 ? Math.floor(at + 1e-6) : Math.ceil(at - 1e-6)) + frames) * frame);
  }

  /** @param {1 | -1} direction in which to find the nearest start, end or mark */
  skip(direction) {
    const { spans, marks } = this.film;
    let nearest = Infinity;
    for (const times of [spans.start, spans.end, marks.start]) {
      for (const time of times) {
        const away = (time - this.time) * direction;
        if (away > 0 && away < nearest) nearest = away;
      }
    }
    this.seek(this.time + nearest * direction);
  }

  /** @param {number} now in milliseconds */
  advance(now) {
    const { end } = this.film.header;
    // A page in the background gets no frames, and should not leap on its return.
    const seconds = Math.min((now - (this.lastFrame ?? now)) / 1000, 0.25);
    this.lastFrame = now;
    const from = this.time < end ? this.time : 0;
    this.time = Math.min(from + Math.round(seconds * this.speed * SECOND), end);
    this.playing = this.looping || this.time < end;
  }

  /** @param {number} now in milliseconds */
  drawFrame(now) {
    this.drawRequested = false;
    if (this.playing) this.advance(now);
    const { marks } = this.film;
    const since = this.time - AFTERGLOW * (this.playing ? this.speed : 0.05);
    this.running = this.film.spansAt(this.time);
    this.fresh = {
      first: firstWhere(marks.count, (mark) => marks.start[mark] > since),
      end: firstWhere(marks.count, (mark) => marks.start[mark] > this.time),
    };
    for (const view of this.views) view.draw();
    if (this.playing) this.change();
  }
}

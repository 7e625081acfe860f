// What all the views share: the time, how it runs, and what is selected.

import { SECOND, clamp, firstWhere } from "./dom.js";
import { NO_OBJECT } from "./film.js";

/** @import { Film, Origin } from "./film.js" */

/**
 * @typedef {{isError: boolean, file: string, line: number, text: string}} Problem
 *
 * @typedef {object} Draft A live script as it was last saved, which may not be the one that plays.
 * @property {Map<string, string>} sources by file name
 * @property {Problem[]} problems
 * @property {string[]} failure why it does not play; empty if it does
 * @property {string[]} notes
 */

/** A mark stays lit this long, in the viewer's own time, so that it can be seen at all. */
const AFTERGLOW = 0.35 * SECOND;

/** @typedef {"looping" | "range" | "speed" | "selected" | "chosen" | "draft"} Setting */

export class Player {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.time = 0;
    this.playing = false;
    this.looping = true;
    /** @type {number[] | undefined} The start and end of the stretch that plays, if not all. */
    this.range = undefined;
    this.speed = 1;
    /** @type {Draft | undefined} */
    this.draft = undefined;
    /** Counts the times that the viewer has moved in time or started playing. */
    this.moves = 0;
    this.selected = NO_OBJECT;
    /** @type {{origin: Origin} | undefined} The line that was last asked for. */
    this.chosen = undefined;
    /** @type {number[]} The spans at this time. */
    this.running = [];
    /** Marks from `first` have only just happened, and those from `end` are still to come. */
    this.fresh = { first: 0, end: 0 };
    this.freshSince = 0;
    /** @type {{load?(): void, draw(): void}[]} `load` is called when there is a new film. */
    this.views = [];
    /** @type {number | undefined} When the last frame was played, in milliseconds. */
    this.lastFrame = undefined;
    this.drawRequested = false;
  }

  /** @param {Partial<Pick<Player, Setting>>} changes */
  change(changes = {}) {
    Object.assign(this, changes);
    if (!this.drawRequested) requestAnimationFrame((now) => this.drawFrame(now));
    this.drawRequested = true;
  }

  /** @param {Film} film to play from the same time, with the object of the same name selected */
  load(film) {
    this.selected = film.header.objects.indexOf(this.film.header.objects[this.selected]);
    this.film = film;
    this.time = clamp(this.time, film.header.start, film.length);
    this.chosen = undefined;
    for (const view of this.views) view.load?.();
    this.change();
  }

  /** The start and end of what plays. A range that lies past the end of the film waits for more. */
  get stretch() {
    const [from, to] = this.range ?? [0, Infinity];
    const { length, header } = this.film;
    return from < length
      ? [from, to].map((end) => clamp(end, header.start, length))
      : [header.start, length];
  }

  /** @type {(from: number, to: number) => void} */
  loopBetween(from, to) {
    const [start, end] = [from, to]
      .map((time) => Math.max(Math.round(time), 0))
      .sort((a, b) => a - b);
    this.change({ range: start < end ? [start, end] : undefined, looping: true });
  }

  togglePlaying() {
    this.moves++;
    this.playing = !this.playing && (this.film.length > 0 || Boolean(this.draft));
    this.lastFrame = undefined;
    this.chosen = undefined;
    this.change();
  }

  /** @param {number} time where to pause */
  seek(time) {
    this.time = clamp(Math.round(time), this.film.header.start, this.film.length);
    this.moves++;
    this.playing = false;
    this.chosen = undefined;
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
    const [start, end] = this.stretch;
    // A page in the background gets no frames, and should not leap on its return.
    const seconds = Math.min((now - (this.lastFrame ?? now)) / 1000, 0.25);
    this.lastFrame = now;
    const from = this.time >= start && this.time < end ? this.time : start;
    this.time = Math.min(from + Math.round(seconds * this.speed * SECOND), end);
    this.playing = this.looping || this.time < end;
  }

  /** @param {number} now in milliseconds */
  drawFrame(now) {
    this.drawRequested = false;
    if (this.playing) this.advance(now);
    const { marks } = this.film;
    this.freshSince = this.time - AFTERGLOW * (this.playing ? this.speed : 0.05);
    this.running = this.film.spansAt(this.time);
    this.fresh = {
      first: firstWhere(marks.count, (mark) => marks.start[mark] > this.freshSince),
      end: firstWhere(marks.count, (mark) => marks.start[mark] > this.time),
    };
    for (const view of this.views) view.draw();
    if (this.playing) this.change();
  }
}

// All that the run did, as preview.c wrote it into the page.

import { byId } from "./dom.js";
import { Tracks, Unpacker } from "./tracks.js";

/**
 * @typedef {object} Site What the spans or marks of one statement have in common.
 * @property {string} kind as in the JSON timeline
 * @property {string} title
 * @property {string} name
 * @property {string} state
 * @property {string} property "" unless it is an action
 * @property {number} ease in `eases`, or -1
 * @property {boolean} yoyo
 * @property {boolean} hosted whether it calls a host action
 * @property {number} file in `files`, or -1 for the command line
 * @property {number} line
 *
 * @typedef {object} RowLabels
 * @property {boolean} marks whether its items are marks, or spans
 * @property {boolean} inLane whether it is a state of the lane above
 * @property {string} channel
 * @property {string} subject
 * @property {string} label
 * @property {number} site -1 for a lane of states
 *
 * @typedef {RowLabels & {items: Uint32Array}} Row
 * @typedef {{name: string, type: "numbers" | "rotation" | "color" | "text", parts: number}} Property
 * @typedef {{object: number, pool: string, state: string}} PoolState
 * @typedef {{start: number, end: number, due: number | null}} RequestTimes
 * @typedef {PoolState & RequestTimes & {source: string, priority: number}} Request
 *
 * @typedef {object} Header
 * @property {string} title
 * @property {string} seed
 * @property {number} end
 * @property {number} frame the time that one step takes
 * @property {"finished" | "waiting" | "until"} reason
 * @property {number} tolerance as a share of a move
 * @property {string[]} names of channels, and the texts of marks
 * @property {string[]} texts the values of properties that hold no numbers
 * @property {string[]} outcomes
 * @property {string[]} files
 * @property {string[]} objects
 * @property {Property[]} properties
 * @property {{name: string, heights: number[]}[]} eases
 * @property {Site[]} sites
 * @property {RowLabels[]} rows
 * @property {number} rowsLeftOut
 * @property {PoolState[]} weights
 * @property {Request[]} requests
 */

export const [POSITION, ROTATION, SCALE, COLOR, OPACITY] = [0, 1, 2, 3, 4];
export const NO_OBJECT = -1;

/** Spans or marks in the order they began, as columns. A mark starts and ends at once. */
export class Items {
  /** @param {Unpacker} input */
  constructor(input) {
    this.count = input.count();
    this.reached = new Float64Array(this.count);
    this.start = new Float64Array(this.count);
    this.end = new Float64Array(this.count);
    this.site = new Uint32Array(this.count);
    this.object = new Int32Array(this.count);
    this.channel = new Uint32Array(this.count);
    /** A span's outcome, or a mark's text. */
    this.detail = new Uint32Array(this.count);
    for (let i = 0, start = 0; i < this.count; i++) {
      this.start[i] = start += input.time();
      this.reached[i] = start - input.time();
      this.end[i] = start + input.time();
      this.site[i] = input.count();
      this.object[i] = input.signed();
      this.channel[i] = input.count();
      this.detail[i] = input.count();
    }
  }
}

export class Film {
  constructor() {
    /** @type {Header} */
    const header = JSON.parse(byId("header", HTMLScriptElement).text);
    const input = new Unpacker(byId("packed", HTMLScriptElement).text);
    this.header = header;
    this.sources = header.files.map(() => input.text());
    this.spans = new Items(input);
    this.marks = new Items(input);
    /** @type {Row[]} */
    this.rows = header.rows.map((row) => {
      let item = 0;
      return { ...row, items: new Uint32Array(input.count()).map(() => (item += input.count())) };
    });
    /** By property, with a track for each object. */
    this.values = header.properties.map((p) => new Tracks(input, header.objects.length, p.parts));
    this.weights = new Tracks(input, header.weights.length, 1);

    this.destroyedAt = new Float64Array(header.objects.length).fill(Infinity);
    /** @type {number[]} The marks of errors and failed expects. */
    this.faults = [];
    for (let mark = 0; mark < this.marks.count; mark++) {
      const site = this.siteOf(this.marks, mark);
      if (site.kind === "destroy") this.destroyedAt[this.marks.object[mark]] = this.marks.end[mark];
      if (hueOf(site) === "error") this.faults.push(mark);
    }
  }

  /** @type {(items: Items, index: number) => Site} */
  siteOf(items, index) {
    return this.header.sites[items.site[index]];
  }

  /** @param {number} span */
  outcomeOf(span) {
    return this.header.outcomes[this.spans.detail[span]];
  }

  /** @param {number} mark */
  textOf(mark) {
    const { kind } = this.siteOf(this.marks, mark);
    const text = this.header.names[this.marks.detail[mark]];
    if (kind === "expect") return `expect failed: ${text}`;
    return kind === "emit" || kind === "destroy" ? `${kind} ${text}` : text;
  }

  /** @param {Site} site @returns {string} "12" in the script's own file, "tasks:12" in an import */
  shortPlaceOf({ file, line }) {
    if (file <= 0) return file ? "" : String(line);
    return `${baseName(this.header.files[file]).replace(/\.seq$/, "")}:${line}`;
  }

  /** @param {Site} site */
  placeOf(site) {
    return site.file < 0 ? "command line" : `line ${this.shortPlaceOf(site)}`;
  }

  /** @param {Site} site */
  easeOf(site) {
    return site.ease < 0 ? "" : this.header.eases[site.ease].name + (site.yoyo ? ", yoyo" : "");
  }

  /**
   * The spans that run, or wait out their delay, after all that happens at `time`.
   * @param {number} time
   */
  spansAt(time) {
    const { reached, end, count } = this.spans;
    const found = [];
    for (let span = 0; span < count; span++) {
      if (end[span] < time || reached[span] > time) continue;
      if (end[span] > time || this.outcomeOf(span) === "running") found.push(span);
    }
    return found;
  }
}

/** @type {(path: string) => string} */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {Record<string, string>} */
const BORROWED_HUES = {
  block: "delay",
  wait: "delay",
  print: "scale",
  destroy: "tint",
  expect: "error",
};

/** @type {(site: Site) => string} The style sheet's colour for a kind of span or mark. */
export const hueOf = (site) => BORROWED_HUES[site.kind] ?? site.kind;

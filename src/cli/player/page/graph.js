// A graph of one property of the selected object over time.

import { Surface, numberText } from "./dom.js";
import { NO_OBJECT } from "./film.js";
import { axesOf } from "./scene.js";

/** @import { Film } from "./film.js" */
/** @import { Player } from "./player.js" */

const PART_HUES = ["error", "state", "translate"];
const GRAPH_MARGIN = 12;
const SAMPLES_A_PIXEL = 4;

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

/** @type {(film: Film, property: number, object: number, time: number) => number[]} As in a script. */
export function partsAt(film, property, object, time) {
  const { type } = film.header.properties[property];
  const value = film.values[property].read(object, time);
  if (type === "number") return [value[0] + value[1]];
  return type === "rotation" ? eulerOf(value) : value;
}

/** @type {(film: Film, property: number) => boolean} */
export const hasGraph = (film, property) =>
  !["text", "object"].includes(film.header.properties[property].type);

export class Graph {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.surface = new Surface("graph", () => player.change());
    /** The name of the property that was asked for. */
    this.wanted = "";
    /** The property that is shown, and its parts at even times, from the start of the stretch. */
    this.property = 0;
    /** @type {number[][]} */
    this.samples = [];
    /** @type {number[]} The parts that are drawn: those that change, or else all. */
    this.parts = [];
    this.sampledFor = "";
    const { canvas } = this.surface;
    /** @param {PointerEvent} event */
    const seek = ({ offsetX, buttons }) => {
      const [from, to] = player.stretch;
      if (buttons) player.seek(from + ((to - from) * offsetX) / this.surface.width);
    };
    canvas.addEventListener("pointerdown", seek);
    canvas.addEventListener("pointermove", seek);
  }

  load() {
    this.sampledFor = "";
  }

  sample() {
    const { film, selected, stretch } = this.player;
    const [from, to] = stretch;
    const graphed = [...film.header.properties.keys()].filter((property) =>
      hasGraph(film, property),
    );
    this.property =
      graphed.find((property) => film.header.properties[property].name === this.wanted) ??
      graphed.find((property) => film.values[property].changes(selected)) ??
      0;
    const last = Math.max(Math.round(this.surface.width) * SAMPLES_A_PIXEL, 1);
    this.samples = Array.from({ length: last + 1 }, (_, i) => {
      const time = from + ((to - from) * i) / last;
      return film.exists(selected, time) ? partsAt(film, this.property, selected, time) : [];
    });
    const first = this.samples.find((parts) => parts.length) ?? [];
    const changing = [...first.keys()].filter((part) =>
      this.samples.some((parts) => Math.abs(parts[part] - first[part]) > 1e-3),
    );
    this.parts = changing.length ? changing : [...first.keys()];
  }

  draw() {
    const { film, selected, stretch, time } = this.player;
    const { surface } = this;
    const { pen, width, height, canvas } = surface;
    canvas.hidden = selected === NO_OBJECT;
    if (canvas.hidden) return;
    const state = [selected, this.wanted, width, stretch].join();
    if (state !== this.sampledFor) this.sample();
    this.sampledFor = state;
    const { name, type } = film.header.properties[this.property];
    const all = this.samples.flatMap((parts) =>
      parts.filter((_, part) => this.parts.includes(part)),
    );
    const [low, high] = all.length ? [Math.min(...all), Math.max(...all)] : [0, 0];
    canvas.ariaLabel = `Graph of ${name}, from ${numberText(low)} to ${numberText(high)}`;
    surface.clear();
    pen.lineWidth = 1.5;
    // The first part is drawn last, since it is the likeliest to matter.
    for (const part of this.parts.toReversed()) {
      pen.beginPath();
      this.samples.forEach((parts, i) => {
        const x = (width * i) / (this.samples.length - 1);
        const share = high > low ? (high - parts[part]) / (high - low) : 0.5;
        const y = GRAPH_MARGIN + share * (height - 2 * GRAPH_MARGIN);
        if (part >= parts.length) return;
        if (this.samples[i - 1]?.length) pen.lineTo(x, y);
        else pen.moveTo(x, y);
      });
      pen.strokeStyle = surface.style(type === "number" ? "tween" : PART_HUES[part]);
      pen.stroke();
    }
    pen.fillStyle = surface.style("accent");
    pen.fillRect(
      (width * (time - stretch[0])) / (stretch[1] - stretch[0] || 1) - 0.5,
      0,
      1,
      height,
    );
    pen.font = `10px ${surface.style("mono")}`;
    pen.fillStyle = surface.style("muted");
    pen.fillText(numberText(high), 4, 6);
    pen.fillText(numberText(low), 4, height - 5);
    pen.textAlign = "right";
    const letters = type === "number" ? "" : type === "color" ? "rgb" : "xyz";
    let right = width - 4;
    for (const part of letters ? this.parts.toReversed() : []) {
      pen.fillStyle = surface.style(PART_HUES[part]);
      pen.fillText(letters[part], right, 6);
      right -= 10;
    }
    pen.fillStyle = surface.style("muted");
    pen.fillText(name, right, 6);
  }
}

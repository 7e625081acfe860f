// Works out where the motion takes place, and how big to draw objects, which have no size.

import { clamp } from "./dom.js";
import { POSITION, ROTATION, SCALE } from "./film.js";

/** @import { Film } from "./film.js" */
/** @typedef {"front" | "top" | "perspective"} View */

/**
 * @typedef {object} Layout
 * @property {number[]} low the corners of a box around all the motion
 * @property {number[]} high
 * @property {number} size of a lone object at scale 1
 * @property {number[][]} sizes of each object at scale 1
 * @property {View} view the one that shows the most
 */

const AXES = [0, 1, 2];

/** @param {Float32Array} values threes of x, y and z */
function boundsOf(values) {
  const low = AXES.map((axis) => values[axis] ?? 0);
  const high = [...low];
  for (let i = 0; i < values.length; i++) {
    low[i % 3] = Math.min(low[i % 3], values[i]);
    high[i % 3] = Math.max(high[i % 3], values[i]);
  }
  return { low, high };
}

/**
 * Members of an array that start in a tight stack are drawn as cards, and those in a tight row
 * shrink until they no longer touch.
 * @param {number[]} spacing from one member to the next
 * @param {number} size
 */
function sizeInArray(spacing, size) {
  const gaps = spacing.map(Math.abs);
  const gap = Math.max(...gaps);
  if (gap === 0 || gap > size * 1.2) return [size, size, size];
  if (gap > size / 6) return AXES.map(() => gap / 1.2);
  const card = [size * 0.72, size, size];
  card[gaps.indexOf(gap)] = gap / 1.2;
  return card;
}

/** @type {(film: Film, size: number) => number[][]} */
function sizesOf(film, size) {
  const names = film.header.objects;
  const cube = [size, size, size];
  let shape = cube;
  return names.map((name, object) => {
    if (!name.endsWith("]")) return cube;
    if (!name.endsWith("[0]")) return shape;
    if (!names[object + 1]?.endsWith("[1]")) return cube;
    const [first, second] = [object, object + 1].map((o) => film.values[POSITION].read(o, 0));
    const spacing = AXES.map((axis) => second[axis] - first[axis]);
    return (shape = sizeInArray(spacing, size));
  });
}

/** @type {(film: Film, extent: number[]) => View} */
function bestView(film, [x, y, z]) {
  const tilts = film.values[ROTATION].values.some((part, i) => i % 4 < 2 && Math.abs(part) > 0.01);
  return z > Math.max(x, y) / 20 || (tilts && Math.max(x, y) === 0) ? "perspective" : "front";
}

/** @type {(film: Film) => Layout} */
export function layOut(film) {
  const { low, high } = boundsOf(film.values[POSITION].values);
  const extent = AXES.map((axis) => high[axis] - low[axis]);
  const longest = Math.max(...extent);
  const crowd = Math.max(1, Math.sqrt(film.header.objects.length) / 10);
  // One unit, unless the script plainly counts in something else, such as pixels.
  const size = (longest > 0 ? clamp(1, longest / 24, longest * 4) : 1) / crowd;
  const scales = boundsOf(film.values[SCALE].values);
  const margin = AXES.map((axis) => size * 0.6 * Math.max(1, scales.high[axis], -scales.low[axis]));
  return {
    low: AXES.map((axis) => low[axis] - margin[axis]),
    high: AXES.map((axis) => high[axis] + margin[axis]),
    size,
    sizes: sizesOf(film, size),
    view: bestView(film, extent),
  };
}

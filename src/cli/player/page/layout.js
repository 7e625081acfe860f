// Works out what the first view shows: all that travels, and what stands near it.

import { ROTATION, SCALE } from "./film.js";
import { AXES } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @typedef {"screen" | "front" | "top" | "perspective"} View */

/**
 * @typedef {object} Layout
 * @property {number[]} low the corners of the box to show
 * @property {number[]} high
 * @property {View} view the one that shows the most
 */

/** What stands still is shown if it is within so many times the size of what is shown anyway. */
const NEIGHBOURHOOD = 4;

class Bounds {
  low = [Infinity, Infinity, Infinity];
  high = [-Infinity, -Infinity, -Infinity];

  /** @type {(points: ArrayLike<number>, point: number, reach: number[]) => void} */
  add(points, point, reach) {
    for (const axis of AXES) {
      this.low[axis] = Math.min(this.low[axis], points[point * 3 + axis] - reach[axis]);
      this.high[axis] = Math.max(this.high[axis], points[point * 3 + axis] + reach[axis]);
    }
  }

  get isEmpty() {
    return this.low[0] > this.high[0];
  }

  get extent() {
    return AXES.map((axis) => this.high[axis] - this.low[axis]);
  }
}

/** @type {(scene: Scene, object: number) => number[]} From its middle, when it is at its largest. */
function reachOf(scene, object) {
  const { first, times, values } = scene.film.values[SCALE];
  /** @type {(key: number) => number} */
  const bulkOf = (key) => Math.hypot(values[key * 3], values[key * 3 + 1], values[key * 3 + 2]);
  let largest = first[object];
  for (let key = largest; key < first[object + 1]; key++) {
    if (bulkOf(key) >= bulkOf(largest)) largest = key;
  }
  const time = Math.max(times[largest], scene.film.createdAt[object]);
  const { axes } = scene.poseOf(object, time);
  const size = scene.sizeOf(object, time) ?? [1, 1, 1];
  return AXES.map((part) => Math.hypot(...AXES.map((axis) => axes[axis][part] * size[axis])) / 2);
}

/** @type {(numbers: number[]) => number} */
const medianOf = (numbers) => Float64Array.from(numbers).sort()[(numbers.length - 1) >> 1];

/**
 * Where nothing travels, the half of the objects that is nearest to the middle one takes its part.
 * @type {(starts: number[][], reaches: number[][], core: Bounds) => void}
 */
function addMiddleHalf(starts, reaches, core) {
  const middle = AXES.map((axis) => medianOf(starts.map((start) => start[axis])));
  const distances = starts.map((start) => Math.hypot(...AXES.map((a) => start[a] - middle[a])));
  const near = starts.length > 2 ? medianOf(distances) : Infinity;
  starts.forEach((start, i) => distances[i] <= near && core.add(start, 0, reaches[i]));
}

/** @type {(scene: Scene) => Layout} */
export function layOut(scene) {
  const { header, values } = scene.film;
  if (header.screen) return { low: [0, 0, 0], high: [...header.screen, 0], view: "screen" };
  if (!header.objects.length) return { low: [-1, -1, -1], high: [1, 1, 1], view: "front" };
  const trails = header.objects.map((_, object) => scene.trailOf(object));
  const reaches = header.objects.map((_, object) => reachOf(scene, object));

  const core = new Bounds();
  trails.forEach(({ times, points }, object) => {
    for (let key = 1; key < times.length; key++) {
      const differs = AXES.some((axis) => points[key * 3 + axis] !== points[key * 3 - 3 + axis]);
      if (!differs || times[key] === times[key - 1]) continue;
      core.add(points, key - 1, reaches[object]);
      core.add(points, key, reaches[object]);
    }
  });
  if (core.isEmpty) {
    addMiddleHalf(
      trails.map(({ points }) => AXES.map((axis) => points[axis])),
      reaches,
      core,
    );
  }

  const leeway = NEIGHBOURHOOD * Math.max(...core.extent, 1);
  const [shown, middles] = [new Bounds(), new Bounds()];
  trails.forEach(({ times, points }, object) => {
    for (let key = 0; key < times.length; key++) {
      /** @type {(axis: number) => boolean} */
      const isNear = (axis) =>
        points[key * 3 + axis] >= core.low[axis] - leeway &&
        points[key * 3 + axis] <= core.high[axis] + leeway;
      if (!AXES.every(isNear)) continue;
      shown.add(points, key, reaches[object]);
      middles.add(points, key, [0, 0, 0]);
    }
  });
  const [x, y, z] = middles.extent;
  const tilts = values[ROTATION].values.some((part, i) => i % 4 < 2 && Math.abs(part) > 0.01);
  const isDeep = z > Math.max(x, y) / 20 || (tilts && Math.max(x, y) === 0);
  return { low: shown.low, high: shown.high, view: isDeep ? "perspective" : "front" };
}

// What the script says of its objects' looks: where each is in the world, and its size, text and
// image, which are declared properties of those names.

import { clamp } from "./dom.js";
import { NO_OBJECT, OPACITY, POSITION, ROTATION, SCALE } from "./film.js";

/** @import { Film, PropertyType } from "./film.js" */

/**
 * @typedef {object} Pose An object's own space, in the world.
 * @property {number[]} position
 * @property {number[][]} axes with its scale
 * @property {number} opacity
 *
 * @typedef {{times: ArrayLike<number>, points: ArrayLike<number>}} Trail Points are threes of x, y, z.
 */

export const AXES = [0, 1, 2];
const TRAIL_SAMPLES = 20000;

/** @type {(quaternion: number[]) => number[][]} Where the rotation takes the x, y and z axes. */
export function axesOf([x, y, z, w]) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  ];
}

/** @type {(axes: number[][], vector: number[], from?: number[]) => number[]} */
export const along = ([across, up, out], [x, y, z], from = [0, 0, 0]) => [
  from[0] + across[0] * x + up[0] * y + out[0] * z,
  from[1] + across[1] * x + up[1] * y + out[1] * z,
  from[2] + across[2] * x + up[2] * y + out[2] * z,
];

export class Scene {
  /** @param {Film} film */
  constructor(film) {
    /** @type {(name: string, ...types: PropertyType[]) => number} */
    const find = (name, ...types) =>
      film.header.properties.findIndex((p) => p.name === name && types.includes(p.type));
    this.film = film;
    this.size = find("size", "number", "vector");
    this.text = find("text", "text", "number");
    this.image = find("image", "text");
    /** @type {Map<number, Pose>} The poses of parents at `posedAt`. */
    this.parentPoses = new Map();
    this.posedAt = NaN;
    /** @type {Map<number, Trail>} Of objects that have parents. */
    this.trails = new Map();
  }

  /** @type {(object: number, time: number) => Pose} */
  poseOf(object, time) {
    const { values } = this.film;
    const scale = values[SCALE].read(object, time);
    const axes = axesOf(values[ROTATION].read(object, time));
    for (const axis of AXES) for (const part of AXES) axes[axis][part] *= scale[axis];
    const position = values[POSITION].read(object, time);
    const [opacity] = values[OPACITY].read(object, time);
    const parent = this.film.parentOf(object, time);
    if (parent === NO_OBJECT) return { position, axes, opacity };

    if (this.posedAt !== time) this.parentPoses.clear();
    this.posedAt = time;
    const outer = this.parentPoses.get(parent) ?? this.poseOf(parent, time);
    this.parentPoses.set(parent, outer);
    return {
      position: along(outer.axes, position, outer.position),
      axes: axes.map((axis) => along(outer.axes, axis)),
      opacity: opacity * outer.opacity,
    };
  }

  /** @type {(object: number, time: number) => number[] | undefined} Nothing for a size of zero. */
  sizeOf(object, time) {
    if (this.size < 0) return undefined;
    const [x, y, z = 0] = this.film.values[this.size].read(object, time);
    const size = this.film.header.properties[this.size].type === "number" ? [x, x, x] : [x, y, z];
    return size.some(Boolean) ? size : undefined;
  }

  /** @type {(what: "text" | "image", object: number, time: number) => string} */
  wordsOf(what, object, time) {
    return this[what] < 0 ? "" : this.film.valueText(this[what], object, time);
  }

  /** @param {number} object @returns {Trail} where it goes in the world; a repeated time is a jump */
  trailOf(object) {
    const { film } = this;
    const { parent } = film.header;
    const { first, times, values } = film.values[POSITION];
    const hasParent =
      parent !== undefined &&
      (film.parentOf(object, 0) !== NO_OBJECT || film.values[parent].changes(object));
    if (!hasParent) {
      const [from, to] = [first[object], first[object + 1]];
      return { times: times.subarray(from, to), points: values.subarray(from * 3, to * 3) };
    }
    const trail = this.trails.get(object) ?? this.sampleTrail(object);
    this.trails.set(object, trail);
    return trail;
  }

  /** @type {(object: number, from: number, to: number) => boolean} Or one of its ancestors does. */
  jumpsBetween(object, from, to) {
    const { film } = this;
    const tracks = [film.values[POSITION], film.values[film.header.parent ?? POSITION]];
    for (let each = object; each !== NO_OBJECT; each = film.parentOf(each, from)) {
      if (tracks.some((track) => track.jumpsBetween(each, from, to))) return true;
    }
    return false;
  }

  /** @param {number} object that has a parent, and so no keys in the world @returns {Trail} */
  sampleTrail(object) {
    const { header, createdAt, destroyedAt } = this.film;
    const count = clamp(Math.floor(TRAIL_SAMPLES / header.objects.length), 2, 600);
    const start = createdAt[object];
    const stride = Math.max(Math.min(destroyedAt[object] - 1, header.end) - start, 0) / (count - 1);
    /** @type {{times: number[], points: number[]}} */
    const { times, points } = { times: [], points: [] };
    for (let i = 0; i < count; i++) {
      const time = start + stride * i;
      if (i > 0 && this.jumpsBetween(object, time - stride, time)) {
        times.push(time);
        points.push(...points.slice(-3));
      }
      times.push(time);
      points.push(...this.poseOf(object, time).position);
    }
    return { times, points };
  }
}

// Reads what pack.c wrote, and finds values between the keys that seqrun sampled from the VM.

import { SECOND, firstWhere } from "./dom.js";

const TIME_UNIT = SECOND / 6000;

export class Unpacker {
  /** @param {string} base64 */
  constructor(base64) {
    this.bytes = atob(base64);
    this.at = 0;
  }

  count() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes.charCodeAt(this.at++);
      value += (byte & 127) * weight;
      if (!(byte & 128)) return value;
    }
  }

  signed() {
    const value = this.count();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  time() {
    const value = this.count();
    return value % 2 ? (value - 1) / 2 : (value / 2) * TIME_UNIT;
  }

  /** A string of which each character is a byte. */
  binary() {
    const size = this.count();
    return this.bytes.slice(this.at, (this.at += size));
  }

  text() {
    const bytes = new Uint8Array(this.count());
    for (let i = 0; i < bytes.length; i++) bytes[i] = this.bytes.charCodeAt(this.at++);
    return new TextDecoder().decode(bytes);
  }
}

/** Values over time, in straight lines between keys. Two keys at one time are a jump. */
export class Tracks {
  /**
   * @param {Unpacker} input
   * @param {number} trackCount
   * @param {number} parts of each value
   */
  constructor(input, trackCount, parts) {
    const keyCount = input.count();
    this.parts = parts;
    /** Track `i` has the keys from `first[i]` up to `first[i + 1]`. */
    this.first = new Uint32Array(trackCount + 1);
    this.times = new Float64Array(keyCount);
    this.values = new Float32Array(keyCount * parts);
    const sums = new Float64Array(parts);
    for (let track = 0, key = 0; track < trackCount; track++) {
      const end = (this.first[track + 1] = key + input.count());
      const unit = 10 ** input.signed();
      sums.fill(0);
      for (let time = 0; key < end; key++) {
        this.times[key] = time += input.time();
        for (let part = 0; part < parts; part++) {
          this.values[key * parts + part] = (sums[part] += input.signed()) * unit;
        }
      }
    }
  }

  /**
   * @param {number} track
   * @param {number} time
   * @param {number[]} value receives the parts
   */
  read(track, time, value = []) {
    const { times, values, parts } = this;
    const first = this.first[track];
    const later = this.first[track + 1] - first - 1;
    const key = later ? first + firstWhere(later, (i) => times[first + 1 + i] > time) : first;
    const next = Math.min(key + 1, first + later);
    const share = next > key ? (time - times[key]) / (times[next] - times[key]) : 0;
    for (let part = 0; part < parts; part++) {
      const from = values[key * parts + part];
      value[part] = from + (values[next * parts + part] - from) * share;
    }
    return value;
  }

  /** @type {(track: number, from: number, to: number) => boolean} After `from`, and up to `to`. */
  jumpsBetween(track, from, to) {
    const times = this.times.subarray(this.first[track], this.first[track + 1]);
    for (let key = firstWhere(times.length, (i) => times[i] > from); times[key] <= to; key++) {
      if (times[key] === times[key + 1]) return true;
    }
    return false;
  }

  /** @param {number} track whether it ever has another value than its first */
  changes(track) {
    const { first, values, parts } = this;
    const own = values.subarray(first[track] * parts, first[track + 1] * parts);
    return own.some((part, i) => part !== own[i % parts]);
  }
}

/**
 * @typedef {object} Reading How far a span or request has come, on its own clock.
 * @property {number} elapsed below 0 while it waits for its start or its expiry
 * @property {number} duration Infinity if it is not known
 * @property {boolean} replaced whether it has lost a part to another action
 * @property {boolean} paused whether its clock stands still
 */

/** Readings over time, as meters.c kept them. */
export class Meters {
  /** @type {Map<number, (Omit<Reading, "paused"> & {time: number})[]>} */
  keys = new Map();

  /**
   * @param {Unpacker} input
   * @param {number} count
   */
  constructor(input, count) {
    for (let meter = 0; meter < count; meter++) {
      const length = input.count();
      if (!length) continue;
      const keys = Array.from({ length }, () => ({
        time: input.time(),
        elapsed: input.signed(),
        duration: (input.count() || Infinity) - 1,
        replaced: input.count() > 0,
      }));
      this.keys.set(meter, keys);
    }
  }

  /** @type {(meter: number, time: number) => Reading | undefined} */
  read(meter, time) {
    const keys = this.keys.get(meter);
    if (!keys) return undefined;
    const at = Math.max(firstWhere(keys.length, (i) => keys[i].time > time) - 1, 0);
    const [from, to] = keys.slice(Math.max(Math.min(at, keys.length - 2), 0));
    const pace = to ? (to.elapsed - from.elapsed) / (to.time - from.time) : 1;
    const { duration, replaced } = keys[at];
    const elapsed = Math.min(
      keys[at].elapsed + pace * (time - keys[at].time),
      duration || Infinity,
    );
    return { elapsed, duration, replaced, paused: pace === 0 };
  }
}

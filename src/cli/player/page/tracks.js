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
}

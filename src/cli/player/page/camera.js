// Turns points of the script's world into points on the stage. As in glTF, +y is up and +z is
// toward the viewer in the front view. On a screen, and when it is flipped, +y is down.

import { clamp } from "./dom.js";

/** @import { Surface } from "./dom.js" */
/** @import { Layout, View } from "./layout.js" */

/** @typedef {{x: number, y: number, depth: number, scale: number}} Spot A point on the stage. */

const ANGLES = { screen: [0, 0], front: [0, 0], top: [0, Math.PI / 2], perspective: [0.5, 0.38] };
const MARGIN = 48;
const SCREEN_MARGIN = 12;
/** The least that a view shows to each side of its middle, where all has shrunk to a point. */
const LEAST_RADIUS = 0.001;
/** From the centre of the motion, in radii of it. */
const EYE_DISTANCE = 3.5;

export class Camera {
  /**
   * @param {Layout} layout
   * @param {Surface} surface
   */
  constructor(layout, surface) {
    this.layout = layout;
    this.surface = surface;
    /** The layout that the view was made for, which stays when an edit brings a new one. */
    this.framed = layout;
    this.view = layout.view;
    this.flipped = layout.view === "screen";
    this.yaw = this.pitch = this.panX = this.panY = 0;
    this.zoom = this.fit = this.radius = 1;
    this.centre = this.right = this.up = this.back = [0, 0, 0];
    this.frame(layout.view);
  }

  /** @param {View} view in which to show all the motion */
  frame(view) {
    const { low, high } = (this.framed = this.layout);
    this.centre = low.map((part, axis) => (part + high[axis]) / 2);
    this.radius = Math.hypot(...high.map((part, axis) => part - this.centre[axis])) || LEAST_RADIUS;
    this.view = view;
    [this.yaw, this.pitch] = ANGLES[view];
    this.panX = this.panY = 0;
    this.zoom = 1;
    this.orbit(0, 0);
    this.refit();
  }

  flip() {
    this.flipped = !this.flipped;
    this.panY = -this.panY;
    this.orbit(0, 0);
  }

  refit() {
    const { low, high } = this.framed;
    const { width, height } = this.surface;
    const roomX = Math.max(width / 2 - (this.view === "screen" ? SCREEN_MARGIN : MARGIN), 10);
    const roomY = Math.max(height / 2 - MARGIN, 10);
    // In perspective the corners of the bounds stand out far, and are mostly empty.
    const leeway = this.view === "perspective" ? 1.1 : 1;
    let fit = roomY / LEAST_RADIUS;
    for (let corner = 0; corner < 8; corner++) {
      const { x, y } = this.project(
        low.map((part, axis) => (corner & (1 << axis) ? high[axis] : part)),
      );
      const across = Math.abs(x - width / 2 - this.panX) / roomX;
      const down = Math.abs(y - height / 2 - this.panY) / roomY;
      fit = Math.min(fit, (this.scale * leeway) / Math.max(across, down));
    }
    this.fit = fit;
  }

  /** @type {(yaw: number, pitch: number) => void} By so many radians. */
  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -Math.PI / 2, Math.PI / 2);
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    this.right = [cosYaw, 0, -sinYaw];
    const y = this.flipped ? -1 : 1;
    this.up = [-sinYaw * sinPitch, y * cosPitch, -cosYaw * sinPitch];
    this.back = [sinYaw * cosPitch, y * sinPitch, cosYaw * cosPitch];
  }

  /** @type {(factor: number, x: number, y: number) => void} About a point on the stage. */
  magnify(factor, x, y) {
    const zoom = clamp(this.zoom * factor, 0.0001, 10000);
    const growth = zoom / this.zoom - 1;
    this.panX -= (x - this.surface.width / 2 - this.panX) * growth;
    this.panY -= (y - this.surface.height / 2 - this.panY) * growth;
    this.zoom = zoom;
  }

  /** Pixels for one unit, at the depth of the centre. */
  get scale() {
    return this.fit * this.zoom;
  }

  /** @param {number[]} point @returns {Spot} */
  project(point) {
    const { centre, right, up, back, surface } = this;
    const x = point[0] - centre[0];
    const y = point[1] - centre[1];
    const z = point[2] - centre[2];
    const depth = x * back[0] + y * back[1] + z * back[2];
    const distance = this.view === "perspective" ? 1 - depth / (this.radius * EYE_DISTANCE) : 1;
    const scale = this.scale / Math.max(distance, 0.05);
    return {
      x: surface.width / 2 + this.panX + (x * right[0] + y * right[1] + z * right[2]) * scale,
      y: surface.height / 2 + this.panY - (x * up[0] + y * up[1] + z * up[2]) * scale,
      depth,
      scale,
    };
  }
}

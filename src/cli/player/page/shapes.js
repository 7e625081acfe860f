// Draws an object's body: a box, a flat panel, or a marker for one that is too small to see.

import { clamp } from "./dom.js";
import { along } from "./scene.js";

/** @import { Surface } from "./dom.js" */
/** @import { Camera, Spot } from "./camera.js" */
/** @import { Pose } from "./scene.js" */

/**
 * @typedef {object} Figure An object as it stands in this frame.
 * @property {number} object
 * @property {Pose} pose
 * @property {number[]} size in its own space
 * @property {number[]} color
 * @property {string} text
 * @property {HTMLImageElement | undefined} image
 * @property {boolean} hasBody false for an image, or for text alone
 * @property {boolean} isPlain whether the script says nothing of its looks
 * @property {Spot} spot its centre
 * @property {number} pixels along its longest side
 * @property {Point[][]} faces those that were drawn
 *
 * @typedef {{x: number, y: number}} Point
 */

/** Corner `i` has x, y and z in its bits 0, 1 and 2. Seen from outside, these run anticlockwise. */
const FACES = [
  { axis: 0, corners: [1, 3, 7, 5] },
  { axis: 0, corners: [0, 4, 6, 2] },
  { axis: 1, corners: [2, 6, 7, 3] },
  { axis: 1, corners: [0, 1, 5, 4] },
  { axis: 2, corners: [0, 2, 3, 1] },
  { axis: 2, corners: [4, 5, 7, 6], front: true },
];
const ARROW = [
  [0, 0.5],
  [-0.36, -0.32],
  [0, -0.12],
  [0.36, -0.32],
];
const LEAST_MARKED_AREA = 150;
/** An object that is less opaque than this leaves only an outline. */
export const FAINT = 0.02;
export const MARKER_RADIUS = 4;

/** @type {(color: number[], light?: number) => string} */
export function cssColor(color, light = 1) {
  const [r, g, b] = color.map((part) => Math.round(clamp(part * light, 0, 1) * 255));
  return `#${(0x1000000 | (r << 16) | (g << 8) | b).toString(16).slice(1)}`;
}

/** @type {(pen: CanvasRenderingContext2D, spots: {x: number, y: number}[]) => void} */
export function traceLine(pen, spots) {
  pen.beginPath();
  for (const { x, y } of spots) pen.lineTo(x, y);
}

/** @type {(a: Point, b: Point, c: Point) => number} Above 0 if anticlockwise. */
const turnOf = (a, b, c) => (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);

/** @type {(color: number[]) => number} From 0 to 1. */
export const brightnessOf = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;

/** @type {(surface: Surface, color: number[]) => boolean} */
export const blendsIn = (surface, color) =>
  Math.abs(brightnessOf(color) - Number(surface.style("stage-brightness"))) < 0.16;

/** @type {(figure: Figure, point: {x: number, y: number}) => boolean} */
export function covers(figure, point) {
  if (Math.hypot(figure.spot.x - point.x, figure.spot.y - point.y) < 6) return true;
  return figure.faces.some((face) => {
    const turns = face.map((corner, i) => turnOf(corner, face[(i + 1) % 4], point));
    return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
  });
}

/** @type {(camera: Camera, figure: Figure, x: number, y: number, z: number) => Spot} Each -1 to 1. */
export const spotOn = (camera, { pose, size }, x, y, z) =>
  camera.project(
    along(pose.axes, [(x * size[0]) / 2, (y * size[1]) / 2, (z * size[2]) / 2], pose.position),
  );

/** @type {(surface: Surface, figure: Figure) => void} One of a crowd too large to draw in full. */
export function drawSpeck(surface, { spot, color, pose, pixels }) {
  const { pen } = surface;
  const side = Math.max(pixels, 2);
  pen.globalAlpha = pose.opacity;
  pen.fillStyle = blendsIn(surface, color) ? surface.style("muted") : cssColor(color);
  pen.fillRect(spot.x - side / 2, spot.y - side / 2, side, side);
}

/** @type {(surface: Surface, figure: Figure) => void} */
export function drawMarker(surface, { spot, color, pose, faces }) {
  const { pen } = surface;
  const reach = MARKER_RADIUS + 1;
  const corners = [
    [-1, 0],
    [0, 1],
    [1, 0],
    [0, -1],
  ];
  faces.push(corners.map(([x, y]) => ({ x: spot.x + x * reach, y: spot.y + y * reach })));
  traceLine(pen, faces[0]);
  pen.closePath();
  pen.globalAlpha = pose.opacity;
  pen.fillStyle = cssColor(color);
  pen.fill();
  pen.globalAlpha = Math.max(pose.opacity, 0.35);
  pen.lineWidth = 1;
  pen.strokeStyle = surface.style("muted");
  pen.setLineDash([]);
  pen.stroke();
}

/** @type {(axes: number[][]) => number} Below 0 if the space is mirrored. */
const volumeOf = ([a, b, c]) =>
  a[0] * (b[1] * c[2] - b[2] * c[1]) -
  a[1] * (b[0] * c[2] - b[2] * c[0]) +
  a[2] * (b[0] * c[1] - b[1] * c[0]);

/**
 * A plain box has an arrow on its +z face, which shows how it is turned.
 * @type {(surface: Surface, camera: Camera, figure: Figure) => boolean} whether that face shows
 */
export function drawBody(surface, camera, figure) {
  const { pen } = surface;
  const { pose, size, color } = figure;
  /** @type {Spot[]} */
  const corners = [];
  for (let i = 0; i < 8; i++) {
    corners.push(spotOn(camera, figure, i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
  }
  const isFlat = size[2] === 0 || !pose.axes[2].some(Boolean);
  const mirrored = volumeOf(pose.axes) * size[0] * size[1] * size[2] < 0 !== camera.flipped;
  const unseen = pose.opacity < FAINT;
  const isLost = blendsIn(surface, color);
  let showsFront = false;

  pen.lineWidth = 1;
  pen.strokeStyle = surface.style(unseen || isLost ? "muted" : "edge");
  pen.setLineDash(unseen ? [3, 3] : []);
  for (const face of isFlat ? FACES.slice(-1) : FACES) {
    const spots = face.corners.map((corner) => corners[corner]);
    const area = turnOf(spots[0], spots[1], spots[2]) * (mirrored ? -1 : 1);
    if (area < 0.01 && !isFlat) continue;
    figure.faces.push(spots);
    showsFront ||= Boolean(face.front);
    if (!figure.hasBody && !unseen) continue;
    const normal = pose.axes[face.axis];
    const toward = normal.reduce((sum, part, i) => sum + part * camera.back[i], 0);
    const facing = Math.abs(toward / Math.hypot(...normal)) || Number(isFlat);
    traceLine(pen, spots);
    pen.closePath();
    pen.globalAlpha = pose.opacity;
    pen.fillStyle = cssColor(color, camera.view === "screen" ? 1 : 0.68 + 0.32 * facing);
    pen.fill();
    // The edges of a stack of thin faces would run together into a dark block.
    const thickness = area / Math.hypot(spots[2].x - spots[0].x, spots[2].y - spots[0].y);
    const hasEdges =
      camera.view === "screen" ? isLost || unseen : isFlat || thickness > 2 || facing > 0.9;
    pen.globalAlpha = unseen ? 0.5 : pose.opacity * (isLost ? 0.9 : 0.5);
    if (hasEdges) pen.stroke();
    if (face.front && figure.isPlain && camera.view !== "screen" && area > LEAST_MARKED_AREA) {
      traceLine(
        pen,
        ARROW.map(([x, y]) => spotOn(camera, figure, x, y, 1)),
      );
      pen.globalAlpha = pose.opacity * 0.3;
      pen.fillStyle = brightnessOf(color) > 0.35 ? "#000" : "#fff";
      pen.fill();
    }
  }
  return showsFront;
}

/** @type {(surface: Surface, figure: Figure) => void} Over all the rest, so it always shows. */
export function drawHighlight(surface, { faces }) {
  const { pen } = surface;
  pen.strokeStyle = surface.style("accent");
  pen.lineWidth = 2;
  pen.setLineDash([]);
  for (const face of faces) {
    traceLine(pen, face);
    pen.closePath();
    pen.globalAlpha = 1;
    pen.stroke();
  }
}

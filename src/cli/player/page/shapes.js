// Draws the things on the stage: the grid, and each object as a box with an arrow on its +z face.

import { clamp, numberText, roundStep } from "./dom.js";

/** @import { Surface } from "./dom.js" */
/** @import { Camera, Spot } from "./camera.js" */

/**
 * @typedef {object} Figure An object as it stands in this frame.
 * @property {number} object
 * @property {number[]} position
 * @property {number[]} rotation a quaternion, of about unit length
 * @property {number[]} size with its scale
 * @property {number[]} color
 * @property {number} opacity
 * @property {Spot} spot its centre
 * @property {Spot[][]} faces those that were drawn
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
const FAINT = 0.06;

/** @type {(quaternion: number[]) => number[][]} Where the rotation takes the x, y and z axes. */
export function axesOf([x, y, z, w]) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    [1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    [s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    [s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
  ];
}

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

/** @type {(a: Spot, b: Spot, c: {x: number, y: number}) => number} Above 0 if anticlockwise. */
const turnOf = (a, b, c) => (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);

/** @type {(figure: Figure, point: {x: number, y: number}) => boolean} */
export function covers(figure, point) {
  if (Math.hypot(figure.spot.x - point.x, figure.spot.y - point.y) < 6) return true;
  return figure.faces.some((face) => {
    const turns = face.map((corner, i) => turnOf(corner, face[(i + 1) % 4], point));
    return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
  });
}

/** @type {(surface: Surface, figure: Figure, pixels: number, selected: boolean) => void} */
export function drawSpeck(surface, { spot, color, opacity }, pixels, selected) {
  const { pen } = surface;
  const side = Math.max(pixels, selected ? 6 : 2);
  pen.globalAlpha = selected ? 1 : Math.max(opacity, FAINT);
  pen.fillStyle = selected
    ? surface.style("accent")
    : cssColor(color, Number(surface.style("speck")));
  pen.fillRect(spot.x - side / 2, spot.y - side / 2, side, side);
}

/** @type {(surface: Surface, camera: Camera, figure: Figure) => void} */
export function drawBox(surface, camera, figure) {
  const { pen } = surface;
  const { position, size, color, opacity } = figure;
  const axes = axesOf(figure.rotation);
  const [across, up, out] = axes;
  /** @type {(x: number, y: number, z: number) => Spot} Each from -1 to 1 across the box. */
  const spotAt = (x, y, z) => {
    const [a, u, o] = [(x * size[0]) / 2, (y * size[1]) / 2, (z * size[2]) / 2];
    return camera.project([
      position[0] + across[0] * a + up[0] * u + out[0] * o,
      position[1] + across[1] * a + up[1] * u + out[1] * o,
      position[2] + across[2] * a + up[2] * u + out[2] * o,
    ]);
  };
  /** @type {Spot[]} */
  const corners = [];
  for (let i = 0; i < 8; i++) corners.push(spotAt(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
  const mirrored = size[0] * size[1] * size[2] < 0 ? -1 : 1;
  const unseen = opacity < FAINT;

  pen.lineWidth = 1;
  pen.strokeStyle = surface.style(unseen ? "muted" : "edge");
  pen.setLineDash(unseen ? [3, 3] : []);
  for (const face of FACES) {
    const area =
      turnOf(corners[face.corners[0]], corners[face.corners[1]], corners[face.corners[2]]) *
      mirrored;
    if (area < 0.01) continue;
    const spots = face.corners.map((corner) => corners[corner]);
    figure.faces.push(spots);
    const facing = Math.abs(
      axes[face.axis].reduce((sum, part, i) => sum + part * camera.back[i], 0),
    );
    traceLine(pen, spots);
    pen.closePath();
    pen.globalAlpha = opacity;
    pen.fillStyle = cssColor(color, 0.68 + 0.32 * facing);
    pen.fill();
    // The edges of a stack of thin faces would run together into a dark block.
    const thickness = area / Math.hypot(spots[2].x - spots[0].x, spots[2].y - spots[0].y);
    pen.globalAlpha = 0.5;
    if (thickness > 2 || facing > 0.9) pen.stroke();
    if (face.front && area > LEAST_MARKED_AREA) {
      traceLine(
        pen,
        ARROW.map(([x, y]) => spotAt(x, y, 1)),
      );
      pen.globalAlpha = opacity * 0.3;
      pen.fillStyle = color[0] + 2 * color[1] + color[2] / 2 > 1.2 ? "#000" : "#fff";
      pen.fill();
    }
  }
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

/** @type {(surface: Surface, camera: Camera) => void} Upright in the front view, else a floor. */
export function drawGrid(surface, camera) {
  const { pen, width, height } = surface;
  const flat = camera.view !== "perspective";
  const plane = [0, camera.view === "front" ? 1 : 2];
  const step = roundStep((flat ? 48 : 36) / camera.scale);
  const middle = [...camera.centre];
  if (flat) {
    middle[0] -= camera.panX / camera.scale;
    middle[plane[1]] += (camera.up[plane[1]] * camera.panY) / camera.scale;
  } else middle[1] = camera.layout.low[1];
  const reach = flat ? Math.max(width, height) / camera.scale / 2 : camera.radius * 1.2;
  const lines = Math.min(Math.ceil(reach / step) + 1, 60);
  for (const axis of plane) middle[axis] = Math.round(middle[axis] / step) * step;

  pen.font = `10px ${surface.style("mono")}`;
  pen.fillStyle = surface.style("muted");
  for (const [axis, along] of [plane, [...plane].reverse()]) {
    for (let line = -lines; line <= lines; line++) {
      const at = middle[axis] + line * step;
      const ends = [-lines, lines].map((end) =>
        camera.project(middle.with(axis, at).with(along, middle[along] + end * step)),
      );
      const isAxis = Math.abs(at) < step / 2;
      traceLine(pen, ends);
      pen.strokeStyle = surface.style("muted");
      pen.globalAlpha = isAxis ? 0.45 : 0.13;
      pen.stroke();
      if (!flat) continue;
      const label = isAxis ? `${"xyz"[axis]} 0` : numberText(at, 6);
      pen.globalAlpha = 0.9;
      if (axis === 0) pen.fillText(label, ends[0].x + 4, height - 9);
      else if (ends[0].y > 56 && ends[0].y < height - 16) pen.fillText(label, 5, ends[0].y - 7);
    }
  }
  if (!flat) drawCompass(surface, camera, step);
}

/** @type {(surface: Surface, camera: Camera, step: number) => void} */
function drawCompass(surface, { right, up }, step) {
  const { pen } = surface;
  const origin = { x: 38, y: surface.height - 34 };
  pen.globalAlpha = 1;
  pen.fillText(`grid ${numberText(step, 6)}`, origin.x + 44, surface.height - 12);
  pen.lineWidth = 1.5;
  ["error", "state", "translate"].forEach((hue, axis) => {
    pen.strokeStyle = pen.fillStyle = surface.style(hue);
    traceLine(pen, [origin, { x: origin.x + right[axis] * 18, y: origin.y - up[axis] * 18 }]);
    pen.stroke();
    pen.fillText("xyz"[axis], origin.x + right[axis] * 26 - 3, origin.y - up[axis] * 26);
  });
}

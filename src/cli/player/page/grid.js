// What lies behind the objects and around them: the grid, the compass, or the screen's frame.

import { numberText, roundStep } from "./dom.js";
import { traceLine } from "./shapes.js";

/** @import { Surface } from "./dom.js" */
/** @import { Camera } from "./camera.js" */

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
  } else middle[1] = camera.framed[camera.flipped ? "high" : "low"][1];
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

/** @type {(surface: Surface, camera: Camera, size: number[]) => void} Dims what is off screen. */
export function drawScreen(surface, camera, [width, height]) {
  const { pen } = surface;
  const [from, to] = [camera.project([0, 0, 0]), camera.project([width, height, 0])];
  pen.setLineDash([]);
  pen.beginPath();
  pen.rect(from.x, from.y, to.x - from.x, to.y - from.y);
  pen.globalAlpha = pen.lineWidth = 1;
  pen.strokeStyle = surface.style("muted");
  pen.stroke();
  pen.rect(0, 0, surface.width, surface.height);
  pen.globalAlpha = 0.75;
  pen.fillStyle = surface.style("stage");
  pen.fill("evenodd");
  pen.globalAlpha = 1;
  pen.font = `10px ${surface.style("mono")}`;
  pen.textAlign = "left";
  pen.fillStyle = surface.style("muted");
  pen.fillText(`${width} \u00d7 ${height}`, from.x, Math.max(from.y, to.y) + 10);
}

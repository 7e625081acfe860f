// Draws an object's text and image on its +z face, upright whichever way y points.

import { FAINT, blendsIn, brightnessOf, cssColor, spotOn } from "./shapes.js";

/** @import { Surface } from "./dom.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Figure } from "./shapes.js" */

/** Text is measured and drawn at this size, and scaled from there. */
const FONT_SIZE = 64;
const LINE_PITCH = 1.2;
/** The most of a panel's width and height that its text takes. */
const [TEXT_WIDTH, TEXT_HEIGHT] = [0.88, 0.5];
const LARGEST_TINTED_SIDE = 1024;

/** @type {(surface: Surface, text: string) => {lines: string[], width: number}} In font sizes. */
export function measureLines(surface, text) {
  const { pen } = surface;
  const lines = text.slice(0, 2000).split("\\n");
  pen.font = `600 ${FONT_SIZE}px ${surface.style("sans")}`;
  return {
    lines,
    width: Math.max(...lines.map((line) => pen.measureText(line).width)) / FONT_SIZE,
  };
}

/** @type {(surface: Surface, text: string, height: number) => number[]} Of text that stands alone. */
export function sizeOfText(surface, text, height) {
  const { lines, width } = measureLines(surface, text);
  return [width * height, lines.length * LINE_PITCH * height, 0];
}

const tinted = document.createElement("canvas");

/** @type {(image: HTMLImageElement, color: number[]) => CanvasImageSource} As an engine would. */
function tint(image, color) {
  if (color.every((part) => part > 0.998)) return image;
  const shrink = Math.min(LARGEST_TINTED_SIDE / Math.max(image.width, image.height), 4);
  const [width, height] = [image.width, image.height].map(
    (side) => Math.ceil(side * shrink) || 256,
  );
  Object.assign(tinted, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (tinted.getContext("2d"));
  pen.drawImage(image, 0, 0, width, height);
  pen.globalCompositeOperation = "multiply";
  pen.fillStyle = cssColor(color);
  pen.fillRect(0, 0, width, height);
  pen.globalCompositeOperation = "destination-in";
  pen.drawImage(image, 0, 0, width, height);
  return tinted;
}

/** @type {(surface: Surface, figure: Figure, width: number, height: number) => void} */
function drawText(surface, { text, color, hasBody, image }, width, height) {
  const { pen } = surface;
  const { lines, width: longest } = measureLines(surface, text);
  const standsAlone = !hasBody && !image;
  const tallest = height / (lines.length * LINE_PITCH + (standsAlone ? 0 : 1 / TEXT_HEIGHT - 1));
  const size = standsAlone ? tallest : Math.min(tallest, (width * TEXT_WIDTH) / longest);
  const onLight = hasBody && brightnessOf(color) > 0.55;
  const ink = standsAlone ? color : onLight ? [0.07, 0.09, 0.13] : [1, 1, 1];
  const hasHalo = Boolean(image) || (standsAlone && blendsIn(surface, color));
  pen.scale(size / FONT_SIZE, size / FONT_SIZE);
  pen.textAlign = "center";
  pen.fillStyle = cssColor(ink);
  pen.strokeStyle = image ? "#0008" : surface.style("muted");
  pen.lineWidth = FONT_SIZE / 16;
  pen.setLineDash([]);
  lines.forEach((line, i) => {
    const y = (i - (lines.length - 1) / 2) * LINE_PITCH * FONT_SIZE;
    if (hasHalo) pen.strokeText(line, 0, y);
    pen.fillText(line, 0, y);
  });
}

/** @type {(surface: Surface, camera: Camera, figure: Figure) => void} */
export function drawArtwork(surface, camera, figure) {
  const { pen } = surface;
  const [width, height] = figure.size.map(Math.abs);
  if (figure.pose.opacity < FAINT || !width || !height || !(figure.text || figure.image)) return;
  const middle = spotOn(camera, figure, 0, 0, 1);
  const right = spotOn(camera, figure, 1, 0, 1);
  const down = spotOn(camera, figure, 0, camera.flipped ? 1 : -1, 1);
  pen.save();
  // prettier-ignore
  pen.transform(
    (2 * (right.x - middle.x)) / width, (2 * (right.y - middle.y)) / width,
    (2 * (down.x - middle.x)) / height, (2 * (down.y - middle.y)) / height,
    middle.x, middle.y,
  );
  pen.globalAlpha = figure.pose.opacity;
  if (figure.image) {
    pen.drawImage(tint(figure.image, figure.color), -width / 2, -height / 2, width, height);
  }
  if (figure.text) drawText(surface, figure, width, height);
  pen.restore();
}

// Draws one row of the timeline: its bars with their easings, or its marks.

import { clamp, fitText } from "./dom.js";
import { NO_OBJECT, hueOf, isWobble } from "./film.js";
import { traceLine } from "./shapes.js";

/** @import { Surface } from "./dom.js" */
/** @import { Film, Row, Origin } from "./film.js" */

/**
 * @typedef {object} Bar Spans or marks that start within a few pixels are drawn as one.
 * @property {number} item the first of them
 * @property {number} count
 * @property {number} reached in pixels, like the next two
 * @property {number} left
 * @property {number} right
 */

export const ROW_HEIGHT = 24;
const BAR_HEIGHT = 18;
const CROWDED = 6;
const MOST_DEPTH = 2;

/**
 * @param {Film} film
 * @param {Row} row
 * @param {(time: number) => number} xOf
 * @param {number[]} edges the pixels between which bars are wanted
 * @param {number} only an object whose bars alone are wanted
 */
export function barsOf(film, row, xOf, [from, to], only = NO_OBJECT) {
  const items = row.marks ? film.marks : film.spans;
  /** @type {Bar[]} */
  const bars = [];
  for (const item of row.items) {
    if (only !== NO_OBJECT && items.object[item] !== only) continue;
    const reached = xOf(items.reached[item]);
    const left = xOf(items.start[item]);
    const right = Math.max(xOf(items.end[item]), left + 2);
    if (right < from || reached > to) continue;
    const last = bars.at(-1);
    // A state that was left at once must not hide the one that follows it in the lane.
    const alike =
      last && (items.origin[item] === items.origin[last.item] || right - last.left < 2 * CROWDED);
    if (alike && left - last.left < CROWDED) {
      last.right = Math.max(last.right, right);
      last.count++;
    } else bars.push({ item, count: 1, reached, left, right });
  }
  return bars;
}

/**
 * The curve follows the action's own clock, so it is flat in a pause and stops where it was cut.
 * @type {(pen: CanvasRenderingContext2D, film: Film, origin: Origin, bar: Bar, y: number) => void}
 */
function drawEasing(pen, film, origin, { item, left, right }, y) {
  const { heights } = film.header.eases[origin.ease];
  const curve = origin.yoyo ? [...heights, ...heights.toReversed().slice(1)] : heights;
  const [start, end] = [film.spans.start[item], film.spans.end[item]];
  const points = Math.min(Math.ceil(right - left), curve.length - 1);
  pen.beginPath();
  for (let point = 0; point <= points; point++) {
    const share = point / points;
    const { elapsed, duration } = film.readingOf(item, start + (end - start) * share);
    if (!Number.isFinite(duration)) return;
    const height = curve[Math.round(clamp(elapsed / (duration || 1), 0, 1) * (curve.length - 1))];
    pen.lineTo(left + 1 + (right - left - 2) * share, y + (0.5 - height) * (BAR_HEIGHT - 5));
  }
  pen.lineWidth = 1.25;
  pen.stroke();
}

/** @type {(surface: Surface, film: Film, bar: Bar, y: number, strength: number) => void} */
export function drawBar(surface, film, bar, y, strength) {
  const { pen } = surface;
  const origin = film.originOf(film.spans, bar.item);
  const outcome = film.outcomeOf(bar.item);
  const width = bar.right - bar.left;
  pen.fillStyle = pen.strokeStyle = surface.style(hueOf(origin));
  pen.lineWidth = 1;
  pen.globalAlpha = 0.6 * strength;
  if (bar.left - bar.reached > 1) {
    pen.setLineDash([1, 3]);
    traceLine(
      pen,
      [bar.reached, bar.left].map((x) => ({ x, y })),
    );
    pen.stroke();
  }
  pen.setLineDash(outcome === "done" || outcome === "running" ? [] : [3, 2]);
  pen.beginPath();
  pen.roundRect(bar.left + 0.5, y - BAR_HEIGHT / 2 + 0.5, width - 1, BAR_HEIGHT - 1, 3);
  pen.stroke();
  pen.setLineDash([]);
  pen.globalAlpha = (outcome === "replaced" ? 0.04 : 0.18) * strength;
  pen.fill();
  pen.globalAlpha = strength;
  if (isWobble(origin) && origin.manner) {
    if (width > 50) pen.fillText(origin.manner, bar.left + 6, y);
  } else if (origin.ease >= 0 && width > CROWDED) drawEasing(pen, film, origin, bar, y);
  if (origin.state && width > 40)
    pen.fillText(fitText(pen, origin.state, width - 10), bar.left + 6, y);
  if (outcome === "cancelled" || outcome === "dropped") {
    pen.fillStyle = surface.style("error");
    pen.fillRect(bar.right - 2, y - BAR_HEIGHT / 2, 2, BAR_HEIGHT);
  }
}

/** @type {(surface: Surface, film: Film, bar: Bar, y: number, strength: number) => void} */
export function drawMark(surface, film, { item, left }, y, strength) {
  const { pen } = surface;
  pen.globalAlpha = strength;
  pen.fillStyle = surface.style(hueOf(film.originOf(film.marks, item)));
  traceLine(pen, [
    { x: left - 5, y },
    { x: left, y: y - 5 },
    { x: left + 5, y },
    { x: left, y: y + 5 },
  ]);
  pen.fill();
}

/**
 * Bars in a pile would hide each other, so they become strands. Gives those still to be drawn.
 * @type {(surface: Surface, film: Film, bars: Bar[], y: number) => Bar[]}
 */
export function drawPile(surface, film, bars, y) {
  const { pen } = surface;
  let depth = 1;
  bars.forEach((bar, i) => {
    while (bars[i + depth]?.left + 2 < bar.right) depth++;
  });
  if (depth <= MOST_DEPTH) return bars;
  const height = BAR_HEIGHT / depth;
  pen.beginPath();
  bars.forEach(({ left, right }, i) =>
    pen.rect(left, y - BAR_HEIGHT / 2 + (i % depth) * height, right - left, height),
  );
  pen.globalAlpha = 0.3;
  pen.fillStyle = surface.style(hueOf(film.originOf(film.spans, bars[0].item)));
  pen.fill();
  return [];
}

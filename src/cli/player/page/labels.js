// The names on the stage. They are buttons, and each takes a free spot beside its object or none.

import { byId, element, patch } from "./dom.js";

/** @import { Surface } from "./dom.js" */
/** @import { Figure } from "./shapes.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

const LABEL_HEIGHT = 17;
const LABEL_PADDING = 14;
const LABEL_GAP = 4;

/** @type {(figure: Figure) => Box} */
function boxOf({ spot, faces }) {
  const [xs, ys] = [
    [spot.x - 1, spot.x + 1],
    [spot.y - 1, spot.y + 1],
  ];
  for (const { x, y } of faces.flat()) {
    xs.push(x);
    ys.push(y);
  }
  return {
    left: Math.min(...xs),
    top: Math.min(...ys),
    right: Math.max(...xs),
    bottom: Math.max(...ys),
  };
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(box: Box, width: number) => Box[]} Above, below, to the right and to the left. */
function spotsAround(box, width) {
  const x = (box.left + box.right - width) / 2;
  const y = (box.top + box.bottom - LABEL_HEIGHT) / 2;
  return [
    [x, box.top - LABEL_GAP - LABEL_HEIGHT],
    [x, box.bottom + LABEL_GAP],
    [box.right + LABEL_GAP, y],
    [box.left - LABEL_GAP - width, y],
  ].map(([left, top]) => ({ left, top, right: left + width, bottom: top + LABEL_HEIGHT }));
}

/**
 * @param {Surface} surface
 * @param {Figure[]} figures all that were drawn
 * @param {{figure: Figure, name: string, isSelected: boolean}[]} wanted the most wanted first
 */
export function showLabels(surface, figures, wanted) {
  const { pen, width, height } = surface;
  const taken = wanted.length ? figures.map(boxOf) : [];
  for (const tools of wanted.length ? document.querySelectorAll("#stage-pane .group") : []) {
    const [{ left, top, right, bottom }, stage] = [tools, surface.canvas].map((e) =>
      e.getBoundingClientRect(),
    );
    taken.push({
      left: left - stage.left,
      top: top - stage.top,
      right: right - stage.left,
      bottom: bottom - stage.top,
    });
  }
  pen.font = `11px ${surface.style("sans")}`;
  const labels = wanted.flatMap(({ figure, name, isSelected }) => {
    const box = spotsAround(boxOf(figure), pen.measureText(name).width + LABEL_PADDING).find(
      (spot) =>
        spot.left >= 0 &&
        spot.right <= width &&
        spot.top >= 0 &&
        spot.bottom <= height &&
        !taken.some((other) => overlap(spot, other)),
    );
    if (!box) return [];
    taken.push(box);
    const style = `left: ${box.left}px; top: ${box.top}px; width: ${box.right - box.left}px`;
    const attributes = {
      value: figure.object,
      tabindex: -1,
      style,
      "aria-pressed": `${isSelected}`,
    };
    return [element("button", attributes, name)];
  });
  patch(byId("labels", HTMLElement), labels);
}

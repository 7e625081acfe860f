// What the side panes are made of.

import { SECOND, cell, clamp, countText, element, numberText, remark, timeText } from "./dom.js";
import { hueOf } from "./film.js";

/** @import { Film, Items } from "./film.js" */
/** @import { Player } from "./player.js" */

const MOST_ROWS = 24;

/** @type {(share: number, style?: string) => HTMLElement} */
export const meter = (share, style = "") =>
  element("span", { class: `meter ${style}`, style: `--share: ${Math.round(share * 100)}%` });

/** @type {(items: number[], draw: (item: number) => HTMLElement[]) => HTMLElement[]} */
export const firstRows = (items, draw) => [
  ...items.slice(0, MOST_ROWS).flatMap(draw),
  ...(items.length > MOST_ROWS
    ? [remark(`and ${countText(items.length - MOST_ROWS, "other")}`)]
    : []),
];

/**
 * A row that leads to the line of a span or mark.
 * @type {(film: Film, items: Items, item: number, ...cells: HTMLElement[]) => HTMLElement}
 */
export function linkRow(film, items, item, ...cells) {
  const origin = film.originOf(items, item);
  const title = [origin.title, film.mannerOf(origin), film.placeOf(origin)]
    .filter(Boolean)
    .join(", ");
  const style = `--kind: var(--${hueOf(origin)})`;
  return element(
    "button",
    { class: "row", "data-origin": items.origin[item], title, style },
    ...cells,
  );
}

/** @type {(pane: HTMLElement, player: Player) => void} A row with a time also goes to that. */
export function followLinks(pane, player) {
  pane.addEventListener("click", ({ target }) => {
    const { origin, time } = (target instanceof Element && target.closest("button")?.dataset) || {};
    if (time) player.seek(Number(time));
    if (origin) player.change({ chosen: { origin: player.film.header.origins[Number(origin)] } });
  });
}

/** @type {(film: Film, items: Items, item: number, ...details: HTMLElement[]) => HTMLElement} */
export function causeRow(film, items, item, ...details) {
  const origin = film.originOf(items, item);
  const title = items === film.marks ? film.textOf(item) : film.titleOf(item);
  const label = element(
    "span",
    { class: "wide" },
    title,
    " ",
    cell("muted", film.mannerOf(origin)),
  );
  return linkRow(
    film,
    items,
    item,
    cell("dot", ""),
    label,
    ...details,
    cell("aside place", film.shortPlaceOf(origin)),
  );
}

/** @type {(film: Film, span: number, time: number) => HTMLElement} An action, on its own clock. */
export function runningRow(film, span, time) {
  const { elapsed, duration } = film.readingOf(span, time);
  if (film.isDelayed(span, time)) {
    return causeRow(film, film.spans, span, cell("aside times", `in ${timeText(-elapsed)}`));
  }
  const isKnown = Number.isFinite(duration);
  const row = causeRow(
    film,
    film.spans,
    span,
    cell(
      "aside times",
      isKnown
        ? `${numberText(elapsed / SECOND, 2)} of ${timeText(duration)}`
        : `for ${timeText(elapsed)}`,
    ),
  );
  if (isKnown) row.append(meter(clamp(elapsed / (duration || 1), 0, 1), "under"));
  return row;
}

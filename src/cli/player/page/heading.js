// The top of the page: what is playing, and what is wrong with it.

import { byId, countText, element, patch, timeText } from "./dom.js";
import { baseName } from "./film.js";

/** @import { Player } from "./player.js" */

const ENDINGS = { finished: "ends at", waiting: "left waiting at", until: "cut at" };
const MOST_ALERTS = 3;

export class Heading {
  /**
   * @param {Player} player
   * @param {string} file
   */
  constructor(player, file) {
    this.player = player;
    document.title = `${baseName(file)} \u00b7 seq`;
    byId("title", HTMLElement).textContent = baseName(file);
    byId("faults", HTMLElement).addEventListener("click", () => {
      const { film, time } = player;
      const mark = film.faults.find((m) => film.marks.start[m] > time) ?? film.faults[0];
      player.seek(film.marks.start[mark]);
      player.change({ chosen: { origin: film.originOf(film.marks, mark) } });
    });
  }

  load() {
    const { header, faults } = this.player.film;
    const { objects, reason, end, seed, files } = header;
    const facts = [
      countText(objects.length, "object"),
      `${ENDINGS[reason]} ${timeText(end)}`,
      `seed ${seed}`,
    ];
    byId("summary", HTMLElement).textContent = files.length ? facts.join(" \u00b7 ") : "";
    Object.assign(byId("faults", HTMLElement), {
      hidden: !faults.length,
      textContent: countText(faults.length, "error"),
    });
  }

  /** They stay whatever the time is, since an error may be the very last thing in a run. */
  alerts() {
    const { film, draft } = this.player;
    if (draft?.failure.length) {
      const stale = film.header.files.length ? ["The last good version is playing."] : [];
      return [...draft.failure.slice(0, MOST_ALERTS), ...stale];
    }
    const faults = film.faults.slice(0, 1).map((mark) => {
      const place = film.placeOf(film.originOf(film.marks, mark));
      return `At ${timeText(film.marks.start[mark])}, ${place}: ${film.textOf(mark)}`;
    });
    return [...faults, ...(draft?.notes.slice(0, MOST_ALERTS) ?? [])];
  }

  draw() {
    patch(
      byId("alerts", HTMLElement),
      this.alerts().map((text) => element("div", {}, text)),
    );
  }
}

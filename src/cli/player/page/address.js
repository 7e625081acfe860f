// Keeps the time and the looped range in the page's address, as #t=1.5&loop=1,2.

import { SECOND, numberText } from "./dom.js";

/** @import { Player } from "./player.js" */

/** In milliseconds. Browsers refuse to change the address much more often. */
const ADDRESS_INTERVAL = 250;

/** @type {(time: number) => string} To the nanosecond, which tells every flick from the next. */
export const exactSeconds = (time) => (time / SECOND).toFixed(9).replace(/\.?0+$/, "");

export class Address {
  isDue = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    addEventListener("hashchange", () => this.read());
  }

  /** Goes where the address says. False if it holds no time. */
  read() {
    const settings = new URLSearchParams(location.hash.slice(1));
    const [from, to] = (settings.get("loop") ?? "").split(",").map(Number);
    const seconds = parseFloat(settings.get("t") ?? "");
    if (Number.isFinite(from + to)) this.player.loopBetween(from * SECOND, to * SECOND);
    if (Number.isFinite(seconds)) this.player.seek(seconds * SECOND);
    return Number.isFinite(seconds);
  }

  write() {
    const { time, range, playing } = this.player;
    const settings = [
      ...(playing ? [] : [`t=${exactSeconds(time)}`]),
      ...(range ? [`loop=${range.map((end) => numberText(end / SECOND))}`] : []),
    ];
    const hash = settings.length ? `#${settings.join("&")}` : "";
    if (hash !== location.hash) history.replaceState(null, "", hash || location.pathname);
    this.isDue = false;
  }

  draw() {
    if (!this.isDue) setTimeout(() => this.write(), ADDRESS_INTERVAL);
    this.isDue = true;
  }
}

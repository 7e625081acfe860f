// Puts the player together and starts it.

import { Controls } from "./controls.js";
import { byId, countText, setTheme, timeText } from "./dom.js";
import { Film, baseName } from "./film.js";
import { Panels } from "./panels.js";
import { Player } from "./player.js";
import { Source } from "./source.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

const ENDINGS = { finished: "ends at", waiting: "left waiting at", until: "cut at" };

/** @param {Player} player */
function showHeader(player) {
  const { film } = player;
  const { title, objects, reason, end, seed } = film.header;
  document.title = `${baseName(title)} \u00b7 seq`;
  byId("title", HTMLElement).textContent = baseName(title);
  byId("summary", HTMLElement).textContent = [
    countText(objects.length, "object"),
    `${ENDINGS[reason]} ${timeText(end)}`,
    `seed ${seed}`,
  ].join(" \u00b7 ");

  const faults = byId("faults", HTMLButtonElement);
  faults.hidden = !film.faults.length;
  faults.textContent = countText(film.faults.length, "error");
  faults.addEventListener("click", () => {
    const mark = film.faults.find((m) => film.marks.start[m] > player.time) ?? film.faults[0];
    player.seek(film.marks.start[mark]);
    player.change({ chosen: { site: film.siteOf(film.marks, mark) } });
  });
}

function start() {
  const player = new Player(new Film());
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => {
    setTheme(prefersDark.matches);
    player.change();
  });

  showHeader(player);
  const timeline = new Timeline(player);
  const stage = new Stage(player);
  const controls = new Controls(player, stage, timeline);
  player.views.push(new Source(player), stage, timeline, new Panels(player), controls);
  if (player.film.header.objects.length === 1) player.selected = 0;
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.togglePlaying();
  player.change();
}

start();

// Puts the player together and starts it, with the film in the page or those of seqrun watch.

import { Address } from "./address.js";
import { Controls } from "./controls.js";
import { byId, setTheme } from "./dom.js";
import { EMPTY_HEADER, Film } from "./film.js";
import { Heading } from "./heading.js";
import { InputsPane } from "./inputs.js";
import { Live } from "./live.js";
import { LogPane } from "./log.js";
import { ObjectPane } from "./object.js";
import { Player } from "./player.js";
import { Source } from "./source.js";
import { Stage } from "./stage.js";
import { StatesPane } from "./states.js";
import { Timeline } from "./timeline.js";
import { VariablesPane } from "./variables.js";

/** @param {Player} player */
function followTheme(player) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => {
    setTheme(prefersDark.matches);
    player.change();
  });
}

/** @type {(id: string) => string} */
const dataOf = (id) => byId(id, HTMLScriptElement).text;

async function start() {
  const isLive = Boolean(document.getElementById("live"));
  const film = isLive
    ? new Film(EMPTY_HEADER, "", true)
    : new Film(JSON.parse(dataOf("header")), dataOf("packed"), false);
  const player = new Player(film);
  const live = isLive ? new Live(player, JSON.parse(dataOf("live"))) : undefined;
  followTheme(player);
  const timeline = new Timeline(player);
  const stage = new Stage(player);
  player.views.push(
    new Heading(player, live?.file ?? film.header.title),
    new Source(player),
    stage,
    timeline,
    new ObjectPane(player),
    new VariablesPane(player),
    new StatesPane(player),
    new LogPane(player),
    new Controls(player, stage, timeline),
    ...(live ? [new InputsPane(live)] : []),
  );
  player.load(film);
  await live?.take();
  void live?.followEdits();

  if (player.film.header.objects.length === 1) player.change({ selected: 0 });
  const address = new Address(player);
  const wantsMotion = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!address.read() && wantsMotion) player.togglePlaying();
  player.views.push(address);
}

await start();

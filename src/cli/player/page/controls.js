// The buttons, the scrubber, the dividers between panes, and the keys.

import { SECOND, byId, clamp, element, numberText, onCommit, setTheme, timeText } from "./dom.js";
import { NO_OBJECT } from "./film.js";

/** @import { View } from "./layout.js" */
/** @import { Player } from "./player.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string} [button] its id
 * @property {(shift: boolean) => void} run
 * @property {() => boolean} [isOn]
 */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];
const MOST_SUGGESTIONS = 1000;
/** @type {View[]} */
const VIEWS = ["front", "top", "perspective"];

/** @type {(player: Player) => Command[]} */
function playerCommands(player) {
  /** @type {(by: number) => void} */
  const changeSpeed = (by) =>
    player.change({
      speed: SPEEDS[clamp(SPEEDS.indexOf(player.speed) + by, 0, SPEEDS.length - 1)],
    });
  /** @type {(back: boolean) => void} Going round, by way of no object. */
  const selectNext = (back) => {
    const stops = player.film.header.objects.length + 1;
    player.change({ selected: ((player.selected + (back ? stops : 2)) % stops) - 1 });
  };
  return [
    { keys: [" ", "k"], button: "play", run: () => player.togglePlaying() },
    { keys: ["arrowleft"], button: "back", run: (shift) => player.step(shift ? -10 : -1) },
    { keys: ["arrowright"], button: "forward", run: (shift) => player.step(shift ? 10 : 1) },
    { keys: ["home"], button: "rewind", run: () => player.seek(0) },
    { keys: ["end"], run: () => player.seek(player.film.length) },
    { keys: ["["], run: () => player.skip(-1) },
    { keys: ["]"], run: () => player.skip(1) },
    { keys: ["<", ","], run: () => changeSpeed(-1) },
    { keys: [">", "."], run: () => changeSpeed(1) },
    {
      keys: ["l"],
      button: "loop",
      run: () => player.change({ looping: !player.looping }),
      isOn: () => player.looping,
    },
    {
      keys: ["a"],
      run: () => player.loopBetween(player.time, player.range?.[1] ?? player.film.length),
    },
    { keys: ["b"], run: () => player.loopBetween(player.range?.[0] ?? 0, player.time) },
    { keys: ["x"], button: "range", run: () => player.change({ range: undefined }) },
    { keys: ["o"], run: selectNext },
    { keys: ["escape"], run: () => player.change({ selected: NO_OBJECT, chosen: undefined }) },
  ];
}

/** @type {(stage: Stage, timeline: Timeline) => Command[]} */
function viewCommands({ camera, shows }, timeline) {
  /** @type {(view: View) => View} A script that has a screen is seen on it from the front. */
  const meant = (view) => (view === "front" && camera.layout.view === "screen" ? "screen" : view);
  return [
    ...VIEWS.map((view, i) => ({
      keys: [String(i + 1)],
      button: `view-${view}`,
      run: () => camera.frame(meant(view)),
      isOn: () => camera.view === meant(view),
    })),
    .../** @type {const} */ (["names", "paths"]).map((what) => ({
      keys: [what[0]],
      button: what,
      run: () => (shows[what] = !shows[what]),
      isOn: () => shows[what],
    })),
    { keys: ["y"], button: "flip", run: () => camera.flip(), isOn: () => camera.flipped },
    { keys: ["f"], button: "frame", run: () => camera.frame(camera.view) },
    { keys: ["+", "="], button: "zoom-in", run: () => timeline.zoom(2) },
    { keys: ["-"], button: "zoom-out", run: () => timeline.zoom(0.5) },
    {
      keys: ["t"],
      button: "theme",
      run: () => setTheme(document.documentElement.dataset.theme !== "dark"),
    },
    { keys: ["?"], button: "help", run: () => byId("keys", HTMLDialogElement).showModal() },
  ];
}

/** @type {(id: string, variable: string, pixels: (at: PointerEvent) => number) => void} */
function makeDivider(id, variable, pixels) {
  const divider = byId(id, HTMLElement);
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    document.body.style.setProperty(variable, `${pixels(event)}px`);
  });
}

export class Controls {
  /**
   * @param {Player} player
   * @param {Stage} stage
   * @param {Timeline} timeline
   */
  constructor(player, stage, timeline) {
    this.player = player;
    this.commands = [...playerCommands(player), ...viewCommands(stage, timeline)];
    for (const command of this.commands) {
      if (!command.button) continue;
      const button = byId(command.button, HTMLButtonElement);
      button.addEventListener("click", (event) => this.run(command, event));
    }
    addEventListener("keydown", (event) => this.press(event));
    // After a click, Space should play and pause, and not press that button again.
    addEventListener("click", ({ target, detail }) => {
      if (detail && target instanceof Element) target.closest("button")?.blur();
    });

    this.shownSpeed = 0;
    this.speed = byId("speed", HTMLSelectElement);
    this.speed.append(...SPEEDS.map((value) => element("option", { value }, `${value}\u00d7`)));
    this.speed.addEventListener("change", () => player.change({ speed: Number(this.speed.value) }));

    this.lengthText = "";
    this.scrubber = byId("scrubber", HTMLInputElement);
    this.scrubber.addEventListener("input", () =>
      player.seek(this.scrubber.valueAsNumber * SECOND),
    );
    this.listenForNames();
    makeDivider("source-divider", "--source-width", ({ clientX }) => clientX);
    const { offsetHeight } = byId("transport", HTMLElement);
    makeDivider(
      "timeline-divider",
      "--timeline-height",
      (at) => innerHeight - at.clientY - offsetHeight,
    );
  }

  load() {
    const { length, header } = this.player.film;
    this.lengthText = (length / SECOND).toFixed(3);
    byId("length", HTMLElement).textContent = ` / ${this.lengthText} s`;
    byId("view-front", HTMLElement).textContent = header.screen ? "Screen" : "Front";
    this.scrubber.min = String(header.start / SECOND);
    this.scrubber.max = String(length / SECOND);
    const options = header.objects
      .slice(0, MOST_SUGGESTIONS)
      .map((value) => element("option", { value }));
    byId("object-names", HTMLDataListElement).replaceChildren(...options);
  }

  listenForNames() {
    const field = byId("find", HTMLInputElement);
    onCommit(field, () => {
      const { objects } = this.player.film.header;
      const typed = field.value.trim();
      const names = objects.map((name) => name.toLowerCase());
      const found = [
        objects.indexOf(typed),
        names.indexOf(typed.toLowerCase()),
        names.findIndex((name) => name.includes(typed.toLowerCase())),
      ].find((object) => object >= 0);
      if (!typed || found === undefined) return;
      this.player.change({ selected: found });
      field.value = "";
      field.blur();
    });
  }

  /** @type {(command: Command, event: MouseEvent | KeyboardEvent) => void} */
  run(command, event) {
    command.run(event.shiftKey);
    this.player.change();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    const command = this.commands.find(({ keys }) => keys.includes(key.toLowerCase()));
    const taken =
      target instanceof Element &&
      target.closest(`input:not(#scrubber), dialog${key === " " ? ", button" : ""}`);
    // Some keyboards need Alt, or Alt with Ctrl, to type a bracket.
    const isShortcut = event.metaKey || (event.altKey ? !"[]".includes(key) : event.ctrlKey);
    if (!command || taken || isShortcut) return;
    event.preventDefault();
    this.run(command, event);
  }

  draw() {
    const { film, time, playing, speed, range } = this.player;
    const clear = byId("range", HTMLElement);
    const rangeText = range
      ? `${numberText(range[0] / SECOND)}\u2013${timeText(range[1])} \u00d7`
      : "";
    if (clear.textContent !== rangeText) clear.textContent = rangeText;
    clear.hidden = !range;
    const seconds = (time / SECOND).toFixed(3);
    byId("time", HTMLElement).textContent = seconds.padStart(this.lengthText.length);
    byId("play", HTMLElement).ariaLabel = playing ? "Pause" : "Play";
    this.scrubber.value = String(time / SECOND);
    this.scrubber.style.setProperty(
      "--share",
      `${(100 * (time - film.header.start)) / (film.length - film.header.start || 1)}%`,
    );
    this.scrubber.ariaValueText = `${seconds} seconds`;
    if (this.shownSpeed !== speed) this.speed.value = String(speed);
    this.shownSpeed = speed;
    for (const { button, isOn } of this.commands) {
      if (button && isOn) byId(button, HTMLElement).ariaPressed = String(isOn());
    }
  }
}

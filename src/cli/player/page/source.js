// The script's files, with the running lines lit.

import { byId, element, patch, timeText } from "./dom.js";
import { baseName, hueOf } from "./film.js";

/** @import { Origin } from "./film.js" */
/** @import { Player, Problem } from "./player.js" */

const RESERVED = `and async block brain break call channel continue defer delay destroy else emit
  event expect extern fade false finish for goto group if import in let loop not object on or
  parallel pause pool print property queue race release repeat request restart resume return
  rotate scale sequence spawn state stop timescale tint translate true tween var wait while yoyo`;
const CLAUSES = `action at clip hold to by toward from over speed lag ease via arc around shake
  punch stagger overlap priority source crossfade ties`;

/** @type {(words: string) => string} */
const anyOf = (words) => `(?<![.\\w])(?:${words.split(/\s+/).join("|")})\\b`;

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
    String.raw`(?<string>"(?:[^"\\\n]|\\.)*")`,
    String.raw`(?<number>#[\da-fA-F]+|\b\d+(?:\.\d+)?\w*)`,
    `(?<reserved>${anyOf(RESERVED)})`,
    String.raw`(?<clause>${anyOf(CLAUSES)}(?= +(?:[\w(["#.]|-\S)))`,
  ].join("|"),
  "g",
);

const LINE_HEIGHT = 19;
/** Milliseconds for which the pane keeps still after it has followed the running lines. */
const LEAST_STAY = 1000;
/** So many lines are in the page at once; a longer file shows those in view, unwrapped. */
const WINDOW = 1000;
const MOST_FAULTS_NOTED = 100;

/** @typedef {{text: string, style?: string}} Piece */

/** @param {string} source @returns {Piece[][]} its lines */
function colouredLines(source) {
  const text = source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  /** @type {Piece[][]} */
  const lines = [[]];
  let at = 0;
  /** @type {(end: number, style?: string) => void} */
  const take = (end, style) => {
    for (const [i, part] of text.slice(at, end).split("\n").entries()) {
      if (i) lines.push([]);
      if (part) lines[lines.length - 1].push({ text: part, style });
    }
    at = end;
  };
  for (const { index, 0: token, groups = {} } of text.matchAll(TOKEN)) {
    take(index);
    take(
      index + token.length,
      Object.keys(groups).find((name) => groups[name]),
    );
  }
  take(text.length);
  return lines;
}

/** Pressing one of these in the pane scrolls it. */
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"];

/**
 * @typedef {object} ShownFile
 * @property {string} name
 * @property {string} text
 * @property {number} played its number in the film, or -1 if the film was made from another text
 * @property {Piece[][]} [lines] once it has been shown
 */

export class Source {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.pane = byId("source", HTMLElement);
    this.tabs = byId("files", HTMLElement);
    /** @type {ShownFile[]} */
    this.files = [];
    /** @type {ShownFile} */
    this.file = { name: "", text: "", played: -1 };
    /** @type {Problem[]} */
    this.problems = [];
    /** @type {Player["draft"]} */
    this.draft = undefined;
    /** @type {Map<number, HTMLElement>} The lines in the page, by number. */
    this.elements = new Map();
    this.firstLine = 0;
    /** @type {HTMLElement[]} */
    this.marked = [];
    /** @type {Player["chosen"]} */
    this.revealed = undefined;
    /** The pane follows what runs, except from when the reader scrolls it until the next move. */
    this.takenOverAt = -1;
    this.scrolledAt = -Infinity;
    this.listen();
  }

  /** Shows the script as it was last saved, and goes to its first error if it does not compile. */
  load() {
    const { film, draft } = this.player;
    const { files } = film.header;
    const texts = draft?.failure.length
      ? draft.sources
      : new Map(files.map((name, i) => [name, film.sources[i]]));
    this.draft = draft;
    this.files = [...texts].map(([name, text]) => {
      const number = files.indexOf(name);
      return { name, text, played: film.sources[number] === text ? number : -1 };
    });
    const faults = film.faults.slice(0, MOST_FAULTS_NOTED).flatMap((mark) => {
      const { file, line } = film.originOf(film.marks, mark);
      if (file < 0 || !this.files.some(({ played }) => played === file)) return [];
      const text = `at ${timeText(film.marks.start[mark])}: ${film.textOf(mark)}`;
      return [{ isError: true, file: files[file], line, text }];
    });
    this.problems = [...(draft?.problems ?? []), ...faults];
    const error = draft?.problems.find(({ isError }) => isError);
    const name = error?.file ?? this.file.name;
    this.open(this.files.find((file) => file.name === name) ?? this.files[0] ?? this.file);
    if (!error) return;
    this.reveal(error.line);
    this.takenOverAt = this.player.moves;
  }

  listen() {
    const { pane, player } = this;
    this.tabs.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.open(this.files[Number(target.value)]);
      player.change();
    });
    pane.addEventListener("scroll", () => {
      this.fillWindow();
      player.change();
    });
    const takeOver = () => (this.takenOverAt = player.moves);
    for (const type of ["wheel", "pointerdown"])
      pane.addEventListener(type, takeOver, { passive: true });
    pane.addEventListener("keydown", ({ key }) => SCROLLING_KEYS.includes(key) && takeOver());
  }

  /** @param {ShownFile} file */
  open(file) {
    const top = file.name === this.file.name ? this.pane.scrollTop : 0;
    this.file = file;
    this.firstLine = 0;
    this.fillWindow();
    this.pane.scrollTop = top;
  }

  fillWindow() {
    const lines = (this.file.lines ??= colouredLines(this.file.text));
    const inView = lines.length > WINDOW ? this.pane.scrollTop / LINE_HEIGHT : 0;
    const first = Math.max(Math.round(inView / (WINDOW / 2)) - 1, 0) * (WINDOW / 2) + 1;
    if (first === this.firstLine) return;
    this.firstLine = first;
    this.elements = new Map(
      lines.slice(first - 1, first - 1 + WINDOW).map((pieces, i) => {
        const nodes = pieces.map((p) =>
          p.style ? element("span", { class: p.style }, p.text) : p.text,
        );
        return [first + i, element("div", { class: "line", "data-number": first + i }, ...nodes)];
      }),
    );
    for (const { isError, file, line, text } of this.problems) {
      const noted = file === this.file.name && this.elements.get(Math.min(line, lines.length));
      if (!noted || noted.querySelector(isError ? ".problem.error" : ".problem")) continue;
      noted.append(element("span", { class: `problem ${isError ? "error" : "warning"}` }, text));
    }
    const file = element("div", { class: "file" }, ...this.elements.values());
    file.style.setProperty("--gutter", `${String(lines.length).length + 3}ch`);
    if (lines.length > WINDOW) {
      file.classList.add("long");
      file.style.height = `${lines.length * LINE_HEIGHT}px`;
      file.style.paddingTop = `${(first - 1) * LINE_HEIGHT}px`;
    }
    this.pane.replaceChildren(file);
  }

  /** @param {number} line */
  reveal(line) {
    const { pane } = this;
    const top = this.elements.get(line)?.offsetTop ?? (line - 1) * LINE_HEIGHT;
    if (top >= pane.scrollTop && top < pane.scrollTop + pane.clientHeight - 2 * LINE_HEIGHT) return;
    pane.scrollTop = top - pane.clientHeight / 3;
    this.scrolledAt = performance.now();
    this.fillWindow();
  }

  /**
   * @returns {Map<Origin, string>} "lit" for what is at work, and "held" for what waits on that, on
   * its delay or on its clock; the latest to begin comes last
   */
  lights() {
    const { film, running, fresh, time } = this.player;
    const lights = new Map();
    for (const span of running) {
      const origin = film.originOf(film.spans, span);
      const outer =
        ["state", "hold"].includes(origin.kind) || (origin.kind === "call" && !origin.hosted);
      const held = outer || film.isDelayed(span, time) || film.readingOf(span, time).paused;
      const isEntered = origin.kind === "state" && film.spans.start[span] > this.player.freshSince;
      if (!held || isEntered) lights.set(origin, "lit");
      else if (!lights.has(origin)) lights.set(origin, "held");
    }
    for (let mark = fresh.first; mark < fresh.end; mark++) {
      lights.set(film.originOf(film.marks, mark), "lit");
    }
    return lights;
  }

  /** @param {Origin[]} origins that run in any file */
  drawTabs(origins) {
    const tabs = this.files.map((file, value) => {
      const runs = file.played >= 0 && origins.some((origin) => origin.file === file.played);
      const attributes = { value, title: file.name, class: runs ? "running" : "" };
      return element(
        "button",
        { ...attributes, "aria-pressed": `${file === this.file}` },
        baseName(file.name),
      );
    });
    patch(this.tabs, tabs);
  }

  /** @param {{file: number, line: number}} place in the film */
  show({ file, line }) {
    const shown = this.files.find(({ played }) => played === file);
    if (!shown || file < 0) return;
    if (shown !== this.file) this.open(shown);
    this.reveal(line);
    // On a narrow page the pane itself may be out of sight.
    this.elements.get(line)?.scrollIntoView({ block: "nearest", inline: "start" });
  }

  draw() {
    const { chosen, draft, moves } = this.player;
    if (draft !== this.draft) this.load();
    const lights = this.lights();
    if (chosen && chosen !== this.revealed) this.show(chosen.origin);
    this.revealed = chosen;
    const { played } = this.file;
    const here = [...lights].filter(([origin]) => played >= 0 && origin.file === played);
    const settled = !this.player.playing || performance.now() - this.scrolledAt > LEAST_STAY;
    const latest = here.findLast(([, light]) => light === "lit") ?? here.at(-1);
    if (moves !== this.takenOverAt && !chosen && settled && latest) this.reveal(latest[0].line);

    for (const line of this.marked.splice(0)) line.className = "line";
    if (played >= 0 && chosen?.origin.file === played) here.unshift([chosen.origin, "chosen"]);
    for (const [origin, light] of here) {
      const line = this.elements.get(origin.line);
      if (!line || line.classList.contains("lit")) continue;
      line.classList.remove("held");
      line.classList.add(light);
      line.style.setProperty("--kind", `var(--${hueOf(origin)})`);
      this.marked.push(line);
    }
    this.drawTabs([...lights.keys()]);
  }
}

// The script's files, with the running lines lit.

import { byId, element, patch } from "./dom.js";
import { baseName, hueOf } from "./film.js";

/** @import { Site } from "./film.js" */
/** @import { Player } from "./player.js" */

const RESERVED = `and async block brain break call channel continue defer delay destroy else emit
  event expect extern fade false finish for goto group if import in let loop not object on or
  parallel pause pool print property queue race release repeat request restart resume return rotate
  scale sequence spawn state stop timescale tint translate true tween var wait while yoyo`;
const CLAUSES = `action arc around by crossfade ease from over priority punch shake source speed
  ties to toward via`;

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

export class Source {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.pane = byId("source", HTMLElement);
    this.tabs = byId("files", HTMLElement);
    this.file = 0;
    /** @type {Piece[][][]} By file, once it has been shown. */
    this.lines = [];
    /** @type {Map<number, HTMLElement>} The lines in the page, by number. */
    this.elements = new Map();
    this.firstLine = 0;
    /** @type {HTMLElement[]} */
    this.marked = [];
    /** @type {Player["chosen"]} */
    this.revealed = undefined;
    /** The pane scrolls to what runs, until the reader takes over. */
    this.follows = true;
    this.scrolledAt = -Infinity;
    this.open(0);
    this.listen();
  }

  listen() {
    const { pane, player } = this;
    this.tabs.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.open(Number(target.value));
      player.change();
    });
    pane.addEventListener("scroll", () => {
      this.fillWindow();
      player.change();
    });
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      pane.addEventListener(type, () => (this.follows = false), { passive: true });
    }
  }

  /** @param {number} file */
  open(file) {
    this.file = file;
    this.lines[file] ??= colouredLines(this.player.film.sources[file] ?? "");
    this.pane.scrollTop = this.firstLine = 0;
    this.fillWindow();
  }

  fillWindow() {
    const lines = this.lines[this.file];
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
   * @returns {Map<Site, string>} "lit" for what is at work, and "held" for what waits on that or on
   * its delay; the latest to begin comes last
   */
  lights() {
    const { film, running, fresh, time } = this.player;
    const lights = new Map();
    for (const span of running) {
      const site = film.siteOf(film.spans, span);
      const outer = site.kind === "state" || (site.kind === "call" && !site.hosted);
      const held = outer || film.spans.start[span] > time;
      if (!held || !lights.has(site)) lights.set(site, held ? "held" : "lit");
    }
    for (let mark = fresh.first; mark < fresh.end; mark++) {
      lights.set(film.siteOf(film.marks, mark), "lit");
    }
    return lights;
  }

  /** @param {Site[]} sites that run in any file */
  drawTabs(sites) {
    const tabs = this.player.film.header.files.map((path, file) => {
      const state = sites.some((site) => site.file === file) ? "running" : "";
      const attributes = { value: file, title: path, class: state };
      return element(
        "button",
        { ...attributes, "aria-pressed": `${file === this.file}` },
        baseName(path),
      );
    });
    patch(this.tabs, tabs);
  }

  draw() {
    const { chosen } = this.player;
    const lights = this.lights();
    if (chosen !== this.revealed && chosen && chosen.site.file >= 0) {
      if (chosen.site.file !== this.file) this.open(chosen.site.file);
      this.reveal(chosen.site.line);
    }
    this.revealed = chosen;
    const here = [...lights].filter(([site]) => site.file === this.file);
    const settled = !this.player.playing || performance.now() - this.scrolledAt > LEAST_STAY;
    const latest = here.findLast(([, light]) => light === "lit") ?? here.at(-1);
    if (this.follows && !chosen && settled && latest) this.reveal(latest[0].line);

    for (const line of this.marked.splice(0)) line.className = "line";
    if (chosen?.site.file === this.file) here.unshift([chosen.site, "chosen"]);
    for (const [site, light] of here) {
      const line = this.elements.get(site.line);
      if (!line || line.classList.contains("lit")) continue;
      line.classList.remove("held");
      line.classList.add(light);
      line.style.setProperty("--kind", `var(--${hueOf(site)})`);
      this.marked.push(line);
    }
    this.drawTabs([...lights.keys()]);
  }
}

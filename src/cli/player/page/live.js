// Asks seqrun watch for a new film whenever the script's files or the inputs change.

import { Film } from "./film.js";
import { Unpacker } from "./tracks.js";

/** @import { Player, Problem } from "./player.js" */

/**
 * @typedef {[option: string, value: string]} Input As on the command line, without the dashes.
 *
 * @typedef {object} Declaration
 * @property {"var" | "event" | "action" | "entry"} kind
 * @property {string} name
 * @property {boolean} hasValue
 * @property {string[]} parameters
 *
 * @typedef {object} Report The first line of a take.
 * @property {{name: string, packed: string}[]} sources
 * @property {Problem[]} problems those that the compiler found
 * @property {Declaration[]} declarations
 * @property {string[]} said what seqrun wrote to standard error
 */

const RETRY_MILLISECONDS = 1000;
const OUT_OF_REACH = "seqrun watch has stopped, so edits no longer show.";

export class Live {
  /** @type {Declaration[]} */
  declarations = [];
  /** Why the last input was not taken, if it was not. */
  refusal = "";
  /** @type {string | undefined} Of the script's files, as the last take found them. */
  version = undefined;
  /** Counts the takes that were asked for, since only the latest is wanted. */
  takes = 0;
  page = crypto.getRandomValues(new Uint32Array(1))[0];

  /**
   * @param {Player} player
   * @param {{file: string, load: string, inputs: Input[]}} given by the command line
   */
  constructor(player, { file, load, inputs }) {
    this.player = player;
    this.file = file;
    this.load = load;
    /** @type {Input[]} They outlast a reload of the page. */
    this.inputs = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null") ?? inputs;
  }

  /** @param {string} failure */
  fail(failure) {
    const { film, draft } = this.player;
    const sources =
      draft?.sources ?? new Map(film.header.files.map((name, i) => [name, film.sources[i]]));
    if (draft?.failure[0] === failure) return;
    this.player.change({ draft: { sources, problems: [], failure: [failure], notes: [] } });
  }

  /**
   * @param {string} reply
   * @param {Input[] | undefined} fallback the inputs to go back to, if it is they that are wrong
   */
  show(reply, fallback) {
    const [first, header, packed] = reply.split("\n");
    /** @type {Report} */
    const { sources, problems, declarations, said } = JSON.parse(first);
    const errors = problems.filter(({ isError }) => isError);
    const causes = errors.length
      ? errors.map(({ file, line, text }) => `${file}:${line}: ${text}`)
      : said.filter((line) => line.includes("error: ")).map((line) => line.replace(/^error: /, ""));
    if (declarations.length) this.declarations = declarations;
    if (!header && !errors.length && fallback) {
      this.refusal = causes.join("\n");
      this.inputs = fallback;
      void this.take();
      return;
    }
    this.player.change({
      draft: {
        sources: new Map(
          sources.map((source) => [source.name, new Unpacker(source.packed).text()]),
        ),
        problems,
        failure: header ? [] : causes.length ? causes : ["The script cannot run."],
        notes: said
          .filter((line) => line.startsWith("note: cannot"))
          .map((line) => line.slice("note: ".length)),
      },
    });
    if (header) this.player.load(new Film(JSON.parse(header), packed, true));
  }

  /** @param {Input[]} [fallback] */
  async take(fallback) {
    const number = ++this.takes;
    sessionStorage.setItem(location.pathname, JSON.stringify(this.inputs));
    const request = { method: "POST", body: JSON.stringify(this.inputs) };
    const response = await fetch(`film?page=${this.page}`, request).catch(() => undefined);
    const reply = await response?.text().catch(() => undefined);
    if (number !== this.takes) return;
    this.version ??= response?.headers.get("Seq-Version") ?? undefined;
    if (response?.ok && reply) this.show(reply, fallback);
    else this.fail(response ? reply || "The run broke off." : OUT_OF_REACH);
  }

  /** @param {Input[]} inputs */
  change(inputs) {
    const { draft } = this.player;
    const fallback = draft?.failure.length ? undefined : this.inputs;
    this.inputs = inputs;
    this.refusal = "";
    this.player.change();
    void this.take(fallback);
  }

  /** Never returns. */
  async followEdits() {
    for (;;) {
      const response = await fetch(`change?after=${this.version ?? 0}`).catch(() => undefined);
      const version = response?.ok ? await response.text().catch(() => undefined) : undefined;
      if (version === undefined) {
        this.fail(OUT_OF_REACH);
        await new Promise((done) => setTimeout(done, RETRY_MILLISECONDS));
      } else if (version !== this.version) {
        this.version = version;
        void this.take();
      }
    }
  }
}

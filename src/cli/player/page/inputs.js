// The pane of a live page that plays the game's part. Each input is an option of seqrun.

import { exactSeconds } from "./address.js";
import { SECOND, byId, cell, element, onCommit, patch, remark } from "./dom.js";

/** @import { Declaration, Input, Live } from "./live.js" */

/** The options of which a run has only one. Each has a field with its name as the id. */
const SETTINGS = ["entry", "seed", "until"];
const MOST_BUTTONS = 100;

/** @type {(word: string) => string} For a POSIX shell. */
const shellWord = (word) =>
  /^[\w.:=/,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @type {(declaration: Declaration) => string} */
const callText = ({ name, parameters }) =>
  parameters.length ? `${name}(${parameters.join(", ")})` : name;

export class InputsPane {
  /** @type {{option: string, from?: string}} What the text in the form is for. */
  pending = { option: "emit" };
  /** @type {Input[] | undefined} Those that the fields show. */
  shown = undefined;

  /** @param {Live} live */
  constructor(live) {
    this.live = live;
    this.form = byId("input-form", HTMLFormElement);
    this.field = byId("input-text", HTMLInputElement);
    const pane = byId("inputs-pane", HTMLElement);
    pane.hidden = false;
    pane.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.press(target.dataset);
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.form.hidden = true;
      this.add(this.field.value.trim());
    });
    this.field.addEventListener("keydown", ({ key }) => (this.form.hidden = key === "Escape"));
    for (const option of SETTINGS) {
      const field = byId(option, HTMLInputElement);
      onCommit(field, () => {
        if (field.value.trim() === this.settingOf(option)) return;
        const others = live.inputs.filter(([name]) => name !== option);
        live.change(field.value.trim() ? [[option, field.value.trim()], ...others] : others);
      });
    }
  }

  /** @param {string} option */
  settingOf(option) {
    return this.live.inputs.findLast(([name]) => name === option)?.[1] ?? "";
  }

  /** @param {DOMStringMap} button */
  press({ remove, copy, option, text = "", from, incomplete }) {
    const { live, field } = this;
    if (remove) live.change(live.inputs.toSpliced(Number(remove), 1));
    if (copy) void navigator.clipboard.writeText(copy);
    if (!option) return;
    this.pending = { option, from };
    this.form.hidden = !incomplete;
    if (!incomplete) return this.add(text);
    live.player.seek(live.player.time);
    field.value = text;
    field.focus();
    const open = text.indexOf("(");
    field.setSelectionRange(open < 0 ? text.length : open + 1, text.length - (open < 0 ? 0 : 1));
  }

  /** @param {string} text for the pending option, at the present time */
  add(text) {
    const { player, inputs } = this.live;
    const { option, from } = this.pending;
    const millisecond = SECOND / 1000;
    player.time = Math.min(Math.ceil(player.time / millisecond) * millisecond, player.film.length);
    const start = from ? `${from}..` : "";
    // A call has only one answer.
    const others = inputs.filter(
      ([name, value]) =>
        !(
          from &&
          name === option &&
          value.startsWith(start) &&
          value.split(/[:=]/)[1] === text.split("=")[0]
        ),
    );
    this.live.change([...others, [option, `${start}${exactSeconds(player.time)}:${text}`]]);
  }

  /** @type {(title: string, kind: string, describe: (item: Declaration) => object | undefined) => HTMLElement[]} */
  buttons(title, kind, describe) {
    const buttons = this.live.declarations
      .filter((item) => item.kind === kind)
      .slice(0, MOST_BUTTONS)
      .flatMap((item) => {
        const data = Object.entries(describe(item) ?? {}).filter(([, value]) => value);
        const attributes = Object.fromEntries(data.map(([name, value]) => [`data-${name}`, value]));
        return data.length ? [element("button", attributes, item.name)] : [];
      });
    return buttons.length
      ? [element("div", { class: "choices" }, cell("muted", title), ...buttons)]
      : [];
  }

  /** @param {string} action @returns {string | undefined} when its latest call so far began */
  lastCallOf(action) {
    const { film, time } = this.live.player;
    const { spans } = film;
    const span = spans.start.findLastIndex((start, i) => {
      const origin = film.originOf(spans, i);
      return start <= time && origin.hosted && origin.name === action;
    });
    return span < 0 ? undefined : exactSeconds(spans.start[span]);
  }

  choices() {
    const { film, selected } = this.live.player;
    const object = film.header.objects[selected];
    /** @type {(prefix: string) => (event: Declaration) => object} */
    const emit = (prefix) => (event) => ({
      option: "emit",
      text: prefix + callText(event),
      incomplete: event.parameters.length,
    });
    return [
      ...this.buttons("Send", "event", emit("")),
      ...(object ? this.buttons(`To ${object}`, "event", emit(`${object}.`)) : []),
      ...this.buttons("Answer", "action", ({ name, hasValue }) => {
        const from = this.lastCallOf(name);
        return from
          ? { option: "answer", from, text: hasValue ? `${name}=` : name, incomplete: hasValue }
          : undefined;
      }),
      ...this.buttons("Set", "var", ({ name }) => ({
        option: "set",
        text: `${name}=`,
        incomplete: true,
      })),
    ];
  }

  given() {
    const { inputs, file, load, refusal } = this.live;
    const words = inputs.flatMap(([option, value]) => [`--${option}`, value]);
    const command = ["seqrun", file, ...(load ? ["--load", load] : []), ...words]
      .map(shellWord)
      .join(" ");
    const rows = inputs.map(([option, value], index) => {
      const label = `Remove --${option} ${value}`;
      const remove = element(
        "button",
        { "data-remove": index, "aria-label": label, title: label },
        "\u00d7",
      );
      return element(
        "div",
        { class: "row input" },
        cell("muted", option),
        cell("value wide", value),
        remove,
      );
    });
    const copy = element("button", { "data-copy": command, title: "Copy the command" }, "Copy");
    return [
      ...(refusal ? [element("p", { class: "refusal", role: "alert" }, refusal)] : []),
      ...(rows.length ? rows : [remark("What you send is listed here.")]),
      element(
        "div",
        { class: "row" },
        element("code", { id: "command", class: "wide" }, command),
        copy,
      ),
    ];
  }

  load() {
    const entries = this.live.declarations.filter(({ kind }) => kind === "entry");
    patch(
      byId("entries", HTMLElement),
      entries.map((entry) => element("option", { value: callText(entry) })),
    );
  }

  draw() {
    const { inputs, player } = this.live;
    if (player.draft?.failure.length) this.load();
    for (const option of inputs === this.shown ? [] : SETTINGS) {
      byId(option, HTMLInputElement).value = this.settingOf(option);
    }
    this.shown = inputs;
    patch(byId("choices", HTMLElement), this.choices());
    patch(byId("given", HTMLElement), this.given());
  }
}

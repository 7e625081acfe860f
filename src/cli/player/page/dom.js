// Small helpers for elements, canvases and numbers as text.

/** Flicks in a second. Every time in the player is a count of flicks, as in the VM. */
export const SECOND = 705600000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page lacks #${id}`);
  return found;
}

/**
 * Makes an element. Strings become text nodes, so a script's text is never read as markup.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Gives `parent` these children, but keeps the elements that it has, so that they hold their focus
 * and take clicks while the film plays.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function patch(parent, children) {
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof Element && child instanceof Element && old.tagName === child.tagName) {
      for (const name of old.getAttributeNames()) {
        if (!child.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const { name, value } of child.attributes) old.setAttribute(name, value);
      patch(old, [...child.childNodes]);
    } else old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @type {Map<string, string>} The style sheet's variables, as far as they were asked for. */
const styles = new Map();

/** @param {boolean} dark */
export function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  styles.clear();
}

/** A canvas that is drawn on in CSS pixels, with the style sheet's colours. */
export class Surface {
  /**
   * @param {string} id
   * @param {() => void} onResize
   */
  constructor(id, onResize) {
    this.canvas = byId(id, HTMLCanvasElement);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    new ResizeObserver(() => {
      this.width = this.canvas.clientWidth;
      this.height = this.canvas.clientHeight;
      onResize();
    }).observe(this.canvas);
  }

  clear() {
    const width = Math.round(this.width * devicePixelRatio);
    const height = Math.round(this.height * devicePixelRatio);
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
    }
    this.pen.reset();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.lineJoin = "round";
    this.pen.textBaseline = "middle";
  }

  /** @param {string} name of a variable in the style sheet */
  style(name) {
    let value = styles.get(name);
    if (value === undefined) {
      value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
      styles.set(name, value);
    }
    return value;
  }
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The first index below `count` that passes a test which, once passed, stays passed.
 * @param {number} count
 * @param {(index: number) => boolean} test
 */
export function firstWhere(count, test) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >>> 1;
    if (test(middle)) count = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {number} least @returns {number} 1, 2 or 5 times a power of ten, and no smaller */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @type {(value: number, decimals?: number) => string} */
export const numberText = (value, decimals = 3) => String(Number(value.toFixed(decimals)));

/** @type {(time: number) => string} */
export const timeText = (time) => `${numberText(time / SECOND)} s`;

/** @type {(count: number, noun: string) => string} */
export const countText = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(style: string, text: string) => HTMLElement} */
export const cell = (style, text) => element("span", { class: style }, text);

/** @type {(text: string) => HTMLElement} */
export const remark = (text) => element("p", {}, text);

/**
 * Leaves out the middle of a text that is too wide, since names often differ only at their ends.
 * @type {(pen: CanvasRenderingContext2D, text: string, width: number) => string}
 */
export function fitText(pen, text, width) {
  if (pen.measureText(text).width <= width) return text;
  const letters = [...text];
  /** @type {(kept: number) => string} */
  const shortened = (kept) =>
    [...letters.slice(0, kept >> 1), "\u2026", ...letters.slice(-((kept + 1) >> 1))].join("");
  const most = Math.min(letters.length, 200);
  const kept = firstWhere(most, (fewer) => pen.measureText(shortened(fewer + 1)).width > width);
  return kept ? shortened(kept) : "";
}

/** @type {Record<string, number[] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Gives a pane keys of its own, which come before those of the whole page while it has the focus.
 * @param {HTMLElement} pane
 * @param {(event: KeyboardEvent) => boolean} handle says whether it took the key
 */
export function takeKeys(pane, handle) {
  // A click must leave the arrow keys to stepping through time.
  pane.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  pane.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/** @type {(field: HTMLInputElement, commit: () => void) => void} On Enter, and on leaving it. */
export function onCommit(field, commit) {
  field.addEventListener("change", commit);
  field.addEventListener("keydown", ({ key }) => key === "Enter" && commit());
}

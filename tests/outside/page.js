// Drives the player's page by mouse and keyboard. BROWSER_NAME says in which browser.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { launchBrowser, scratch, seqrun } from "./support.js";

const browser = await launchBrowser(process.env.BROWSER_NAME);
after(() => browser.close());

export const PAGE = scratch("page.html");
export let page;
let complaints;

/** The page starts paused, unless the settings say otherwise. */
export async function visit(address, settings = {}) {
  const viewport = { width: 1280, height: 800 };
  page = await browser.newPage({ viewport, reducedMotion: "reduce", ...settings });
  complaints = [];
  const isOwn = (url) => url.startsWith(address.split("#")[0]) || url.startsWith("data:");
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("request", (request) => isOwn(request.url()) || complaints.push(request.url()));
  await page.goto(address);
  await drawn();
}

/** Visits what seqrun preview writes for these arguments. */
export async function open(args, { status = 0, ...settings } = {}) {
  seqrun(status, "preview", ...args, "-o", PAGE);
  await visit(`file://${PAGE}`, settings);
}

export async function close() {
  await page?.close();
  page = undefined;
  assert.deepEqual(complaints?.splice(0) ?? [], []);
}

afterEach(close);

export const drawn = () =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
export const text = (selector) => page.locator(selector).innerText();
export const texts = (selector) => page.locator(selector).allInnerTexts();
export const time = async () => Number(await text("#time"));
export const valueOf = async (name) =>
  (await texts(`[data-property=${name}] .value`)).map(parseFloat);
export const lineNumbers = (selector) =>
  page.$$eval(selector, (lines) => lines.map((line) => Number(line.dataset.number)));

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn();
}

export async function click(target) {
  await (typeof target === "string" ? page.click(target) : page.mouse.click(target.x, target.y));
  await drawn();
}

export async function seek(seconds) {
  await page.locator("#scrubber").fill(String(Number(seconds)));
  await drawn();
}

export async function select(name) {
  await page.fill("#find", name);
  await press("Enter");
}

/** The middle and the number of the stage's pixels in which red (0) or blue (2) stands out. */
export const patchOf = (part) =>
  page.$eval(
    "#stage",
    (canvas, wanted) => {
      const { data, width, height } = canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height);
      const { left, top } = canvas.getBoundingClientRect();
      let [x, y, area] = [0, 0, 0];
      for (let i = 0; i < width * height; i++) {
        if (data[i * 4 + 3] < 255) continue;
        if (data[i * 4 + wanted] < 100 || data[i * 4 + 1] > 20 || data[i * 4 + 2 - wanted] > 20)
          continue;
        [x, y, area] = [x + (i % width), y + Math.floor(i / width), area + 1];
      }
      return { x: left + x / area, y: top + y / area, area };
    },
    part,
  );

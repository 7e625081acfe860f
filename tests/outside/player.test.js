// The page of seqrun preview.
import assert from "node:assert/strict";
import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  PAGE,
  click,
  drawn,
  lineNumbers,
  open,
  page,
  patchOf,
  press,
  seek,
  select,
  text,
  texts,
  time,
  valueOf,
} from "./page.js";
import { assertNear, examples, sample, scratch, seqrun, testCase } from "./support.js";

const TOUR = [testCase("tour"), "--emit", "2.5:poke", "--seed", "7"];

test("it plays by itself, pauses, changes speed, and loops or stops at the end", async () => {
  await open(TOUR, { status: 1, reducedMotion: "no-preference" });
  const timeComes = (low, high) =>
    page.waitForFunction(
      ([from, to]) => {
        const now = Number(document.getElementById("time").textContent);
        return now > from && now < to;
      },
      [low, high],
    );
  await timeComes(0.1, 9);
  await press("Space");
  const paused = await time();
  await drawn();
  assert.equal(await time(), paused);

  await press(">", ">", "<");
  assert.equal(await page.inputValue("#speed"), "2");
  await seek(3.4);
  await click("#play");
  await timeComes(0, 3);
  await click("#loop");
  await page.waitForSelector("#play[aria-label=Play]");
  assert.equal(await time(), 3.5);
});

test("keys, buttons and the scrubber move through time", async () => {
  await open(TOUR, { status: 1 });
  for (const [move, expected] of [
    [() => press("ArrowRight", "ArrowRight", "ArrowRight"), 0.05],
    [() => click("#back"), 0.033],
    [() => press("Shift+ArrowRight"), 0.2],
    [() => press("]", "]"), 2],
    [() => press("["), 1],
    [() => click("#forward"), 1.017],
    [() => press("End", "ArrowRight"), 3.5],
    [() => click("#rewind"), 0],
  ]) {
    await move();
    assert.equal(await time(), expected);
  }
  await click("#scrubber");
  assertNear([await time()], [1.75], 0.02);
});

test("the stage draws objects where they are, in each view, until they are destroyed", async () => {
  await open(TOUR, { status: 1 });
  await press("1", "p", "n");
  const [start, friend] = [await patchOf(0), await patchOf(2)];
  const unit = (friend.x - start.x) / 4;
  assert.ok(unit > 50);
  assertNear([start.y - friend.y], [2 * unit], 1);
  await seek(0.5);
  assertNear([(await patchOf(0)).x], [start.x + 3 * unit], 1);
  await click("#view-top");
  assertNear([(await patchOf(0)).y], [(await patchOf(2)).y], 1);
  await press("3");
  const before = await patchOf(2);
  await page.mouse.move(600, 400);
  await page.mouse.down();
  await page.mouse.move(780, 400);
  await page.mouse.up();
  await drawn();
  assert.ok(Math.abs((await patchOf(2)).x - before.x) > 10);
  await press("f");
  assertNear([(await patchOf(2)).x], [before.x], 0.5);
  await seek(3);
  assert.equal((await patchOf(2)).area, 0);
});

test("a click on an object tells its values and what moves it", async () => {
  await open(TOUR, { status: 1 });
  await seek(1.5);
  await click(await patchOf(0));
  assert.equal((await texts("#object h3")).join(), "hero,Moving it now,Last changed by");
  assert.deepEqual(
    (await texts("#causes .wide")).map((label) => label.trim()),
    ["rotate linear", "tween glow linear", "translate out_quad", "assign mood"],
  );
  assert.deepEqual(await valueOf("glow"), [0.5]);
  assert.equal(await text("[data-property=mood] .value"), "cold");
  await click("#causes button >> nth=1");
  assert.deepEqual(await lineNumbers(".chosen"), [23]);
  await seek(2.2);
  assert.deepEqual(await valueOf("rotation"), [20, 30, 40]);
  assert.match(await text("#object"), /At rest\s+Last changed by\s+translate out_quad\s+done 1 s/);
  await press("o", "End");
  assert.match(await text("#object"), /friend\s+Destroyed at 3 s/);
});

test("its values are those of seqrun sample, and jumps stay jumps", async () => {
  await open([testCase("motion")]);
  const at = "0.1,0.153,0.3009,0.301,0.499,0.5,0.7009,0.701,0.8,1.2,1.4,2";
  for (const name of ["jumper", "stepper", "nudged", "bouncer", "paused"]) {
    await select(name);
    for (const row of sample(testCase("motion"), "--at", at, "--watch", `${name}.position`)) {
      await seek(row("time"));
      const expected = [..."xyz"].map((part) => row(`${name}.position.${part}`));
      assertNear(await valueOf("position"), expected, 0.01, `${name} at ${row("time")}`);
    }
  }
});

test("running lines are lit, and a click on a bar goes to its line, in an import too", async () => {
  await open(TOUR, { status: 1 });
  assert.deepEqual(await lineNumbers(".lit"), [11, 17]);
  await seek(1.5);
  assert.deepEqual(await lineNumbers(".lit"), [22, 23]);

  await seek(2.75);
  const { x } = await page.locator("#playhead").boundingBox();
  await page.locator("#timeline-scroll").evaluate((pane) => (pane.scrollTop = 60));
  await seek(0);
  const box = await page.locator("#timeline").boundingBox();
  let y = box.y + 30;
  for (; y < box.y + box.height; y += 8) {
    await page.mouse.move(x, y);
    if ((await page.isVisible("#tip")) && (await text("#tip b")) === "friend: translate") break;
  }
  await click({ x, y });
  assert.equal(await text("#files [aria-pressed=true]"), "walk.seq");
  assert.deepEqual(await lineNumbers(".chosen"), [2]);
  assert.equal(await text("#object h3 >> nth=0"), "friend");
  assertNear([await time()], [2.75], 0.02);
});

test("states, weights, requests, calls, prints and errors show as they happen", async () => {
  await open(TOUR, { status: 1 });
  assert.equal(await text("#states .chip"), "idle");
  assert.deepEqual(await texts("#states .request"), []);
  const log = async () => (await texts("#log .value")).filter((row) => !row.includes("body."));
  assert.deepEqual(await log(), []);
  await seek(1.1);
  assert.equal(await text("#states .chip"), "freeze");
  assert.deepEqual(await texts("#states .weight .value"), ["0.80", "0.20"]);
  assert.match(await text("#states .request"), /freeze\s+priority 50, ice\s+0.9 s/);
  assert.deepEqual(await log(), ['play("step")']);

  await click("#faults");
  assert.equal(await time(), 3.5);
  assert.deepEqual(await lineNumbers(".chosen"), [30]);
  const { marks } = JSON.parse(seqrun(1, "timeline", ...TOUR, "--format", "json"));
  const whole = [marks.at(-1).text, "destroy friend", "emit poke", marks[1].text, 'play("step")'];
  assert.deepEqual(await log(), whole);
  assert.deepEqual(await texts("#states .request"), []);
});

test("alike requests that overlap each show their own time left", async () => {
  const script = `object a; pool p(self: object) { state idle; state busy }
    sequence main { spawn call p(a); repeat 2 { delay 0.6s; request p.busy on a for 1s } }`;
  writeFileSync(scratch("requests.seq"), script);
  await open([scratch("requests.seq"), "--until", "3"]);
  await seek(0.7);
  assert.deepEqual(await texts("#states .request .value"), ["0.9 s"]);
  await seek(1.3);
  assert.deepEqual((await texts("#states .request .value")).sort(), ["0.3 s", "0.9 s"]);
});

test("it follows the system's light or dark, and a key switches", async () => {
  await open([testCase("motion")], { colorScheme: "dark" });
  const brightness = () =>
    page.$eval("header", (header) => Number(getComputedStyle(header).backgroundColor.match(/\d+/)));
  assert.ok((await brightness()) < 50);
  await press("t");
  assert.ok((await brightness()) > 200);
});

test("hostile text stays text", async () => {
  const path = scratch('<img src=x>".seq');
  copyFileSync(testCase("hostile"), path);
  await open([path]);
  await seek(0.5);
  assert.equal(await page.title(), '<img src=x>".seq · seq');
  assert.equal(await text("[data-property=note] .value"), "</script>");
  assert.match(await text("#states .request"), /<b>bold<\/b>/);
  const [call, ...prints] = (await texts("#log .value")).filter((row) => !row.includes("mood."));
  assert.match(call, /^say\("\\x1b\[31m/);
  assert.deepEqual(prints, ['"quoted" & =1+1', "</script><img src=x onerror=alert(1)>"]);
  assert.match(await text(".line >> nth=0"), /^\/\/ <\/script><script>/);
  assert.deepEqual(
    [await page.locator("script").count(), await page.locator("img").count()],
    [3, 0],
  );
});

test("a long file with a byte order mark and CRLF scrolls to its running line", async () => {
  const lines = `\ufeff${"// filler\r\n".repeat(30000)}sequence main {\r\n delay 1\r\n}\r\n`;
  writeFileSync(scratch("long.seq"), lines);
  await open([scratch("long.seq")]);
  await drawn();
  assert.deepEqual(await lineNumbers(".lit"), [30002]);
  const { y } = await page.locator(".lit").boundingBox();
  assert.ok(y > 0 && y < 800);
});

test("a script that does nothing has a page too", async () => {
  writeFileSync(scratch("empty.seq"), "sequence main { }");
  await open([scratch("empty.seq")]);
  await press("Space", "o", "+", "]", "3");
  assert.equal(await time(), 0);
});

for (const path of examples) {
  test(`${path} plays to its end, also on a phone`, async () => {
    await open([path], { viewport: { width: 390, height: 800 } });
    await press("o", "]", "]", "2", "+", "]", "3", "End");
    assert.equal(await time(), Number(JSON.parse(seqrun(path, "--format", "json")).end.toFixed(3)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  });
}

test("a thousand objects for a minute still open", async () => {
  await open([testCase("crowd")]);
  assert.ok(statSync(PAGE).size < 20e6);
  await select("crowd[999]");
  await seek(59.5);
  const [row] = sample(testCase("crowd"), "--at", "59.5", "--watch", "crowd[999].position");
  assertNear(
    await valueOf("position"),
    [..."xy"].map((p) => row(`crowd[999].position.${p}`)),
    0.012,
  );
});

test("a range loops, and the address holds it and the time", async () => {
  await open(TOUR, { status: 1 });
  await seek(1);
  await press("a");
  await seek(1.25);
  await press("b");
  await page.waitForFunction(() => location.hash === "#t=1.25&loop=1,1.25");
  await page.reload();
  await drawn();
  assert.equal(await time(), 1.25);
  await press("Space");
  for (let frame = 0; frame < 20; frame++) {
    await drawn();
    assertNear([await time()], [1.125], 0.125);
  }
  await click("#range");
  await page.waitForFunction(() => Number(document.getElementById("time").textContent) > 1.3);
});

test("the selected object has a graph of what changes, or of the value that is clicked", async () => {
  await open(TOUR, { status: 1 });
  await select("HERO");
  assert.equal(await page.getAttribute("#graph", "aria-label"), "Graph of position, from 0 to 4");
  await click("[data-property=glow]");
  assert.equal(await page.getAttribute("#graph", "aria-label"), "Graph of glow, from 0 to 1");
  await click("#graph");
  assertNear([await time()], [1.75], 0.02);
});

test("keys zoom and pan the stage, and go from bar to bar", async () => {
  await open(TOUR, { status: 1 });
  const before = await patchOf(2);
  await page.focus("#stage");
  await press("ArrowRight");
  assertNear([(await patchOf(2)).x, await time()], [before.x - 40, 0], 0.5);
  await press("-");
  assertNear([(await patchOf(2)).area / before.area], [0.64], 0.06);
  await page.focus("#timeline");
  for (let row = 0; row < 20 && !(await text("#tip")).includes("hero: rotate"); row++)
    await press("ArrowDown");
  assert.deepEqual([await time(), await lineNumbers(".chosen")], [1, [22]]);
});

const isInView = (selector) =>
  page.$eval(selector, (line) => {
    const { x, y, height } = line.getBoundingClientRect();
    return line.contains(document.elementFromPoint(x + 60, y + height / 2));
  });

test("the source goes on following after a Tab through it, and again after it was scrolled", async () => {
  writeFileSync(scratch("far.seq"), `sequence main {\n${"delay 1\n".repeat(200)}}`);
  await open([scratch("far.seq"), "--until", "200"]);
  await page.focus("#source");
  await press("Tab");
  await seek(150);
  assert.ok(await isInView(".lit"));
  await page.focus("#source");
  await press("PageUp", "Home");
  await page.waitForTimeout(400);
  await press("ArrowRight");
  assert.ok(await isInView(".lit"));
});

test("on a phone, a jump to a line brings it into view", async () => {
  await open(TOUR, { status: 1, viewport: { width: 400, height: 800 } });
  await click("#faults");
  assert.ok(await isInView(".chosen"));
});

test("an error that ends the run stays in sight, and older rows of the log can be opened", async () => {
  writeFileSync(
    scratch("chatty.seq"),
    "sequence main { for i in 0..100 { print i; delay 0.01 }; expect false }",
  );
  await open([scratch("chatty.seq")], { status: 1 });
  assert.match(await text("#alerts"), /^At 1 s, line 1: expect failed/);
  await press("End");
  await click("#log .earlier");
  assert.equal((await texts("#log .value")).at(-1), "0");
});

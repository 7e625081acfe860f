// What the stage draws, by the conventions of size, text, image and screen.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { PAGE, click, open, page, patchOf, press, seek, select, text, texts } from "./page.js";
import { assertNear, scratch, testCase } from "./support.js";

async function stage(script, settings) {
  writeFileSync(scratch("stage.seq"), script);
  await open([scratch("stage.seq")], settings);
}

const SCREEN =
  'let screen = (1280, 720); property size = (0, 0); property text = ""; property image = ""\n';
const square = (color) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><path d="M0 0h100v100H0z" fill="${color}"/></svg>`;

test("a screen has y down and z on top, sizes are in pixels, and y can be flipped", async () => {
  await stage(`${SCREEN}
    object top { position = (200, 200, 2); scale = (60, 90, 1); color = #f00 }
    object under { position = (200, 200, 1); size = (30, 30); color = #00f }
    object low { position = (800, 500); size = (120, 180); color = #00f }
    sequence main { }`);
  const [red, blue] = [await patchOf(0), await patchOf(2)];
  const pixel = (blue.x - red.x) / 600;
  assertNear([blue.y - red.y], [300 * pixel], 1);
  assertNear(
    [red.area / (60 * 90 * pixel ** 2), blue.area / (120 * 180 * pixel ** 2)],
    [1, 1],
    0.15,
  );
  await click("#flip");
  assertNear([(await patchOf(2)).y - (await patchOf(0)).y], [-300 * pixel], 1);
});

test("text and images are drawn in the object's colour, upright", async () => {
  writeFileSync(scratch("white.svg"), square("#fff"));
  await stage(`${SCREEN}
    object word { position = (300, 360); size = (0, 400); text = "T"; color = #f00 }
    object icon { position = (900, 360); image = "white.svg"; color = #00f }
    sequence main { delay 1; word.text = "_"; icon.opacity = 0 }`);
  await page.waitForTimeout(200);
  const [letter, icon] = [await patchOf(0), await patchOf(2)];
  assertNear([icon.area / (100 * ((icon.x - letter.x) / 600)) ** 2], [1], 0.15);
  assert.ok(letter.y < icon.y - 10);
  await seek(1);
  assert.ok((await patchOf(0)).y > icon.y + 10);
  assert.equal((await patchOf(2)).area, 0);
});

test("only images in the script's folder go into the page", async () => {
  mkdirSync(scratch("game"));
  writeFileSync(scratch("private.svg"), square("#f00"));
  writeFileSync(scratch("game/notes.png"), "no picture");
  symlinkSync("../private.svg", scratch("game/link.svg"));
  const names = ["../private.svg", scratch("private.svg"), "link.svg", "notes.png", "none.png"];
  const objects = names.map((name, i) => `object o${i} { image = "${name}" }\n`).join("");
  writeFileSync(scratch("game/a.seq"), `${SCREEN}${objects}sequence main { }`);
  await open([scratch("game/a.seq")]);
  assert.match(readFileSync(PAGE, "utf8"), /"images":\[\]/);
});

test("a parked bullet does not shrink the rest, and what is tiny gets a marker", async () => {
  await stage(`object hero { color = #f00 }; object bullet { position = (0, -9999); color = #00f; scale = 0.001 }
    object tail { parent = bullet; color = #00f }
    sequence main { translate hero to (5, 0) over 1; bullet.position = (0, 1); delay 1 }`);
  assert.ok((await patchOf(0)).area > 1500);
  await seek(1.5);
  assertNear([(await patchOf(2)).area], [30], 20);
});

test("a black object shows on the dark theme", async () => {
  await stage("object night { color = #000 }; sequence main { }");
  if ((await page.getAttribute("html", "data-theme")) !== "dark") await press("t");
  await press("Escape");
  const brightPixels = await page.$eval("#stage", (canvas) => {
    const { data } = canvas
      .getContext("2d")
      .getImageData(40, 0, canvas.width - 40, canvas.height - 30);
    return data.filter((red, i) => i % 4 === 0 && red > 60 && data[i + 3] > 200).length;
  });
  assert.ok(brightPixels > 300, `${brightPixels}`);
});

test("a click on a label selects its object", async () => {
  await stage("object a; object b { position = (3, 0) }; sequence main { }");
  await click('#labels button:text-is("b")');
  assert.equal(await text("#values h3"), "b");
});

test("no label covers an object", async () => {
  const row =
    "object row[9] { position = (index % 3 * 1.1, floor(index / 3) * 1.1); color = #f00 }";
  await stage(`${row}; sequence main { }`);
  assert.ok((await texts("#labels button")).length >= 6);
  const covered = await page.$$eval("#labels button", (labels) => {
    const pen = document.getElementById("stage").getContext("2d");
    return labels.filter(({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) => {
      const { data } = pen.getImageData(offsetLeft, offsetTop, offsetWidth, offsetHeight);
      return data.some(
        (red, i) => i % 4 === 0 && red > 200 && data[i + 1] < 20 && data[i + 3] > 200,
      );
    }).length;
  });
  assert.equal(covered, 0);
});

test("a child goes with its parent, and a copy is there from when it is made", async () => {
  await stage(`object post { color = #00f }; object cart { position = (2, 0); scale = 2; opacity = 1 }
    object gem { parent = cart; position = (0, 2); scale = 0.5; color = #f00 }
    sequence main { translate cart to (6, 0) over 1; delay 1; gem.parent = nobody; delay 1
      let made = copy(gem); made.position = (3, 3); delay 1 }`);
  const [post, first] = [await patchOf(2), await patchOf(0)];
  const unit = (first.x - post.x) / 2;
  const gemAt = async (time) => {
    await seek(time);
    const { x, y } = await patchOf(0);
    return [(x - post.x) / unit, (post.y - y) / unit];
  };
  assertNear(await gemAt(0.5), [4, 4], 0.1);
  assertNear(await gemAt(2.5), [0, 2], 0.1);
  assertNear(await gemAt(3.5), [1.5, 2.5], 0.15);
});

test("the object's pane leads to its parent and children, and knows when a copy is made", async () => {
  await open([testCase("family")]);
  await select("glint");
  assert.match(await text("#causes"), /At rest on gem/);
  await click(".parent button");
  assert.deepEqual(await texts(".parent button, .children button"), ["cart", "glint"]);
  await seek(2);
  assert.deepEqual(await texts(".parent button, .children button"), ["cart", "glint"]);
  assert.equal(await page.locator(".parent").count(), 0);
  await select("spark#2");
  assert.match(await text("#values"), /Not made until 2.05 s/);
});

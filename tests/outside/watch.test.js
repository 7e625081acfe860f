// seqrun watch, in a browser, with the script being edited.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  click,
  close,
  drawn,
  lineNumbers,
  page,
  patchOf,
  press,
  seek,
  select,
  text,
  texts,
  time,
  valueOf,
  visit,
} from "./page.js";
import { SEQRUN, assertNear, scratch, watch } from "./support.js";

const FILE = scratch("live.seq");
const moving = (x, more = "") =>
  `object hero { color = #f00 }; object post { color = #00f; position = (0, 2) }\n${more}\nsequence main {\n  translate hero to (${x}, 0) over 2s\n}\n`;

/** A test that has the page of a script that is being watched. */
function liveTest(name, script, args, body) {
  test(name, async () => {
    writeFileSync(FILE, script);
    const server = await watch(FILE, ...args);
    try {
      await visit(server.address);
      await page.waitForSelector("#source .line >> text=/\\w/");
      await drawn();
      await body();
    } finally {
      await close().finally(server.stop);
    }
  });
}

const shows = (selector, words) =>
  page.waitForFunction(
    ([where, wanted]) => document.querySelector(where)?.textContent.includes(wanted),
    [selector, words],
    { timeout: 20000 },
  );
const X = "[data-property=position] .value";

liveTest("an edit shows, and the time, loop, view and selection stay", moving(4), [], async () => {
  await seek(0.5);
  await press("a", "p");
  await seek(1);
  await select("hero");
  await page.focus("#stage");
  await press("-", "ArrowLeft");
  const post = await patchOf(2);
  writeFileSync(FILE, `object first\n${moving(6)}`);
  await shows(X, "3");
  assert.deepEqual(
    [await time(), await text("#values h3"), await text("#range")],
    [1, "hero", "0.5–2 s ×"],
  );
  assertNear(Object.values(await patchOf(2)), Object.values(post), 0.5);
});

liveTest(
  "saving by renaming works, for an import too, even one that was missing",
  moving(4),
  [],
  async () => {
    await press("End");
    await select("hero");
    writeFileSync(scratch("draft"), moving("far", 'import "part.seq"'));
    renameSync(scratch("draft"), FILE);
    await shows("#alerts", "part.seq");
    for (const far of [7, 8]) {
      rmSync(scratch("part.seq"), { force: true });
      writeFileSync(scratch("draft"), `let far = ${far}`);
      renameSync(scratch("draft"), scratch("part.seq"));
      await shows(X, `${far}`);
    }
    assert.equal(await text("#alerts"), "");
  },
);

liveTest(
  "a compile error shows at its line while the last good version plays",
  moving(4),
  [],
  async () => {
    await select("hero");
    writeFileSync(FILE, `// new\n${moving(4).replace("translate hero", "translate heroo")}`);
    await shows(".problem", "heroo");
    assert.deepEqual(await lineNumbers(".line:has(.problem)"), [5]);
    await seek(1);
    assert.deepEqual([await valueOf("position"), await lineNumbers(".lit")], [[2, 0, 0], []]);
    writeFileSync(FILE, moving(2));
    await shows(X, "1");
    assert.deepEqual(
      [await texts(".problem"), await text("#alerts"), await lineNumbers(".lit")],
      [[], "", [4]],
    );
  },
);

liveTest(
  "a script that is wrong from the start plays once it is mended",
  "sequence main { oops }",
  [],
  async () => {
    await shows("#alerts", "live.seq:1:");
    writeFileSync(FILE, moving(4));
    await shows("#summary", "2 objects");
    await drawn();
    assert.ok((await patchOf(0)).area > 1000);
  },
);

const GUARD = `object guard
var anger = 1
event poke
event hit(amount: number)
extern action ask() -> number over 1s = 0
brain watchman(self: object) {
  state idle { on poke { goto asking }; on self.hit(amount) { print "ouch", amount * anger } }
  state asking { let answer = call ask(); print "told", answer; goto idle }
}
sequence main { call watchman(guard) }
sequence dice { print "rolled", random_int(0, 1000000) }
`;

async function fillIn(button, words) {
  await click(`#choices button[data-text="${button}"]`);
  await page.keyboard.type(words);
  await press("Enter");
}

liveTest(
  "the page plays the game's part, and gives the command that does the same",
  GUARD,
  ["--emit", "1:guard.hit(1)"],
  async () => {
    await seek(2);
    await click('#choices button[data-text="poke"]');
    await shows("#states .chip", "asking");
    await seek(2.5);
    await fillIn("ask=", "42");
    await shows("#log", "told 42");
    await fillIn("anger=", "10");
    await seek(4);
    await fillIn("guard.hit(amount)", "5");
    await shows("#log", "ouch 50");

    const command = (await text("#command")).replace("seqrun", SEQRUN);
    const { marks } = JSON.parse(execFileSync("sh", ["-c", `${command} --format json`]));
    const prints = marks
      .filter(({ kind }) => kind === "print")
      .map((mark) => `${mark.time} ${mark.text}`);
    assert.deepEqual(prints, ["1 ouch 1", "2.5 told 42", "4 ouch 50"]);

    await click('#given [aria-label="Remove --set 2.5:anger=10"]');
    await page.waitForFunction(
      () => !document.getElementById("log").textContent.includes("ouch 50"),
    );
    await fillIn("anger=", "nonsense");
    await shows(".refusal", "nonsense");
    assert.equal((await texts("#given .input")).length, 4);
  },
);

liveTest("the entry and the seed can be chosen", GUARD, [], async () => {
  await page.fill("#entry", "dice");
  await press("Enter");
  await shows("#log", "rolled");
  const first = await text("#log .value");
  await page.fill("#seed", "5");
  await press("Enter");
  await shows("#summary", "seed 5");
  await drawn();
  assert.notEqual(await text("#log .value"), first);
  assert.match(await text("#command"), /--seed 5 --entry dice$/);
});

// seqrun export, as Khronos's validator and three.js read it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { AnimationMixer, Box3, LoopOnce, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { assertNear, examples, sample, scratch, seqrun, testCase } from "./support.js";

async function exported(...args) {
  seqrun("export", ...args, "-o", scratch("out.glb"));
  const bytes = new Uint8Array(readFileSync(scratch("out.glb")));
  const { issues } = await validateBytes(bytes);
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity <= 1),
    [],
  );
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  const nodes = new Map();
  scene.traverse((node) => node !== scene && nodes.set(node.userData.name, node));
  const mixer = new AnimationMixer(scene);
  const action = animations[0] && mixer.clipAction(animations[0]).setLoop(LoopOnce).play();
  const seek = (time) => {
    if (action) Object.assign(action, { time, paused: true });
    mixer.update(0);
  };
  return { nodes, seek, clip: animations[0] };
}

/** `share` is of the range that a part covers in all the rows. */
function compare({ nodes, seek }, rows, share) {
  const valueOf = (row, name, parts) => [...parts].map((part) => row(`${name}.${part}`));
  const tolerances = new Map();
  for (const name of nodes.keys()) {
    for (const property of [`${name}.position`, `${name}.scale`]) {
      const all = rows.flatMap((row) => valueOf(row, property, "xyz")).filter(Number.isFinite);
      tolerances.set(property, share * Math.max(Math.max(...all) - Math.min(...all), 1));
    }
  }
  for (const row of rows) {
    seek(row("time"));
    for (const [name, node] of nodes) {
      const what = `${name} at ${row("time")}`;
      if (Number.isNaN(row(`${name}.scale.x`))) {
        assertNear(node.scale.toArray(), [0, 0, 0], 0, `destroyed ${what}`);
        continue;
      }
      for (const property of ["position", "scale"]) {
        const expected = valueOf(row, `${name}.${property}`, "xyz");
        const tolerance = tolerances.get(`${name}.${property}`);
        assertNear(node[property].toArray(), expected, tolerance, `${property} of ${what}`);
      }
      const turn = new Quaternion(...valueOf(row, `${name}.quaternion`, "xyzw")).normalize();
      const angle = node.quaternion.clone().normalize().angleTo(turn);
      assertNear([angle], [0], share * 2 * Math.PI, `rotation of ${what}`);
    }
  }
}

const watching = ({ nodes }) => [
  "--watch",
  [...nodes.keys()].map((name) => `${name}.position,${name}.scale,${name}.quaternion`).join(),
];

for (const path of [...examples, ...["motion", "hostile", "clips"].map(testCase)]) {
  test(`${path} is valid and moves as seqrun sample says`, async () => {
    const args = [path, "--until", "10"];
    const model = await exported(...args);
    assert.ok(model.nodes.size > 0);
    compare(model, sample(...args, ...watching(model)), 0.0005);
  });
}

test("between frames too, and on both sides of each jump", async () => {
  const model = await exported(testCase("motion"));
  const jumps = [0.153, 0.301, 0.701, 1, 1.003, 1.5].flatMap((time) => [time - 5.1e-4, time]);
  const odd = Array.from({ length: 150 }, (_, i) => i * 0.0131);
  const at = [...jumps, ...odd].map((time) => time.toFixed(6)).join();
  compare(model, sample(testCase("motion"), "--at", at, ...watching(model)), 0.005);
  assert.equal(model.clip.duration, 2);
});

test("no two keys of a jump are so close that Blender takes them for one", async () => {
  const { clip } = await exported(testCase("jumps"));
  assert.equal(clip.tracks.length, 3);
  for (const { name, times } of clip.tracks) {
    const gaps = [...times].slice(1).map((time, i) => time - times[i]);
    assert.ok(Math.min(...gaps) > 0.01 / 24, name);
  }
});

test("parents that change and objects that are made on the way are exported", async () => {
  const { nodes, seek } = await exported(testCase("family"));
  assert.deepEqual(
    [nodes.get("gem").parent.name, nodes.get("gem~3").parent.name],
    ["Scene", "hand"],
  );
  const shown = (family) =>
    [...nodes]
      .filter(([name]) => family.test(name))
      .map(([, node]) => node)
      .filter(
        (node) =>
          node.getWorldScale(new Vector3()).length() > 0 && node.matrixWorld.determinant() !== 0,
      );
  for (const row of sample(
    testCase("family"),
    "--fps",
    "10",
    "--until",
    "2.9",
    "--watch",
    "probe.position",
  )) {
    seek(row("time"));
    const glints = shown(/^glint/);
    assert.equal(glints.length, 1);
    const expected = [..."xyz"].map((part) => row(`probe.position.${part}`));
    assertNear(
      glints[0].localToWorld(new Vector3(0.5, 0, 0)).toArray(),
      expected,
      0.005,
      `at ${row("time")}`,
    );
  }
  for (const [time, expected] of [
    [1.5, []],
    [1.8, [0, -5, 0]],
    [2.3, [1, -5, 0]],
    [2.6, []],
  ]) {
    seek(time);
    const found = shown(/^spark#/).flatMap((node) => node.position.toArray());
    assert.deepEqual(
      found.map((part) => Math.round(part * 100) / 100),
      expected,
    );
  }
});

test("spins keep their turns", async () => {
  const { nodes, seek } = await exported(testCase("motion"));
  for (const [name, seconds, degrees] of [
    ["spinner", 2, 720],
    ["blur", 0.1, 8640],
  ]) {
    const last = new Quaternion();
    let turned = 0;
    for (let step = 1; step <= 500; step++) {
      seek((seconds * step) / 500);
      const now = nodes.get(name).quaternion.clone().normalize();
      turned += (now.angleTo(last) * 180) / Math.PI;
      last.copy(now);
    }
    assertNear([turned], [degrees], 1, name);
  }
});

test("an object is a unit cube in its first colour", async () => {
  const { nodes } = await exported(testCase("motion"));
  const box = new Box3().setFromObject(nodes.get("spinner"));
  assertNear(box.getSize(new Vector3()).toArray(), [1, 1, 1], 0);
  assert.equal(nodes.get("still").material.color.getHexString(), "808080");
});

for (const [what, text, objects] of [
  ["no objects", "sequence main { delay 1 }", 1],
  ["no motion", "object a\nsequence main { }", 1],
  ["an object destroyed at once", "object a\nsequence main { destroy a; delay 1 }", 1],
  ["huge values", "object a\nsequence main { translate a to (3e38, 0) over 1 yoyo }", 1],
  [
    "jumps a flick apart",
    "object a\nsequence main { delay 50; repeat 9 { delay 1e-9; a.scale *= 2 } }",
    1,
  ],
]) {
  test(`a script with ${what} gives a valid file`, async () => {
    writeFileSync(scratch("odd.seq"), text);
    assert.equal((await exported(scratch("odd.seq"))).nodes.size, objects);
    execFileSync("assimp", ["info", scratch("out.glb")]);
  });
}

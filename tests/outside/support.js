// What the checks share: seqrun, a scratch folder and a browser.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import assert from "node:assert/strict";
import { chromium, firefox } from "playwright-core";

export const SEQRUN = process.env.SEQRUN ?? "build/seqrun";
const folder = mkdtempSync(join(tmpdir(), "seq-outside-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const scratch = (name) => join(folder, name);
export const testCase = (name) => `tests/outside/cases/${name}.seq`;

/** Those of scripts/ that can be run by themselves. */
export const examples = readdirSync("scripts")
  .filter((name) => name.endsWith(".seq") && name !== "tasks.seq")
  .map((name) => `scripts/${name}`);

/** Gives what it printed. A leading number is the exit status to expect. */
export function seqrun(...args) {
  const status = typeof args[0] === "number" ? args.shift() : 0;
  const options = { encoding: "utf8", maxBuffer: 2 ** 30 };
  const result = spawnSync(SEQRUN, args, options);
  assert.equal(result.status, status, `seqrun ${args.join(" ")}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

/** The rows of `seqrun sample`, as functions from a column's name to its number, or NaN. */
export function sample(...args) {
  const [names, ...rows] = seqrun("sample", ...args)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const columns = new Map(names.map((name, column) => [name, column]));
  return rows.map((row) => (name) => parseFloat(row[columns.get(name)] ?? assert.fail(name)));
}

export function assertNear(actual, expected, tolerance, what = "") {
  const off = Math.max(...expected.map((part, i) => Math.abs(part - actual[i])));
  assert.ok(off <= tolerance, `${what}: (${actual}) is not within ${tolerance} of (${expected})`);
}

/** Starts `seqrun watch`, and gives its address and a way to end it. */
export async function watch(...args) {
  const server = spawn(SEQRUN, ["watch", "--no-open", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(server.stdout, "data");
  const stop = async () => {
    server.kill();
    assert.deepEqual(await once(server, "exit"), [0, null]);
  };
  return { address: String(line).trim(), stop };
}

const pathOf = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Debian's browsers, which are told to ask nothing of the network by themselves. */
export function launchBrowser(name = "chromium") {
  if (name === "chromium") {
    const args = [
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    return chromium.launch({ executablePath: pathOf("chromium"), args });
  }
  const firefoxUserPrefs = {
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "app.normandy.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "dom.push.connection.enabled": false,
    "ui.prefersReducedMotion": 1,
  };
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: pathOf("firefox-esr"),
    firefoxUserPrefs,
  });
}

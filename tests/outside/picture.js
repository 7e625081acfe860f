// Takes the picture of the player that the README shows.
import { launchBrowser, watch } from "./support.js";

const server = await watch("scripts/title.seq", "--emit", "2:down", "--emit", "3:choose");
const browser = await launchBrowser();
const viewport = { width: 1360, height: 840 };
const page = await browser.newPage({ viewport, colorScheme: "dark", reducedMotion: "reduce" });
await page.goto(`${server.address}#t=0.75`);
await page.waitForSelector("#choices button");
await page.fill("#find", "buttons[2]");
await page.press("#find", "Enter");
await page.waitForSelector("#causes button");
await page.screenshot({ path: process.argv[2] });
await browser.close();
await server.stop();

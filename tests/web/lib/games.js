import assert from "node:assert/strict";
import { eventually, openPage, shows } from "./browser.js";

/** Every client and renderer under test. */
export const engines = [
  { name: "canvas", game: "canvas" },
  { name: "PixiJS", game: "pixi", renderer: "webgl", gpu: true },
  { name: "Phaser 3", game: "phaser", version: 3, renderer: "WEBGL", gpu: true },
  { name: "Phaser 3 on canvas", game: "phaser", version: 3, renderer: "CANVAS" },
  { name: "Phaser 4", game: "phaser", version: 4, renderer: "WEBGL", gpu: true },
];

/** Opens a page on the file server and starts one of the games in it. */
export async function openGame(browser, files, engine, setup) {
  const page = await openPage(browser);
  page.engine = engine;
  await page.goto(files.url);
  await page.evaluate(async (all) => (await import("/games/probe.js")).start(all), { ...engine, ...setup });
  return page;
}

/** Waits until a game has taken its first revision from the daemon. */
export function following(page) {
  return eventually(async () => assert.ok(await page.evaluate(() => window.probe.updates), page.complaints.join()));
}

/** Waits until a game draws the picture `want`. */
export function draws(page, want) {
  return shows(page, want, () => page.evaluate(() => window.probe.step()));
}

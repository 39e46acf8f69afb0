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

/** Opens a page on the file server and starts one of the games in it, as it will after every reload. */
export async function openGame(browser, files, engine, setup) {
  const page = await openPage(browser);
  page.engine = engine;
  await page.addInitScript((all) => {
    const start = async () => (await import("/games/probe.js")).start(all);
    addEventListener("DOMContentLoaded", () => (window.started = start()));
  }, { ...engine, ...setup });
  await page.goto(files.url);
  if (!setup.mayFail) await page.evaluate(() => window.started);
  return page;
}

export async function reloadGame(page) {
  await page.reload();
  await page.evaluate(() => window.started);
}

/** Runs `check` on every page at once, and reports each as a subtest named after its engine. */
export async function inEach(t, pages, check) {
  const results = await Promise.allSettled(pages.map(check));
  for (const [i, page] of pages.entries()) {
    await t.test(page.engine.name, () => {
      if (results[i].status === "rejected") throw results[i].reason;
      assert.deepEqual(page.complaints.splice(0), []);
    });
  }
}

/** Forgets the warnings in which the engines themselves name a missing frame or animation. */
export function excuseMissingArt(page) {
  const known = /has no frame|^Missing animation|was not found in the Cache/;
  page.complaints = page.complaints.filter((text) => !known.test(text));
}

/** Returns the names that the overlay lists. */
export function overlaid(page) {
  return page.locator("packrat-overlay b").allTextContents();
}

/** Waits until a game has taken its first revision from the daemon. */
export function following(page) {
  return eventually(async () => assert.ok(await page.evaluate(() => window.probe.updates), page.complaints.join()));
}

/** Waits until a game draws the picture `want`. */
export function draws(page, want, tolerance) {
  return shows(page, want, () => page.evaluate(() => window.probe.step()), tolerance);
}

import assert from "node:assert/strict";
import { difference } from "./art.js";
import { eventually, openPage } from "./browser.js";

/** Every client and renderer under test. */
export const engines = [
  { name: "canvas", game: "canvas" },
  { name: "PixiJS", game: "pixi", renderer: "webgl", gpu: true },
  { name: "Phaser 3", game: "phaser", version: 3, renderer: "WEBGL", gpu: true },
  { name: "Phaser 3 on canvas", game: "phaser", version: 3, renderer: "CANVAS" },
  { name: "Phaser 4", game: "phaser", version: 4, renderer: "WEBGL", gpu: true },
];

/** Each has other textures than 3.90, and the first also has other animations. */
export const oldPhasers = [
  { name: "Phaser 3.21", game: "phaser", version: 321, renderer: "WEBGL", gpu: true, ignoresPivots: true },
  { name: "Phaser 3.55", game: "phaser", version: 355, renderer: "WEBGL", gpu: true },
];

/** Opens a page on the file server and starts one of the games in it, as it will after every reload. */
export async function openGame(browser, files, engine, setup) {
  return startGame(await openPage(browser), files, engine, setup);
}

/** Starts a game in a page that is open already, which is far quicker. */
export async function startGame(page, files, engine, setup) {
  page.engine = engine;
  page.requested.length = 0;
  await page.goto(`${files.url}/?${new URLSearchParams({ game: JSON.stringify({ ...engine, ...setup }) })}`);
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
  const known = /has no frame|^Texture.frame missing|^Missing animation|was not found in the Cache/;
  page.complaints = page.complaints.filter((text) => !known.test(text));
}

/** Returns the text of each element in the overlay that fits a selector; by default, the names that it lists. */
export function overlaid(page, selector = "b") {
  return page.evaluate((selector) => {
    const found = document.querySelector("packrat-overlay")?.shadowRoot.querySelectorAll(selector) ?? [];
    return [...found].map((element) => element.textContent);
  }, selector);
}

/** Waits until a game has taken its first revision from the daemon. */
export function following(page) {
  return eventually(async () => assert.ok(await page.evaluate(() => window.probe.updates), page.complaints.join()));
}

/** Has a game draw a frame, and returns the top left of its canvas. */
export async function drawn(page, { width, height }) {
  const pixels = await page.evaluate((size) => window.probe.look(size), { width, height });
  return { width, height, data: Buffer.from(pixels, "base64") };
}

/** Waits until a game draws the picture `want`. */
export function draws(page, want, tolerance) {
  return eventually(async () => {
    const wrong = difference(await drawn(page, want), want, tolerance);
    if (wrong) throw new Error([wrong, ...page.complaints].join("\n"));
  });
}

// Each recipe of the guide in its engine, with the script tag.
/* global document */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { engines } from "./lib/recipes.js";
import { play, sprite } from "./lib/stage.js";

const browsers = { software: await launch(), webgpu: await launch({ drawing: "softwareWebGPU" }) };
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

for (const engine of engines) {
  test(engine.name, async (t) => {
    const art = (shade, options) => sprite(shade, { alpha: engine.linear ? 255 : 128, ...options });
    const frames = [art(0), art(60, { margin: 6 })];
    const settings = 'formats = ["packrat", "json-array", "phaser"]';
    const { tab, url, save } = await play(t, browsers[engine.context] ?? browsers.software, engine, { settings, frames });
    await tab.start(url, frames[0]);
    await tab.shows(frames[1]);
    if (engine.context) assert.ok(await tab.page.evaluate((kind) => !!document.querySelector("canvas").getContext(kind), engine.context));

    const edits = [
      ["a repaint with a hole", "in place", art(120, { hole: true })],
      ["a smaller outline", "in place", art(180, { margin: 10 })],
      ["a larger outline", "reload", art(240, { margin: 2 })],
    ];
    for (const [name, way, saved] of edits) await t.test(`${name}: ${way}`, () => tab.takes(way, () => save(saved), saved));
    assert.deepEqual(tab.page.complaints, []);
  });
}

test("WebGPU's mipmaps, which only the game can make, take a reload", async (t) => {
  const code = engines.find(({ context }) => context === "webgpu").code.replace("generateMipmaps: false", "generateMipmaps: true");
  const [first, saved] = [sprite(0, { alpha: 255 }), sprite(99, { alpha: 255 })];
  const { tab, url, save } = await play(t, browsers.webgpu, { code }, { frames: [first] });
  await tab.start(url, first);
  await tab.takes("reload", () => save(saved), saved);
});

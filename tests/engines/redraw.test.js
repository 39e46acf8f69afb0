// A page that is put together for an old layout, pixel by pixel. The screen would hide what only sampling reaches.
/* global createImageBitmap, OffscreenCanvas */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { dejaVu } from "../web/lib/type.js";
import { reading, recipe } from "./lib/recipes.js";
import { configure, play, sprite } from "./lib/stage.js";

const browser = await launch();
after(() => browser.close());

/** Runs in the page. Returns the straight bytes of the picture that the game would upload, or of a file. */
async function pixelsOf(bytes) {
  const source = bytes ? new Blob([Uint8Array.from(bytes)]) : globalThis.image;
  const bitmap = await createImageBitmap(source, { premultiplyAlpha: "none" });
  const gl = new OffscreenCanvas(1, 1).getContext("webgl");
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const data = new Uint8Array(4 * bitmap.width * bitmap.height);
  gl.readPixels(0, 0, bitmap.width, bitmap.height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  return { width: bitmap.width, data: [...data] };
}

const clamp = (value, length) => Math.min(Math.max(value, 0), length - 1);

/** Returns the pixels of a rectangle, and those up to `reach` around it. */
const around = ({ width, data }, frame, reach) =>
  Array.from({ length: frame.height + 2 * reach }, (_, row) =>
    Array.from({ length: frame.width + 2 * reach }, (_, column) => {
      const start = 4 * (clamp(frame.y - reach + row, data.length / 4 / width) * width + clamp(frame.x - reach + column, width));
      return data.slice(start, start + 4).join();
    }));

const game = { code: `${reading}${recipe("2D canvas")}window.image = image;` };

/** Moves a game's one frame by changing the border, and compares what lies up to `reach` pixels around it. */
async function assertBringsSurround(t, settings, [before, after], reach) {
  const faint = (shade) => sprite(shade, { alpha: 3 });
  const bordered = (border) => `${settings}\nborder = ${border}`;
  const { tab, url, project, save } = await play(t, browser, game, { settings: bordered(before), frames: [faint(0)] });
  const read = (name) => readFileSync(join(project.dir, "dist/hero", name));
  const placeOfFrame = () => JSON.parse(read("atlas.json")).frames[0].frame;
  await tab.start(url, faint(0));
  const was = placeOfFrame();
  const move = async () => {
    await project.stop();
    configure(project, bordered(after));
    save(faint(77));
    await project.serve();
  };
  await tab.takes("in place", move, faint(77));
  const now = placeOfFrame();
  assert.notDeepEqual(now, was);

  const [held, fresh] = [await tab.page.evaluate(pixelsOf), await tab.page.evaluate(pixelsOf, [...read("atlas.png")])];
  assert.deepEqual(around(held, was, reach), around(fresh, now, reach));
}

test("a moved frame brings its faint colours and its extruded edge exactly", (t) =>
  assertBringsSurround(t, `extrude = 2\nalpha = "bleed"`, [0, 5], 2));

test("a frame that has moved to the page's edge keeps its ring", (t) => assertBringsSurround(t, "trim = false", [5, 0], 1));

test("glyphs that move are drawn where they were, and a new one reloads the page", async (t) => {
  const settings = (border) => `border = ${border}\n[[atlas.font]]\nsource = "body.ttf"\nsize = 12`;
  const prepare = (project) => project.write("body.ttf", dejaVu("Sans"));
  const { tab, url, project, save } = await play(t, browser, game, { settings: settings(0), prepare });
  const read = (name) => readFileSync(join(project.dir, "dist/hero", name));
  const glyphs = () => JSON.parse(read("atlas.json")).fonts[0].glyphs;
  const pictures = (page, places) => places.map(({ frame }) => around(page, frame, 0));
  await tab.start(url, sprite(0));
  const was = glyphs();
  const move = async () => {
    await project.stop();
    configure(project, settings(5));
    save(sprite(77));
    await project.serve();
  };
  await tab.takes("in place", move, sprite(77));
  assert.notDeepEqual(glyphs(), was);
  const [held, fresh] = [await tab.page.evaluate(pixelsOf), await tab.page.evaluate(pixelsOf, [...read("atlas.png")])];
  assert.deepEqual(pictures(held, was), pictures(fresh, glyphs()));

  await tab.takes("reload", () => configure(project, `${settings(5)}\nchars = "Ж"`), sprite(77));
});

// A page that is put together for an old layout, pixel by pixel. The screen would hide what only sampling reaches.
/* global createImageBitmap, OffscreenCanvas */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../web/lib/browser.js";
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

test("a moved frame brings its faint colours and its extruded edge exactly", async (t) => {
  const faint = (shade) => sprite(shade, { alpha: 3 });
  const settings = (border) => `extrude = 2\nalpha = "bleed"\nborder = ${border}`;
  const game = { code: `${reading}${recipe("2D canvas")}window.image = image;` };
  const { tab, url, project, save } = await play(t, browser, game, { settings: settings(0), frames: [faint(0)] });
  const read = (name) => readFileSync(join(project.dir, "dist/hero", name));
  const placeOfFrame = () => JSON.parse(read("atlas.json")).frames[0].frame;
  await tab.start(url, faint(0));
  const was = placeOfFrame();
  const move = async () => {
    await project.stop();
    configure(project, settings(5));
    save(faint(77));
    await project.serve();
  };
  await tab.takes("in place", move, faint(77));
  const now = placeOfFrame();
  assert.notDeepEqual(now, was);

  const around = ({ width, data }, frame) =>
    Array.from({ length: frame.height + 4 }, (_, row) => {
      const start = 4 * ((frame.y - 2 + row) * width + frame.x - 2);
      return data.slice(start, start + 4 * (frame.width + 4));
    });
  const [held, fresh] = [await tab.page.evaluate(pixelsOf), await tab.page.evaluate(pixelsOf, [...read("atlas.png")])];
  assert.deepEqual(around(held, was), around(fresh, now));
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { loadBest } = await source("encodings.ts");
const { parseKTX } = await source("phaser/ktx.ts");

const page = { image: "a.png", images: { astc: "a.astc.ktx", bc7: "a.bc7.ktx", "webp-lossy": "a.webp", png8: "a.png" } };
const webGL = (...extensions) => ({ gl: { getExtension: (name) => (extensions.includes(name) ? {} : null) } });
const choice = (device, from = page, broken = []) =>
  loadBest(from, device, "atlas.json", (file) => (broken.includes(file) ? Promise.reject(new Error(file)) : Promise.resolve(file)));

test("the most wanted encoding that the device can draw is taken", async () => {
  assert.equal(await choice(webGL("EXT_texture_compression_bptc", "WEBGL_compressed_texture_astc")), "a.astc.ktx");
  assert.equal(await choice(webGL("EXT_texture_compression_bptc")), "a.bc7.ktx");
  assert.equal(await choice({ features: new Set(["texture-compression-bc"]) }), "a.bc7.ktx");
  assert.equal(await choice(webGL()), "a.webp");
  assert.equal(await choice({}), "a.webp");
});

test("a file that fails gives way to the next, and the fallback's error is the one reported", async () => {
  assert.equal(await choice({}, page, ["a.webp"]), "a.png");
  await assert.rejects(choice({}, page, ["a.webp", "a.png"]), /a\.png/);
});

test("a page with no file for the device is refused with the way out", async () => {
  const bptc = webGL("EXT_texture_compression_bptc");
  assert.equal(await choice(bptc, { image: "a.bc7.ktx" }), "a.bc7.ktx");
  await assert.rejects(choice({}, { image: "a.bc7.ktx" }), /atlas\.json: a\.bc7\.ktx cannot be drawn here.*png/);
  await assert.rejects(choice(bptc, { image: "a.bc7.ktx2" }), /cannot be drawn here/);
});

/** Returns a KTX 1 file of 8x4 pixels with two levels. */
function ktx() {
  const header = [0x04030201, 0, 1, 0, 0x8e8c, 0x1908, 8, 4, 0, 0, 1, 2, 0];
  const words = Uint32Array.from([...header, 32, ...Array(8).fill(1), 16, ...Array(4).fill(2)]);
  return Uint8Array.from([...Buffer.from("\xabKTX 11\xbb\r\n\x1a\n", "latin1"), ...new Uint8Array(words.buffer)]);
}

test("a KTX file is cut into its levels", () => {
  const { internalFormat, mipmaps } = parseKTX(ktx().buffer, "a.ktx");
  assert.equal(internalFormat, 0x8e8c);
  const levels = mipmaps.map(({ width, height, data }) => [width, height, data.length, data[0]]);
  assert.deepEqual(levels, [[8, 4, 32, 1], [4, 2, 16, 2]]);
});

test("a KTX file that is cut short, or has any byte changed, is read or refused by name", () => {
  const whole = ktx();
  for (let at = 0; at < whole.length; at++) {
    assert.throws(() => parseKTX(whole.slice(0, at).buffer, "a.ktx"), /^Error: a\.ktx: /);
    try {
      parseKTX(whole.with(at, 255).buffer, "a.ktx");
    } catch (error) {
      assert.match(error.message, /^a\.ktx: /);
    }
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { Atlas } = await source("atlas.ts");
const { checkManifest } = await source("manifest.ts");

function manifest(animations = []) {
  const frames = [..."abcdef"].map((key, i) => ({
    key,
    page: 0,
    frame: { x: 16 * i, y: 8, width: 16, height: 8 },
    rotated: key === "b",
    source: { width: 16, height: 16 },
    offset: { x: 0, y: 0 },
  }));
  return { format: "packrat", version: 1, pages: [{ image: "atlas.png", width: 128, height: 32 }], frames, animations };
}

function play(animations, times) {
  const atlas = new Atlas(manifest(animations));
  return times.map((ms) => atlas.frameAt(animations[0].name, ms).key).join("");
}

test("a frame has a rectangle and a UV window", () => {
  const atlas = new Atlas(manifest());
  assert.deepEqual(atlas.rect("b"), { x: 16, y: 8, width: 16, height: 8 });
  assert.deepEqual(atlas.uv("b"), { page: 0, u0: 0.125, v0: 0.25, u1: 0.25, v1: 0.5, rotated: true });
});

test("what is missing is undefined, whatever its name", () => {
  const atlas = new Atlas(manifest());
  for (const name of ["z", "constructor", "__proto__"]) {
    assert.deepEqual([atlas.frame(name), atlas.uv(name), atlas.frameAt(name, 0)], [undefined, undefined, undefined]);
    assert.equal(atlas.draw(undefined, name, 0, 0), false);
  }
});

test("an animation loops at 12 frames a second unless it says otherwise", () => {
  assert.equal(play([{ name: "x", frames: [..."abcdef"] }], [0, 83, 84, 250, 499, 500, -5, NaN]), "aabdfaaa");
  assert.equal(play([{ name: "x", frames: [..."ab"], fps: 2 }], [499, 500, 1000]), "aba");
});

test("durations win over fps", () => {
  assert.equal(play([{ name: "x", frames: [..."abc"], fps: 1, durations: [10, 0, 30] }], [9, 10, 39, 40]), "acca");
});

test("an animation that does not loop stays on its last frame, or hands over", () => {
  const once = { name: "x", frames: [..."ab"], fps: 10, loop: false };
  assert.equal(play([once], [199, 200, 1e9]), "bbb");
  assert.equal(play([{ ...once, next: "nothing" }], [1e9]), "b");
  assert.equal(
    play(
      [
        { ...once, next: "y" },
        { name: "y", frames: [..."cd"], fps: 10 },
      ],
      [199, 200, 300, 400],
    ),
    "bcdc",
  );
});

test("a ring of nexts costs the same at any time", () => {
  const step = (name, key, next, ms) => ({ name, frames: [key], durations: [ms], loop: false, next });
  const ring = [step("x", "a", "y", 5), step("y", "b", "z", 10), step("z", "c", "y", 10)];
  assert.equal(play(ring, [0, 5, 15, 25, 2e15 + 5, 2e15 + 15]), "abcbbc");
  assert.equal(play([step("x", "a", "x", 0)], [100]), "a");
});

test("a file that is no manifest is refused by name", () => {
  const refused = (json, pattern) => assert.throws(() => checkManifest(json, "hero.json"), pattern);
  refused(null, /hero\.json: not a packrat manifest/);
  refused({ frames: {}, meta: {} }, /not a packrat manifest/);
  refused({ ...manifest(), version: 2 }, /version 2 .* update/);
  refused({ ...manifest(), frames: null }, /"frames" is not a list/);
  refused({ ...manifest(), pages: [] }, /frame "a" lacks its page/);
});

/** Returns an atlas whose frame "a" has more properties. */
function atlasWith(properties, settings = {}) {
  const plain = manifest();
  return new Atlas({ ...plain, ...settings, frames: [{ ...plain.frames[0], ...properties }] }, [{}]);
}

test("a slice lies where its frame is drawn", () => {
  const slices = { hit: { x: 2, y: 4, width: 6, height: 10 } };
  const plain = atlasWith({ slices });
  assert.deepEqual(plain.slice("a", "hit"), slices.hit);
  assert.deepEqual(plain.slice("a", "hit", 100, 50, { flipX: true }), { x: 108, y: 54, width: 6, height: 10 });
  const pivoted = atlasWith({ slices, pivot: { x: 0.5, y: 1 } }, { scale: 2 });
  assert.deepEqual(pivoted.slice("a", "hit", 100, 50), { x: 97, y: 44, width: 3, height: 5 });
  assert.deepEqual(pivoted.slice("a", "hit", 100, 50, { scale: 2, flipY: true }), { x: 94, y: 52, width: 6, height: 10 });
  assert.equal(plain.slice("a", "constructor"), undefined);
});

test("a nine-patch's content is inside its padding, or else inside its edges", () => {
  const box = { x: 10, y: 10, width: 100, height: 40 };
  const nineSlice = { left: 4, top: 4, right: 4, bottom: 4 };
  const padding = { left: 2, top: 0, right: 8, bottom: 6 };
  assert.deepEqual(atlasWith({ nineSlice, padding }).content("a", box), { x: 12, y: 10, width: 90, height: 34 });
  assert.deepEqual(atlasWith({ nineSlice }, { scale: 2 }).content("a", box), { x: 12, y: 12, width: 96, height: 36 });
});

test("what a game uses in vain is listed until it exists, and a mere look is not", () => {
  const atlas = new Atlas();
  atlas.frame("b");
  atlas.animation("y");
  atlas.draw(undefined, "a", 0, 0);
  atlas.frameAt("x", 0);
  assert.deepEqual(atlas.missing(), [{ kind: "frame", name: "a" }, { kind: "animation", name: "x" }]);
  atlas.replace(manifest(), [], []);
  assert.deepEqual(atlas.missing(), [{ kind: "animation", name: "x" }]);
});

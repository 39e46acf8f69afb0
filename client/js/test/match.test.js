import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { matchAtlas } = await source("live/match.ts");

const atlases = { hero: ["idle", "run", "jump"], level_1: ["floor", "wall"], "level 2": ["floor", "wall"], ui: ["ok"] };
const match = (hints, keys, name) => matchAtlas({ name, hints, keys }, Object.keys(atlases), async (n) => atlases[n]);

test("a given name is final", async () => {
  assert.equal(await match(["/hero/atlas.json"], ["idle"], "ui"), "ui");
});

test("a key, folder or file name tells atlases with equal frames apart", async () => {
  for (const hint of [
    "level_1",
    "/dist/level_1/atlas.json",
    "/a/level_1.pixi.json?v=2",
    "/a/level_1@0.5x_2.pixi.json",
  ]) {
    assert.equal(await match([hint], ["floor", "wall"]), "level_1", hint);
  }
  assert.equal(await match(["http://localhost/level%202/atlas.json"], ["floor"]), "level 2");
});

test("a name is not believed when no frame agrees", async () => {
  assert.equal(await match(["/hero/atlas.json"], ["sword"]), undefined);
  assert.equal(await match(["/ui/hero.json"], ["ok"]), "ui");
});

test("frames alone decide only when one atlas is mostly alike", async () => {
  assert.equal(await match(["/100%/a.json"], ["idle", "run"]), "hero");
  assert.equal(await match([], ["idle", "sword", "shield"]), undefined);
  assert.equal(await match([], ["floor", "wall"]), undefined);
});

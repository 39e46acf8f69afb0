import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { planPages, sheetOf } = await source("live/plan.ts");

const patch = (page, url) => ({ page, x: 0, y: 0, url });
const update = (previous, revision, pages, patches) => ({ previous, revision, pages, patches });
const plan = (held, trail, wanted = trail.at(-1)) => planPages((revision) => revision, held, trail, wanted);

const a = update("", "A", ["a0", "a1"]);
const b = update("A", "B", ["b0", "a1"], [patch(0, "ab")]);
const c = update("B", "C", ["c0", "c1"], [patch(0, "bc"), patch(1, "bc1")]);

test("a first revision is fetched whole", () => {
  assert.deepEqual(plan(undefined, [b]), [{ url: "b0" }, { url: "a1" }]);
});

test("patches of consecutive updates apply in order", () => {
  assert.deepEqual(plan(a, [b, c]), [{ patches: [patch(0, "ab"), patch(0, "bc")] }, { patches: [patch(1, "bc1")] }]);
});

test("a gap before or after the trail fetches the pages that differ", () => {
  assert.deepEqual(plan(a, [c]), [{ url: "c0" }, { url: "c1" }]);
  assert.deepEqual(plan(a, [b], update("", "D", ["d0", "a1"])), [{ url: "d0" }, { patches: [] }]);
});

test("one step without patches fetches that page alone", () => {
  assert.deepEqual(plan(a, [{ ...b, patches: undefined }, c]), [{ url: "c0" }, { patches: [patch(1, "bc1")] }]);
});

test("an update that only clears an error keeps the trail", () => {
  assert.deepEqual(plan(a, [b, update("B", "B", b.pages)]), [{ patches: [patch(0, "ab")] }, { patches: [] }]);
});

test("a return to the held pixels needs nothing", () => {
  assert.deepEqual(plan(a, [b, update("B", "A", a.pages, [patch(0, "ba")])]), [{ patches: [] }, { patches: [] }]);
});

test("a scale picks its variant, never a companion map", () => {
  const revision = { variants: [{ scale: 1, map: "_n" }, { scale: 0.5, map: "_n" }, { scale: 0.5 }] };
  assert.equal(sheetOf(revision, 0.5), revision.variants[2]);
  assert.equal(sheetOf(revision, 1), revision);
});

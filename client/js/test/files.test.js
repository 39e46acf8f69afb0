import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { fileAt } = await source("live/files.ts");

const files = ["ui:bg.png", "ui:menu/bg.png", "low:map.json", "high:map.json", "sounds:big jump.ogg"].map((name) => {
  const [group, path] = name.split(":");
  return { name, group, path };
});

test("a loaded URL is the file with the longest path that ends it", () => {
  for (const [url, name] of [
    ["http://localhost/assets/bg.png?v=2", "ui:bg.png"],
    ["assets/menu/bg.png", "ui:menu/bg.png"],
    ["bg.3f7188e68711.png", "ui:bg.png"],
    ["/audio/big%20jump.ogg", "sounds:big jump.ogg"],
    ["/100%/high/map.json", "high:map.json"],
    ["/levels/map.json", undefined],
    ["/assets/oldbg.png", undefined],
  ]) {
    assert.equal(fileAt(url, files)?.name, name, url);
  }
});

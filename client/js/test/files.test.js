import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { FileFollower, fileAt } = await source("live/files.ts");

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

globalThis.reportError = assert.ifError; // as browsers have it

/** Returns a follower whose files named "bad" fail to load, a way to announce one, and what the game was told. */
function follow(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const warn = t.mock.method(console, "warn", () => {});
  let hear;
  const daemon = { subscribe: (listener) => (hear = listener), resolve: (path) => new URL(path, "http://localhost") };
  const told = [];
  const follower = new FileFollower(daemon, ({ url }) => told.push(new URL(url).pathname));
  follower.replacer = async ({ pathname }) => assert.notEqual(pathname, "/bad");
  const settle = () => new Promise(setImmediate);
  const announce = (url) => {
    hear({ type: "file", group: "levels", path: "one.json", url });
    return settle();
  };
  const warnings = () => warn.mock.calls.map((call) => call.arguments[0]);
  return { announce, settle, told, warnings };
}

test("a file that fails to load just before the next save is passed over in silence", async (t) => {
  const { announce, told, warnings } = follow(t);
  await announce("/bad");
  await announce("/good");
  assert.deepEqual([told, warnings()], [["/good"], []]);
});

test("a file that fails to load and stays so is warned of", async (t) => {
  const { announce, settle, told, warnings } = follow(t);
  await announce("/bad");
  t.mock.timers.tick(1000);
  await settle();
  assert.deepEqual([told, warnings()], [["/bad"], ["packrat: cannot reload one.json:"]]);
});

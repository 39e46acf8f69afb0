// The guide's script tag names the first of the usual ports, whichever project's daemon has it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { enterPrivateNetwork } from "../web/lib/network.js";
import { reading, recipe, webPage } from "./lib/recipes.js";
import { heroProject, serveFolder, sprite, Tab } from "./lib/stage.js";

enterPrivateNetwork();

test("a game follows its own daemon on the second port, and not the one that served the script", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const [other, own] = [heroProject(t, "", [sprite(33)]), heroProject(t, "", [sprite(0)])];
  for (const project of [other, own]) {
    await project.serve({ addr: "" });
    await project.run("build");
  }
  assert.deepEqual([other, own].map(({ url }) => new URL(url).port), ["7225", "7226"]);
  own.write("index.html", webPage({ code: reading + recipe("2D canvas") }, other.url));
  const tab = await Tab.open(t, browser);
  await tab.start(`${await serveFolder(t, own)}index.html`, sprite(0));

  const saveBoth = async () => {
    other.replace("art/run.png", sprite(66, { margin: 2 }));
    await other.run("build");
    own.replace("art/run.png", sprite(99));
  };
  await tab.takes("in place", saveBoth, sprite(99));
});

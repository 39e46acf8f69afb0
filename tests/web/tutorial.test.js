// The game in docs/tutorial.md, with a free port in place of the daemon's usual one.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { flat } from "./lib/art.js";
import { launch, openPage } from "./lib/browser.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const tutorial = readFileSync(new URL("../../docs/tutorial.md", import.meta.url), "utf8");
const [, game] = tutorial.match(/```html\n(.*?)```/s);

/** Runs in the page, and tells whether the middle of the hero is opaque, and magenta or not as asked. */
function heroIs(magenta) {
  const [r, g, b, a] = document.querySelector("canvas").getContext("2d").getImageData(320, 176, 1, 1).data;
  return a === 255 && (r === 255 && g === 0 && b === 255) === magenta;
}

test("the tutorial's game draws the hero, and shows a saved sprite without reloading", async (t) => {
  const project = new Project();
  t.after(() => project.close());
  cpSync(new URL("../../examples/art/hero", import.meta.url), join(project.dir, "art/hero"), { recursive: true });
  await project.run("init");
  await project.run("build");
  await project.serve();
  project.write("index.html", game.replace("http://127.0.0.1:7225", project.url));
  const files = await serveFiles(project.dir);
  t.after(() => files.close());
  const browser = await launch();
  t.after(() => browser.close());

  const page = await openPage(browser);
  await page.goto(`${files.url}/project/index.html`);
  await page.waitForFunction(heroIs, false);
  project.write("art/hero/idle_0.png", flat(32, 32, [255, 0, 255, 255]));
  await page.waitForFunction(heroIs, true);
  assert.equal(page.requested.filter((url) => url.endsWith("/index.html")).length, 1);
  assert.deepEqual(page.complaints, []);
});

// The message sequences that the Go, LÖVE and C clients are played too.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { compose } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { draws, engines, excuseMissingArt, inEach, openGame, overlaid } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { begin, momentOf, recording, sequences, serveRecording } from "./lib/replay.js";
import { serveFiles } from "./lib/server.js";

const [canvas, pixi, , , phaser4] = engines;
const screen = { width: 256, height: 64 };
const keys = new Set(Object.values(recording.moments).flatMap(({ art }) => Object.keys(art)));
const slots = [...keys].map((key, i) => ({ key, x: 32 + 64 * i, y: 32 }));
const project = new Project();
let daemon, files, browser, pages;

before(async () => {
  for (const [name, data] of Object.entries(recording.outputs)) project.write(`dist/hero/${name}`, Buffer.from(data, "base64"));
  daemon = await serveRecording();
  files = await serveFiles(project.dir);
  browser = await launch();
  const setup = { ...screen, folder: "/project/dist/hero", slots, url: daemon.url, early: true };
  pages = await Promise.all([canvas, pixi, phaser4].map((engine) => openGame(browser, files, engine, setup)));
});

after(async () => {
  await browser?.close();
  files?.close();
  daemon?.close();
  await project.close();
});

/** Waits until a game has the art, error and level of a moment. */
async function reaches(page, { art, broken, level }) {
  const layers = slots.flatMap(({ key, x, y }) => {
    if (!art[key]) return [];
    const png = PNG.sync.read(Buffer.from(art[key], "base64"));
    return { art: png, left: x - png.width / 2, top: y - png.height / 2 };
  });
  await draws(page, compose(screen.width, screen.height, layers));

  const listed = [...keys].filter((key) => !art[key]).concat(broken ?? []);
  await eventually(async () => assert.deepEqual((await overlaid(page)).sort(), listed.sort()));
  await eventually(async () => {
    const heard = await page.evaluate(async () => {
      const last = window.probe.files.findLast(({ path }) => path === "one.txt");
      return last && (last.url ? (await fetch(last.url)).text() : "removed");
    });
    assert.equal(heard ?? momentOf(begin).level, level);
  });
  excuseMissingArt(page);
}

const allListen = () => eventually(() => assert.equal(daemon.listeners(), pages.length));

for (const [name, steps] of Object.entries(sequences)) {
  test(name, async (t) => {
    await allListen();
    for (const step of [begin, ...steps]) {
      daemon.take(step);
      await allListen();
      await inEach(t, pages, (page) => reaches(page, momentOf(step)));
    }
  });
}

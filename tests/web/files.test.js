// Loose pictures, JSON and sounds of a [[files]] group, loaded through an index and saved under running games.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { compose, picture, silence } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { draws, engines, inEach, openGame, overlaid } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const config = `
[[atlas]]
name = "things"
root = "art"
formats = ["pixi", "phaser"]
[[index]]
format = "pixi"
file = "dist/pixi.json"
[[index]]
format = "phaser"
file = "dist/phaser.json"
[[files]]
name = "loose"
root = "raw"
hashed_names = true
`;
const hero = picture(16, 16, [90, 90, 0]);
let project, files, browser, pages, sky;

const saveSky = (art) => project.replace("raw/sky.png", (sky = art));
const drawsSky = (page) => draws(page, compose(64, 64, [{ art: sky, left: 0, top: 0 }, { art: hero, left: 44, top: 44 }]));
const hears = (page, ...news) =>
  eventually(async () => assert.deepEqual((await page.evaluate(() => window.game.heard)).slice(-news.length).sort(), news));

before(async () => {
  project = new Project();
  project.write("packrat.toml", config);
  project.write("art/hero.png", hero);
  saveSky(picture(24, 24, [200, 0, 0]));
  project.write("raw/maps/level.json", '{"coins": 1, "boss": true}');
  project.write("raw/jump.wav", silence(1));
  project.write("raw/notes.txt", "unused");
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await launch();
  const setup = (engine) => ({ game: "loose", engine: engine.game, width: 64, height: 64, url: project.url });
  pages = await Promise.all(engines.filter(({ gpu }) => gpu).map((engine) => openGame(browser, files, engine, setup(engine))));
  await eventually(async () => assert.equal((await project.status()).clients, pages.length));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

test("a saved picture of another size replaces the loaded one", async (t) => {
  await Promise.all(pages.map(drawsSky));
  saveSky(picture(40, 32, [0, 0, 200]));
  await inEach(t, pages, async (page) => {
    await drawsSky(page);
    assert.deepEqual(await page.evaluate(() => window.game.heard), ["loose sky.png written"]);
  });
});

test("the level that a game holds, and the sound that it plays next, are the saved ones", async (t) => {
  project.write("raw/maps/level.json", '{"coins": 2}');
  project.write("raw/jump.wav", silence(2));
  await inEach(t, pages, async (page) => {
    await hears(page, "loose jump.wav written", "loose maps/level.json written");
    assert.deepEqual(await page.evaluate(() => window.game.level), { coins: 2 });
    assert.equal(Math.round(await page.evaluate(() => window.game.secondsPlayed())), 2);
  });
});

test("a game hears what changed while the daemon was away", async (t) => {
  await project.stop();
  saveSky(picture(16, 16, [0, 200, 0]));
  project.remove("raw/notes.txt");
  await project.serve();
  await inEach(t, pages, async (page) => {
    await hears(page, "loose notes.txt removed", "loose sky.png written");
    await drawsSky(page);
  });
});

test("a program that fails shows in the overlay until it is mended", async () => {
  const [page] = pages;
  project.write("packrat.toml", `${config}[[files]]\nname = "checked"\nroot = "texts"\nrun = ["cp", "{in}.missing", "{out}"]\n`);
  project.write("texts/a.txt", "a");
  await eventually(async () => assert.ok((await overlaid(page)).includes("texts/a.txt")));
  project.write("packrat.toml", config);
  await eventually(async () => assert.deepEqual(await overlaid(page), []));
});

// Games that start with, or come to have, art that is missing or broken.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { compose, picture } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { draws, engines, excuseMissingArt, inEach, oldPhasers, openGame, overlaid, reloadGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const screen = { width: 160, height: 32 };
const slots = [
  { key: "plank", x: 16, y: 16 },
  { key: "plank", kind: "listed", x: 40, y: 16 },
  { key: "panel", kind: "nine", x: 64, y: 16 },
  { key: "jump", kind: "animation", x: 88, y: 16 },
  { key: "digit_0000", x: 112, y: 16 },
  { key: "backdrop", x: 136, y: 16 },
];
const config = `
[[atlas]]
name = "things"
root = "art"
formats = ["packrat", "pixi", "phaser"]
max_size = 128
[[atlas.sprite]]
match = "panel.png"
nine_slice = 4
[[atlas.animation]]
match = "jump"
loop = false
`;
// The backdrop is the atlas's first frame, which Phaser draws in place of a missing one.
const names = ["backdrop", "plank", "panel", "jump_0", "jump_1", "digit_0", "digit_1", "digit_2"];
const art = Object.fromEntries(names.map((name, i) => [name, picture(16, 16, [30 * i, 20 * i, 0], { margin: 0 })]));
/** The file that each slot's key should show. */
const showing = { plank: "plank", panel: "panel", jump: "jump_1", digit_0000: "digit_0", backdrop: "backdrop" };
let project, files, browser, pages;

const restore = (...which) => which.forEach((name) => project.write(`art/${name}.png`, art[name]));
const remove = (...which) => which.forEach((name) => project.remove(`art/${name}.png`));

/** Waits until a game draws what `showing` says, under an overlay that lists exactly `listed`. */
async function settles(page, listed = []) {
  const layers = slots.flatMap(({ key, x, y }) => (showing[key] ? { art: art[showing[key]], left: x - 8, top: y - 8 } : []));
  await draws(page, compose(screen.width, screen.height, layers));
  await eventually(async () => assert.deepEqual((await overlaid(page)).sort(), listed));
  excuseMissingArt(page);
}

const allSettle = (t, listed) => inEach(t, pages, (page) => settles(page, listed));

before(async () => {
  project = new Project();
  project.write("packrat.toml", config);
  restore(...names);
  project.write("art/plank.png", "not a picture");
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await launch();
  const setup = { ...screen, folder: "/project/dist/things", slots, url: project.url, early: true, mayFail: true };
  const chosen = [...engines.filter(({ renderer }) => renderer !== "CANVAS"), oldPhasers[0]];
  pages = await Promise.all(chosen.map((engine) => openGame(browser, files, engine, setup)));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

test("a game whose atlas has never built shows the cause, and starts once it is mended", async (t) => {
  for (const page of pages) {
    await page.getByRole("alert").getByText("art/plank.png").waitFor();
    assert.match((await overlaid(page, "h2")).join(), /has never built/);
    // Whatever the engines said about the failed load ends with the page that said it.
    page.once("framenavigated", () => (page.complaints.length = 0));
  }
  restore("plank");
  await allSettle(t);
});

test("an animation that a rule names plays on with one frame, also after a reload", async (t) => {
  remove("jump_1");
  showing.jump = "jump_0";
  await allSettle(t);
  await Promise.all(pages.map(reloadGame));
  await allSettle(t);
  // A game that shows a save has heard from the daemon, so it knows the animation that the next test deletes.
  art.jump_0 = picture(16, 16, [255, 255, 255], { margin: 0 });
  restore("jump_0");
  await allSettle(t);
});

test("deleted frames and animations draw nothing, and are named in the overlay", (t) => {
  remove("plank", "panel", "jump_0");
  Object.assign(showing, { plank: undefined, panel: undefined, jump: undefined });
  return allSettle(t, ["jump", "panel", "plank"]);
});

test("the same holds after a reload, and they return with their files", async (t) => {
  await Promise.all(pages.map(reloadGame));
  await allSettle(t, ["jump", "panel", "plank"]);
  for (const page of pages) await page.evaluate(() => (window.neverReloaded = true));
  // Were jump_0 built alone, the animation could end on it before jump_1 came.
  project.atOnce(() => restore("plank", "panel", "jump_0", "jump_1"));
  Object.assign(showing, { plank: "plank", panel: "panel", jump: "jump_1" });
  await allSettle(t);
  for (const page of pages) assert.ok(await page.evaluate(() => window.neverReloaded));
});

test("a save that points keys at other files is announced, until the next save", async (t) => {
  remove("digit_0");
  showing.digit_0000 = "digit_1";
  await inEach(t, pages, async (page) => {
    await settles(page, ["things"]);
    await page.getByRole("status").getByText("digit_0000 now shows art/digit_1.png, not art/digit_0.png").waitFor();
  });
  art.backdrop = picture(16, 16, [255, 255, 0]);
  restore("backdrop");
  await allSettle(t);
});

test("a daemon that starts with a broken sprite shows the cause over the last good art", async (t) => {
  await project.stop();
  project.write("art/plank.png", "not a picture");
  await project.serve();
  await Promise.all(pages.map(reloadGame));
  await allSettle(t, ["art/plank.png"]);
  for (const page of pages) assert.match((await overlaid(page, "h2")).join(), /the last art that built/);
  art.plank = picture(16, 16, [0, 255, 255]);
  restore("plank");
  await allSettle(t);
});

test("a game loads from the same file once its atlas has grown a page", async (t) => {
  project.write("art/wall.png", picture(124, 124, [1, 2, 3], { margin: 0 }));
  art.plank = picture(16, 16, [255, 0, 255]);
  restore("plank");
  await allSettle(t);
  await Promise.all(pages.map(reloadGame));
  await allSettle(t);
  assert.equal((await (await fetch(`${project.url}/status`)).json()).atlases[0].pages.length, 2);
});

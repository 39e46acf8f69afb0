// Games whose art and files are saved while they load, or are not there to be loaded.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { compose, picture, silence } from "./lib/art.js";
import { eventually, holdAnswers, launch, openPage } from "./lib/browser.js";
import { draws, engines, excuseMissingArt, following, inEach, oldPhasers, overlaid, startGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const config = `
[[atlas]]
name = "things"
root = "art"
formats = ["packrat", "pixi", "phaser"]
[[atlas.animation]]
match = "jump"
loop = false
[[files]]
name = "data"
root = "raw"
`;
const chosen = [...engines.filter(({ version }) => version !== 3), oldPhasers[0]];
const frame = (i) => picture(16, 16, [40 * i, 0, 0], { margin: 0 });
let project, files, browser, pages;

before(async () => {
  project = new Project();
  project.write("packrat.toml", config);
  project.write("art/backdrop.png", frame(6));
  saveJump(2);
  saveData(1);
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await launch({ flags: ["--autoplay-policy=no-user-gesture-required"] });
  pages = await Promise.all(chosen.map(async (engine) => Object.assign(await openPage(browser), { engine })));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

function saveJump(length) {
  for (let i = 0; i < length; i++) project.replace(`art/jump_${i}.png`, frame(i));
}

function saveData(version) {
  project.replace("raw/level.json", JSON.stringify({ version }));
  project.replace("raw/jump.wav", silence(version));
}

/** Closes the games, so that none sees what `edit` does, and builds. */
async function prepare(edit) {
  await Promise.all(pages.map((page) => page.unrouteAll({ behavior: "ignoreErrors" }).then(() => page.goto("about:blank"))));
  for (const page of pages) page.complaints.length = 0;
  edit();
  await project.run("build");
}

const start = (page, setup) => startGame(page, files, page.engine, { width: 32, height: 32, url: project.url, ...setup });
const jumper = { folder: "/project/dist/things", slots: [{ key: "jump", kind: "animation", x: 8, y: 8 }], early: true };
const plain = (page) => ({ game: "plain", engine: page.engine.game });
const hasLoader = ({ engine }) => engine.game !== "canvas";
const holdAll = (pattern) => Promise.all(pages.map((page) => holdAnswers(page, pattern)));
const heard = (page) => page.evaluate(() => window.probe.files.map(({ path }) => path).sort());
const lists = (page, names) => eventually(async () => assert.deepEqual(await overlaid(page), names));

/** Waits until the animation, played anew, ends on a frame. */
function endsOn(page, i) {
  return eventually(async () => {
    await page.evaluate((slot) => window.game.add(slot), jumper.slots[0]);
    await page.evaluate(() => window.probe.step(24));
    assert.equal(await page.evaluate(() => atob(window.probe.look({ width: 1, height: 1 })).charCodeAt(0)), 40 * i);
  });
}

function hasData(page, version) {
  return eventually(async () => {
    assert.deepEqual(await page.evaluate(() => window.game.level()), { version });
    assert.equal(Math.round(await page.evaluate(() => window.game.secondsPlayed())), version);
  });
}

for (const [what, was, now, edit] of [
  ["gains", 2, 3, () => saveJump(3)],
  ["loses", 4, 3, () => project.remove("art/jump_3.png")],
]) {
  test(`an animation that ${what} a frame during a slow preload shows that, and follows the next save`, async (t) => {
    await prepare(() => saveJump(was));
    const loaders = pages.filter(hasLoader);
    const holds = await Promise.all(loaders.map((page) => holdAnswers(page, "**/packrat.toml?slow")));
    for (const page of loaders) await start(page, { ...jumper, slow: "/project/packrat.toml?slow", mayFail: true });
    await Promise.all([...holds.map(({ asked }) => asked), ...loaders.map(following)]);
    edit();
    for (const page of loaders) await eventually(async () => assert.ok((await page.evaluate(() => window.probe.updates)) > 1));
    for (const { release } of holds) release();
    await inEach(t, loaders, async (page) => {
      await endsOn(page, now - 1);
      await lists(page, []);
    });
    saveJump(now + 1);
    await inEach(t, loaders, (page) => endsOn(page, now));
  });
}

test("an animation that is lost before the daemon is first heard goes by its own name, and returns", async (t) => {
  await prepare(() => saveJump(4));
  const holds = await holdAll("**/status*");
  await Promise.all(pages.map((page) => start(page, jumper)));
  for (let i = 0; i < 4; i++) project.remove(`art/jump_${i}.png`);
  await project.run("build");
  for (const { release } of holds) release();
  await inEach(t, pages, async (page) => {
    await draws(page, compose(32, 32, []));
    await lists(page, ["jump"]);
    excuseMissingArt(page);
  });
  project.atOnce(() => saveJump(5));
  await inEach(t, pages, async (page) => {
    await endsOn(page, 4);
    await lists(page, []);
  });
});

test("a game whose atlas has no sprites says so, and shows the first that come", async (t) => {
  await prepare(() => readdirSync(join(project.dir, "art")).forEach((file) => project.remove(`art/${file}`)));
  await Promise.all(pages.map((page) => start(page, { ...jumper, mayFail: true })));
  for (const page of pages) {
    // Only a canvas game holds an atlas that is empty, and asks it for names.
    await eventually(async () => assert.ok((await overlaid(page)).includes(hasLoader(page) ? "things" : "jump")));
    page.once("framenavigated", () => (page.complaints.length = 0));
  }
  project.atOnce(() => saveJump(2));
  await inEach(t, pages, async (page) => {
    await endsOn(page, 1);
    await lists(page, []);
  });
});

test("files that are saved just before the client connects arrive, once", async (t) => {
  await prepare(() => project.write("raw/old.txt", "saved before the games began"));
  const holds = await holdAll("**/status*");
  await Promise.all(pages.map((page) => start(page, plain(page))));
  // The game's clock runs far ahead, as under a recorder, which must not make old.txt seem new.
  await Promise.all(pages.map((page) => page.evaluate(() => window.probe.step(120))));
  saveData(2);
  await project.run("build");
  for (const { release } of holds) release();
  await inEach(t, pages, async (page) => {
    await hasData(page, 2);
    await eventually(async () => assert.deepEqual(await heard(page), ["jump.wav", "level.json"]));
  });

  // A scene that restarts in onFile calls hotReload again, and would restart for ever.
  await Promise.all(pages.map((page) => Promise.all([page.waitForResponse("**/follow*"), page.evaluate(() => window.game.followAgain())])));
  project.replace("raw/next.txt", "");
  await inEach(t, pages, async (page) => {
    await eventually(async () => assert.ok((await heard(page)).includes("next.txt")));
    assert.deepEqual((await heard(page)).filter((path) => path !== "next.txt"), ["jump.wav", "level.json"]);
  });
});

test("a file that is saved while its old content is on the way arrives", async (t) => {
  await prepare(() => saveData(1));
  const holds = await holdAll("**/data/level.json");
  const loaders = pages.filter(hasLoader);
  const announced = loaders.map(async (page) => {
    const socket = await page.waitForEvent("websocket");
    await socket.waitForEvent("framereceived", ({ payload }) => payload.includes('"type":"file"'));
  });
  await Promise.all(pages.map((page) => start(page, { ...plain(page), mayFail: true })));
  await Promise.all(holds.map(({ asked }) => asked));
  await eventually(async () => assert.equal((await project.status()).clients, loaders.length));
  project.replace("raw/level.json", '{"version": 3}');
  await Promise.all(announced);
  for (const { release } of holds) release();
  await inEach(t, pages, (page) => eventually(async () => assert.deepEqual(await page.evaluate(() => window.game.level()), { version: 3 })));
});

for (const [state, careful, spoil] of [
  ["missing", true, () => project.remove("raw/jump.wav")],
  ["broken", true, () => project.replace("raw/jump.wav", "not a sound")],
  ["missing, which stopped the game,", false, () => project.remove("raw/jump.wav")],
]) {
  test(`a sound that was ${state} plays once it is restored`, async (t) => {
    await prepare(() => {
      saveData(3);
      spoil();
    });
    await Promise.all(pages.map((page) => start(page, { ...plain(page), careful, mayFail: !careful })));
    if (state !== "broken") await Promise.all(pages.map((page) => lists(page, ["jump.wav"])));
    for (const page of pages) await page.evaluate(() => (window.neverReloaded = true));
    project.replace("raw/jump.wav", silence(3));
    await inEach(t, pages, async (page) => {
      // PixiJS gave the game nothing that could be filled.
      const inPlace = page.engine.game === "canvas" || (page.engine.game === "phaser" && careful);
      if (inPlace) await eventually(async () => assert.deepEqual(await heard(page), ["jump.wav"]));
      else await page.waitForFunction(() => !window.neverReloaded, undefined, { polling: 50 });
      await hasData(page, 3);
      await lists(page, []);
      assert.equal(await page.evaluate(() => window.neverReloaded === true), inPlace);
      // The engines complain of the failed load. A sound that does not decode is an error with no stack.
      page.complaints = page.complaints.filter((text) => text !== "" && !/jump|decod|audio/i.test(text));
    });
  });
}

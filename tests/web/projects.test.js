// Two projects that differ only in their pixels, or not at all. Each game must follow its own.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { compose, difference, picture } from "./lib/art.js";
import { eventually, launch, openPage } from "./lib/browser.js";
import { drawn, draws, engines, following, inEach, openGame, overlaid } from "./lib/games.js";
import { enterPrivateNetwork } from "./lib/network.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

enterPrivateNetwork();

const config = `
[[atlas]]
name = "hero"
root = "art"
formats = ["packrat", "pixi", "phaser"]
`;
const levels = '[[files]]\nname = "levels"\nroot = "levels"\n';
const setup = { width: 32, height: 32, folder: "/project/dist/hero", slots: [{ key: "a", x: 16, y: 16 }] };
const [canvas] = engines;
const oneOfEach = engines.filter(({ name }) => ["canvas", "PixiJS", "Phaser 3 on canvas"].includes(name));
const usual = { addr: "" };
const filesOnly = `import { hotReload } from "/packrat/packrat.js";
  await (await fetch("dist/levels/one.txt")).text();
  window.heard = [];
  hotReload([], { onFile: async ({ url }) => window.heard.push(await (await fetch(url)).text()) });`;
let browser;
let paint = 0;

before(async () => (browser = await launch()));
after(() => browser?.close());

/** A built project, with a server for its games. */
class Studio extends Project {
  /** With `original`, the project is a copy of that, with all that packrat has left there. */
  static async open(t, { original, settings = "", server } = {}) {
    const studio = new Studio();
    t.after(() => studio.close());
    if (original) {
      cpSync(original.dir, studio.dir, { recursive: true, preserveTimestamps: true });
      studio.art = original.art;
    } else {
      studio.write("packrat.toml", config + settings + levels);
      studio.write("levels/one.txt", `level ${++paint}`);
      studio.repaint();
      await studio.run("build");
    }
    studio.files = await serveFiles(studio.dir, server);
    t.after(() => studio.files.close());
    return studio;
  }

  /** Serves the project's games at the address that another's had. */
  async takeAddressOf(other) {
    for (const { files } of [this, other]) files.close();
    this.files = await serveFiles(this.dir, { port: new URL(other.files.url).port });
  }

  repaint() {
    this.art = picture(16, 16, [(++paint * 37) % 256, (paint * 11) % 256, 0], { margin: 0 });
    this.replace("art/a.png", this.art);
  }

  get screen() {
    return compose(32, 32, [{ art: this.art, left: 8, top: 8 }]);
  }

  async play(t, engine, options) {
    const page = await openGame(browser, this.files, engine, { ...setup, ...options });
    t.after(() => page.close());
    return page;
  }

  /** Opens the project's index.html, which runs a script. */
  async browse(t, script) {
    this.write("index.html", `<!doctype html><link rel="icon" href="data:,"><script type="module">${script}</script>`);
    const page = await openPage(browser);
    t.after(() => page.close());
    await page.goto(`${this.files.url}/project/index.html`);
    return page;
  }

  /** Waits until a page's global `hero` holds the project's art. */
  fills(page) {
    const red = () => window.hero?.pages[0]?.getContext?.("2d").getImageData(4, 4, 1, 1).data[0];
    return eventually(async () => assert.equal(await page.evaluate(red), this.art.data[0]));
  }
}

const refused = (page) => eventually(async () => assert.match((await overlaid(page, "p")).join(), /another project/));

/** Checks that a game has refused the daemon, and has taken nothing from it. */
async function keepsItsOwn(page, studio) {
  await refused(page);
  assert.equal(difference(await drawn(page, setup), studio.screen), "");
  assert.deepEqual(await page.evaluate(() => window.probe.files), []);
}

async function follows(page, studio) {
  await draws(page, studio.screen);
  await eventually(async () => assert.deepEqual(await overlaid(page), []));
}

test("with no settings, each game finds its own daemon, whichever has the first port", async (t) => {
  const [a, b] = [await Studio.open(t), await Studio.open(t)];
  await a.serve(usual);
  const pages = await Promise.all(oneOfEach.map((engine) => b.play(t, engine, { early: engine.game === "pixi" })));
  await inEach(t, pages, (page) => keepsItsOwn(page, b));

  await b.serve(usual);
  assert.deepEqual([a.url, b.url], ["http://127.0.0.1:7225", "http://127.0.0.1:7226"]);
  const other = await a.play(t, canvas);
  for (const studio of [a, b]) studio.repaint();
  await follows(other, a);
  await inEach(t, pages, (page) => follows(page, b));

  await Promise.all([a.stop(), b.stop()]);
  await b.serve(usual);
  await refused(other);
  await a.serve(usual);
  for (const studio of [a, b]) studio.repaint();
  await follows(other, a);
  await inEach(t, pages, (page) => follows(page, b));

  await b.stop();
  const late = await a.play(t, canvas);
  a.repaint();
  await follows(late, a);
});

test("a named address that another project has is refused, at first and on reconnecting", async (t) => {
  const [a, b] = [await Studio.open(t), await Studio.open(t)];
  await b.serve();
  const there = { addr: new URL(b.url).host };
  const pages = await Promise.all(oneOfEach.map((engine) => a.play(t, engine, { url: b.url, early: engine.game === "phaser" })));
  await inEach(t, pages, (page) => keepsItsOwn(page, a));

  await b.stop();
  a.repaint();
  await a.serve(there);
  await inEach(t, pages, (page) => follows(page, a));
  for (const page of pages) await page.evaluate(() => (window.probe.files.length = 0));

  await a.stop();
  await b.serve(there);
  await inEach(t, pages, (page) => keepsItsOwn(page, a));
});

/** Waits until a game that finds no daemon has searched twice, so that it has looked at its own server. */
const hasSearched = (page) => {
  const searches = () => page.requested.filter((url) => url.endsWith(":7225/status")).length;
  const before = searches();
  return eventually(() => assert.ok(searches() >= before + 2));
};

for (const served of [true, false]) {
  test(`an open game keeps its art when another project takes both ports, ${served ? "after" : "without"} meeting its daemon`, async (t) => {
    const [a, b] = [await Studio.open(t), await Studio.open(t)];
    if (served) await a.serve(usual);
    const pages = await Promise.all(oneOfEach.map((engine) => a.play(t, engine)));
    await Promise.all(pages.map(served ? following : hasSearched));
    if (served) await a.stop();
    await b.takeAddressOf(a);
    await b.serve(usual);
    b.repaint();
    await inEach(t, pages, (page) => keepsItsOwn(page, a));

    await a.takeAddressOf(b);
    await a.serve(usual);
    a.repaint();
    await inEach(t, pages, (page) => follows(page, a));
  });
}

test("a game that has only files and met no daemon takes none from a project that has its address", async (t) => {
  const [a, b] = [await Studio.open(t), await Studio.open(t)];
  const page = await a.browse(t, filesOnly);
  await hasSearched(page);
  await b.takeAddressOf(a);
  await b.serve(usual);
  b.replace("levels/one.txt", "theirs");
  await refused(page);
  assert.deepEqual(await page.evaluate(() => window.heard), []);
});

test("a game whose hashed pages are in the browser's cache alone follows its project", async (t) => {
  const a = await Studio.open(t, { settings: "hashed_names = true\n", server: { projectCaching: "max-age=3600" } });
  const page = await a.browse(t, `import { hotReload, loadAtlas } from "/packrat/packrat.js";
    window.hero = await loadAtlas("dist/hero/atlas.json");
    window.loaded = window.hero.manifest.pages[0].image;
    if (location.search) hotReload({ hero: window.hero });`);
  const loaded = () => eventually(async () => (await page.evaluate(() => window.loaded)) ?? assert.fail());
  const first = await loaded();
  a.repaint();
  await a.run("build");
  rmSync(join(a.dir, ".packrat"), { recursive: true });
  await a.serve(usual);
  await page.goto(`${a.files.url}/project/index.html?live`);
  assert.equal(await loaded(), first);
  await a.fills(page);
});

for (const settings of ["", "hashed_names = true\n"]) {
  test(`a game that was opened before a build follows its project, with ${settings ? "hashed" : "plain"} names`, async (t) => {
    const a = await Studio.open(t, { settings });
    const page = await a.play(t, canvas);
    await hasSearched(page);
    a.repaint();
    await a.run("build");
    await a.serve(usual);
    await follows(page, a);
  });

  test(`a game keeps to its project when a copy has the same bytes, with ${settings ? "hashed" : "plain"} names`, async (t) => {
    const a = await Studio.open(t, { settings });
    const b = await Studio.open(t, { original: a });
    await b.serve(usual);
    await a.serve(usual);
    const pages = [await a.play(t, canvas), await b.play(t, canvas)];
    await Promise.all(pages.map(following));
    a.repaint();
    await follows(pages[0], a);
    await follows(pages[1], b);
    assert.equal(await pages[1].evaluate(() => window.probe.updates), 1);
    b.repaint();
    await follows(pages[1], b);
    await follows(pages[0], a);
  });
}

test("a save that leaves two projects' pages alike is held back until they differ", async (t) => {
  const a = await Studio.open(t);
  const b = await Studio.open(t, { original: a });
  await b.serve(usual);
  await a.serve(usual);
  const page = await a.play(t, canvas);
  await following(page);
  b.replace("levels/one.txt", "theirs");
  await eventually(async () => assert.match((await overlaid(page, "p")).join(), /Two running projects/));
  assert.deepEqual(await page.evaluate(() => window.probe.files), []);
  a.repaint();
  await follows(page, a);
  await eventually(async () => {
    const told = await page.evaluate(() => window.probe.files);
    assert.deepEqual(told.map(({ url }) => new URL(url).origin), [a.url]);
  });
});

test("a save in a copy does not reach the game, although only the copy is served", async (t) => {
  const a = await Studio.open(t);
  const b = await Studio.open(t, { original: a });
  await b.serve(usual);
  const page = await a.play(t, canvas);
  await following(page);
  b.repaint();
  await keepsItsOwn(page, a);
  await keepsItsOwn(await a.play(t, canvas, { url: b.url }), a);
});

test("a game that is served older outputs from another folder catches up", async (t) => {
  const a = await Studio.open(t);
  cpSync(join(a.dir, "dist"), join(a.dir, "shipped/dist"), { recursive: true });
  for (let i = 0; i < 2; i++) {
    a.repaint();
    await a.run("build");
  }
  await a.serve(usual);
  const page = await a.play(t, canvas, { folder: "/project/shipped/dist/hero" });
  await follows(page, a);
  a.repaint();
  await follows(page, a);
});

for (const [what, hero] of Object.entries({
  "a loaded atlas": 'await loadAtlas("dist/hero/atlas.json")',
  "an empty atlas": "new Atlas()",
  "an atlas made from parts": 'await loadAtlas("dist/hero/atlas.json").then(({ manifest, pages }) => new Atlas(manifest, pages))',
})) {
  test(`${what} follows its own project, with the script of another's daemon`, async (t) => {
    const [a, b] = [await Studio.open(t), await Studio.open(t)];
    await b.serve(usual);
    const page = await a.browse(t, `import { Atlas, hotReload, loadAtlas } from "${b.url}/client/packrat.js";
      window.hero = ${hero};
      window.updates = 0;
      hotReload({ hero: window.hero }, { onUpdate: () => window.updates++ });`);
    await refused(page);
    assert.equal(await page.evaluate(() => window.updates), 0);
    await a.serve(usual);
    await a.fills(page);
    a.repaint();
    await a.fills(page);
  });
}

test("a game that has only files takes those of its own project", async (t) => {
  const [a, b] = [await Studio.open(t), await Studio.open(t)];
  await b.serve(usual);
  const page = await a.browse(t, filesOnly);
  await refused(page);
  b.replace("levels/one.txt", "theirs");
  a.replace("levels/one.txt", "ours");
  await a.serve(usual);
  await eventually(async () => assert.deepEqual(await page.evaluate(() => window.heard), ["ours"]));
});

test("an atlas that has never built shows its error, and is filled once it has", async (t) => {
  const [a, b] = [await Studio.open(t), await Studio.open(t)];
  await a.run("clean");
  a.write("art/a.png", "not a picture");
  await b.serve(usual);
  await a.serve(usual);
  const page = await a.browse(t, `import { Atlas, hotReload, loadAtlas } from "/packrat/packrat.js";
    window.hero = await loadAtlas("dist/hero/atlas.json").catch(() => new Atlas());
    hotReload({ hero: window.hero });`);
  await eventually(async () => assert.deepEqual(await overlaid(page), ["art/a.png"]));
  assert.equal(await page.evaluate(() => window.hero.pages.length), 0);
  a.repaint();
  await a.fills(page);
});

test("with no daemon, the later ports are not tried each time", async (t) => {
  const page = await (await Studio.open(t)).play(t, canvas);
  const asked = (port) => page.requested.filter((url) => url.includes(`:${port}/`)).length;
  await eventually(() => assert.ok(asked(7225) >= 5));
  assert.deepEqual([asked(7226), asked(7232), asked(7233)], [1, 1, 0]);
});

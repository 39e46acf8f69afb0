// Atlases and renderers off the beaten path, each with its own small project.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { compose, flat, picture } from "./lib/art.js";
import { eventually, launch, openPage, shows } from "./lib/browser.js";
import { draws, engines, following, openGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const [canvas, pixi, phaser3, , phaser4] = engines;
const size = { width: 64, height: 64 };
const centred = (art) => compose(64, 64, [{ art, left: 32 - art.width / 2, top: 32 - art.height / 2 }]);
let browser;

before(async () => (browser = await launch()));
after(() => browser?.close());

async function setUp(t, config, art) {
  const project = new Project();
  t.after(() => project.close());
  project.write("packrat.toml", `[[atlas]]\nname = "things"\nroot = "art"\n${config}\n`);
  for (const [key, png] of Object.entries({ filler: picture(200, 200, [0, 0, 0]), ...art })) {
    project.write(`art/${key}.png`, png);
  }
  await project.serve();
  const files = await serveFiles(project.dir);
  t.after(() => files.close());

  const watch = (page) => {
    t.after(async () => {
      await page.close();
      assert.deepEqual(page.complaints, []);
    });
    return page;
  };
  const open = async (engine, setup, host = browser) => {
    const slots = [{ key: "hero", x: 32, y: 32 }];
    const usual = { ...size, folder: "/project/dist/things", slots, url: project.url };
    const page = watch(await openGame(host, files, engine, { ...usual, ...setup }));
    await following(page);
    return page;
  };
  const blankPage = async () => {
    const page = watch(await openPage(browser));
    await page.goto(files.url);
    return page;
  };
  return { project, open, blankPage };
}

test("a scale variant reloads at its own scale", async (t) => {
  const config = 'formats = ["packrat", "pixi", "phaser"]\nscales = [1, 0.5]\nscale_filter = "nearest"';
  const { project, open } = await setUp(t, config, { hero: flat(16, 16, [255, 0, 0, 255]) });
  const full = [await open(canvas, { scale: 0.5 }), await open(pixi, { file: "atlas@0.5x.pixi.json" })];
  const half = await open(phaser4, { file: "atlas@0.5x.phaser.json" });
  for (const [side, colour] of [
    [16, [0, 255, 0, 255]],
    [32, [0, 0, 255, 255]],
  ]) {
    project.write("art/hero.png", flat(side, side, colour));
    for (const page of full) await draws(page, centred(flat(side, side, colour)));
    // Phaser knows no scales: it shows a variant's own pixels.
    await draws(half, centred(flat(side / 2, side / 2, colour)));
  }
  const { atlases } = await (await fetch(`${project.url}/status`)).json();
  for (const page of full) assert.ok(page.requested.includes(project.url + atlases[0].variants[0].manifest));
});

test("dense art is drawn and reloaded at the size that it states", async (t) => {
  const config = 'formats = ["packrat", "pixi", "phaser"]\ndensity = 2\nscales = [1, 0.5]';
  const { project, open } = await setUp(t, config, { hero: flat(32, 32, [255, 0, 0, 255]) });
  const pages = [await open(canvas, { scale: 2 }), await open(pixi, { file: "atlas@2x.pixi.json" }), await open(phaser4)];
  for (const page of pages) await draws(page, centred(flat(16, 16, [255, 0, 0, 255])));
  project.write("art/hero.png", flat(48, 48, [0, 0, 255, 255]));
  for (const page of pages) await draws(page, centred(flat(24, 24, [0, 0, 255, 255])));
});

test("premultiplied pages look like straight ones", async (t) => {
  const config = 'formats = ["packrat", "pixi"]\nalpha = "premultiply"';
  const { project, open } = await setUp(t, config, { hero: picture(16, 16, [255, 0, 0]) });
  const pages = [await open(canvas), await open(pixi, { alphaMode: "premultiplied-alpha" })];
  const hero = picture(16, 16, [200, 150, 100]);
  project.write("art/hero.png", hero);
  for (const page of pages) await draws(page, centred(hero));
});

for (const [engine, renderer] of [
  [pixi, "canvas"],
  [pixi, "webgpu"],
  [phaser4, "CANVAS"],
]) {
  test(`a recolour and a resize in ${engine.name} on ${renderer.toLowerCase()}`, async (t) => {
    const { project, open } = await setUp(t, `formats = ["${engine.game}"]`, { hero: picture(16, 16, [255, 0, 0]) });
    const host = renderer === "webgpu" ? await launch({ drawing: "softwareWebGPU" }) : browser;
    if (host !== browser) t.after(() => host.close());
    const page = await open(engine, { renderer }, host);
    if (engine === pixi) assert.equal(await page.evaluate(() => window.game.renderer), renderer);
    for (const hero of [picture(16, 16, [0, 90, 0], { hole: true }), picture(40, 24, [90, 0, 90])]) {
      project.write("art/hero.png", hero);
      await draws(page, centred(hero));
    }
  });
}

test("a normal map changes together with its page in Phaser", async (t) => {
  const art = { hero: flat(16, 16, [255, 0, 0, 255]), hero_n: flat(16, 16, [128, 128, 255, 255]) };
  const { project, open } = await setUp(t, 'formats = ["phaser"]\nmaps = ["_n"]', art);
  const pages = [await open(phaser3), await open(phaser4)];
  project.write("art/hero.png", flat(32, 32, [255, 0, 0, 255]));
  project.write("art/hero_n.png", flat(32, 32, [20, 128, 200, 255]));
  for (const page of pages) {
    await eventually(async () => {
      assert.deepEqual(await page.evaluate(() => window.game.normalAt("hero", 30, 30)), [20, 128, 200, 255]);
    });
  }
});

test("a token in the address goes with every request", async (t) => {
  const { project, open } = await setUp(t, "", { hero: picture(16, 16, [255, 0, 0]) });
  const page = await open(canvas, { url: `${project.url}/?token=open%20sesame` });
  const hero = picture(16, 16, [0, 0, 200]);
  project.write("art/hero.png", hero);
  await draws(page, centred(hero));
  const asked = page.requested.map((url) => new URL(url)).filter(({ host }) => host === new URL(project.url).host);
  assert.deepEqual(new Set(asked.map(({ pathname }) => pathname.split("/")[1])), new Set(["status", "ws", "blob"]));
  for (const url of asked) assert.equal(url.searchParams.get("token"), "open sesame", url.pathname);
});

test("a plain page needs only the daemon, and draws flipped and turned", async (t) => {
  const hero = picture(24, 16, [255, 0, 0]);
  const { project, blankPage } = await setUp(t, "", { hero });
  const page = await blankPage();
  await page.evaluate(async (url) => {
    const { loadAtlas, hotReload } = await import(`${url}/client/packrat.js`);
    const ctx = document.body.appendChild(document.createElement("canvas")).getContext("2d");
    const atlas = await loadAtlas(`${url}/atlas/things/atlas.json`);
    window.draw = (x, y, options) => {
      ctx.fillStyle = "#202020";
      ctx.fillRect(0, 0, 64, 64);
      atlas.draw(ctx, "hero", x, y, options);
    };
    atlas.onChange(() => window.draw(20, 24));
    window.reloader = hotReload(atlas);
  }, project.url);
  await shows(page, centred(hero));

  const remapped = (width, height, from) => {
    const png = flat(width, height, [0, 0, 0, 0]);
    for (let i = 0; i < width * height; i++) {
      const [x, y] = from(i % width, Math.floor(i / width));
      hero.data.copy(png.data, 4 * i, 4 * (y * 24 + x), 4 * (y * 24 + x + 1));
    }
    return centred(png);
  };
  await page.evaluate(() => window.draw(20, 24, { flipX: true }));
  await shows(
    page,
    remapped(24, 16, (x, y) => [23 - x, y]),
  );
  await page.evaluate(() => window.draw(40, 20, { angle: Math.PI / 2 }));
  await shows(
    page,
    remapped(16, 24, (x, y) => [y, 15 - x]),
  );

  project.write("art/hero.png", "broken");
  await page.getByRole("alert").waitFor();
  await page.evaluate(() => window.reloader.stop());
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a patched page equals the whole page, at every alpha", async (t) => {
  const ramp = (red) => {
    const png = flat(16, 16, [red, 77, 201, 0]);
    for (let i = 0; i < 256; i++) png.data[4 * i + 3] = (i + red) % 256;
    return png;
  };
  const { project, blankPage } = await setUp(t, "trim = false", { hero: ramp(3) });
  const page = await blankPage();
  await page.evaluate(async (url) => {
    const { loadAtlas, hotReload } = await import("/packrat/packrat.js");
    const atlas = await loadAtlas("/project/dist/things/atlas.json");
    const bytes = ({ pages: [picture] }) => {
      const ctx = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      ctx.drawImage(picture, 0, 0);
      return ctx.getImageData(0, 0, picture.width, picture.height).data.join();
    };
    window.changes = [];
    window.same = async () => bytes(atlas) === bytes(await loadAtlas("/project/dist/things/atlas.json"));
    atlas.onChange((change) => window.changes.push(change));
    hotReload(atlas, { url });
  }, project.url);
  await page.waitForFunction(() => window.changes.length === 1);
  project.write("art/hero.png", ramp(250));
  await page.waitForFunction(() => window.changes.length === 2);
  const { frames, regions } = await page.evaluate(() => window.changes[1]);
  assert.equal(frames, false);
  assert.ok(regions.length > 0 && regions.every(({ width }) => width < 200));
  assert.ok(await page.evaluate(() => window.same()));
});

test("an atlas that is not the daemon's is left alone, and costs nothing at a save", async (t) => {
  const { project, blankPage } = await setUp(t, "", { hero: picture(16, 16, [255, 0, 0]) });
  const page = await blankPage();
  await page.evaluate(async (url) => {
    const { Atlas, loadAtlas, hotReload } = await import("/packrat/packrat.js");
    const ours = await loadAtlas("/project/dist/things/atlas.json");
    const { manifest, pages } = await loadAtlas(ours.url);
    window.other = new Atlas({ ...manifest, frames: [{ ...manifest.frames[0], key: "stranger" }] }, pages, ours.url);
    window.updates = 0;
    hotReload([window.other, ours], { url, onUpdate: () => window.updates++ });
  }, project.url);
  await page.waitForFunction(() => window.updates === 1);
  const manifests = () => page.requested.filter((url) => /\/blob\/.*\.json$/.test(url)).length;
  // One for each atlas to be recognised by, and one to load.
  await eventually(() => assert.equal(manifests(), 3));
  project.write("art/hero.png", picture(16, 16, [0, 0, 200]));
  await page.waitForFunction(() => window.updates === 2);
  assert.equal(manifests(), 3);
  assert.ok(await page.evaluate(() => window.other.frame("stranger")));
});

test("a file that is not an atlas is refused by name", async (t) => {
  const page = await (await setUp(t, 'formats = ["pixi"]', {})).blankPage();
  const load = (file) =>
    page.evaluate(async (url) => (await import("/packrat/packrat.js")).loadAtlas(url), `/project/dist/things/${file}`);
  await assert.rejects(load("atlas.json"), /atlas\.json: HTTP 404/);
  await assert.rejects(load("atlas.png"), /atlas\.png: not JSON/);
  await assert.rejects(load("atlas.pixi.json"), /atlas\.pixi\.json: not a packrat manifest/);
});

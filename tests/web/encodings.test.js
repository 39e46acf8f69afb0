// Every encoding, drawn in every engine and compared with its source, and then hot-reloaded.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { compose, flat, picture } from "./lib/art.js";
import { eventually, launch, openPage } from "./lib/browser.js";
import { drawn, draws, engines, following, inEach, startGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const [canvas, pixi, phaser3, phaser3OnCanvas, phaser4] = engines;
const screen = { width: 128, height: 32 };
const slots = [
  { key: "hero", x: 16, y: 16 },
  { key: "gem", x: 48, y: 16 },
  { key: "late", x: 96, y: 16 },
];
// A lossy pixel may be this far off. A page that is upside down, or blended wrongly, is off by far more.
const lossyTolerance = 32;

/** Each case has an atlas's settings, and the ending of the files that each engine must take. */
const cases = {
  astc: {
    config: 'image = ["astc", "bc7", "png"]\nalpha = "premultiply"\nmipmaps = true',
    takes: [[pixi, "astc.ktx"], [phaser3, "astc.ktx"], [phaser4, "astc.ktx"], [phaser3OnCanvas, "png"], [canvas, "png"]],
  },
  bc7: {
    config: 'image = ["bc7", "png"]\nalpha = "premultiply"',
    takes: [[pixi, "bc7.ktx"], [phaser3, "bc7.ktx"], [phaser4, "bc7.ktx"]],
  },
  // Phaser cannot blend a compressed texture with straight alpha, so it falls back.
  "bc7 with straight alpha, or png8": {
    config: 'image = ["bc7", "png8"]',
    takes: [[pixi, "bc7.ktx"], [phaser3, "png"], [phaser4, "png"]],
  },
  png8: { config: 'image = "png8"', takes: [[pixi, "png"]] },
  "webp-lossy": {
    config: 'image = ["webp-lossy", "png"]\nquality = 95',
    takes: [[pixi, "webp"], [phaser3, "webp"], [phaser4, "webp"], [canvas, "webp"]],
  },
};

let browser;
/** One page for each engine serves every test. */
const tabs = new Map();
before(async () => (browser = await launch()));
after(() => browser?.close());

/** Builds an atlas of two pages, and opens it in games that do not yet follow the daemon. */
async function setUp(t, settings, chosen) {
  const project = new Project();
  // A game must not outlive its test, or it would look for its daemon on a port that another may take.
  t.after(async () => {
    await Promise.all([...tabs.values()].map(async (tab) => (await tab).goto("about:blank")));
    await project.close();
  });
  const art = new Map();
  const save = (key, png) => {
    art.set(key, png);
    project.write(`art/${key}.png`, png);
  };
  const configure = (lines) => {
    const head = '[[atlas]]\nname = "things"\nroot = "art"\nformats = ["packrat", "pixi", "phaser"]\nmax_size = 64';
    project.write("packrat.toml", `${head}\n${lines}\n`);
  };
  const expected = () => {
    const shown = slots.flatMap(({ key, x, y }) => (art.has(key) ? { art: art.get(key), x, y } : []));
    const layers = shown.map(({ art, x, y }) => ({ art, left: x - art.width / 2, top: y - art.height / 2 }));
    return compose(screen.width, screen.height, layers);
  };

  configure(settings);
  save("hero", picture(24, 24, [200, 0, 0]));
  save("gem", picture(16, 20, [60, 20, 120]));
  save("wall", flat(56, 56, [9, 9, 9, 255]));
  await project.run("build");
  await project.serve();
  const files = await serveFiles(project.dir);
  t.after(() => files.close());
  const setup = { ...screen, folder: "/project/dist/things", slots: slots.slice(0, 2), url: project.url, best: true };
  for (const engine of chosen) if (!tabs.has(engine)) tabs.set(engine, openPage(browser));
  const pages = await Promise.all(chosen.map(async (engine) => startGame(await tabs.get(engine), files, engine, setup)));
  return { pages, save, configure, expected };
}

for (const [name, { config, takes }] of Object.entries(cases)) {
  test(`${name} looks like its sources, and reloads`, async (t) => {
    const { pages, save, expected } = await setUp(t, `${config}\nfilter = "nearest"`, takes.map(([engine]) => engine));
    await inEach(t, pages, async (page, i) => {
      await draws(page, expected(), lossyTolerance);
      const loaded = page.requested.filter((url) => url.includes("/project/") && !url.endsWith(".json"));
      assert.deepEqual(loaded.map((url) => url.split("/").at(-1)).sort(), [1, 2].map((n) => `atlas_${n}.${takes[i][1]}`));
      await page.evaluate(() => window.game.follow());
      await following(page);
    });

    // From here on every pixel is exact, the gem's too: a patch must not land on a lossy page.
    save("hero", picture(24, 24, [0, 100, 50], { hole: true }));
    await inEach(t, pages, (page) => draws(page, expected()));

    // These need new pages.
    save("door", flat(56, 56, [7, 7, 7, 255]));
    save("late", picture(60, 32, [250, 100, 0], { margin: 0 }));
    await inEach(t, pages, async (page) => {
      await page.waitForFunction(() => window.game.has("late"), undefined, { polling: 50 });
      await page.evaluate((slot) => window.game.add(slot), slots[2]);
      await draws(page, expected());
    });
  });
}

test("the atlas's filter reaches the screen, and follows the config", async (t) => {
  const { pages, save, configure } = await setUp(t, 'filter = "nearest"', [canvas, pixi, phaser3, phaser4]);
  const stripes = flat(16, 16, [0, 0, 0, 255]);
  for (let i = 0; i < 256; i += 2) stripes.data.fill(255, 4 * i, 4 * i + 3);
  save("hero", stripes);
  for (const page of pages) await page.evaluate(() => [window.game.zoom(2), window.game.follow()]);

  const shadesAre = (check) => (page) =>
    eventually(async () => {
      const data = (await drawn(page, { width: 40, height: 25 })).data.subarray(-4 * 16);
      check([...new Set(data.filter((_, i) => i % 4 === 0))].sort((a, b) => a - b));
    });
  await inEach(t, pages, shadesAre((shades) => assert.deepEqual(shades, [0, 255])));
  configure('filter = "linear"');
  await inEach(t, pages, shadesAre((shades) => assert.ok(shades.every((shade) => shade > 40 && shade < 215), `${shades}`)));
});

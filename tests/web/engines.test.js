// One story, played to every engine at once: each step edits files and reads the screens.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { compose, flat, picture } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { draws, engines, following, inEach, oldPhasers, openGame, overlaid, startGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

// firefox.test.js plays the story again, to one game of each adapter.
const inFirefox = new URL(import.meta.url).search === "?firefox";
const chosen = inFirefox ? engines.filter(({ version }) => version !== 3) : [...engines, ...oldPhasers];

const screen = { width: 256, height: 64 };
const slots = [
  { key: "hero", x: 32, y: 32 },
  { key: "steady", x: 80, y: 16 },
  { key: "gem", x: 80, y: 48 },
  { key: "pole", x: 104, y: 32 },
  { key: "flag", x: 136, y: 32 },
  { key: "panel", kind: "nine", x: 168, y: 16 },
  { key: "panel", kind: "tile", x: 168, y: 48 },
  { key: "hero", hidden: true, x: 224, y: 32 },
];
// Below the compared part of the screen. Frame N of "run" is flat, with a red of reds[N].
const runners = [
  { key: "run", kind: "animation", x: 16, y: 80 },
  { key: "run", kind: "animation of its own", x: 48, y: 80 },
];
const reds = [100, 120, 140, 160, 180];

const art = new Map();
const settings = { padding: 2, maxSize: [512, 512], pivot: [0.5, 1] };
let project, files, browser, pages;

function save(key, png) {
  art.set(key, png);
  project.write(`art/${key}.png`, png);
}

function remove(key) {
  art.delete(key);
  project.remove(`art/${key}.png`);
}

// Phaser cannot draw rotated frames, so it has its own atlas. The two have the same frame keys.
function configure(changes) {
  const { padding, maxSize, pivot } = Object.assign(settings, changes);
  const atlas = (name, lines) => `
[[atlas]]
name = "${name}"
root = "art"
padding = ${padding}
${lines}
[[atlas.sprite]]
match = "flag.png"
pivot = [${pivot}]
[[atlas.sprite]]
match = "panel.png"
nine_slice = [4, 4, 4, 4]
rotate = false
`;
  project.write(
    "packrat.toml",
    atlas("turned", `formats = ["packrat", "pixi"]\nrotate = true\nmax_size = [${maxSize}]`) +
      atlas("upright", `formats = ["phaser"]\nmax_size = ${maxSize[0]}`),
  );
}

function expected(engine) {
  const layers = slots.filter(({ key, hidden }) => art.has(key) && !hidden);
  return compose(
    screen.width,
    screen.height,
    layers.map(({ key, x, y }) => {
      const [u, v] = key === "flag" && !engine.ignoresPivots ? settings.pivot : [0.5, 0.5];
      return { art: art.get(key), left: x - u * art.get(key).width, top: y - v * art.get(key).height };
    }),
  );
}

function setupOf(engine) {
  return {
    width: screen.width,
    height: 96,
    folder: `/project/dist/${engine.game === "phaser" ? "upright" : "turned"}`,
    slots: [...slots, ...runners],
    url: project.url,
    steady: [68, 4, 24, 24],
    points: runners,
  };
}

const alerts = (page, place) => eventually(async () => assert.match((await overlaid(page, "[role=alert] b")).join(), place));
const hasNoAlert = (page) => eventually(async () => assert.deepEqual(await overlaid(page, "[role=alert]"), []));
const each = (t, check) => inEach(t, pages, check);
const inAll = (action, argument) => Promise.all(pages.map((page) => page.evaluate(action, argument)));
const current = (page) => draws(page, expected(page.engine));
const manifest = () => JSON.parse(readFileSync(join(project.dir, "dist/turned/atlas.json")));

/** Plays a round, and checks that since the last check both runners went through `want` with no jump. */
async function carriesOn(page, want) {
  const histories = await page.evaluate((frames) => {
    window.probe.step(frames);
    return window.probe.reds.map((seen) => seen.splice(0, Infinity, seen.at(-1)));
  }, 2 * want.length + 3);
  for (const seen of histories) {
    assert.ok(seen.length > want.length, `the animation stopped at ${seen}`);
    const start = want.indexOf(seen[0]);
    assert.deepEqual(
      seen,
      seen.map((_, i) => want[(start + i) % want.length]),
    );
  }
}

/** Waits until both runners play exactly these reds. */
const runs = (page, want) => eventually(() => carriesOn(page, want));

before(async () => {
  project = new Project();
  configure();
  save("hero", picture(24, 24, [200, 0, 0]));
  save("steady", picture(20, 20, [10, 90, 30]));
  save("gem", picture(16, 16, [60, 20, 160]));
  save("pole", picture(8, 60, [230, 200, 0]));
  save("flag", picture(16, 16, [150, 150, 150]));
  save("panel", picture(16, 16, [90, 0, 90], { margin: 0 }));
  for (let i = 0; i < 3; i++) save(`run_${i + 1}`, flat(12, 12, [reds[i], 0, 0, 255]));
  // These fill the page, so that an edit to any other is a small part of it.
  for (const [i, name] of [..."abcdefgh"].entries()) save(`filler_${name}`, picture(100, 40, [i, 0, 0]));
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await (inFirefox ? (await import("./lib/firefox.js")).launchFirefox({ webGL: true }) : launch());
  pages = await Promise.all(chosen.map((engine) => openGame(browser, files, engine, setupOf(engine))));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

test("the art as loaded, and as first taken from the daemon", (t) =>
  each(t, async (page) => {
    await following(page);
    await current(page);
    await runs(page, reds.slice(0, 3));
  }));

// Later steps open tabs, which moves the focus. Frames are drawn here far faster than real time passes.
test("game time does not jump when a tab gets the focus", (t) =>
  each(t, async (page) => {
    for (let i = 0; i < 4; i++) {
      await page.evaluate(() => {
        window.probe.step(200);
        window.dispatchEvent(new Event("focus"));
      });
      await carriesOn(page, reds.slice(0, 3));
    }
  }));

test("a recolour arrives as a patch without a request, and only the patch is uploaded", async (t) => {
  await inAll(() => (window.probe.uploads = []));
  for (const page of pages) page.requested.length = 0;
  save("hero", picture(24, 24, [0, 100, 50]));
  await each(t, async (page) => {
    await current(page);
    assert.deepEqual(
      page.requested.filter((url) => url.includes("/blob/")),
      [],
    );
    if (!page.engine.gpu) return;
    const largest = Math.max(0, ...(await page.evaluate(() => window.probe.uploads)));
    assert.ok(largest > 0 && largest <= 64 * 64, `the largest upload had ${largest} pixels`);
  });
});

test("a patch replaces alpha too", (t) => {
  save("hero", picture(24, 24, [250, 100, 50], { alpha: 40, hole: true }));
  save("panel", picture(16, 16, [0, 120, 90], { margin: 0, alpha: 200, hole: true }));
  return each(t, current);
});

test("a resize, through which animations carry on", (t) => {
  save("hero", picture(48, 40, [20, 40, 220], { margin: 6 }));
  save("gem", picture(10, 8, [220, 40, 20], { margin: 0 }));
  return each(t, async (page) => {
    await current(page);
    await carriesOn(page, reds.slice(0, 3));
  });
});

test("a sprite that was off the stage during the resize", async (t) => {
  await inAll(() => window.game.reveal());
  for (const slot of slots) delete slot.hidden;
  await each(t, current);
});

test("added frames join running animations and can be used", async (t) => {
  save("coin", picture(12, 12, [255, 200, 0]));
  save("run_4", flat(12, 12, [reds[3], 0, 0, 255]));
  save("run_5", flat(12, 12, [reds[4], 0, 0, 255]));
  const coin = { key: "coin", x: 188, y: 32 };
  slots.push(coin);
  await each(t, async (page) => {
    await runs(page, reds);
    await page.evaluate((slot) => window.game.add(slot), coin);
    await current(page);
  });
});

test("removed frames leave running animations, and a sprite that showed one goes blank", (t) => {
  for (const key of ["gem", "run_1", "run_3"]) remove(key);
  return each(t, async (page) => {
    await current(page);
    await runs(page, [reds[1], reds[3], reds[4]]);
  });
});

test("a removed frame comes back", (t) => {
  save("gem", picture(16, 20, [60, 220, 160]));
  return each(t, current);
});

test("a full repack onto several pages, with rotation and another pivot", async (t) => {
  configure({ padding: 5, maxSize: [112, 56], pivot: [0.25, 0.5] });
  await each(t, async (page) => {
    await current(page);
    await carriesOn(page, [reds[1], reds[3], reds[4]]);
  });
  assert.ok(manifest().pages.length > 2);
  assert.ok(manifest().frames.find(({ key }) => key === "pole").rotated);
});

test("edits to a rotated frame and to added pages", (t) => {
  save("pole", picture(8, 60, [0, 10, 100]));
  save("flag", picture(16, 16, [250, 50, 150]));
  return each(t, current);
});

test("a game that starts from several pages", async (t) => {
  const earlier = pages;
  const setup = (engine) => ({
    ...screen,
    folder: `/project/dist/${engine.game === "phaser" ? "upright" : "turned"}`,
    file: engine.game === "pixi" ? "atlas_1.pixi.json" : undefined,
    slots,
    url: project.url,
  });
  const starters = inFirefox ? [engines[1]] : engines.slice(0, 3);
  pages = await Promise.all(starters.map((engine) => openGame(browser, files, engine, setup(engine))));
  try {
    await Promise.all(pages.map(current));
    configure({ padding: 1, maxSize: [512, 512], pivot: [0.5, 0.5] });
    await each(t, current);
  } finally {
    await Promise.all(pages.map((page) => page.close()));
    pages = earlier;
  }
});

test("a repack back onto one page", async (t) => {
  await each(t, current);
  assert.equal(manifest().pages.length, 1);
});

test("rapid saves end on the newest, even when it is also the oldest", async (t) => {
  const newest = picture(24, 24, [1, 2, 3]);
  save("hero", newest);
  await Promise.all(pages.map(current));
  // Slow answers make messages pile up behind a fetch.
  await inAll(() => (window.probe.blobDelay = 60));
  for (let i = 1; i <= 24; i++) {
    save("hero", picture(i % 9 === 0 ? 32 : 24, 24, [10 * i, 0, 0]));
    await sleep(i % 4 === 0 ? 0 : 30);
  }
  save("hero", newest);
  save("gem", picture(16, 20, [200, 220, 10]));
  await each(t, current);
  await inAll(() => (window.probe.blobDelay = 0));
});

test("a blob that is gone leads to a resync", async (t) => {
  for (const page of pages) page.requested.length = 0;
  await inAll(() => (window.probe.losesPictures = true));
  save("hero", picture(24, 24, [90, 90, 0]));
  await each(t, async (page) => {
    await current(page);
    await eventually(() => assert.ok(page.requested.includes(`${project.url}/status`)));
  });
});

test("a broken file shows an overlay over the last good art", (t) => {
  project.write("art/hero.png", "<b>not a picture</b>");
  return each(t, async (page) => {
    await alerts(page, /art\/hero\.png/);
    assert.equal((await overlaid(page, "button[aria-label=Dismiss]")).length, 1);
    await current(page);
  });
});

test("its repair clears the overlay", (t) => {
  save("hero", picture(24, 24, [0, 200, 200]));
  return each(t, async (page) => {
    await hasNoAlert(page);
    await current(page);
  });
});

test("a broken config shows an overlay until it is put back", async (t) => {
  project.write("packrat.toml", "[[atlas");
  await Promise.all(pages.map((page) => alerts(page, /packrat\.toml/)));
  configure();
  await each(t, hasNoAlert);
});

test("a daemon restart catches up on what changed meanwhile", async (t) => {
  await project.stop();
  save("hero", picture(30, 36, [255, 0, 255]));
  save("coin", picture(14, 10, [1, 200, 1]));
  await project.serve();
  await each(t, async (page) => {
    await current(page);
    await carriesOn(page, [reds[1], reds[3], reds[4]]);
  });
});

test("replaced textures and bitmaps are freed", async (t) => {
  const cycle = async (shade) => {
    for (const [padding, maxSize] of [
      [3, [112, 56]],
      [2, [512, 512]],
    ]) {
      const pivot = [padding === 2 ? 0.5 : 0.25, 0.5];
      configure({ padding, maxSize, pivot });
      save("hero", picture(30, 36, [shade, 30 * padding, 0]));
      await Promise.all(pages.map(current));
    }
    return inAll(() => window.probe.held());
  };
  const first = await cycle(10);
  const second = await cycle(120);
  await each(t, async (page, i) => {
    // Not equality: PixiJS also drops, by the clock, textures that it has not drawn for a while.
    assert.ok(second[i].textures <= first[i].textures, `${first[i].textures} textures became ${second[i].textures}`);
    assert.equal(second[i].bitmaps, 0);
    assert.ok(second[i].canvases <= 2, `${second[i].canvases} canvases, for one screen and one page`);
  });
});

test("no frame, in all of this, paired one revision's pixels with another's rectangles", (t) =>
  each(t, async (page) => {
    const { frames, torn } = await page.evaluate(() => ({ frames: window.probe.frames, torn: window.probe.torn }));
    assert.ok(frames > 0);
    assert.equal(torn, 0);
  }));

test("unloading an atlas frees its pages and ends its reloading", async (t) => {
  await inAll(() => window.game.unload());
  await each(t, (page) =>
    eventually(async () => assert.equal((await page.evaluate(() => window.probe.held())).canvases, 1)),
  );
});

test("with no daemon, a game runs quietly from its files", async (t) => {
  await project.stop();
  await Promise.all(pages.map((page) => startGame(page, files, page.engine, setupOf(page.engine))));
  await each(t, async (page) => {
    await current(page);
    await runs(page, [reds[1], reds[3], reds[4]]);
    assert.deepEqual(await overlaid(page, "section"), []);
    assert.equal(await page.evaluate(() => window.probe.updates), 0);
  });
});

test("a daemon that starts after the game finds its files out of date", async (t) => {
  remove("run_2");
  save("run_6", flat(12, 12, [200, 0, 0, 255]));
  save("run_7", flat(12, 12, [220, 0, 0, 255]));
  save("hero", picture(20, 20, [70, 70, 200]));
  await project.serve();
  await each(t, async (page) => {
    await current(page);
    await runs(page, [reds[3], reds[4], 200, 220]);
  });
});

// What each kind of edit, setting and server does to one plain game.
/* global document, dispatchEvent, CanvasRenderingContext2D */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { flat, picture } from "../web/lib/art.js";
import { eventually, launch } from "../web/lib/browser.js";
import { overlaid } from "../web/lib/games.js";
import { reading, recipe, webPage } from "./lib/recipes.js";
import { configure, heroProject, play, sprite } from "./lib/stage.js";

const browser = await launch();
after(() => browser.close());

const game = { code: reading + recipe("2D canvas") };
const withFile = (url) => ({ code: `await (await fetch("${url}")).text();\n${game.code}` });
const [first, repainted, shrunk, grown] = [sprite(0), sprite(90, { hole: true }), sprite(170, { margin: 8 }), sprite(250, { margin: 2 })];

async function started(t, options, which = game) {
  const stage = await play(t, browser, which, options);
  await stage.tab.start(stage.url, first);
  return stage;
}

const notices = (tab) => overlaid(tab.page, "p").then((texts) => texts.join("\n"));

describe("frames", { concurrency: 3 }, () => {
  test("a repaint, a smaller outline and an undo are in place", async (t) => {
    const { tab, save } = await started(t);
    for (const art of [repainted, shrunk, repainted, first]) await tab.takes("in place", () => save(art), art);
    await tab.takes("reload", () => save(grown), grown);
    await tab.takes("in place", () => save(first), first);
  });

  test("without trimming, a larger outline is in place", async (t) => {
    const { tab, save } = await started(t, { settings: "trim = false" });
    await tab.takes("in place", () => save(grown), grown);
  });

  test("frames that have moved to other places and pages are drawn where they were", async (t) => {
    const prepare = (project) => project.write("art/wall.png", picture(28, 30, [9, 9, 9]));
    const { tab, project, save } = await started(t, { prepare });
    const repack = async () => {
      await project.stop();
      project.remove("packrat.lock");
      configure(project, "max_size = 32\nrotate = true\nborder = 1");
      save(repainted);
      await project.serve();
    };
    // The outputs get other names, which the game does not need to know.
    await tab.takes("in place", repack, repainted);
    assert.equal(JSON.parse(readFileSync(join(project.dir, "dist/hero/atlas.json"))).pages.length, 2);
  });

  const dataEdits = {
    "a new frame": ({ save }) => save(repainted, 3),
    "a removed frame": ({ project }) => project.remove("art/run_2.png"),
    "another size": ({ save }) => save(picture(22, 16, [1, 2, 3], { margin: 4 }), 1),
    "a pivot": ({ project }) => configure(project, '[[atlas.sprite]]\nmatch = "**"\npivot = [0.5, 1]'),
    "another speed": ({ project }) => configure(project, '[[atlas.animation]]\nmatch = "run"\nfps = 5'),
    "one of two equal frames": ({ save }) => save(repainted, 1),
  };
  for (const [name, edit] of Object.entries(dataEdits)) {
    test(`${name} reloads`, async (t) => {
      const stage = await started(t, { frames: [first, first, first] });
      await stage.tab.takes("reload", () => edit(stage), first);
    });
  }

  test("a game that loads the manifest again after the layout has changed is reloaded", async (t) => {
    const { tab, save } = await started(t);
    await tab.takes("in place", () => save(shrunk), shrunk);
    await tab.takes("reload", () => tab.page.evaluate(() => void fetch("dist/hero/atlas.json")), shrunk);
  });

  test("old art that was baked and comes back later reloads then", async (t) => {
    const bake = `
      const layer = document.createElement("canvas");
      layer.getContext("2d").fillRect(0, 0, 1, 1);
      layer.getContext("2d").drawImage(image, 0, 0);
      window.comeBack = () => document.body.append(layer);`;
    const { tab, save } = await started(t, {}, { code: game.code + bake });
    await tab.takes("in place", () => save(repainted), repainted);
    await tab.takes("reload", () => tab.page.evaluate(() => globalThis.comeBack()), repainted);
  });
});

describe("outputs", { concurrency: 3 }, () => {
  const settings = {
    "hashed names": "hashed_names = true",
    "hashed names and a slow encoding": 'hashed_names = true\ncompression = "best"',
    WebP: 'image = "webp"',
  };
  for (const [name, text] of Object.entries(settings)) {
    test(name, async (t) => {
      const { tab, save } = await started(t, { settings: text });
      await tab.takes("in place", () => save(shrunk), shrunk);
      await tab.takes("reload", () => save(grown), grown);
    });
  }

  test("a second scale", async (t) => {
    const doubled = (art) => {
      const large = flat(2 * art.width, 2 * art.height, [0, 0, 0, 0]);
      for (let i = 0; i < large.width * large.height; i++) {
        const from = 4 * (Math.floor(i / large.width / 2) * art.width + Math.floor((i % large.width) / 2));
        art.data.copy(large.data, 4 * i, from, from + 4);
      }
      return large;
    };
    const half = { code: game.code.replace("atlas.json", "atlas@0.5x.json") };
    const { tab, save } = await started(t, { settings: 'scales = [1, 0.5]\nscale_filter = "nearest"', frames: [doubled(first)] }, half);
    for (const art of [repainted, shrunk]) await tab.takes("in place", () => save(doubled(art)), art);
  });

  test("a frame that libGDX's format turns the other way", async (t) => {
    const code = `
      const text = await (await fetch("dist/hero/atlas.gdx.atlas")).text();
      if (!/rotate: ?(true|90)/.test(text)) throw new Error("the frame is not turned");
      const [x, y, width, height] = /bounds: ?(.*)/.exec(text)[1].split(",").map(Number);
      const image = Object.assign(new Image(), { src: "dist/hero/atlas.png" });
      await image.decode();
      const ctx = document.body.appendChild(document.createElement("canvas")).getContext("2d");
      ctx.translate(20 + width, 18);
      ctx.rotate(Math.PI / 2);
      ctx.drawImage(image, x, y, height, width, 0, 0, height, width);`;
    const { tab, save } = await started(t, { settings: 'formats = ["libgdx"]\nrotate = true\nmax_size = [15, 64]' }, { code });
    for (const art of [repainted, shrunk]) await tab.takes("in place", () => save(art), art);
  });

  test("a companion map", async (t) => {
    const prepare = (project) => project.write("art/run_n.png", first);
    const ofMap = { code: game.code.replace("pages[0].image", "pages[0].maps._n") };
    const { tab, project } = await started(t, { settings: 'maps = ["_n"]', frames: [sprite(44)], prepare }, ofMap);
    await tab.takes("in place", () => project.replace("art/run_n.png", repainted), repainted);
  });

  test("a compressed page reloads once it is on disk", async (t) => {
    const code = `window.size = (await (await fetch("dist/hero/atlas.bc7.ktx")).arrayBuffer()).byteLength;\n${game.code}`;
    const { tab, save } = await started(t, { settings: 'image = ["bc7", "png"]' }, { code });
    await tab.takes("reload", () => save(repainted), repainted);
  });

  test("a group's file reloads only if the game loaded it", async (t) => {
    const prepare = (project) => ["one", "two"].forEach((name) => project.write(`levels/${name}.txt`, name));
    const { tab, project, save } = await started(t, { settings: '[[files]]\nroot = "levels"', prepare }, withFile("dist/levels/one.txt"));
    const editOther = async () => {
      project.replace("levels/two.txt", "other");
      await eventually(() => assert.equal(readFileSync(join(project.dir, "dist/levels/two.txt"), "utf8"), "other"));
      save(repainted);
    };
    await tab.takes("in place", editOther, repainted);
    await tab.takes("reload", () => project.replace("levels/one.txt", "longer"), repainted);
  });
});

describe("servers and daemons", { concurrency: 3 }, () => {
  test("the overlay tells of a daemon that has gone, and what was saved meanwhile arrives with the next", async (t) => {
    const { tab, project, save } = await started(t);
    await project.stop();
    await eventually(async () => assert.match(await notices(tab), /daemon/));
    save(shrunk);
    await tab.takes("in place", () => project.serve(), shrunk);
    assert.equal(await notices(tab), "");
  });

  test("a save while the page loads arrives", async (t) => {
    let pending = true;
    const before = async (path, bytes) => {
      if (!path.endsWith("atlas.png") || !pending) return;
      pending = false;
      stage.save(repainted);
      await eventually(() => assert.notDeepEqual(readFileSync(join(stage.project.dir, path)), bytes));
    };
    const stage = await play(t, browser, game, { before });
    await stage.tab.start(stage.url, repainted);
    assert.equal(stage.tab.loads, 2);
  });

  test("a page from an origin that does not let it be read reloads", async (t) => {
    const abroad = { code: game.code.replace("src: page", 'src: new URL(page, location.href.replace("127.0.0.1", "localhost"))') };
    const { tab, save } = await started(t, {}, abroad);
    await tab.takes("reload", () => save(repainted), repainted);
  });

  test("a browser's cache brings no old art back", async (t) => {
    const { tab, save } = await started(t, { caching: "max-age=3600" });
    await tab.takes("reload", () => save(grown), grown);
    await tab.takes("in place", () => save(repainted), repainted);
    await tab.page.reload();
    await tab.shows(repainted);
  });

  test("the reload waits for a server that is behind, and says so", async (t) => {
    let copies = new Map();
    const before = (path, bytes) => (path.endsWith(".toml") ? false : (copies?.get(path) ?? void copies?.set(path, bytes)));
    const { tab, save } = await started(t, { before });
    const catchUpLate = async () => {
      save(grown);
      await eventually(async () => assert.match(await notices(tab), /does not have the newest dist\/hero\/atlas/));
      copies = undefined;
    };
    await tab.takes("reload", catchUpLate, grown);
  });

  test("a game that gets old files at every start is not reloaded for ever", async (t) => {
    let old;
    const before = (path) => (path.endsWith("atlas.png") && old.due ? ((old.due = false), old.bytes) : void (old.due ||= path.endsWith(".html")));
    const { tab, url, project, save } = await play(t, browser, game, { before, caching: "max-age=0" });
    old = { bytes: readFileSync(join(project.dir, "dist/hero/atlas.png")) };
    save(repainted);
    await project.run("build");
    await tab.page.goto(url);
    await eventually(async () => assert.match(await notices(tab), /Reloading has not helped/));
    assert.equal(tab.loads, 3);
  });

  test("an error shows over the last art, and a game whose atlas never built starts once it does", async (t) => {
    const { tab, url, project, save } = await play(t, browser, game);
    await project.stop();
    for (const output of ["atlas.json", "atlas.png"]) project.remove(`dist/hero/${output}`);
    save("no picture");
    await project.serve();
    await tab.page.goto(url);
    await eventually(async () => assert.match(await notices(tab), /run\.png/));
    await tab.takes("reload", () => save(repainted), repainted);
    save("no picture");
    await eventually(async () => assert.match(await notices(tab), /run\.png/));
    await tab.takes("in place", () => save(first), first);
    assert.equal(await notices(tab), "");
  });

  test("another project's saves do not reach the game, although its atlas has the same names", async (t) => {
    const { tab, url, project } = await play(t, browser, game);
    const other = heroProject(t, "", [sprite(33)]);
    await other.serve();
    project.write("index.html", webPage(game, other.url));
    await tab.page.goto(url);
    other.replace("art/run.png", repainted);
    await other.run("build");
    await eventually(async () => assert.match(await notices(tab), /serves another project/));
    await tab.shows(first);
    assert.deepEqual(tab.events, ["load"]);
  });

  test("it keeps none of the game's pictures, canvases and textures alive", async (t) => {
    const litter = `
      const gl = new OffscreenCanvas(1, 1).getContext("webgl");
      window.litter = await (async () => {
        const file = await (await fetch(page)).blob();
        const [bitmap, canvas, texture] = [await createImageBitmap(file), document.createElement("canvas"), gl.createTexture()];
        canvas.getContext("2d").drawImage(bitmap, 0, 0);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
        gl.bindTexture(gl.TEXTURE_2D, null);
        return Object.entries({ file, bitmap, canvas, texture }).map(([name, made]) => [name, new WeakRef(made)]);
      })();`;
    const { tab, save } = await started(t, {}, { code: game.code + litter });
    await tab.takes("in place", () => save(repainted), repainted);
    await eventually(async () => {
      await tab.page.requestGC();
      assert.deepEqual(await tab.page.evaluate(() => globalThis.litter.flatMap(([name, made]) => (made.deref() ? name : []))), []);
    });
  });

  test("it stands back for an adapter, and leaves the browser as it was", async (t) => {
    const { tab, project, save } = await started(t);
    const isHooked = () => tab.page.evaluate(() => !String(CanvasRenderingContext2D.prototype.drawImage).includes("[native code]"));
    assert.equal(await isHooked(), true);
    await tab.page.evaluate(async (daemon) => {
      const { hotReload, loadAtlas } = await import(new URL("/client/packrat.js", daemon).href);
      hotReload(await loadAtlas(new URL("dist/hero/atlas.json", document.URL)), { onUpdate: () => dispatchEvent(new Event("packrat:current")) });
    }, project.url);
    assert.equal(await isHooked(), false);
    tab.events = [];
    save(grown);
    await eventually(() => assert.ok(tab.events.length > 0));
    await eventually(async () => assert.equal((await project.status()).clients, 1));
    await tab.shows(first);
    assert.equal(tab.loads, 0);
  });
});

// Generated fonts in running games, compared with the browser's own text.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { compose, difference, flat, picture } from "./lib/art.js";
import { eventually, launch, openPage } from "./lib/browser.js";
import { drawn, engines, following, inEach, oldPhasers, startGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";
import { dejaVu, typeset } from "./lib/type.js";

const named = (name) => engines.find((engine) => engine.name === name);
const withSheet = (engine) => ({ ...engine, shared: true });
const sharing = engines.map(withSheet);
const alone = ["PixiJS", "Phaser 4"].map((name) => ({ ...named(name), name: `${name}, with no sheet` }));
const screen = { width: 200, height: 104 };
const dot = flat(8, 8, [200, 0, 0, 255]);
/** Two rasterisers differ by this much at an edge. A glyph that is one pixel off differs by about 200. */
const tolerance = 40;
let project, files, browser, tabs, pages, typesetter, file, text;

/** A font that takes most of a page. */
const crowded = 'max_size = 256\n[[atlas.font]]\nname = "banner"\nsource = "banner.ttf"\nsize = 40';

const indexes = ["pixi", "phaser"].map((format) => `[[index]]\nformat = "${format}"\nfile = "dist/${format}.json"\n`).join("");

function configure(atlas, font, root = 'root = "art"') {
  const fontTable = `[[atlas.font]]\nname = "body"\nsource = "body.ttf"\nchars_from = "text/*.json"\n${font}`;
  project.replace("packrat.toml", `${indexes}[[atlas]]\nname = "ui"\n${root}\nformats = ["packrat", "pixi", "phaser"]\n${atlas}\n${fontTable}`);
}

const manifest = (suffix = "") => JSON.parse(readFileSync(join(project.dir, `dist/ui/atlas${suffix}.json`)));
const built = (check, suffix) => eventually(() => assert.ok(check(manifest(suffix))));
const inAll = (action, value) => Promise.all(pages.map((page) => page.evaluate(([name, arg]) => window.game[name]?.(arg), [action, value])));
const say = (words) => inAll("say", (text = words));
const translate = (words) => project.replace("text/all.json", JSON.stringify({ words }));

async function play(games, setup) {
  pages = await Promise.all(games.map((game, i) => startGame(tabs[i], files, game, { game: "text", engine: game.game, ...screen, ...setup })));
}

/** Returns the screen that a game should show. PixiJS puts the baseline at the bottom of the line. */
async function wanted({ game, shared }, { size, lineHeight, base }, { zoom = 1, ...area } = screen) {
  const baseline = 4 + zoom * (game === "pixi" ? lineHeight : base);
  const art = await typeset(typesetter, { file, text, size, zoom, left: 4, baseline, lineHeight, ...area });
  return compose(area.width, area.height, [{ art, left: 0, top: 0 }, ...(shared ? [{ art: dot, left: area.width - 8, top: 0 }] : [])]);
}

async function allShowText(t, suffix) {
  const font = manifest(suffix).fonts.at(-1);
  const screens = new Map();
  await inEach(t, pages, async (page) => {
    const kind = [page.engine.game === "pixi", page.engine.shared].join();
    if (!screens.has(kind)) screens.set(kind, wanted(page.engine, font));
    const want = await screens.get(kind);
    await eventually(async () => assert.equal(difference(await drawn(page, want), want, tolerance), ""));
  });
}

before(async () => {
  project = new Project();
  configure("max_size = 256", "size = 20");
  project.write("art/dot.png", dot);
  project.write("body.ttf", (file = dejaVu("Sans")));
  translate("");
  await project.run("build");
  files = await serveFiles(project.dir);
  browser = await launch();
  [typesetter, ...tabs] = await Promise.all([0, ...sharing, ...alone].map(() => openPage(browser)));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

test("text is drawn from the files, with kerning", async (t) => {
  // The daemon is away at first, so nothing that a reload would mend goes unseen.
  await project.serve();
  await project.stop();
  await play([...sharing, ...alone], { url: project.url, file: "body.fnt", size: 20 });
  await say("AVATAR To,\nWavy jig 17");
  await allShowText(t);
});

async function takesOneDrawCall(page) {
  assert.ok(await page.evaluate(() => window.game.sharesTexture()));
  assert.equal(await page.evaluate(() => window.game.countDrawCalls()), 1);
}

const batching = () => pages.filter(({ engine }) => engine.gpu && engine.shared);

test("text and a sprite take one texture and one draw call", (t) => inEach(t, batching(), takesOneDrawCall));

test("text on the screen gains the glyphs of a saved translation", async (t) => {
  await project.serve();
  await Promise.all(pages.map(following));
  await say("AVÄ Ждём\nΩμέγα Tö");
  const widths = await inAll("width");
  translate(text);
  await allShowText(t);
  const grown = await inAll("width");
  assert.deepEqual(pages.filter((_, i) => grown[i] <= widths[i]).map(({ engine }) => engine.name), []);
  await inEach(t, batching(), takesOneDrawCall);
});

test("text that is set after its glyphs have come", async (t) => {
  translate("Żółć Ñandú");
  await built(({ fonts }) => fonts.at(-1).glyphs.some(({ id }) => id === "Ż".codePointAt(0)));
  await say("AVATAR");
  await allShowText(t);
  await say("Żółć Ñandú");
  await allShowText(t);
});

test("text stays right when a page grows, and when its glyphs go to a new page", async (t) => {
  const { width, height } = manifest().pages[0];
  project.replace("art/wall.png", picture(120, 120, [0, 90, 0]));
  await built(({ pages: [page] }) => page.width > width || page.height > height);
  await allShowText(t);

  await project.stop();
  project.write("banner.ttf", file);
  configure(crowded, "size = 20");
  await project.run("build", "--repack");
  assert.equal(manifest().fonts.at(-1).glyphs.at(-1).page, 1);
  await project.serve();
  // Only a later revision has the last letter.
  await say("AVATAR Żółć ß");
  translate(text);
  await allShowText(t);
});

test("text takes another font file, and another size", async (t) => {
  const before = JSON.stringify(manifest().fonts);
  project.replace("body.ttf", (file = dejaVu("Serif-Bold")));
  await built(({ fonts }) => JSON.stringify(fonts) !== before);
  await allShowText(t);
  await inAll("resize", 14);
  configure(crowded, "size = 14");
  await built(({ fonts }) => fonts.at(-1).size === 14);
  await allShowText(t);
});

// These versions misapply kerning, so the text has none.
test("early versions of Phaser 3 follow", async (t) => {
  await play(oldPhasers.map(withSheet), { url: project.url });
  await say("1234 ¾ Ю");
  translate(text);
  await allShowText(t);
});

test("a font at twice the scale is drawn, and follows", async (t) => {
  await project.stop();
  project.remove("art/wall.png");
  configure("scales = [1, 2]", "size = 14");
  await project.run("build", "--repack");
  const games = [...sharing, ...alone].filter(({ name }) => /^(canvas|PixiJS|Phaser 4)/.test(name));
  const configured = { ...withSheet(named("PixiJS")), name: "PixiJS with configureAssets", configured: true };
  await play([configured, ...games], { url: project.url, suffix: "@2x", size: 28 });
  await say("AVATAR\nTo jig");
  await allShowText(t, "@2x");
  await takesOneDrawCall(pages[0]);
  await project.serve();
  await say("AVATAR\nЖдём");
  translate(text);
  await allShowText(t, "@2x");
});

/** Builds with the daemon stopped, shows text from the files, and then a translation. */
async function drawsAndFollows(t, games, setup, whileAway) {
  await project.run("build", "--repack");
  await play(games, { url: project.url, size: 20, ...setup });
  await say("AVATAR To");
  await allShowText(t);
  await whileAway?.();
  await project.serve();
  await say("AVÅ ж");
  translate(text);
  await allShowText(t);
}

test("an atlas of fonts alone follows", async (t) => {
  await project.stop();
  project.write("body.ttf", (file = dejaVu("Sans")));
  configure("", "size = 20", "");
  await drawsAndFollows(t, [named("canvas"), ...alone]);
});

test("a font that Phaser loads through an index shares its atlas's hashed page", async (t) => {
  await project.stop();
  translate("");
  configure("hashed_names = true", "size = 20");
  await drawsAndFollows(t, [withSheet(named("Phaser 4"))], { indexed: true }, () => takesOneDrawCall(pages[0]));
});

test("a font that PixiJS gets before its sheet, in one bundle, shares a premultiplied page", async (t) => {
  await project.stop();
  translate("");
  configure('hashed_names = true\nalpha = "premultiply"\nimage = ["webp", "png"]', "size = 20");
  const fontArrived = tabs[0].waitForResponse(/\.xml$/);
  await tabs[0].route(/atlas\.pixi/, (route) => fontArrived.then(() => route.continue()));
  t.after(() => tabs[0].unrouteAll());
  await drawsAndFollows(t, [withSheet(named("PixiJS"))], { indexed: true, configured: true }, () => takesOneDrawCall(pages[0]));
});

test("PixiJS draws a font beside sprites of twice the density", async (t) => {
  await project.stop();
  configure("density = 2", "size = 14");
  project.write("art/dot.png", flat(16, 16, [200, 0, 0, 255]));
  await project.run("build", "--repack");
  await play([withSheet(named("PixiJS"))], { url: project.url, size: manifest().fonts[0].size });
  await say("AVATAR");
  await allShowText(t);
  project.write("art/dot.png", dot);
});

test("PixiJS keeps an MSDF font sharp at eight times its size, and follows", async () => {
  await project.stop();
  configure("", 'size = 32\nfield = "msdf"');
  await project.run("build", "--repack");
  const area = { width: 640, height: 384 };
  await play([withSheet(named("PixiJS"))], { url: project.url, size: 256, ...area });
  const isSharp = async () => {
    const want = await wanted(pages[0].engine, manifest().fonts.at(-1), { zoom: 8, ...area });
    await eventually(async () => {
      const got = await drawn(pages[0], want);
      // No pixel may have changed sides, and hardly any beside the outlines may be grey.
      assert.equal(difference(got, want, 210), "");
      const greys = ({ data }) => data.filter((value, i) => i % 4 === 1 && value > 64 && value < 224).length;
      assert.ok(greys(got) < 1.5 * greys(want));
    });
  };
  await say("AVk4");
  await isSharp();
  await project.serve();
  await say("Щ¥𐌔");
  translate(text);
  await isSharp();
  assert.deepEqual(pages[0].complaints, []);
});

// Games that load everything through an index: awkward names, the guide's recipes, fonts, and files that name pictures.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { picture, silence } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { drawn, inEach, openGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";
import { dejaVu } from "./lib/type.js";

const guide = readFileSync(new URL("../../docs/guides/other-files.md", import.meta.url), "utf8");
const recipe = (program) => [...guide.matchAll(/```toml\n(.*?)```/gs)].find(([, toml]) => toml.includes(`run = ["${program}"`))[1];

const config = `
${recipe("ffmpeg")}
${recipe("fonttools")}
[[files]]
root = "raw/odd"
hashed_names = true
[[files]]
root = "raw/named"
image = ["webp", "png"]
scales = [1, 0.5]
hashed_names = true
[[atlas]]
name = "things"
root = "art"
out = "dist/sheet #1"
formats = ["pixi", "phaser"]
image = ["webp", "png"]
scales = [1, 0.5]
font = [{ name = "body", source = "type.ttf", size = 40 }, { name = "title", source = "type.ttf", size = 16, field = "msdf" }]
[[index]]
format = "pixi"
file = "dist/pixi.json"
[[index]]
format = "phaser"
file = "dist/phaser.json"
`;

const oddNames = ["level #1.png", "100%25 what?.png", "{a,b} (c+d).png", "größe 大.png"];
const sound = "sounds/hit #1.ogg";
const coin = { frame: { x: 4, y: 0, w: 12, h: 8 }, sourceSize: { w: 12, h: 8 }, spriteSourceSize: { x: 0, y: 0, w: 12, h: 8 } };
const documents = {
  "coins.json": JSON.stringify({ frames: { coin }, meta: { image: "gold.png", size: { w: 16, h: 16 }, scale: "1" } }),
  "level.json": JSON.stringify({
    ...{ type: "map", orientation: "orthogonal", width: 2, height: 1, tilewidth: 8, tileheight: 8 },
    layers: [{ type: "tilelayer", name: "ground", width: 2, height: 1, x: 0, y: 0, data: [1, 2] }],
    tilesets: [{ firstgid: 1, name: "tiles", image: "tiles.png", imagewidth: 16, imageheight: 16, tilewidth: 8, tileheight: 8, margin: 0, spacing: 0 }],
  }),
  "score.fnt": `<font><info face="score" size="8"/><common lineHeight="8" base="8" scaleW="16" scaleH="16" pages="1"/>
    <pages><page id="0" file="digits.png"/></pages>
    <chars count="1"><char id="65" x="0" y="0" width="6" height="8" xoffset="0" yoffset="0" xadvance="6" page="0"/></chars></font>`,
};

const games = [
  { name: "PixiJS", engine: "pixi", resolution: 1 },
  { name: "PixiJS at half size, with no Ogg", engine: "pixi", resolution: 0.5, unplayable: "og" },
  { name: "Phaser 3, with no Ogg", engine: "phaser", version: 3, unplayable: "og" },
  { name: "Phaser 4", engine: "phaser", version: 4 },
];
let project, files, browser, pages;

const ask = (page, question, argument) => page.evaluate(([question, argument]) => window.game[question](argument), [question, argument]);
const fetched = (page, pattern) => page.requested.filter((url) => url.includes("/project/") && pattern.test(url));
const of = (engine) => pages.filter((page) => page.engine.engine === engine);

before(async () => {
  project = new Project();
  project.write("packrat.toml", config);
  project.write("art/hero.png", picture(16, 16, [90, 90, 0]));
  project.write("type.ttf", dejaVu("SansMono"));
  project.write("raw/fonts/o'neil mono.ttf", dejaVu("SansMono"));
  project.write("raw/audio/hit #1.wav", silence(1));
  for (const [i, name] of [...oddNames, "dense@2x.png"].entries()) project.write(`raw/odd/${name}`, picture(8 + 2 * i, 8, [9, 9, 9]));
  for (const name of ["gold", "tiles", "digits"]) project.write(`raw/named/${name}.png`, picture(16, 16, [name.length, 0, 0]));
  for (const [name, text] of Object.entries(documents)) project.write(`raw/named/${name}`, text);
  await project.run("build");
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await launch();
  pages = await Promise.all(games.map((game) => openGame(browser, files, game, { game: "indexed", width: 64, height: 64, url: project.url })));
  await eventually(async () => assert.equal((await project.status()).clients, pages.length));
});

after(async () => {
  await browser?.close();
  files?.close();
  await project?.close();
});

test("a file is found by its plain name, whatever that would mean in a URL", async (t) => {
  await inEach(t, pages, async (page) => {
    for (const [i, name] of oddNames.entries()) assert.equal(await ask(page, "widthOf", `odd/${name}`), 8 + 2 * i, name);
    assert.equal(await ask(page, "widthOf", "odd/dense@2x.png"), page.engine.engine === "pixi" ? 8 : 16);
  });
});

test("a game loads the one encoding of a sound that it can play", async (t) => {
  await inEach(t, pages, async (page) => {
    assert.deepEqual(fetched(page, /sounds/).map((url) => url.slice(-3)), [page.engine.unplayable ? "m4a" : "ogg"]);
    assert.equal(Math.round(await ask(page, "secondsOf", sound)), 1);
  });
});

test("a WOFF2 font has the family of its plain name", async (t) => {
  await inEach(t, of("pixi"), async (page) => {
    const widths = await page.evaluate(() => {
      const ctx = new OffscreenCanvas(1, 1).getContext("2d");
      return [...document.fonts].map((face) => {
        ctx.font = `100px "O'neil Mono", serif`;
        return [face.family.replace(/^"|"$/g, ""), Math.round(ctx.measureText("i").width)];
      });
    });
    assert.deepEqual(widths, [["O'neil Mono", 60]]);
  });
});

test("a game draws text by the name of an atlas's font, from the page of the sprites", async (t) => {
  await inEach(t, pages, async (page) => {
    const { data } = await drawn(page, { width: 32, height: 48 });
    const ink = data.reduce((sum, value, i) => sum + (i % 4 === 0 ? (value - 0x20) / (255 - 0x20) : 0), 0);
    assert.ok(ink > 240 && ink < 300, `an H of 40 pixels covers ${ink}`);
    // At another scale PixiJS would misread the glyphs from the texture of the sheet.
    assert.equal(await ask(page, "fontsShareThePage"), page.engine.resolution !== 0.5);
    if (page.engine.engine === "pixi") assert.ok(await ask(page, "hasDistanceField"));
  });
});

test("PixiJS picks one variant of a sheet, and loads only its page", async (t) => {
  await inEach(t, of("pixi"), async (page) => {
    const sheet = await ask(page, "sheet");
    assert.equal(sheet.width, 12);
    assert.match(sheet.page, page.engine.resolution === 1 ? /gold\.\w+\.webp$/ : /gold@0\.5x\.\w+\.webp$/);
    assert.equal(new Set(fetched(page, /gold/)).size, 1);
    assert.ok(await ask(page, "widthOf", "named/tiles.png"));
  });
});

test("Phaser loads a map, a sheet and a bitmap font as what they are", async (t) => {
  await inEach(t, of("phaser"), async (page) => {
    assert.deepEqual(await ask(page, "map", "named/level.json"), [2, 2]);
    assert.deepEqual(await ask(page, "sheet"), { width: 12 });
    assert.equal(await ask(page, "textWidth", "named/score"), 12);
  });
});

test("a saved sound and a saved picture reach the game", async (t) => {
  project.replace("raw/audio/hit #1.wav", silence(2));
  for (const name of oddNames) project.replace(`raw/odd/${name}`, picture(30, 8, [9, 9, 9]));
  await inEach(t, pages, async (page) => {
    await eventually(async () => assert.equal(Math.round(await ask(page, "secondsOf", sound)), 2));
    for (const name of oddNames) await eventually(async () => assert.equal(await ask(page, "widthOf", `odd/${name}`), 30, name));
  });
});

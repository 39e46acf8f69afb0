// What artists do in the viewer: edit, compare, look at variants and files, and find what takes the space.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { flat, picture } from "../web/lib/art.js";
import { eventually } from "../web/lib/browser.js";
import { withSlice } from "./aseprite.js";
import { plainProject, view } from "./session.js";

const [red, green, blue] = [0xff0000, 0x00ff00, 0x0000ff];
const block = (colour, width = 16, height = width) => flat(width, height, [colour >> 16, (colour >> 8) & 255, colour & 255, 255]);
const absent = ({ count }) => count === 0;

/** Drags over the editor's picture, which `art` bounds, between two points given in fractions of it. */
async function drag(page, art, from, to) {
  const { x, y } = await page.locator("#edit-art").boundingBox();
  const at = ([u, v]) => [x + art.left + u * (art.right - art.left), y + art.top + v * (art.bottom - art.top)];
  await page.mouse.move(...at(from));
  await page.mouse.down();
  await page.mouse.move(...at(to), { steps: 2 });
  await page.mouse.up();
}

test("a dragged pivot moves the animation, and its rule gives the same pivot", async (t) => {
  const files = { "art/a/x/run [a]_1.png": block(red), "art/a/x/run [a]_2.png": block(green), "art/a/y/x/run [a]_1.png": block(blue) };
  const { project, page, says, shows, press } = await view(t, plainProject(files, '[[atlas.sprite]]\nmatch = "x"\npivot = [0.5, 0.5]'));
  await press(".");
  await says("#facts code", "art/a/x/run [a]_1.png");
  await press("e");
  const art = await shows("#edit-art", red);
  const centred = await shows("#edit-preview", green);
  await drag(page, art, [0.5, 0.5], [0.25, 1]);
  await says("#rule", /\npivot = \[0\.25, 1\]\n$/);
  await shows("#edit-preview", green, ({ count, top, left }) => count > 0 && top < centred.top && left > centred.left);

  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await page.locator("#copy").click();
  await says("#copy", "Copied");
  appendFileSync(join(project.dir, "packrat.toml"), await page.evaluate(() => window.copied));
  await press("Escape");
  await says("#change span", "2 frames changed");
  await says("#facts", /Pivot0\.25, 1 \(4, 16 px\)/);
  await says("#warnings", []);
});

test("dragged guides stretch the panel, and their rule is in source pixels at any scale", async (t) => {
  const panel = block(blue);
  for (let y = 0; y < 16; y++) for (let x = 0; x < 6; x++) panel.data.set([255, 0, 0, 255], 4 * (16 * y + x));
  const { project, page, says, shows, press } = await view(t, plainProject({ "art/a/panel.png": panel, "art/b/dot.png": block(red) }, 'scales = [2]\nscale_filter = "nearest"'));
  await press(".", "e");
  await page.locator("#mode-nine-slice").click();
  await says("#rule", /nine_slice = \[4, 4, 4, 4\]/);
  const art = { ...(await shows("#edit-art", red)), right: (await shows("#edit-art", blue)).right };
  const smeared = await shows("#edit-preview", red);
  await drag(page, art, [0.25, 0.5], [6 / 16, 0.5]);
  await shows("#edit-preview", red, ({ count }) => count > 0 && count < smeared.count / 2);
  // A save elsewhere must not take the panel away.
  project.write("art/b/dot.png", block(green));
  await says(".atlas .badge", "1 changed");
  await page.locator("#edit-top").fill("99");
  await says("#rule", '[[atlas.sprite]]\nmatch = "panel.png"\nnine_slice = [6, 11, 4, 4]\n');

  appendFileSync(join(project.dir, "packrat.toml"), await page.locator("#rule").textContent());
  await press("Escape");
  await says("#facts", /Nine-slice12, 22, 8, 8/);
});

test("a sprite flips between before and after a save", async (t) => {
  const { project, says, shows, press } = await view(t, plainProject({ "art/a/box.png": block(red), "art/a/lid.png": block(blue) }));
  project.write("art/a/box.png", block(green, 16, 8));
  await says("#frames .badge", "changed");
  await says("#facts", /Size16 × 8/);
  await press("v");
  await says("#compare-caption", "Before the save · 16 × 16");
  const before = await shows("#compare-art", red);
  await press("Space");
  const after = await shows("#compare-art", green);
  assert.deepEqual([after.left, after.top, 2 * after.count], [before.left, before.top, before.count]);
  await press("Space");
  await shows("#compare-art", green, absent);
  await press("-");
  await shows("#compare-art", red, ({ count }) => count > 0 && count < before.count);
});

test("a sprite flips between its source and each encoding, with bytes and fidelity", async (t) => {
  const art = picture(48, 48, [200, 0, 0], { margin: 0 });
  const encodings = { ktx: ["astc", "bc7", "webp-lossy", "png8"], ktx2: ["bc7", "png"], "ktx2-zstd": ["bc7", "png"] };
  const table = ([name, list]) => `[[atlas]]\nname = "${name}"\nroot = "art"\ncontainer = "${name}"\nhashed_names = true\nimage = ${JSON.stringify(list)}\n`;
  const files = { "art/wash.png": art, "packrat.toml": Object.entries(encodings).map(table).join("") };
  const { project, page, says, press } = await view(t, plainProject(files));
  for (const [name, list] of Object.entries(encodings)) {
    await says("#summary", /as textures/);
    await says("#atlas-name", name);
    await press(".", "v");
    await says("#versions b", ["Source", ...list]);
    const { atlases } = await (await fetch(`${project.url}/inspect`)).json();
    for (const { encoding, psnr } of atlases.find((report) => report.name === name).encodings) {
      await page.locator(`#versions [data-key="${encoding}"]`).click();
      await says("#versions [aria-pressed=true] small", psnr ? /^[\d.,]+ (Ki)?B · [\d.]+ dB$/ : /B · exact$/);
      await says("#compare-caption", psnr ? /this frame: [\d.]+ dB$/ : /this frame: exact$/);
      // The atlas is this one frame, so the browser must measure what the daemon did.
      const measured = /([\d.]+) dB/.exec(await page.locator("#compare-caption").textContent())?.[1];
      if (psnr) assert.ok(Math.abs(measured - psnr) < 1, `${encoding}: ${measured} dB here, and ${psnr} dB in the daemon`);
    }
    await press("Space");
    await says("#compare-caption", "Source · 48 × 48");
    await press("Escape", "]");
  }
});

test("every scale, companion map, slice and group of files shows, and follows saves", async (t) => {
  const files = {
    "art/a/box.png": block(red),
    "art/a/box_n.png": block(blue),
    "art/a/hero.aseprite": withSlice(block(0x808000), "hitbox", [2, 4, 8, 6]),
    "data/level.json": '{"walls": 3}',
    "data/sky.png": block(0x00fffe),
  };
  const settings = 'scales = [1, 0.5]\nmaps = ["_n"]\n[[files]]\nname = "levels"\nroot = "data"';
  const { project, page, says, shows, draws, press } = await view(t, plainProject(files, settings), { hash: "#atlas=a&frame=hero" });
  await says("#facts", /Slicehitbox: 8 × 6 at 2, 4/);
  await shows("#still", 0xffc145);
  await page.locator("#scale").selectOption("0.5");
  await says("#facts", /Size8 × 8.*atlas@0\.5x\.png/);
  await page.locator("#map").selectOption("_n");
  await draws(blue);
  await draws(red, absent);
  project.write("art/a/box_n.png", block(green));
  await draws(green);
  await page.waitForURL(/scale=0\.5&map=_n/);
  await page.reload();
  await draws(green);

  await page.locator("#groups button").click();
  await says("#files [role=option]", ["level.json", "sky.png"]);
  await says("#file-caption", "level.json · 12 B");
  project.write("data/level.json", '{"walls": 4}');
  await says("#file-preview", '{"walls": 4}');
  await page.locator("#files").focus();
  await press("ArrowDown");
  await shows("#file-preview", 0x00fffe);
});

test("space is told by folder, with the duplicates across atlases", async (t) => {
  const twin = picture(20, 10, [9, 0, 0], { margin: 0 });
  const nearly = picture(20, 10, [9, 0, 0], { margin: 0 });
  nearly.data[0]++;
  const files = { "art/a/big/wall.png": block(red, 32), "art/a/small/sign.png": twin, "art/b/post.png": twin, "art/c/other.png": nearly };
  // The page of b is too narrow for its twin to lie upright.
  const tables = ["a", "b", "c"].map((name) => `[[atlas]]\nroot = "art/${name}"\n${name === "b" ? "rotate = true\nmax_size = [12, 32]\n" : ""}`);
  const { project, page, says, press } = await view(t, plainProject({ ...files, "packrat.toml": tables.join("") }));
  await press("u");
  const row = (name) => page.locator("#folders .figures", { has: page.getByText(name, { exact: true }) }).first().locator("span").allTextContents();
  await eventually(async () => assert.match((await row("big")).join("|"), /^big\|1\|\d+ B\|4 KiB$/));
  assert.match((await row("a")).join("|"), /^a\|2\|\d+ B\|4\.8 KiB$/);
  await says("#duplicates a", ["a: small/sign", "b: post"]);
  await says("#duplicate-count", "1 picture · 800 B of textures to spare");

  project.write("art/c/other.png", twin);
  await says("#duplicates a", ["a: small/sign", "b: post", "c: other"]);
  await page.getByText("b: post").click();
  await says("#facts", /art\/b\/post\.png.*rotated/);
});

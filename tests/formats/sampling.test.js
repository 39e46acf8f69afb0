// A frame looks as its loose picture does, at fractional scales and positions. Each engine draws one scene in four panels.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { inPage } from "./lib/chromium.js";
import { install, lua, read, underXvfb } from "./lib/desktop.js";
import { run, scratch, write } from "./lib/project.js";

const options = { timeout: 300_000 };
const side = 300;

/** The first panel is drawn from loose files, and each other from an atlas with these settings. */
const panels = { art: "", usual: "", bare: `extrude = 0\nalpha = "clear"`, margin: "trim_margin = 1" };

const within = (radius, x, y) => radius - Math.hypot(x - 11.5, y - 11.5);
const unit = (value) => Math.min(Math.max(value, 0), 1);

/** Each has its colour under transparent pixels too, as a loose file needs. `kept` is what trimming leaves: left, top, right, bottom. */
const art = {
  tile: { size: [12, 12], kept: [0, 0, 12, 12], pixel: (x, y) => [200 + 4 * x, 230 - 3 * y, 120, 255] },
  water: { size: [12, 12], kept: [0, 0, 12, 12], pixel: (x) => [60, 160 + 5 * x, 255, 160] },
  ledge: { size: [12, 12], kept: [0, 5, 12, 12], pixel: (_, y) => [250, 180, 90, y < 5 ? 0 : 255] },
  pole: { size: [6, 60], kept: [0, 0, 4, 60], pixel: (x) => [150, 255, 170, x < 4 ? 255 : 0] },
  hoop: { size: [24, 24], kept: [3, 3, 21, 21], pixel: (x, y) => [255, 255, 255, 255 * unit(Math.min(within(9.3, x, y), -within(5, x, y)))] },
  glow: { size: [24, 24], kept: [2, 2, 22, 22], pixel: (x, y) => [255, 240, 150, 255 * unit(within(10, x, y) / 8)] },
};

const row = (key, count, x, y, scale) => Array.from({ length: count }, (_, i) => ({ key, x: x + i * art[key].size[0] * scale, y, scale }));

const scene = [
  ...row("ledge", 7, 5.3, 4.2, 3.37),
  ...[0, 1].flatMap((line) => row("tile", 7, 5.3, 4.2 + (1 + line) * 12 * 3.37, 3.37)),
  ...row("tile", 20, 5.6, 131.3, 0.83),
  ...row("water", 9, 5.7, 146.4, 1.71),
  { key: "pole", x: 270.3, y: 130.6, scale: 2.63 },
  { key: "hoop", x: 4.4, y: 175.3, scale: 4.71 },
  { key: "hoop", x: 120.7, y: 175.2, scale: 0.77 },
  { key: "glow", x: 140.2, y: 175.6, scale: 4.71 },
];

const board = {
  width: 4 * side, height: side, background: [96, 112, 144],
  cells: Object.keys(panels).flatMap((panel, i) => scene.map((item) => ({ ...item, panel, x: item.x + i * side }))),
};

async function build(format) {
  const dir = fs.mkdtempSync(path.join(scratch, "sampling-"));
  for (const [key, { size: [width, height], pixel }] of Object.entries(art)) {
    const png = new PNG({ width, height });
    for (let i = 0; i < width * height; i++) png.data.set(pixel(i % width, Math.floor(i / width)).map(Math.round), 4 * i);
    write(path.join(dir, "art", `${key}.png`), PNG.sync.write(png));
  }
  // The pole fits only when it is turned. Without a border, the page's edge would do the ring's work.
  const shared = `[defaults]\nroot = "art"\nformats = ["${format}"]\nfilter = "linear"\nprefix = "{atlas}/"\nrotate = true\nmax_size = [128, 48]\nborder = 1\n`;
  const tables = Object.entries(panels).slice(1).map(([name, settings]) => `[[atlas]]\nname = "${name}"\n${settings}\n`);
  write(path.join(dir, "packrat.toml"), shared + tables.join(""));
  await run(process.env.PACKRAT, ["-C", dir, "build"]);
  return { dir };
}

/** Reports whether a pixel lies in the half texel past a trimmed edge. A loose picture fades out there, and a frame's quad has ended. */
function isCutByQuad(column, line) {
  return scene.some(({ key, x, y, scale }) => {
    const [left, top, right, bottom] = art[key].kept;
    const [u, v] = [(column + 0.5 - x) / scale, (line + 0.5 - y) / scale];
    const isIn = (grown) => u > left - grown && u < right + grown && v > top - grown && v < bottom + grown;
    const isOnSource = u > 0 && v > 0 && u < art[key].size[0] && v < art[key].size[1];
    return isOnSource && isIn(0.52) && !isIn(0);
  });
}

function assertLooksLoose(t, png) {
  if (process.env.KEEP) write(path.join(process.env.KEEP, `${t.name.replace(/\W+/g, "-")}.png`), png);
  const { width, data } = PNG.sync.read(png);
  const worst = (panel, counts) => {
    const shift = 4 * side * Object.keys(panels).indexOf(panel);
    let most = 0;
    for (let i = 0; i < side * side; i++) {
      const [x, y] = [i % side, Math.floor(i / side)];
      const at = 4 * (y * width + x);
      const difference = Math.max(...[0, 1, 2].map((c) => Math.abs(data[at + c] - data[at + shift + c])));
      if (difference > most && counts(x, y)) most = difference;
    }
    return most;
  };
  const inQuads = (x, y) => !isCutByQuad(x, y);
  const differences = { usual: worst("usual", inQuads), margin: worst("margin", () => true), bare: worst("bare", inQuads) };
  t.diagnostic(JSON.stringify({ ...differences, pastQuads: worst("usual", isCutByQuad) }));
  const rounding = 3;
  assert.ok(differences.usual <= rounding && differences.margin <= rounding, JSON.stringify(differences));
  assert.ok(differences.bare > 40, "the scene must show seams without the ring");
}

test("PixiJS draws frames as it draws loose pictures", options, async (t) => {
  const base = `/projects/${path.basename((await build("pixi")).dir)}`;
  assertLooksLoose(t, (await inPage("sampling.js", { board, base })).png);
});

test("LÖVE draws frames as it draws loose pictures", options, async (t) => {
  const project = await build("love");
  install(project, "love");
  install(project, "sampling");
  write(path.join(project.dir, "board.lua"), `return ${lua(board)}`);
  await underXvfb(project, "love", ".");
  assertLooksLoose(t, read(project, "drawn.png"));
});

test("libGDX draws frames as it draws loose pictures", options, async (t) => {
  const project = await build("libgdx");
  const jars = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "packrat-tests/libgdx-desktop-1.14.2/*");
  install(project, "sampling");
  write(path.join(project.dir, "board.json"), JSON.stringify(board));
  await underXvfb(project, "java", "-XX:TieredStopAtLevel=1", `-Djava.io.tmpdir=${project.dir}`, "-cp", jars, "Scene.java");
  assertLooksLoose(t, read(project, "drawn.png"));
});

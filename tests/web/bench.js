// Measures the time from saving a sprite to a frame drawn with its new pixels.
//
//   npm run bench -- [--saves N] [--gpu] [PROJECT SPRITE]
//
// SPRITE is a PNG in the project, relative to PROJECT. It is overwritten during the run and put
// back afterwards. Its atlas is measured in each of the formats "packrat" and "pixi" that it lists.
// Without PROJECT, the sprite is one of 900 on a page of about 2048 pixels a side.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { picture } from "./lib/art.js";
import { launch, openPage } from "./lib/browser.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { saves: { type: "string", default: "60" }, gpu: { type: "boolean", default: false } },
});
const saves = Number(values.saves);
if (!(saves >= 1) || ![0, 2].includes(positionals.length)) {
  console.error("usage: npm run bench -- [--saves N] [--gpu] [PROJECT SPRITE]");
  process.exit(2);
}
const warmUps = 3;

function sampleProject() {
  const project = new Project();
  project.write(
    "packrat.toml",
    '[[atlas]]\nname = "bench"\nroot = "art"\nformats = ["packrat", "pixi"]\nkeys = "path"\n',
  );
  for (let i = 0; i < 900; i++) project.write(`art/s${i}.png`, picture(64, 64, [i % 256, i >> 2, 0]));
  return project;
}

const project = positionals[0] ? new Project(resolve(process.env.INIT_CWD ?? ".", positionals[0])) : sampleProject();
const sprite = resolve(project.dir, positionals[1] ?? "art/s450.png");
const original = readFileSync(sprite);

/** Returns the sprite with an opaque mark in its middle, in a colour that no earlier save had. */
let marks = 0;
function marked() {
  const png = PNG.sync.read(original);
  const red = 1 + ((++marks * 37) % 254);
  for (let y = (png.height >> 1) - 2; y <= (png.height >> 1) + 2; y++) {
    for (let x = (png.width >> 1) - 2; x <= (png.width >> 1) + 2; x++) {
      if (x < 0 || y < 0 || x >= png.width || y >= png.height) continue;
      png.data.set([red, marks % 256, Date.now() % 256, 255], 4 * (y * png.width + x));
    }
  }
  return { red, bytes: PNG.sync.write(png) };
}

/** Finds the sprite's atlas and frame from what the daemon says about a first save. */
async function locate() {
  const response = await fetch(`${project.url}/events`);
  writeFileSync(sprite, marked().bytes);
  const giveUp = setTimeout(() => project.stop(), 60_000);
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const messages = [...text.matchAll(/^data: ?(.*)\n/gm)].map(([, json]) => JSON.parse(json));
    const update = messages.find(({ changed }) => changed?.length > 0);
    if (!update) continue;
    clearTimeout(giveUp);
    return { atlas: update.atlas, key: update.changed[0], manifest: update.manifest };
  }
  throw new Error(`no atlas takes ${sprite}; see packrat why`);
}

/** Returns the address of the file that a game would load, if the atlas has it. */
async function output(atlas, manifest, endings) {
  const { pages } = await (await fetch(project.url + manifest)).json();
  const stem = pages[0].image.replace(pages.length > 1 ? /_1\..*/ : /\..*/, "");
  for (const ending of endings) {
    const url = `${project.url}/atlas/${encodeURIComponent(atlas)}/${stem}${ending}`;
    if ((await fetch(url)).ok) return url;
  }
  return undefined;
}

async function measure(page) {
  const times = [];
  for (let i = 0; i < warmUps + saves; i++) {
    const { red, bytes } = marked();
    await page.evaluate((value) => window.expectRed(value), red);
    // An uneven pause, so that saves fall all over the frame interval.
    await sleep(200 + Math.random() * 50);
    const saved = Date.now();
    writeFileSync(sprite, bytes);
    times.push((await page.evaluate(() => window.drawn)) - saved);
  }
  return times.slice(warmUps).sort((a, b) => a - b);
}

let files, browser;
process.once("SIGINT", () => {
  writeFileSync(sprite, original);
  process.exit(130);
});
try {
  await project.serve();
  const { atlas, key, manifest } = await locate();
  files = await serveFiles(project.dir);
  browser = await launch({ drawing: values.gpu ? "gpu" : "software" });
  const { pages, frames } = await (await fetch(project.url + manifest)).json();
  const { width, height } = pages[frames.find((frame) => frame.key === key).page];
  console.log(`Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`);
  console.log(
    `${saves} saves of ${key}, one of ${frames.length} frames in atlas ${atlas}, on a ${width}x${height} page`,
  );

  const loads = {
    canvas: await output(atlas, manifest, [".json"]),
    PixiJS: await output(atlas, manifest, [".pixi.json", "_1.pixi.json"]),
  };
  for (const [game, file] of Object.entries(loads)) {
    if (!file) {
      console.log(`${game.padEnd(6)}  not measured: the atlas lacks its format`);
      continue;
    }
    const page = await openPage(browser);
    await page.goto(files.url);
    const setup = { game, file, key, atlas, url: project.url };
    const renderer = await page.evaluate(async (all) => (await import("/games/bench.js")).start(all), setup);
    const times = await measure(page);
    const rank = (fraction) => times[Math.ceil(fraction * times.length) - 1];
    console.log(`${game.padEnd(6)}  median ${rank(0.5)} ms  p95 ${rank(0.95)} ms  (${renderer})`);
    await page.close();
  }
} finally {
  writeFileSync(sprite, original);
  await browser?.close();
  files?.close();
  await project.close();
}

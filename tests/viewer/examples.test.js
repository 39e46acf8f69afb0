// The browser examples, started as examples/README.md says, in a copy of the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { flat } from "../web/lib/art.js";
import { eventually, launch, openPage } from "../web/lib/browser.js";
import { overlaid } from "../web/lib/games.js";
import { binary, exec } from "../web/lib/project.js";
import { serveFiles } from "../web/lib/server.js";
import { capture, checkout, exampleProject, holds, locate, readPicture, recolour, teal } from "./screen.js";

const files = ["shared", "pixi", "phaser", "package.json", "package-lock.json", ".npmrc", "setup.js", "tsconfig.json", "vite.config.ts"];
const env = { ...process.env, PACKRAT: binary, BROWSER: "none", NO_COLOR: "1", npm_config_prefer_offline: "true" };
const servers = {};
let project, browser;

/** Starts an example's dev server. */
function start(name) {
  const args = ["--prefix", "examples", "run", name, "--", "--host", "127.0.0.1", "--port", "0"];
  const npm = spawn("npm", args, { cwd: project.dir, env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const url = new Promise((resolve, reject) => {
    let said = "";
    npm.stdout.on("data", (text) => {
      const address = /Local: +(\S+)\n/.exec((said += text))?.[1];
      if (address) resolve(address);
    });
    npm.once("exit", () => reject(new Error(`Vite did not start:\n${said}`)));
  });
  url.catch(() => undefined); // the tests that need it report it
  return { npm, url };
}

before(async () => {
  project = exampleProject(...files.map((file) => `examples/${file}`));
  mkdirSync(join(project.dir, "client"));
  symlinkSync(join(checkout, "client/js"), join(project.dir, "client/js"));
  // Together, in a fresh clone: they share one install and one daemon.
  for (const name of ["pixi", "phaser"]) servers[name] = start(name);
  browser = await launch();
});

after(async () => {
  await browser?.close();
  for (const { npm } of Object.values(servers)) {
    if (npm.exitCode !== null) continue;
    process.kill(-npm.pid);
    await once(npm, "close");
  }
  if (project) await eventually(async () => assert.equal((await project.status()).running, false));
  await project?.close();
});

const examples = {
  canvas: () => servers.pixi.url.then(async () => `${(await project.status()).url}/example/`),
  pixi: async () => `${await servers.pixi.url}pixi/`,
  phaser: async () => `${await servers.phaser.url}phaser/`,
};

const [levelFile, soundFile] = ["examples/art/data/level.txt", "examples/art/data/coin.wav"];
const labelFile = "examples/art/data/score.txt";
const [level, sound] = [readFileSync(join(checkout, levelFile), "utf8"), readFileSync(join(checkout, soundFile))];
// The file is one channel of 16 bits at 22,050 Hz, after a header of 44 bytes.
const milliseconds = (wav) => Math.round((wav.length - 44) / 2 / 22.05);

/** Returns the level with some letters replaced, each given as [column, row, letter]. */
function levelWith(...cells) {
  const rows = level.split("\n").map((row) => [...row]);
  for (const [column, row, letter] of cells) rows[row][column] = letter;
  return rows.map((row) => row.join("")).join("\n");
}

/** Returns the example's sound, twice over. */
function doubledSound() {
  const wav = Buffer.concat([sound, sound.subarray(44)]);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(wav.length - 44, 40);
  return wav;
}

/** Runs in the page. Drawing in software at the display's rate would take a whole core. */
function drawLessOften() {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 50);
}

/** Opens a page that notes the length of each sound it plays, with a function that waits for one. */
async function openListening(t, url) {
  const page = await openPage(browser, { width: 400, height: 320 });
  t.after(() => page.close());
  await page.addInitScript(drawLessOften);
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...args) {
      window.lastPlayed = Math.round(1000 * this.buffer.duration);
      start.apply(this, args);
    };
  });
  await page.goto(url);
  // A held key repeats, as on a keyboard, so a page that has lost the focus meanwhile still hears it.
  let held;
  const keepTrying = (check) =>
    eventually(async () => {
      if (held) await page.keyboard.down(held);
      await check();
    });
  const sees = (what, check) => keepTrying(async () => assert.ok(check(await capture(page, "canvas")), [what, ...page.complaints].join("\n")));
  const hears = (wav) => keepTrying(async () => assert.equal(await page.evaluate(() => window.lastPlayed), milliseconds(wav)));
  const hold = async (key, until) => {
    held = key;
    await until();
    held = undefined;
    await page.keyboard.up(key);
  };
  return { page, sees, hears, hold };
}

const art = (path) => readPicture(project, `examples/art/${path}`);
const addedPlank = [8, 2, "="];
const showsAddedPlank = (screen) => holds(screen, art("world/tiles/plank.png"), 128, 36);

/** Reports whether the score's line begins with a letter, given as the rows of its white pixels. */
function scoreBegins(screen, letter) {
  const rows = letter.split(" ");
  const art = flat(rows[0].length, rows.length, [0x31, 0x2f, 0x62, 255]);
  [...rows.join("")].forEach((ink, i) => ink === "#" && art.data.fill(255, 4 * i, 4 * i + 4));
  return holds(screen, art, 12, 24);
}

const letterS = ".#### ##... ##... .###. ...## ...## ####.";
const star = "...#... ..###.. ####### .#####. ..###.. .##.##. .#...#.";

function restoreData() {
  project.write(labelFile, "SCORE");
  project.write(levelFile, level);
  project.write(soundFile, sound);
  return project.run("build");
}

for (const [name, address] of Object.entries(examples)) {
  test(`the ${name} example draws, plays and takes a saved sprite, level, text and sound`, async (t) => {
    const { page, sees, hears, hold } = await openListening(t, await address());
    const idle = readdirSync(join(project.dir, "examples/art/hero")).flatMap((file) => (file.startsWith("idle") ? `hero/${file}` : []));
    const heart = (screen) => holds(screen, art("ui/heart.png"), 36, 11);
    await sees("a prop, on its pivot", (screen) => holds(screen, art("world/props/crate.png"), 304, 116));
    await sees("a tile, by its corner", (screen) => holds(screen, art("world/tiles/dirt.png"), 32, 164));
    await sees("three lives", heart);
    for (const frames of [idle.slice(0, 2), idle.slice(4)]) {
      await sees("the rat, breathing", (screen) => frames.some((file) => holds(screen, art(file), 56, 116)));
    }

    await hold("ArrowRight", () => sees("a life lost in the gap", (screen) => !heart(screen) && holds(screen, art("ui/heart.png"), 12, 11)));
    const atTheWall = (screen) => locate(screen, teal).right < 24 && locate(screen, teal).count > 0;
    await hold("ArrowLeft", () => sees("the rat at the left wall", atTheWall));

    await page.evaluate(() => (window.neverReloaded = true));
    const pink = 0xff00fe;
    const paint = (from, to) => idle.forEach((file) => recolour(project, `examples/art/${file}`, from, to));
    t.after(() => paint(pink, teal));
    paint(teal, pink);
    await sees("the new colour where the rat stopped", (screen) => locate(screen, pink).count > 0 && locate(screen, pink).right < 24);

    t.after(restoreData);
    await sees("the score", (screen) => scoreBegins(screen, letterS));
    project.write(labelFile, "★ ОЧКИ");
    await sees("a glyph that the font did not have", (screen) => scoreBegins(screen, star));

    const coinsOnRat = levelWith([0, 7, "o"], [1, 7, "o"]);
    await page.evaluate(() => delete window.lastPlayed);
    project.write(levelFile, coinsOnRat);
    await hears(sound);
    // A game that met the sound half written would warn of it.
    project.write("unfinished.wav", doubledSound());
    renameSync(join(project.dir, "unfinished.wav"), join(project.dir, soundFile));
    project.write(levelFile, levelWith(addedPlank));
    await sees("an added plank", showsAddedPlank);
    project.write(levelFile, coinsOnRat);
    await hears(doubledSound());

    await hold("Space", () => sees("a jump", (screen) => locate(screen, teal).top < 105));
    assert.ok(await page.evaluate(() => window.neverReloaded));
    assert.deepEqual(page.complaints, []);
  });
}

test("the examples start without a plank and a heart, say so, and get them back", async (t) => {
  const paths = ["world/tiles/plank.png", "ui/heart.png", "world/props/crate.png"];
  const [plank, heart, crate] = paths.map((path) => readPicture(project, `examples/art/${path}`));
  const gone = paths.slice(0, 2).map((path) => `examples/art/${path}`);
  const saved = gone.map((file) => readFileSync(join(project.dir, file)));

  for (const [name, address] of Object.entries(examples)) {
    for (const file of gone) project.remove(file);
    await project.run("build");
    // The page is tall enough for the overlay to lie below the game.
    const page = await openPage(browser, { width: 400, height: 900 });
    t.after(() => page.close());
    await page.addInitScript(drawLessOften);
    await page.goto(await address());
    const sees = (check) => eventually(async () => assert.ok(check(await capture(page, "canvas")), name));

    await eventually(async () => assert.deepEqual((await overlaid(page)).sort(), ["heart", "tiles/plank"], name));
    // Phaser's own stand-in for a plank, the whole backdrop, would cover the crate.
    await sees((screen) => holds(screen, crate, 304, 116) && !holds(screen, plank, 64, 100) && !holds(screen, heart, 12, 11));
    gone.forEach((file, i) => project.write(file, saved[i]));
    await sees((screen) => holds(screen, plank, 64, 100) && holds(screen, heart, 12, 11));
    await page.getByRole("alert").waitFor({ state: "detached" });
    await page.close();
  }
});

test("the examples start without a level and a sound, say so, and get them back", async (t) => {
  t.after(restoreData);
  for (const file of [levelFile, soundFile]) project.remove(file);
  await project.run("build");
  const games = [];
  for (const address of Object.values(examples)) games.push(await openListening(t, await address()));
  for (const { page } of games) await eventually(async () => assert.deepEqual((await overlaid(page)).sort(), ["coin.wav", "level.txt"]));

  for (const { page } of games) await page.evaluate(() => (window.neverReloaded = true));
  project.replace(soundFile, sound);
  project.replace(levelFile, levelWith([2, 7, "o"]));
  for (const { page, hears, hold } of games) {
    await page.getByRole("alert").waitFor({ state: "detached" });
    await hold("ArrowLeft", () => hears(sound));
    assert.ok(await page.evaluate(() => window.neverReloaded));
    await page.close();
  }
});

test("the hero stands on the ground after the level is cut short behind it, or raised around it", async (t) => {
  t.after(restoreData);
  const saveLevel = (...rows) => project.replace(levelFile, rows.join("\n"));
  const ground = (columns) => "#".repeat(columns);
  saveLevel(`${".".repeat(30)}@`, ground(40));
  await project.run("build");
  const { sees } = await openListening(t, await examples.canvas());
  const idle = readdirSync(join(project.dir, "examples/art/hero")).flatMap((file) => (file.startsWith("idle") ? art(`hero/${file}`) : []));
  const standsAt = (x, y) => sees(`the rat at ${x}, ${y}`, (screen) => idle.some((frame) => holds(screen, frame, x - 16, y - 32)));

  await standsAt(168, 164);
  saveLevel("....@", ground(20));
  await standsAt(72, 164);
  saveLevel(".@", ground(20), ground(20), ground(20));
  await standsAt(72, 132);
});

test("the production examples play the saved level and sound, and neither promise hot reload nor ship ledgers", async (t) => {
  t.after(restoreData);
  project.write(levelFile, levelWith(addedPlank, [2, 7, "o"]));
  project.write(soundFile, doubledSound());
  await exec("npm", ["--prefix", "examples", "run", "build", "--", "--minify", "false"], { cwd: project.dir, env });
  const dist = join(project.dir, "examples/dist");
  const shipped = readdirSync(dist, { recursive: true });
  assert.ok(shipped.includes("hero/atlas.png"));
  assert.deepEqual(shipped.filter((path) => path.endsWith(".packrat")), []);
  const files = await serveFiles(dist);
  t.after(() => files.close());
  for (const name of ["pixi", "phaser"]) {
    const html = readFileSync(join(dist, name, "index.html"), "utf8");
    assert.match(html, /jumps/);
    assert.doesNotMatch(html, /Save a sprite/);

    const { page, sees, hears, hold } = await openListening(t, `${files.url}/project/${name}/index.html`);
    await sees("an added plank", showsAddedPlank);
    await sees("the score", (screen) => scoreBegins(screen, letterS));
    await hold("ArrowLeft", () => hears(doubledSound()));
    assert.deepEqual(page.complaints, []);
    await page.close();
  }
});

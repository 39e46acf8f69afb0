// Random saves, deletions, broken files, page growth, daemon restarts and page reloads. After each
// step every engine must draw what a model of the art says, whether it has just loaded or has
// lived through all the steps before.
//
//   PACKRAT_MODEL_STEPS   how many steps; the default suits CI
//   PACKRAT_MODEL_SEED    picks the steps
import assert from "node:assert/strict";
import { test } from "node:test";
import { compose, flat, picture } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { draws, engines, excuseMissingArt, openGame, overlaid, reloadGame } from "./lib/games.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const steps = Number(process.env.PACKRAT_MODEL_STEPS ?? 8);
const seed = Number(process.env.PACKRAT_MODEL_SEED ?? 1);

const screen = { width: 192, height: 32 };
const sprites = ["ant", "bee", "cat", "dog"];
const runFrames = ["run_1", "run_2", "run_3"];
const walls = ["wall_a", "wall_b", "wall_c"];
// "step" is saved last in every step, so a game that shows it has seen the whole step.
const slots = [...sprites, "step"].map((key, i) => ({ key, x: 16 + 36 * i, y: 16 }));
const runner = { key: "run", kind: "animation", x: 16, y: 48 };
const noRed = 32;

const config = `
[[atlas]]
name = "things"
root = "art"
formats = ["packrat", "pixi", "phaser"]
keys = "path"
max_size = 128
[[atlas.animation]]
match = "run"
fps = 12
`;

let state = seed;
/** Returns a whole number below `limit`. */
function random(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[random(list.length)];
const colour = () => [random(256), random(256), random(256)];

/** The art on disk, and the part of it that games can know of. */
class World {
  project = new Project();
  pages = [];
  onDisk = new Map();
  built = new Map();
  broken = false;
  serving = false;

  save(name, png) {
    this.onDisk.set(name, png);
    this.project.write(`art/${name}.png`, png);
  }

  /** Deletes a file that exists, and saves one that does not. */
  toggle(name, png) {
    if (this.onDisk.delete(name)) this.project.remove(`art/${name}.png`);
    else this.save(name, png);
    return `${this.onDisk.has(name) ? "add" : "delete"} ${name}`;
  }
}

const anySprite = () => picture(8 + 2 * random(12), 8 + 2 * random(12), colour(), { margin: 2 * random(3) });
const runFrame = () => flat(12, 12, [64 + random(192), 0, 0, 255]);

/** Edits come in bursts, which the daemon may take apart or together. Each returns what it did. */
const edits = [
  (world, name = pick(sprites)) => {
    const { width = 16, height = 16 } = world.onDisk.get(name) ?? {};
    world.save(name, picture(width, height, colour()));
    return `recolour ${name}`;
  },
  (world, name = pick(sprites)) => {
    world.save(name, anySprite());
    return `resize ${name}`;
  },
  (world) => world.toggle(pick(sprites), anySprite()),
  (world) => world.toggle(pick(runFrames), runFrame()),
  (world) => world.toggle(pick(walls), picture(120, 60 + random(60), colour())),
];

/** Events begin a step, when the games agree with the model. Each returns what it did. */
const events = [
  () => "nothing",
  async (world) => {
    const page = pick(world.pages);
    await reloadGame(page);
    return `reload ${page.engine.name}`;
  },
  async (world) => {
    await Promise.all(world.pages.map(reloadGame));
    return "reload all";
  },
  async (world) => {
    await world.project.stop();
    world.serving = random(3) > 0;
    if (world.serving) await world.project.serve();
    return world.serving ? "restart the daemon" : "stop the daemon";
  },
  async (world) => {
    if (world.broken || !world.serving) return "nothing";
    world.broken = true;
    world.project.write("art/junk.png", "not a picture");
    await eventually(async () => assert.ok((await overlaid(world.pages[0])).includes("art/junk.png")));
    return "break a file";
  },
];

/** Ends, half of the time, what keeps saves from the games. */
async function recover(world) {
  const done = [];
  if (world.broken && random(2) === 0) {
    world.broken = false;
    world.project.remove("art/junk.png");
    done.push("mend the file");
  }
  if (!world.serving && random(2) === 0) {
    world.serving = true;
    await world.project.serve();
    done.push("start the daemon");
  }
  return done;
}

async function agrees(page, { built, broken, serving }) {
  const present = slots.filter(({ key }) => built.has(key));
  const layers = present.map(({ key, x, y }) => {
    const art = built.get(key);
    return { art, left: x - art.width / 2, top: y - art.height / 2 };
  });
  await draws(page, compose(screen.width, screen.height, layers));

  const reds = runFrames.flatMap((key) => built.get(key)?.data[0] ?? []);
  await eventually(async () => {
    const played = await page.evaluate((frames) => {
      window.probe.reds[0].length = 0;
      window.probe.step(frames);
      return window.probe.reds[0];
    }, 2 * runFrames.length + 2);
    assert.deepEqual(new Set(played), new Set(reds.length > 0 ? reds : [noRed]));
  });

  const missing = [...sprites.filter((key) => !built.has(key)), ...(reds.length > 0 ? [] : ["run"])];
  const listed = serving ? [...missing, ...(broken ? ["art/junk.png"] : [])] : [];
  await eventually(async () => assert.deepEqual((await overlaid(page)).sort(), listed.sort()));
  excuseMissingArt(page);
  assert.deepEqual(page.complaints, []);
}

test(`every engine draws what a fresh load draws, through ${steps} random steps of seed ${seed}`, async (t) => {
  const world = new World();
  t.after(() => world.project.close());
  world.project.write("packrat.toml", config);
  for (const name of [...sprites, "step"]) world.save(name, anySprite());
  for (const name of runFrames.slice(1)) world.save(name, runFrame());
  await world.project.serve();
  world.serving = true;

  const files = await serveFiles(world.project.dir);
  t.after(() => files.close());
  const browser = await launch();
  t.after(() => browser.close());
  const setup = { ...screen, height: 64, folder: "/project/dist/things", url: world.project.url, early: true };
  const watched = { slots: [...slots, runner], steady: [0, 0, 1, 1], points: [runner] };
  world.pages = await Promise.all(engines.map((engine) => openGame(browser, files, engine, { ...setup, ...watched })));

  const history = [];
  for (let step = 0; step <= steps; step++) {
    if (step > 0) {
      const done = [await pick(events)(world)];
      for (let left = 1 + random(3); left > 0; left--) done.push(pick(edits)(world));
      world.save("step", picture(8, 8, [(40 * step) % 256, 0, 0]));
      history.push(`${step}: ${[...done, ...(await recover(world))].join(", ")}`);
    }
    if (world.serving && !world.broken) world.built = new Map(world.onDisk);
    const check = (page) =>
      agrees(page, world).catch((cause) => assert.fail(`${page.engine.name}: ${cause.message}\n${history.join("\n")}`));
    await Promise.all(world.pages.map(check));
  }
  t.diagnostic(history.slice(-20).join("\n"));
});

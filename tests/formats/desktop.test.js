import assert from "node:assert/strict";
import fs from "node:fs";
import { constants } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { skipWithout } from "../web/lib/need.js";
import { animations, flat, frames } from "./lib/art.js";
import { assertDrawn, board, everyFrame, everyStep, sizes } from "./lib/board.js";
import { install, lua, read, underXvfb } from "./lib/desktop.js";
import { assertExercises, awkwardBasename as basename, build, noArt, run, turning, write } from "./lib/project.js";

// Returns the number of frames that LÖVE found, and the pages that it loaded.
async function love(project, plan) {
  install(project, "love");
  write(path.join(project.dir, "board.lua"), `return ${lua(plan)}`);
  const [count, ...loaded] = (await underXvfb(project, "love", ".")).stdout.trim().split("\t");
  return { count: Number(count), loaded };
}

test("LÖVE draws trimmed and rotated frames from several pages", async (t) => {
  const project = await build({ formats: ["love"], basename, ...turning });
  assertExercises(project.manifest(), { rotated: true });
  fs.renameSync(path.join(project.out, `${basename}.lua`), path.join(project.out, "atlas.lua"));
  assert.equal((await love(project, board())).count, frames.size);
  assertDrawn(t, board(), read(project, "drawn.png"));
  await run("luacheck", ["--no-max-line-length", "--std", "luajit", path.join(project.out, "atlas.lua")]);
});

for (const [image, ending] of [[["bc7", "png"], "bc7.ktx"], [["webp", "astc", "png"], "astc.ktx"], [["webp", "png"], "png"]]) {
  test(`LÖVE draws the first of ${image.join(", ")} that it can load`, async (t) => {
    const project = await build({ formats: ["love"], image, filter: "nearest", mipmaps: true }, flat);
    const plan = board(flat.items);
    assert.deepEqual((await love(project, plan)).loaded, [`atlas_1.${ending}`, `atlas_2.${ending}`]);
    assertDrawn(t, plan, read(project, "drawn.png"), flat);
  });
}

test("LÖVE loads more frames than one Lua function can hold", async () => {
  const sheet = PNG.sync.write(new PNG({ width: 100, height: 100 }));
  const files = new Map([..."abcdefg"].map((name) => [`${name}.png`, sheet]));
  const rules = `[[atlas.sprite]]\nmatch = "*"\ngrid = { frame_width = 1, frame_height = 1 }\n`;
  assert.equal((await love(await build({ formats: ["love"] }, { files, rules }), board([]))).count, 70_000);
});

test("LÖVE loads an empty atlas", async () => {
  assert.equal((await love(await build({ formats: ["love"] }, noArt), board([]))).count, 0);
});

const killed = { code: 128 + constants.signals.SIGKILL };

async function godot(project, plan) {
  install(project, "godot");
  write(path.join(project.dir, "board.json"), JSON.stringify(plan));
  write(path.join(project.dir, "art", ".gdignore"), "");
  const godot3 = (...args) => underXvfb(project, "godot3", "--audio-driver", "Dummy", "--path", ".", ...args);
  if (plan.cells.length > 0) await assert.rejects(godot3("--editor"), killed); // see godot/addons/quit
  const { stderr } = await godot3("--script", "draw.gd");
  assert.doesNotMatch(stderr, /res:\/\/|SCRIPT ERROR/);
  return JSON.parse(read(project, "report.json"));
}

test("Godot 3 draws trimmed frames from several pages", async (t) => {
  const project = await build({ formats: ["godot3"], basename });
  assertExercises(project.manifest());
  fs.renameSync(path.join(project.out, `${basename}.godot3.tres`), path.join(project.out, "atlas.godot3.tres"));
  const stills = everyFrame.filter(({ key }) => !everyStep.some((step) => step.key === key));
  const plan = board([...stills, ...everyStep]);
  const report = await godot(project, plan);
  assertDrawn(t, plan, read(project, "drawn.png"));
  assert.deepEqual(report.sizes, sizes(plan));
  assert.deepEqual(report.loops, Object.fromEntries([...stills.map(({ key }) => [key, true]), ...[...animations].map(([name, a]) => [name, a.loop])]));
});

const creeps = path.join(import.meta.dirname, "../../../shared/projects/dodge-the-creeps");
const noCreeps = skipWithout("the public test files in ../shared", fs.existsSync(creeps));

// The game picks among the names of the enemies' animations at random, so it must find no others.
test("Godot 3 draws Dodge the Creeps from a file for each frame and each group", { skip: noCreeps }, async (t) => {
  const enemies = { fly: "enemyFlyingAlt_", swim: "enemySwimming_", walk: "enemyWalking_" };
  const players = { up: "playerGrey_up", walk: "playerGrey_walk" };
  const runs = Object.entries({ enemy: enemies, player: players }).flatMap(([group, stems]) =>
    Object.entries(stems).map(([animation, stem]) => ({ group, animation, stem })));
  const rules = runs.map(({ group, animation, stem }) => `[[atlas.rename]]\nfrom = '^${stem}'\nto = '${group}/${animation}_'\n`).join("");
  const files = new Map(fs.readdirSync(creeps).filter((name) => name.endsWith(".png")).map((name) => [name, fs.readFileSync(path.join(creeps, name))]));
  const project = await build({ formats: ["godot3-files"], keys: "path", max_size: 256, filter: "nearest", mipmaps: true }, { files, rules });
  assert.ok(project.manifest().pages.length > 1);

  const cells = runs.flatMap(({ group, animation, stem }) => [1, 2].map((n) => ({
    key: `${stem}${n}.png`, animation, step: n - 1,
    frames: `res://out/atlas.godot3.animations/${group}.tres`, texture: `res://out/atlas.godot3.sprites/${group}/${animation}_${n}.tres`,
  })));
  const plan = board(cells, 200);
  const report = await godot(project, plan);
  assertDrawn(t, plan, read(project, "drawn.png"), { pictures: new Map([...files].map(([name, data]) => [name, PNG.sync.read(data)])) });
  assert.deepEqual(report.textures, cells.map((cell) => ({ path: cell.texture, flags: 1 })));
  assert.deepEqual(report.groups, { [cells[0].frames]: Object.keys(enemies), [cells.at(-1).frames]: Object.keys(players) });
});

test("Godot 3 loads an empty atlas", async () => {
  const report = await godot(await build({ formats: ["godot3"] }, noArt), board([]));
  assert.deepEqual(report, { sizes: [], textures: [], loops: {}, groups: { "res://out/atlas.godot3.tres": [] } });
});

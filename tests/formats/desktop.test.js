import assert from "node:assert/strict";
import fs from "node:fs";
import { constants } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { animations, frames } from "./lib/art.js";
import { assertDrawn, board, everyFrame, everyStep, sizes } from "./lib/board.js";
import { assertExercises, awkwardBasename as basename, build, noArt, run, turning, write } from "./lib/project.js";

// Runs an engine in the project, on a display of its own and without the user's settings.
function underXvfb(project, ...command) {
  const home = `${project.dir}-home`;
  fs.mkdirSync(home, { recursive: true });
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, LIBGL_ALWAYS_SOFTWARE: "1" };
  return run("xvfb-run", ["--auto-servernum", "--server-args=-screen 0 640x480x24 -nolisten tcp", ...command], { cwd: project.dir, env });
}

const read = (project, file) => fs.readFileSync(path.join(project.dir, file));
const install = (project, game) => fs.cpSync(path.join(import.meta.dirname, game), project.dir, { recursive: true });

function lua(value) {
  if (Array.isArray(value)) return `{${value.map(lua)}}`;
  if (typeof value === "object") return `{${Object.entries(value).map(([key, item]) => `${key}=${lua(item)}`)}}`;
  return typeof value === "string" ? `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join("")}"` : String(value);
}

// Returns the number of frames that LÖVE found.
async function love(project, plan) {
  install(project, "love");
  write(path.join(project.dir, "board.lua"), `return ${lua(plan)}`);
  return Number((await underXvfb(project, "love", ".")).stdout);
}

test("LÖVE draws trimmed and rotated frames from several pages", async (t) => {
  const project = await build({ formats: ["love"], basename, ...turning });
  assertExercises(project.manifest(), { rotated: true });
  fs.renameSync(path.join(project.out, `${basename}.lua`), path.join(project.out, "atlas.lua"));
  assert.equal(await love(project, board()), frames.size);
  assertDrawn(t, board(), read(project, "drawn.png"));
  await run("luacheck", ["--no-max-line-length", "--std", "luajit", path.join(project.out, "atlas.lua")]);
});

test("LÖVE loads more frames than one Lua function can hold", async () => {
  const sheet = PNG.sync.write(new PNG({ width: 100, height: 100 }));
  const files = new Map([..."abcdefg"].map((name) => [`${name}.png`, sheet]));
  const rules = `[[atlas.sprite]]\nmatch = "*"\ngrid = { frame_width = 1, frame_height = 1 }\n`;
  assert.equal(await love(await build({ formats: ["love"] }, { files, rules }), board([])), 70_000);
});

test("LÖVE loads an empty atlas", async () => {
  assert.equal(await love(await build({ formats: ["love"] }, noArt), board([])), 0);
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

test("Godot 3 loads an empty atlas", async () => {
  assert.deepEqual(await godot(await build({ formats: ["godot3"] }, noArt), board([])), { sizes: [], loops: {} });
});

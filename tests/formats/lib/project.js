// Projects built by the real packrat.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as art from "./art.js";

/** The folder that holds this process's projects. */
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "packrat-formats-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

/** A basename that is neither a URL nor a bare word. */
export const awkwardBasename = "it's a&b+c (猫)";

/** Runs a program. It rejects, with the program's output, on a failure or a hang. */
export async function run(program, args, options = {}) {
  try {
    return await promisify(execFile)(program, args, { timeout: 300_000, maxBuffer: 64 << 20, ...options });
  } catch (error) {
    error.message += error.stdout;
    throw error;
  }
}

export function write(file, data) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, data);
}

/**
 * Builds an atlas named "hero" into out/ of a new project.
 * `settings` are atlas keys. The native manifest is always written, so that a test can tell what it exercises.
 */
export async function build(settings, { files = art.files, rules = files === art.files ? art.rules : "" } = {}) {
  const dir = fs.mkdtempSync(path.join(scratch, "project-"));
  const keys = { name: "hero", root: "art", out: "out", max_size: 64, ...settings, formats: ["packrat", ...settings.formats] };
  const lines = Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  write(path.join(dir, "packrat.toml"), `[[atlas]]\n${lines.join("")}${rules}`);
  fs.mkdirSync(path.join(dir, "art"));
  for (const [name, data] of files) write(path.join(dir, "art", name), data);
  const rebuild = () => run(process.env.PACKRAT, ["-C", dir, "build"]);
  await rebuild();
  const out = path.join(dir, "out");
  return {
    dir, out, rebuild,
    url: (file) => `/projects/${path.basename(dir)}/out/${encodeURIComponent(file)}`,
    manifest: (stem = keys.basename ?? "atlas") => JSON.parse(fs.readFileSync(path.join(out, `${stem}.json`))),
  };
}

export const noArt = { files: new Map() };

/** Settings under which "tall" fits only when turned. */
export const turning = { rotate: true, max_size: [64, 48] };

/** Fails unless the layout has the cases that the calling test is there for. */
export function assertExercises(manifest, { rotated = false, trimmed = true } = {}) {
  const pagesOfBig = new Set(manifest.frames.filter((f) => f.name === "big").map((f) => f.page));
  assert.equal(pagesOfBig.size, 3, "pages that one animation spans");
  assert.equal(manifest.frames.some((f) => f.trimmed), trimmed, "a frame is trimmed");
  assert.equal(manifest.frames.some((f) => f.trimmed && f.rotated), rotated, "a trimmed frame is rotated");
}

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { animations, frames } from "./lib/art.js";
import { build, noArt, run, write } from "./lib/project.js";

const everything = {
  frames: [...frames.keys()].sort(),
  animations: Object.fromEntries([...animations].map(([name, a]) => [name, a.keys])),
};

// Each language has a program that prints every name, and uses the constants in `uses`.
const languages = {
  Go: {
    format: "go",
    uses: "var _, _ = hero.FrameUiPanel, hero.AnimationBlink",
    missing: [/undefined: hero.FrameUiPanel/, /undefined: hero.AnimationBlink/],
    async compileAndRun({ dir }, uses) {
      write(path.join(dir, "go.mod"), "module game\n\ngo 1.18\n");
      write(path.join(dir, "main.go"), `package main

import (
	"encoding/json"
	"os"

	hero "game/out"
)

${uses}

func main() {
	animations := map[hero.Animation][]hero.Frame{}
	for _, a := range hero.Animations {
		animations[a] = a.Frames()
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"frames": hero.Frames, "animations": animations})
}
`);
      assert.equal((await run("gofmt", ["-d", "out"], { cwd: dir })).stdout, "");
      return run("go", ["run", "."], { cwd: dir, env: { ...process.env, GOWORK: "off" } });
    },
  },
  TypeScript: {
    format: "typescript",
    uses: `export const used: [atlas.FrameKey, atlas.AnimationName] = ["ui/panel", atlas.Animations.blink];`,
    missing: [/Type '"ui\/panel"' is not assignable/, /Property 'blink' does not exist/],
    async compileAndRun({ dir }, uses) {
      write(path.join(dir, "package.json"), `{"type": "module"}`);
      write(path.join(dir, "main.ts"), `import * as atlas from "./out/atlas.js";
declare const console: { log(text: string): void };
${uses}
const animations = Object.values<atlas.AnimationName>(atlas.Animations).map((name) => [name, atlas.AnimationFrames[name]]);
console.log(JSON.stringify({ frames: Object.values(atlas.Frames), animations: Object.fromEntries(animations) }));
`);
      const tsc = path.join(import.meta.dirname, "node_modules/.bin/tsc");
      const flags = ["--strict", "--erasableSyntaxOnly", "--skipLibCheck", "--lib", "es2020", "--module", "nodenext", "--outDir", "js"];
      await run(tsc, [...flags, "main.ts"], { cwd: dir });
      return run(process.execPath, ["js/main.js"], { cwd: dir });
    },
  },
};

for (const [name, { format, uses, missing, compileAndRun }] of Object.entries(languages)) {
  test(`${name} has every name, and a deleted sprite is a compile error`, async () => {
    // A second scale must not declare everything twice.
    const project = await build({ formats: [format], scales: [1, 0.5] });
    const got = JSON.parse((await compileAndRun(project, uses)).stdout);
    assert.deepEqual({ ...got, frames: got.frames.sort() }, everything);

    for (const file of ["ui/panel.png", "blink.png"]) fs.rmSync(path.join(project.dir, "art", file));
    await project.rebuild();
    await assert.rejects(compileAndRun(project, uses), (error) => {
      for (const message of missing) assert.match(error.message, message);
      return true;
    });
  });

  test(`${name} compiles an empty atlas`, async () => {
    const { stdout } = await compileAndRun(await build({ formats: [format] }, noArt), "");
    assert.deepEqual(JSON.parse(stdout), { frames: [], animations: {} });
  });
}

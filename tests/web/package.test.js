// The package as a user gets it: packed, and installed outside the checkout.
import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { compose, picture } from "./lib/art.js";
import { launch, openPage, shows } from "./lib/browser.js";
import { installClient } from "./lib/package.js";
import { exec, Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const project = new Project();

before(() => installClient(project));
after(() => project.close());

/** Returns the value of `expression` in a Node.js program in the project. */
async function evaluate(expression, ...flags) {
  const args = [...flags, "--input-type=module", "--eval", `console.log(JSON.stringify(${expression}))`];
  return JSON.parse((await exec(process.execPath, args, { cwd: project.dir })).stdout);
}

test("it brings no other package", () => {
  assert.deepEqual(readdirSync(join(project.dir, "node_modules")).sort(), [".package-lock.json", "@packrat"]);
});

test("it exports the same few names for development and production", async () => {
  const entries = '["", "/pixi", "/phaser", "/vite"].map((entry) => import(`@packrat/client${entry}`))';
  for (const condition of ["development", "production"]) {
    const names = await evaluate(`(await Promise.all(${entries})).map(Object.keys)`, `--conditions=${condition}`);
    assert.deepEqual(names, [["Atlas", "hotReload", "loadAtlas"], ["configureAssets", "hotReload"], ["hotReload", "loadAtlas"], ["default"]]);
  }
});

test("it loads an atlas and follows the daemon", async (t) => {
  const save = (art) => {
    project.write("art/hero.png", art);
    return compose(64, 64, [{ art, left: 0, top: 0 }]);
  };
  project.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\n');
  const first = save(picture(24, 24, [200, 0, 0]));
  await project.serve();
  const files = await serveFiles(project.dir);
  t.after(() => files.close());
  const browser = await launch();
  t.after(() => browser.close());

  const entry = relative(project.dir, fileURLToPath(await evaluate('import.meta.resolve("@packrat/client")')));
  const page = await openPage(browser);
  await page.goto(files.url);
  await page.evaluate(
    async ([module, url]) => {
      const { hotReload, loadAtlas } = await import(module);
      const ctx = document.body.appendChild(document.createElement("canvas")).getContext("2d");
      const atlas = await loadAtlas("/project/dist/things/atlas.json");
      const draw = () => {
        ctx.fillStyle = "#202020";
        ctx.fillRect(0, 0, 64, 64);
        atlas.draw(ctx, "hero", 0, 0);
      };
      draw();
      window.follow = () => void hotReload(atlas, { url, onUpdate: draw });
    },
    [`/project/${entry}`, project.url],
  );
  await shows(page, first);
  await page.evaluate(() => window.follow());
  await shows(page, save(picture(24, 24, [0, 200, 0])));
  await shows(page, save(picture(40, 32, [0, 0, 200])));
  assert.deepEqual(page.complaints, []);
});

test("the declarations fit the engines' own", async () => {
  for (const name of ["pixi.js", "vite", "phaser3", "phaser4"]) {
    symlinkSync(here(`node_modules/${name}`), join(project.dir, "node_modules", name), "junction");
  }
  const common = `
    import { loadAtlas, hotReload, type UV } from "@packrat/client";
    import { configureAssets, hotReload as pixi } from "@packrat/client/pixi";
    import packrat from "@packrat/client/vite";
    import { Application, Assets } from "pixi.js";
    import { defineConfig } from "vite";
    const atlas = await loadAtlas("atlas.json", { scale: 0.5 });
    export const uv: UV | undefined = atlas.uv("hero");
    hotReload({ hero: atlas }).stop();
    configureAssets(new Application(), Assets);
    pixi(new Application(), Assets, { overlay: false });
    defineConfig({ plugins: [packrat({ dir: ".." })] });
    // @ts-expect-error
    hotReload("hero");`;
  for (const version of [3, 4]) {
    project.write(
      "use.ts",
      `${version === 4 ? common : ""}
      import { hotReload as phaser, loadAtlas as loadInPhaser } from "@packrat/client/phaser";
      loadInPhaser(new Phaser.Scene(), "hero", "atlas.phaser.json");
      phaser(new Phaser.Game());
      phaser(new Phaser.Scene(), { textures: { hero: "player" } });`,
    );
    const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
    const args = [
      here("node_modules/typescript/bin/tsc"),
      ...options,
      `node_modules/phaser${version}/types/phaser.d.ts`,
      "use.ts",
    ];
    await exec(process.execPath, args, { cwd: project.dir }).catch(({ stdout }) => assert.fail(stdout));
  }
});

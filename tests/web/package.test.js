// The package as a user gets it: installed outside the checkout, from a git URL. The tests of Vite install the archive.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { compose, picture } from "./lib/art.js";
import { launch, openPage, shows } from "./lib/browser.js";
import { checkout, installClientFromGit } from "./lib/package.js";
import { exec, Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";
import { startVite } from "./lib/vite.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const project = new Project();
let browser;

before(async () => {
  await installClientFromGit(project);
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await project.close();
});

function save(art) {
  project.write("art/hero.png", art);
  return compose(64, 64, [{ art, left: 0, top: 0 }]);
}

/** Returns the value of `expression` in a Node.js program in the project. */
async function evaluate(expression, ...flags) {
  const args = [...flags, "--input-type=module", "--eval", `console.log(JSON.stringify(${expression}))`];
  return JSON.parse((await exec(process.execPath, args, { cwd: project.dir })).stdout);
}

test("it brings no other package", () => {
  assert.deepEqual(readdirSync(join(project.dir, "node_modules")).sort(), [".package-lock.json", "@packrat"]);
});

test("it brings nothing of the repository but the client", () => {
  const installed = join(project.dir, "node_modules/@packrat/client");
  assert.deepEqual(readdirSync(installed).sort(), ["LICENSE", "client", "package.json"]);
  assert.deepEqual(readdirSync(join(installed, "client")), ["js"]);
});

// npm installs only the root of a repository.
test("the package.json at the root is that of client/js, with other paths and no scripts", () => {
  const read = (path) => readFileSync(join(checkout, path), "utf8");
  const { scripts, devDependencies } = JSON.parse(read("client/js/package.json"));
  const atRoot = JSON.parse(read("package.json").replaceAll("client/js/", ""));
  assert.deepEqual({ scripts, devDependencies, ...atRoot }, JSON.parse(read("client/js/package.json")));
});

test("it exports the same few names for development and production", async () => {
  const entries = '["", "/pixi", "/phaser", "/vite"].map((entry) => import(`@packrat/client${entry}`))';
  for (const condition of ["development", "production"]) {
    const names = await evaluate(`(await Promise.all(${entries})).map(Object.keys)`, `--conditions=${condition}`);
    assert.deepEqual(names, [["Atlas", "hotReload", "loadAtlas"], ["configureAssets", "hotReload"], ["addFont", "hotReload", "loadAtlas"], ["default"]]);
  }
});

test("it loads an atlas and follows the daemon", async (t) => {
  project.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\n');
  const first = save(picture(24, 24, [200, 0, 0]));
  await project.serve();
  const files = await serveFiles(project.dir);
  t.after(() => files.close());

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

test("its plugin runs in Vite, where a Phaser game follows a save", async (t) => {
  project.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\nout = "public/things"\nformats = ["phaser"]\n');
  project.write("vite.config.js", 'import packrat from "@packrat/client/vite";\nexport default { plugins: [packrat({ addr: "127.0.0.1:0" })] };');
  project.write("public/phaser.js", readFileSync(here("node_modules/phaser3/dist/phaser.min.js")));
  project.write(
    "index.html",
    `<link rel="icon" href="data:,"><body style="margin: 0"><script src="/phaser.js"></script><script type="module">
    import { hotReload } from "@packrat/client/phaser";
    const scene = {
      preload() { this.load.multiatlas("things", "things/atlas.phaser.json", "things"); },
      create() { this.add.image(0, 0, "things", "hero").setOrigin(0); },
    };
    hotReload(new Phaser.Game({ type: Phaser.CANVAS, width: 64, height: 64, backgroundColor: 0x202020, banner: false, audio: { noAudio: true }, scene }));
    </script>`,
  );
  await project.stop();
  const first = save(picture(24, 24, [200, 0, 0]));
  const { url } = await startVite(t, project, "dev");
  const page = await openPage(browser);
  await page.goto(url);
  await shows(page, first);
  await page.evaluate(() => (window.score = 42));
  await shows(page, save(picture(40, 32, [0, 0, 200])));
  assert.equal(await page.evaluate(() => window.score), 42);
  assert.deepEqual(page.complaints, []);
  await page.close();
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

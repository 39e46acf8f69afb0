// The recipes under Vite, with nothing but the plugin in its config.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { installClient } from "../web/lib/package.js";
import { startVite, viteBuild, viteFolder } from "../web/lib/vite.js";
import { engines, reading, recipe, webPage } from "./lib/recipes.js";
import { heroProject, modules, sprite, Tab } from "./lib/stage.js";

const browsers = { software: await launch(), webgpu: await launch({ drawing: "softwareWebGPU" }) };
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

async function viteProject(t, frames, { settings, config = "" }) {
  const project = heroProject(t, settings, frames);
  await installClient(project);
  symlinkSync(viteFolder, join(project.dir, "node_modules/vite"));
  const plugin = 'import packrat from "@packrat/client/vite";';
  project.write("vite.config.js", `${plugin}\nexport default { plugins: [packrat({ addr: "127.0.0.1:0" })], ${config} };`);
  return project;
}

test("every engine follows saves", async (t) => {
  const art = (shade, options) => sprite(shade, { alpha: 255, ...options });
  const settings = 'formats = ["packrat", "json-array", "phaser"]\nout = "public/dist/hero"';
  const project = await viteProject(t, [art(0), art(60)], { settings, config: 'base: "/game/"' });
  for (const name of ["excalibur", "kaplay", "melonjs", "playcanvas", "three"]) symlinkSync(join(modules, name), join(project.dir, "node_modules", name));
  // A classic script in the head runs before any module.
  for (const name of ["phaser321", "phaser355"]) project.write(`public/node_modules/${name}/dist/phaser.min.js`, readFileSync(join(modules, name, "dist/phaser.min.js")));
  engines.forEach((engine, i) => project.write(`${i}.html`, webPage(engine)));
  const vite = await startVite(t, project, "dev");

  // Each engine leaves the art as the next expects it.
  for (const [i, engine] of engines.entries()) {
    await t.test(engine.name, async (t) => {
      const tab = await Tab.open(t, browsers[engine.context] ?? browsers.software);
      await tab.start(`${vite.url}${i}.html`, art(0));
      const shrunk = art(130, { margin: 8, hole: true });
      const save = (saved) => project.replace("art/run_0.png", saved);
      await tab.takes("in place", () => save(shrunk), shrunk);
      await tab.takes("reload", () => project.replace(`art/more/${i}_still.png`, shrunk), shrunk);
      await tab.page.close();
      save(art(0));
      await project.run("build");
      assert.deepEqual(tab.page.complaints, []);
    });
  }
});

test("outputs that the game imports are followed, and the script is in no build", async (t) => {
  const project = await viteProject(t, [sprite(0)], { settings: 'out = "assets/hero"' });
  const imports = 'import "@packrat/client/auto";\nimport atlas from "./assets/hero/atlas.json";\nimport page from "./assets/hero/atlas.png";\n';
  project.write("index.html", webPage({ code: imports + reading.split("\n").slice(2).join("\n") + recipe("2D canvas") }));
  const vite = await startVite(t, project, "dev");
  const tab = await Tab.open(t, browsers.software);
  await tab.start(vite.url, sprite(0));
  for (const [way, art] of [["in place", sprite(70, { margin: 8 })], ["reload", sprite(140, { margin: 2 })]]) {
    await tab.takes(way, () => project.replace("art/run.png", art), art);
  }
  await tab.page.close();
  await vite.stop();

  await viteBuild(project);
  const built = readdirSync(join(project.dir, "dist"), { recursive: true }).filter((name) => /\.(html|js)$/.test(name));
  const text = built.map((name) => readFileSync(join(project.dir, "dist", name), "utf8")).join("\n");
  assert.match(text, /drawImage/);
  assert.doesNotMatch(text, /auto\.js|packrat[.:]|WebSocket/);
});

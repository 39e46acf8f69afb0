// The browser examples, started as examples/README.md says, in a copy of the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { eventually, launch, openPage } from "../web/lib/browser.js";
import { binary } from "../web/lib/project.js";
import { capture, checkout, exampleProject, holds, locate, readPicture, recolour, teal } from "./screen.js";

const files = ["shared", "pixi", "phaser", "package.json", "package-lock.json", ".npmrc", "tsconfig.json", "vite.config.ts"];
let project, browser, npm, viteURL;

before(async () => {
  project = exampleProject(...files.map((file) => `examples/${file}`));
  mkdirSync(join(project.dir, "client"));
  symlinkSync(join(checkout, "client/js"), join(project.dir, "client/js"));
  await project.serve();

  const env = { ...process.env, PACKRAT: binary, BROWSER: "none", NO_COLOR: "1", npm_config_prefer_offline: "true" };
  const args = ["--prefix", "examples", "run", "pixi", "--", "--host", "127.0.0.1", "--port", "0"];
  npm = spawn("npm", args, { cwd: project.dir, env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  viteURL = new Promise((resolve, reject) => {
    let said = "";
    npm.stdout.on("data", (text) => {
      const url = /Local: +(\S+)\n/.exec((said += text))?.[1];
      if (url) resolve(url);
    });
    npm.once("exit", () => reject(new Error(`Vite did not start:\n${said}`)));
  });
  viteURL.catch(() => undefined); // the tests that need it report it
  browser = await launch();
});

after(async () => {
  await browser?.close();
  if (npm?.exitCode === null) {
    process.kill(-npm.pid);
    await once(npm, "close");
  }
  await project?.close();
});

const examples = {
  canvas: () => `${project.url}/example/`,
  pixi: async () => `${await viteURL}pixi/`,
  phaser: async () => `${await viteURL}phaser/`,
};

for (const [name, address] of Object.entries(examples)) {
  test(`the ${name} example draws, plays and takes a saved sprite`, async (t) => {
    const page = await openPage(browser, { width: 400, height: 320 });
    t.after(() => page.close());
    await page.goto(await address());
    const art = (path) => readPicture(project, `examples/art/${path}`);
    const sees = (what, check) => eventually(async () => assert.ok(check(await capture(page, "canvas")), [what, ...page.complaints].join("\n")));
    const hold = async (key, what, check) => {
      await page.keyboard.down(key);
      await sees(what, check);
      await page.keyboard.up(key);
    };

    const idle = readdirSync(join(project.dir, "examples/art/hero")).flatMap((file) => (file.startsWith("idle") ? `hero/${file}` : []));
    const heart = (screen) => holds(screen, art("ui/heart.png"), 74, 11);
    await sees("a prop, on its pivot", (screen) => holds(screen, art("world/props/crate.png"), 300, 116));
    await sees("a tile, by its corner", (screen) => holds(screen, art("world/tiles/dirt.png"), 32, 164));
    await sees("three lives", heart);
    for (const frames of [idle.slice(0, 2), idle.slice(4)]) {
      await sees("the rat, breathing", (screen) => frames.some((file) => holds(screen, art(file), 52, 116)));
    }

    await hold("ArrowRight", "a life lost in the gap", (screen) => !heart(screen));
    await hold("ArrowLeft", "the rat at the left wall", (screen) => locate(screen, teal).right < 24 && locate(screen, teal).count > 0);

    await page.evaluate(() => (window.neverReloaded = true));
    const pink = 0xff00fe;
    const paint = (from, to) => idle.forEach((file) => recolour(project, `examples/art/${file}`, from, to));
    t.after(() => paint(pink, teal));
    paint(teal, pink);
    await sees("the new colour where the rat stopped", (screen) => locate(screen, pink).count > 0 && locate(screen, pink).right < 24);
    await hold("Space", "a jump", (screen) => locate(screen, teal).top < 105);
    assert.ok(await page.evaluate(() => window.neverReloaded));
    assert.deepEqual(page.complaints, []);
  });
}

// packrat from npm: the release's tarballs, in an empty Vite project with neither Go nor packrat on the PATH.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { picture } from "./lib/art.js";
import { binary, exec, Project } from "./lib/project.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)).find(existsSync);
const system = `${process.platform}-${process.arch}`;
const [release, game] = [new Project(), new Project()];
const options = { cwd: game.dir, env: { HOME: release.dir, PATH: join(release.dir, "path") } };
const npx = (...args) => exec("npx", ["--offline", "--no-install", "--", ...args], options);

before(async () => {
  mkdirSync(options.env.PATH);
  for (const name of ["node", "npm", "npx", "sh"]) symlinkSync(onPath(name), join(options.env.PATH, name));
  cpSync(onPath(binary) ?? binary, join(release.dir, "ours/packrat"), { dereference: true });
  release.write("other/packrat.exe", "for another system");
  const systems = [`${process.platform}/${process.arch}=ours`, "windows/amd64=other"];
  await exec(here("../../scripts/pack-npm"), ["1.2.3", ".", ...systems], { cwd: release.dir });

  // An override stands in for the registry, so it is npm that picks among the optional packages.
  const tarball = (name) => `file:${join(release.dir, `${name}-1.2.3.tgz`)}`;
  const overrides = Object.fromEntries([system, "win32-x64"].map((name) => [`@packrat/${name}`, tarball(`packrat-${name}`)]));
  game.write("package.json", JSON.stringify({ type: "module", private: true, overrides }));
  await exec("npm", ["install", "--offline", "--no-audit", tarball("packrat"), tarball("packrat-client")], options);
  game.write("art/hero.png", picture(24, 24, [200, 0, 0]));
  game.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\nout = "public/things"\n');
});

after(() => Promise.all([release.close(), game.close()]));

test("npm installs only this system's program", () => {
  assert.deepEqual(readdirSync(join(game.dir, "node_modules/@packrat")).sort(), ["client", system]);
});

test("npx packrat passes on arguments, output and the exit code", async () => {
  await assert.rejects(npx("packrat", "build", "--check"), { code: 1 });
  assert.equal(JSON.parse((await npx("packrat", "build", "--json")).stdout).atlases[0].name, "things");
});

test("the Vite plugin finds the package's program", async () => {
  game.remove("public/things/atlas.png");
  game.write("vite.config.js", 'import packrat from "@packrat/client/vite";\nexport default { plugins: [packrat()] };');
  game.write("index.html", "<p>A game</p>");
  await exec("node", [here("node_modules/vite/bin/vite.js"), "build"], options);
  assert.ok(existsSync(join(game.dir, "dist/things/atlas.png")));
});

test("a signal to the command stops the daemon cleanly", async (t) => {
  const command = spawn(join(game.dir, "node_modules/.bin/packrat"), ["serve", "--json", "--addr", "127.0.0.1:0"], options);
  t.after(() => command.kill());
  await once(createInterface({ input: command.stdout }), "line");
  command.kill("SIGTERM");
  assert.deepEqual(await once(command, "exit"), [0, null]);
  assert.equal((await game.status()).running, false);
});

test("a missing optional package is named, with the way out", async () => {
  renameSync(join(game.dir, "node_modules/@packrat", system), join(release.dir, "gone"));
  await assert.rejects(npx("packrat", "--version"), new RegExp(`@packrat/${system}.*--omit=optional`));
});

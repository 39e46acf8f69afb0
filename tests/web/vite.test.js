// The plugin, installed outside the checkout and run by real Vite.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { compose, picture } from "./lib/art.js";
import { eventually, launch, openPage, shows } from "./lib/browser.js";
import { overlaid } from "./lib/games.js";
import { installClient } from "./lib/package.js";
import { Project } from "./lib/project.js";
import { folderOf, startVite, viteBuild } from "./lib/vite.js";

const screen = (art) => compose(64, 64, [{ art, left: 0, top: 0 }]);
let project, browser;

const config = (options = "") => `
import packrat from "@packrat/client/vite";
export default { plugins: [packrat({ addr: "127.0.0.1:0", ${options} })], build: { outDir: "site", target: "es2022" } };
`;

// Importing an output puts it in Vite's module graph, where a change would reload the page.
const main = `
import { hotReload, loadAtlas } from "@packrat/client";
import { hotReload as pixi } from "@packrat/client/pixi";
import { hotReload as phaser } from "@packrat/client/phaser";
import names from "./generated/atlas.json";

const ctx = document.querySelector("canvas").getContext("2d");
const atlas = await loadAtlas("/things/atlas.json");
hotReload(atlas);
Object.assign(window, { adapters: [pixi, phaser], names });
requestAnimationFrame(function draw() {
  ctx.fillStyle = "#202020";
  ctx.fillRect(0, 0, 64, 64);
  atlas.draw(ctx, "hero", 0, 0);
  requestAnimationFrame(draw);
});
`;

before(async () => {
  project = new Project();
  await installClient(project);

  const atlas = (name, out) => `[[atlas]]\nname = "${name}"\nroot = "art"\nout = "${out}"\n`;
  project.write("packrat.toml", atlas("things", "public/things") + atlas("names", "generated"));
  project.write("vite.config.js", config());
  project.write("main.js", main);
  project.write(
    "index.html",
    '<link rel="icon" href="data:,"><body style="margin: 0"><canvas></canvas><script type="module" src="/main.js"></script>',
  );
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await project?.close();
});

function save(width, colour) {
  const art = picture(width, 24, colour);
  project.write("art/hero.png", art);
  return screen(art);
}

/** Runs Vite's dev or preview server and opens its page. */
async function start(t, command, options) {
  const server = await startVite(t, project, command, options);
  server.page = await openPage(browser);
  t.after(() => server.page.close());
  await server.page.goto(server.url);
  return server;
}

const build = () => viteBuild(project);

const countsGames = (games) => eventually(async () => assert.equal((await project.status()).clients, games));

async function startsAndStopsTheDaemon(t, vite) {
  project.write("main.js", main);
  project.write("vite.config.js", config());
  const first = save(24, [200, 0, 0]);
  const server = await start(t, "dev", { vite });
  const { page } = server;
  await shows(page, first);
  const { url, pid } = await project.status();
  assert.ok(server.output.includes(url));

  await page.evaluate(() => (window.score = 42));
  await shows(page, save(40, [0, 200, 0]));
  // Vite has seen the output once it serves the new one.
  await eventually(async () =>
    assert.match(await (await fetch(`${page.url()}generated/atlas.json?import`)).text(), /\b40\b/),
  );
  await shows(page, save(48, [0, 0, 200]));
  assert.equal(await page.evaluate(() => window.score), 42);
  assert.doesNotMatch(server.output, /page reload/);
  await countsGames(1);

  project.write("main.js", `${main}window.edited = true;`);
  await page.waitForFunction(() => window.edited);
  assert.deepEqual(page.complaints, []);

  project.write("vite.config.js", `${config()}\n`);
  await eventually(() => assert.match(server.output, /server restarted/));
  assert.equal((await project.status()).pid, pid);

  await server.stop();
  await eventually(async () => assert.equal((await project.status()).running, false));
}

test("the dev server starts the daemon, never reloads the page for art, and stops what it started", (t) => startsAndStopsTheDaemon(t));

test("so does Vite 5, in a package that is not of type module, and it builds for production", async (t) => {
  const [link, manifest] = ["node_modules/vite", "package.json"].map((path) => join(project.dir, path));
  const settings = readFileSync(manifest, "utf8");
  t.after(() => {
    rmSync(link);
    project.write("package.json", settings);
  });
  symlinkSync(folderOf("vite5"), link, "junction");
  project.write("package.json", "{}");
  await startsAndStopsTheDaemon(t, "vite5");
  await viteBuild(project, "vite5");
  assert.ok(readdirSync(join(project.dir, "site/things")).includes("atlas.png"));
});

test("when the dev server that started the daemon stops, another starts the next, but not after `packrat stop`", async (t) => {
  t.after(() => project.write("vite.config.js", config()));
  const apart = 'export default ({ mode }) => ({ ...settings, cacheDir: `node_modules/.vite/${mode}` });';
  project.write("vite.config.js", config().replace("export default", "const settings =") + apart);
  const first = await startVite(t, project, "dev", { mode: "first" });
  const second = await start(t, "dev", { mode: "second" });
  await shows(second.page, save(24, [70, 0, 0]));
  await second.page.evaluate(() => (window.score = 42));
  const { pid } = await project.status();

  // Ctrl+C reaches both, and gives Vite no time to close.
  await first.stop("SIGINT");
  process.kill(pid, "SIGINT");
  await eventually(() => assert.match(second.output, /is back/));
  await shows(second.page, save(26, [0, 70, 0]));
  assert.equal(await second.page.evaluate(() => window.score), 42);

  const third = await start(t, "dev", { mode: "third" });
  await countsGames(2);
  await second.stop();
  await eventually(() => assert.match(third.output, /is back/));
  await shows(third.page, save(28, [0, 0, 70]));
  assert.doesNotMatch(second.output + third.output, /the daemon stopped/);

  const fourth = await startVite(t, project, "dev", { mode: "fourth" });
  await project.run("stop");
  for (const server of [third, fourth]) await eventually(() => assert.match(server.output, /the daemon stopped/));
  await third.page.getByRole("status").getByText("It has stopped").waitFor();
  assert.equal((await project.status()).running, false);
});

test("the dev server uses a daemon that is running, and leaves it running", async (t) => {
  await project.serve();
  t.after(() => project.stop());
  const { pid } = await project.status();
  const server = await start(t, "dev");
  await shows(server.page, save(20, [200, 200, 0]));
  await shows(server.page, save(22, [0, 200, 200]));
  await server.stop();
  assert.equal((await project.status()).pid, pid);
});

test("the dev server and its games follow their daemon to a new port, and not the project that takes the old one", async (t) => {
  const other = new Project();
  t.after(() => other.close());
  other.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\n');
  other.write("art/hero.png", picture(24, 24, [1, 2, 3]));
  const own = save(24, [90, 0, 90]);
  await project.serve();
  t.after(() => project.stop());
  const server = await start(t, "dev");
  await shows(server.page, own);

  await project.stop();
  await other.serve({ addr: new URL(project.url).host });
  await eventually(async () => assert.match((await overlaid(server.page, "p")).join(), /another project/));
  assert.doesNotMatch(server.output, /is back/);

  await project.serve({ addr: "127.0.0.1:0" });
  await shows(server.page, save(30, [0, 90, 90]));
  await eventually(() => assert.ok(server.output.includes(`is back at ${project.url}`), server.output));
  await server.page.reload();
  await shows(server.page, save(32, [90, 90, 0]));
  await shows(server.page, save(34, [90, 0, 0]));
});

for (const owner of ["Vite's", "another's"]) {
  test(`warnings and errors of ${owner} daemon print once, as they happen, and not again when it stops`, async (t) => {
    if (owner !== "Vite's") await project.serve();
    t.after(() => project.stop());
    const server = await start(t, "dev");
    const times = (text) => server.output.split(text).length - 1;
    const said = (text) => eventually(() => assert.ok(times(text) > 0, server.output));

    for (const number of [16, 32]) project.write(`art/gold_${number}.png`, picture(8, 8, [number, 0, 0]));
    await said("gold");
    const warned = times("gold");
    project.write("art/hero.png", "not a picture");
    await said("art/hero.png");
    await shows(server.page, save(26, [0, 99, 0]));
    await shows(server.page, save(28, [0, 0, 99]));
    await project.run("stop");
    await said("the daemon stopped");
    assert.deepEqual([times("gold"), times("art/hero.png")], [warned, 1], server.output);
    for (const number of [16, 32]) project.remove(`art/gold_${number}.png`);
  });
}

test("a production build packs the art, and holds no reload code and no ledger", async (t) => {
  for (const folder of ["public", "generated"]) rmSync(join(project.dir, folder), { recursive: true, force: true });
  const want = save(30, [200, 0, 200]);
  await build();
  const assets = join(project.dir, "site/assets");
  const code = readdirSync(assets)
    .map((file) => readFileSync(join(assets, file), "utf8"))
    .join();
  assert.match(code, /not a packrat manifest/);
  assert.doesNotMatch(code, /WebSocket|7225|\/status|packrat-overlay|PACKRAT_URL|texSubImage2D/);
  assert.ok(readdirSync(join(project.dir, "public/things")).includes(".atlas.packrat"));
  assert.deepEqual(readdirSync(join(project.dir, "site/things")).sort(), ["atlas.json", "atlas.png"]);

  const { page } = await start(t, "preview");
  await shows(page, want);
  assert.deepEqual(page.complaints, []);
  assert.deepEqual(
    page.requested.filter((url) => !url.startsWith(page.url())),
    [],
  );
  assert.equal((await project.status()).running, false);
});

test("a production build fails with packrat's message", async () => {
  project.write("art/hero.png", "not a picture");
  await assert.rejects(build(), /packrat build failed:[^]*art\/hero\.png/);
});

test("a missing program is named", async () => {
  project.write("vite.config.js", config('binary: "./no-such-packrat"'));
  await assert.rejects(build(), /cannot run \.\/no-such-packrat.*PATH/);
});

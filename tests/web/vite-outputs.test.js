// What Vite's dev server answers when it is asked for an output.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { picture } from "./lib/art.js";
import { eventually, launch, openPage } from "./lib/browser.js";
import { installClient } from "./lib/package.js";
import { Project } from "./lib/project.js";
import { startVite, viteFolder } from "./lib/vite.js";

/** `folder` holds the outputs, and `at` is its URL below the base. */
const layouts = {
  "the public folder": { folder: "public", at: "", vite: {} },
  "a public folder outside the root": { folder: "dist", at: "", vite: { root: "web", publicDir: "../dist", base: "/game/" } },
  "dist, below the root": { folder: "dist", at: "dist/", vite: { base: "/game/" } },
};
const { "the public folder": inPublic, "dist, below the root": inDist } = layouts;

const installed = new Project();
let browser;

before(async () => {
  await installClient(installed);
  symlinkSync(viteFolder, join(installed.dir, "node_modules/vite"), "junction");
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await installed.close();
});

/** Starts Vite in a project with the atlas `things`, and the groups `data` and `hashed`. */
async function start(t, { folder, at, vite }, files = {}, settings = {}) {
  const project = new Project();
  const root = vite.root ?? ".";
  symlinkSync(join(installed.dir, "node_modules"), join(project.dir, "node_modules"), "junction");
  const target = (kind, name) => `[[${kind}]]\nname = "${name}"\nroot = "src/${name}"\nout = "${folder}/${name}"\n`;
  const config = JSON.stringify({ appType: "mpa", cacheDir: ".cache", ...vite, ...settings });
  const all = {
    "packrat.toml": `${target("atlas", "things")}${target("files", "data")}${target("files", "hashed")}hashed_names = true\n`,
    "vite.config.mjs": `import packrat from "@packrat/client/vite";\nexport default { ...${config}, plugins: [packrat({ addr: "127.0.0.1:0" })] };`,
    [`${root}/index.html`]: '<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
    [`${root}/main.js`]: "",
    "src/things/hero.png": picture(8, 8, [0, 0, 0]),
    "src/data/deep/er/level.json": '{"n": 0}',
    "src/hashed/note.txt": "first",
    ...files,
  };
  for (const [path, content] of Object.entries(all)) project.write(path, content);
  const server = await startVite(t, project, "dev");
  t.after(() => project.close());

  const { hostname, port, pathname: base } = new URL(server.url);
  /** Sends the path as it is, which fetch would not. */
  const open = async (path, options) => (await once(request({ hostname, port, path, ...options }).end(), "response"))[0];
  const ask = async (path, options) => {
    const response = await open(path, options);
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  };
  const onDisk = (name) => join(project.dir, folder, name);
  return {
    project,
    server,
    base,
    ask,
    onDisk,
    open: (name) => open(base + at + name),
    get: (name, headers, method) => ask(base + at + name, { headers, method }),
    /** Saves a file of the group `data`, and waits for its copy. */
    async save(name, content) {
      project.replace(`src/data/${name}`, content);
      await eventually(() => assert.ok(readFileSync(onDisk(`data/${name}`)).equals(Buffer.from(content))));
    },
  };
}

async function visit(t, { url }) {
  const page = await openPage(browser);
  t.after(() => page.close());
  await page.goto(url);
  return page;
}

const evaluate = async (code) => (await import(`data:text/javascript,${encodeURIComponent(code)}`)).default;

for (const [where, layout] of Object.entries(layouts)) {
  test(`in ${where}, every answer is whole during many saves`, async (t) => {
    const level = (n) => JSON.stringify({ n, padding: "x".repeat((n * 7919) % 20_000) });
    const name = "deep/er/level.json";
    const { get, save, project } = await start(t, layout, { [`src/data/${name}`]: level(0) });
    const checks = {
      [`data/${name}`]: (text) => assert.equal(text, level(JSON.parse(text).n)),
      [`data/${name}?v=1`]: (text) => assert.equal(text, level(JSON.parse(text).n)),
      "things/atlas.json": (text) => assert.equal(JSON.parse(text).version, 1),
      "things/atlas.png": (text) => assert.equal(text.slice(-8, -4), "IEND"),
      ...(layout === inDist && {
        [`data/${name}?import`]: (text) => evaluate(text).then((value) => assert.equal(JSON.stringify(value), level(value.n))),
        [`data/${name}?import&raw`]: (text) => evaluate(text).then((value) => assert.equal(value, level(JSON.parse(value).n))),
      }),
    };
    let saving = true;
    async function saveMany() {
      for (let n = 1; n <= 60 && saving; n++) {
        project.replace("src/things/hero.png", picture(8 + ((n * 37) % 100), 8, [n, 0, 0]));
        await save(name, level(n));
      }
    }
    async function fetchMany([path, check]) {
      while (saving) {
        const { status, body } = await get(path);
        assert.equal(status, 200, path);
        await check(body.toString("latin1"));
      }
    }
    const fetchers = Object.entries(checks).flatMap((entry) => [entry, entry, entry]);
    const work = [saveMany(), ...fetchers.map(fetchMany)].map((done) => done.finally(() => (saving = false)));
    await Promise.allSettled(work);
    await Promise.all(work);
    assert.equal((await get(`data/${name}`)).body.toString(), level(60));
  });

  test(`in ${where}, outputs are served as soon as they exist, also after their folder was deleted`, async (t) => {
    const { root = "." } = layout.vite;
    const { get, ask, base, save, project, server, onDisk } = await start(t, layout, {
      [`${root}/later.js`]: `import url from "/${layout.at}data/new.bin?url";\nimport png from "/${layout.at}things/atlas.png";\nwindow.urls = [url, png];`,
      [`${root}/latest.js`]: `import "/${layout.at}data/newer.bin?url";`,
    });
    for (const round of ["new", "back", "back again"]) {
      project.replace("src/hashed/note.txt", round);
      project.replace("src/things/hero.png", picture(8 + round.length, 8, [0, 0, 0]));
      await save("deep/er/level.json", `"${round}"`);
      assert.equal((await get("data/deep/er/level.json")).body.toString(), `"${round}"`);

      const holds = (name) => !name.startsWith(".") && readFileSync(onDisk(`hashed/${name}`), "utf8") === round;
      const hashed = await eventually(() => readdirSync(onDisk("hashed")).find(holds) ?? assert.fail("no such note"));
      assert.equal((await get(`hashed/${hashed}`)).body.toString(), round);
      await eventually(() => assert.ok(existsSync(onDisk("things/atlas.json"))));
      assert.equal((await get("things/atlas.json")).status, 200);

      // Nothing brings the folder back while the daemon is away, so Vite's watcher sees it go.
      await project.run("stop");
      rmSync(onDisk(""), { recursive: true });
      assert.equal((await get("data/deep/er/level.json")).status, 404);
      await project.stop();
      await project.serve();
    }

    await save("new.bin", "new");
    await eventually(() => assert.ok(existsSync(onDisk("things/atlas.png"))));
    assert.equal((await ask(`${base}later.js`)).status, 200);
    const page = await visit(t, server);
    const urls = await page.evaluate((module) => import(module).then(() => window.urls), `${server.url}later.js`);
    const want = ["data/new.bin", "things/atlas.png"].map((name) => server.url + layout.at + name);
    assert.deepEqual(
      urls.map((url) => new URL(url.replace(/\?t=\d+$/, ""), server.url).href),
      want,
    );

    await save("newer.bin", "newer");
    assert.equal((await ask(`${base}latest.js`)).status, 200);
  });

  test(`in ${where}, an output answers HEAD, ranges and tags, by any name`, async (t) => {
    const sound = randomBytes(1000);
    const names = ["a b.txt", "é/ü.txt", "100%.txt", "a+b&c#d.txt", "empty.txt"];
    const content = (name) => (name === "empty.txt" ? "" : name);
    const files = Object.fromEntries(names.map((name) => [`src/data/${name}`, content(name)]));
    const { get, save } = await start(t, layout, { ...files, "src/data/song.ogg": sound });

    for (const name of names) {
      const { status, body } = await get(`data/${name.split("/").map(encodeURIComponent).join("/")}?v=1&x=/../y`);
      assert.deepEqual([status, body.toString()], [200, content(name)]);
    }

    const song = (headers, method) => get("data/song.ogg", headers, method);
    const head = await song({}, "HEAD");
    const { etag } = head.headers;
    assert.deepEqual([head.status, head.headers["content-length"], head.headers["cache-control"]], [200, "1000", "no-cache"]);
    assert.equal((await song({ "if-none-match": `"other", W/${etag}` })).status, 304);

    const parts = { "0-": [0, 999], "10-19": [10, 19], "0-0": [0, 0], "-100": [900, 999], "990-5000": [990, 999] };
    for (const [range, [first, last]] of Object.entries(parts)) {
      const { status, headers, body } = await song({ range: `bytes=${range}`, "if-range": etag });
      assert.deepEqual([status, headers["content-range"], body], [206, `bytes ${first}-${last}/1000`, sound.subarray(first, last + 1)]);
    }
    const beyond = await song({ range: "bytes=1000-" });
    assert.deepEqual([beyond.status, beyond.headers["content-range"]], [416, "bytes */1000"]);
    for (const range of ["bytes=0-1,5-6", "bytes=-5000", "lines=0-1"]) assert.deepEqual((await song({ range })).body, sound);

    const remix = randomBytes(1000);
    await save("song.ogg", remix);
    for (const headers of [{ "if-none-match": etag }, { range: "bytes=10-19", "if-range": etag }]) {
      const { status, body } = await song(headers);
      assert.deepEqual([status, body], [200, remix]);
    }
  });

  test(`in ${where}, outputs are behind Vite's guards`, async (t) => {
    const settings = { server: { headers: { "X-Game": "yes", "Cache-Control": "no-store" }, cors: { origin: ["http://friend.localhost"] } } };
    const { get, ask, base, project } = await start(t, layout, {}, settings);
    const manifest = (headers) => get("things/atlas.json", headers);
    const { headers } = await manifest({ origin: "http://friend.localhost" });
    assert.deepEqual(
      [headers["x-game"], headers["cache-control"], headers["access-control-allow-origin"]],
      ["yes", "no-store", "http://friend.localhost"],
    );
    assert.equal((await manifest({ origin: "http://stranger.localhost" })).headers["access-control-allow-origin"], undefined);
    assert.equal((await manifest({ host: "stranger.example" })).status, 403);
    if (base !== "/") assert.equal((await ask(`/${layout.at}things/atlas.json`)).status, 404);
    for (const path of ["things/.atlas.packrat", "things/%2eatlas.packrat?x", "things/%zz", "things/atlas.json%00"]) {
      assert.equal((await get(path)).status, 404, path);
    }

    const other = new Project();
    t.after(() => other.close());
    other.write("packrat.toml", '[[files]]\nname = "secret"\nroot = "src"\nout = "out"\n');
    other.write("src/plan.txt", "the ending");
    await other.run("build");
    const outside = `${other.dir}/out/plan.txt`;
    const depth = project.dir.split("/").length + 2;
    const ways = ["../", "%2e%2e/", "..%2f", "..%5c"].map((up) => layout.at + up.repeat(depth) + outside.slice(1));
    for (const path of [...ways, `@fs${outside}`, outside]) {
      const { status, body } = await ask(base + path);
      assert.ok([403, 404].includes(status) && !body.includes("the ending"), `${path}: ${status}`);
    }
  });
}

// Vite acts on a watcher's report once every plugin has. Here that is slow, and slowest for a new file. The deletion
// of the page is reported at the worst moment: after its import is resolved, and before it is loaded.
const configWithLateReports = `import { setTimeout as sleep } from "node:timers/promises";
import packrat from "@packrat/client/vite";
const page = "/things/atlas.png";
let server, wasReported;
const late = {
  name: "late",
  enforce: "pre",
  configureServer: (given) => void (server = given),
  watchChange: (_, { event }) => sleep(event === "delete" ? 0 : 200),
  async load(id) {
    if (id !== page) return;
    wasReported = server.watcher.emit("unlink", server.config.publicDir + id);
    await sleep(50);
  },
  transform: (code, id) => (id === page ? code + ";export const wasReported = " + wasReported : undefined),
};
export default { cacheDir: ".cache", plugins: [late, packrat({ addr: "127.0.0.1:0" })] };`;

test("an imported output has its URL, however late Vite hears of it or of an old deletion", async (t) => {
  const files = { "vite.config.mjs": configWithLateReports, "later.js": 'import "/data/new.bin?url";' };
  const { ask, save } = await start(t, inPublic, files);
  const imported = async (path) => ({ ...(await import(`data:text/javascript,${encodeURIComponent((await ask(path)).body)}`)) });
  await t.test("an old deletion", async () => {
    assert.deepEqual(await imported("/things/atlas.png?import"), { default: "/things/atlas.png", wasReported: true });
  });
  await t.test("a new file", async () => {
    await save("new.bin", "new");
    assert.equal((await ask("/later.js")).status, 200);
    assert.deepEqual(await imported("/data/new.bin?import&url"), { default: "/data/new.bin" });
  });
});

test("server.fs decides which outputs outside the public folder are served", async (t) => {
  const files = { "src/data/key.pem": "key", "src/data/open.txt": "open" };
  const fs = { allow: ["index.html", "dist/data"], deny: ["*.pem"] };
  const { ask, base, project } = await start(t, inDist, files, { server: { fs } });
  for (const folder of [`${base}dist`, `${base}@fs${project.dir}/dist`]) {
    const status = async (name) => (await ask(`${folder}/${name}`, { headers: { range: "bytes=-1" } })).status;
    const names = ["data/open.txt", "data/key.pem", "data/key%2epem?x", "things/atlas.json"];
    assert.deepEqual(await Promise.all(names.map(status)), [206, 403, 403, 403]);
  }
});

test("the public folder and aliases come before the root, as they do for other files", async (t) => {
  const files = { "public/dist/data/a.txt": "public", "src/data/a.txt": "output", "src/data/b/c.txt": "output", "other/c.txt": "alias" };
  const alias = { "/dist/data/b": "/other", "/short": "/dist/data" };
  const { get, ask, base } = await start(t, inDist, files, { resolve: { alias } });
  const answers = [await get("data/a.txt"), await get("data/b/c.txt"), await ask(`${base}short/a.txt`)];
  assert.deepEqual(
    answers.map(({ body }) => body.toString()),
    ["public", "alias", "output"],
  );
});

test("an output has the type that Vite gives to any other file", async (t) => {
  const extensions = "json png PNG webp jpg avif ktx2 svg ico ogg mp3 wav flac m4a webm woff2 xml txt html css js ts wasm json.gz js.br";
  const names = extensions.split(" ").map((extension, i) => `file${i}.${extension}`);
  const files = names.flatMap((name) => [`src/data/${name}`, `public/plain/${name}`]).map((path) => [path, "x"]);
  const { get } = await start(t, inPublic, Object.fromEntries(files));
  const kind = ({ status, headers }) => [status, headers["content-type"], headers["content-encoding"]];
  for (const name of names) assert.deepEqual(kind(await get(`data/${name}`)), kind(await get(`plain/${name}`)), name);
});

test("a large output that is replaced on its way arrives as it was, and one that is cut breaks the connection", async (t) => {
  const film = randomBytes(48 << 20);
  const { open, save, server, project, onDisk } = await start(t, inPublic, { "src/data/film.webm": film });
  const paused = await open("data/film.webm");
  await save("film.webm", film.subarray(1));
  assert.ok((await buffer(paused)).equals(film));

  (await open("data/film.webm")).destroy();
  await project.run("stop");
  const cut = await open("data/film.webm");
  truncateSync(onDisk("data/film.webm"));
  await assert.rejects(buffer(cut), { code: "ECONNRESET" });

  if (process.platform !== "linux") return;
  const descriptors = `/proc/${server.pid}/fd`;
  const openFiles = () => readdirSync(descriptors).map((fd) => readlinkSync(join(descriptors, fd)));
  await eventually(() => assert.doesNotMatch(openFiles().join(), /film/));
  assert.doesNotMatch(server.output, /garbage collection/);
});

for (const folder of ["dist", "generated"]) {
  test(`imports from ${folder} are current at each load of the page, which no save reloads`, async (t) => {
    const level = `./${folder}/data/deep/er/level.json`;
    const main = `
      import json from "${level}";
      import raw from "${level}?raw";
      import url from "${level}?url";
      import code from "./${folder}/data/code.ts";
      window.seen = [json.n, JSON.parse(raw).n, (await (await fetch(url)).json()).n, code];`;
    const code = (n) => `export default ${n} as number;`;
    const layout = { ...inDist, folder, at: `${folder}/` };
    const { save, server, project, onDisk } = await start(t, layout, { "main.js": main, "src/data/code.ts": code(0) });
    const page = await visit(t, server);
    await page.waitForFunction(() => window.seen);
    await project.run("stop");
    rmSync(onDisk(""), { recursive: true });
    await project.serve();
    for (const n of [1, 2, 3]) {
      await save("deep/er/level.json", `{"n": ${n}}`);
      await save("code.ts", code(n));
      await page.reload();
      assert.deepEqual(await (await page.waitForFunction(() => window.seen)).jsonValue(), [n, n, n, n]);
    }
    assert.doesNotMatch(server.output, /page reload/);
  });
}

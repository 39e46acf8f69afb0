// src/vite/index.ts
import { join as join2, resolve } from "node:path";
import { fileURLToPath } from "node:url";

// src/npm/binary.ts
import { createRequire } from "node:module";
var systemPackage = `@packrat/${process.platform}-${process.arch}`;
function installedBinary(from) {
  const file = process.platform === "win32" ? "packrat.exe" : "packrat";
  try {
    const owner = createRequire(from).resolve("packrat/package.json");
    return createRequire(owner).resolve(`${systemPackage}/${file}`);
  } catch {
    return void 0;
  }
}

// src/vite/cli.ts
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
var longestOutput = 1 << 16;
var stopGrace = 3e4;
function launch({ binary, dir }, args) {
  const child = spawn(binary, ["-C", dir, ...args], { windowsHide: true });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] = (output[stream] + text).slice(-longestOutput);
    });
  }
  const done = new Promise((resolve2, reject) => {
    child.on("error", (cause) => {
      const advice = `install the packrat package, put packrat on the PATH, or give its path as the plugin's "binary" option`;
      reject(new Error(`cannot run ${binary} (${cause.message}); ${advice}`, { cause }));
    });
    child.on("close", (code) => {
      resolve2({ code, ...output });
    });
  });
  return { child, done };
}
function failure(command, { stdout, stderr }) {
  return new Error(`packrat ${command} failed:
${[stdout.trim(), stderr.trim()].filter(Boolean).join("\n")}`);
}
function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
async function build(project) {
  const result = await launch(project, ["build"]).done;
  if (result.code !== 0) throw failure("build", result);
  return result.stderr.trim();
}
async function running(project) {
  const status = parse((await launch(project, ["status", "--json"]).done).stdout);
  return status.running ? status.url : void 0;
}
async function serve(project, addr, onExit) {
  const theirs = async () => {
    const url = await running(project);
    return url === void 0 ? void 0 : { url, stop: () => Promise.resolve() };
  };
  const startOrJoin = (at) => start(project, at, onExit).catch(async (error) => {
    const served = await theirs();
    if (!served) throw error;
    return served;
  });
  try {
    return await theirs() ?? await startOrJoin(addr);
  } catch (error) {
    if (addr !== void 0) throw error;
    return startOrJoin("127.0.0.1:0");
  }
}
function lastWords({ code, stderr }) {
  if (!code) return void 0;
  const text = stderr.trim();
  return /^(panic|fatal error): [^]*/m.exec(text)?.[0] ?? text.split("\n").at(-1);
}
async function start(project, addr, onExit) {
  const { child, done } = launch(project, ["serve", "--json", ...addr === void 0 ? [] : ["--addr", addr]]);
  const kill = () => child.kill();
  process.once("exit", kill);
  const ended = done.finally(() => process.off("exit", kill));
  const url = await new Promise((resolve2, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parse(line);
      if (event.type === "ready" && event.url !== void 0) resolve2(event.url);
    });
    ended.then((result) => {
      reject(failure("serve", result));
    }, reject);
  });
  let stopping = false;
  void ended.then((result) => {
    if (!stopping) onExit(lastWords(result));
  });
  return {
    url,
    async stop() {
      stopping = true;
      const timer = setTimeout(() => child.kill("SIGKILL"), stopGrace);
      if (process.platform === "win32" && child.exitCode === null) await launch(project, ["stop"]).done;
      kill();
      await ended;
      clearTimeout(timer);
    }
  };
}

// src/vite/lease.ts
var key = /* @__PURE__ */ Symbol.for("@packrat/client/vite");
var shared = globalThis[key] ??= /* @__PURE__ */ new Map();
async function lease(dir, open) {
  const entry = shared.get(dir) ?? { served: open(), holders: 0 };
  shared.set(dir, entry);
  entry.holders++;
  const forget = () => {
    if (shared.get(dir) === entry) shared.delete(dir);
  };
  const served = await entry.served.catch((error) => {
    forget();
    throw error;
  });
  let stopped;
  const release = async () => {
    if (--entry.holders > 0) return;
    forget();
    await served.stop();
  };
  return { url: served.url, forget, stop: () => stopped ??= release() };
}

// src/vite/news.ts
import { createInterface as createInterface2 } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

// src/live/address.ts
function resolvePath(address, path) {
  const url = new URL(`./${path.replace(/^\/+/, "")}`, address);
  const token = address.searchParams.get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

// src/live/notices.ts
var mostExamples = 3;
function repointedNotice(atlas, repointed) {
  const lines = repointed.slice(0, mostExamples).map(({ key: key2, was, now }) => `${key2} now shows ${now}, not ${was}`);
  if (repointed.length > mostExamples) lines.push(`and ${String(repointed.length - mostExamples)} more keys`);
  lines.push('If the game asks for these frames by key, set keys = "path", which never renumbers.');
  return { kind: "change", place: atlas, message: lines.join("\n") };
}

// src/vite/news.ts
var retryPause = 1e3;
var News = class {
  #log;
  /** The texts that stand, by atlas. */
  #standing = { error: /* @__PURE__ */ new Map(), warn: /* @__PURE__ */ new Map() };
  constructor(log) {
    this.#log = log;
  }
  hear(message) {
    switch (message.type) {
      case "hello":
        this.#replaceAll("warn", message.atlases.flatMap(({ atlas, warnings = [] }) => warnings.map((w) => ({ ...w, atlas }))));
        this.#replaceAll("error", message.errors);
        break;
      case "atlas":
        this.#replace("error", message.atlas, []);
        this.#replace("warn", message.atlas, (message.warnings ?? []).map(describe));
        if (message.repointed?.length) {
          const { place, message: text } = repointedNotice(message.atlas, message.repointed);
          this.#log("warn", `${place}: ${text}`);
        }
        break;
      case "error":
        this.#replace("error", message.atlas, [...this.#standing.error.get(message.atlas) ?? [], describe(message)]);
        break;
      case "removed":
        this.#replace("error", message.atlas, []);
        this.#replace("warn", message.atlas, []);
        break;
    }
  }
  #replaceAll(level, problems) {
    for (const atlas of /* @__PURE__ */ new Set([...this.#standing[level].keys(), ...problems.map(({ atlas: atlas2 }) => atlas2)])) {
      this.#replace(level, atlas, problems.filter((problem) => problem.atlas === atlas).map(describe));
    }
  }
  // Two atlases that share a file have the same problem with it, which is worth saying once.
  #replace(level, atlas, texts) {
    const known = new Set([...this.#standing[level].values()].flat());
    this.#standing[level].set(atlas, texts);
    for (const text of new Set(texts)) if (!known.has(text)) this.#log(level, text);
  }
};
function describe({ file, line, message }) {
  return file ? `${file}${line ? `:${String(line)}` : ""}: ${message}` : message;
}
async function followNews(url, log, signal) {
  const news = new News(log);
  const stopped = () => signal.aborted;
  let away = false;
  while (!stopped()) {
    for await (const message of messages(resolvePath(new URL(url), "/events"), signal)) {
      if (away) log("info", "the daemon is back");
      away = false;
      news.hear(message);
    }
    if (!away && !stopped()) log("warn", "the daemon stopped; restart Vite to get hot reload back");
    away = true;
    await sleep(retryPause, void 0, { ref: false });
  }
}
async function* messages(url, signal) {
  try {
    const { body } = await fetch(url, { signal });
    if (!body) return;
    for await (const line of createInterface2({ input: Readable.fromWeb(body) })) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  } catch {
    return;
  }
}

// src/vite/outputs.ts
import { readdir, readFile, realpath, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
var ledgerName = /^\..+\.packrat$/;
async function isOutput(file) {
  const dir = dirname(file);
  const name = basename(file);
  const ledgers = (await readdir(dir).catch(() => [])).filter((entry) => ledgerName.test(entry));
  for (const ledger of ledgers) {
    const text = await readFile(join(dir, ledger), "utf8").catch(() => "");
    if (text.includes(JSON.stringify(name)) || text.split("\n").some((line) => line.endsWith(` ${name}`))) return true;
  }
  return false;
}
async function removeCopiedLedgers(publicDir, outDir) {
  for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) {
    if (!ledgerName.test(basename(path))) continue;
    const copy = await realpath(join(outDir, path)).catch(() => void 0);
    if (copy !== void 0 && copy !== await realpath(join(publicDir, path))) await rm(join(outDir, path));
  }
}

// src/vite/index.ts
var entries = /* @__PURE__ */ new Map([
  ["@packrat/client", { live: "../site/client/packrat.js", release: "../release/core.js" }],
  ["@packrat/client/pixi", { live: "../site/client/pixi.js", release: "../release/pixi.js" }],
  ["@packrat/client/phaser", { live: "../site/client/phaser.js", release: "../release/phaser.js" }]
]);
var virtual = "\0packrat:";
function packrat(options = {}) {
  let config;
  let project;
  let serving = false;
  const daemons = /* @__PURE__ */ new WeakMap();
  let url;
  const outputs = /* @__PURE__ */ new Set();
  return {
    name: "packrat",
    enforce: "pre",
    config(_, { command, isPreview }) {
      serving = command === "serve" && !isPreview;
      return { optimizeDeps: { exclude: ["@packrat/client"] }, server: { watch: { ignored: ["**/.packrat/**"] } } };
    },
    async configResolved(resolved) {
      config = resolved;
      project = {
        binary: options.binary ?? process.env.PACKRAT ?? installedBinary(join2(config.root, "package.json")) ?? "packrat",
        dir: resolve(config.root, options.dir ?? ".")
      };
      if (serving && await running(project) === void 0) await build(project).catch(() => void 0);
    },
    async configureServer(server) {
      const { logger } = server.config;
      const log = (level, text) => {
        logger[level](`packrat: ${text}`, { timestamp: true });
      };
      const forget = () => daemons.get(server.environments.client)?.forget();
      const daemon = await lease(project.dir, () => serveAndLog(project, options.addr, log, forget));
      daemons.set(server.environments.client, daemon);
      url = daemon.url;
      const printUrls = server.printUrls.bind(server);
      server.printUrls = () => {
        printUrls();
        logger.info(`  \u279C  packrat: ${daemon.url}`);
      };
    },
    async buildStart() {
      if (config.command !== "build") return;
      const warnings = await build(project);
      if (warnings) config.logger.warn(warnings);
    },
    async writeBundle({ dir }) {
      if (dir !== void 0 && config.publicDir) await removeCopiedLedgers(config.publicDir, resolve(config.root, dir));
    },
    async closeBundle() {
      await daemons.get(this.environment)?.stop();
    },
    resolveId(source) {
      const entry = entries.get(source);
      return entry && (config.command === "build" ? pathOf(entry.release) : virtual + source);
    },
    async load(id) {
      const entry = id.startsWith(virtual) ? entries.get(id.slice(virtual.length)) : void 0;
      if (entry) {
        return `globalThis.__PACKRAT_URL__ = ${JSON.stringify(url)};
export * from ${JSON.stringify(pathOf(entry.live))};
`;
      }
      const file = id.replace(/\?.*/, "");
      if (serving && /\.(json|png|webp|jpe?g)$/.test(file) && await isOutput(file)) outputs.add(file);
      return void 0;
    },
    hotUpdate: {
      // After the plugins that add modules, such as the one for import.meta.glob.
      order: "post",
      async handler({ type, file, modules }) {
        if (modules.length === 0) return void 0;
        if (await isOutput(file)) outputs.add(file);
        else if (type !== "delete") outputs.delete(file);
        return outputs.has(file) ? modules.filter(onlyStyles) : void 0;
      }
    }
  };
}
async function serveAndLog(project, addr, log, onExit) {
  const served = await serve(project, addr, (cause) => {
    if (cause !== void 0) log("error", cause);
    onExit();
  });
  const stopping = new AbortController();
  void followNews(served.url, log, stopping.signal);
  return {
    url: served.url,
    stop() {
      stopping.abort();
      return served.stop();
    }
  };
}
function pathOf(file) {
  return fileURLToPath(new URL(file, import.meta.url)).replaceAll("\\", "/");
}
function onlyStyles(module) {
  const isStyle = ({ file }) => /\.(css|s[ac]ss|less|styl)$/.test(file ?? "");
  return isStyle(module) || module.importers.size > 0 && [...module.importers].every(isStyle);
}
export {
  packrat as default
};

// src/vite/index.ts
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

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
      const advice = `put packrat on the PATH, or give its path as the plugin's "binary" option`;
      reject(new Error(`cannot run ${binary} (${cause.message}); ${advice}`, { cause }));
    });
    child.on("close", (code) => {
      resolve2({ ok: code === 0, ...output });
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
  if (!result.ok) throw failure("build", result);
  return result.stderr.trim();
}
async function running(project) {
  const status = parse((await launch(project, ["status", "--json"]).done).stdout);
  return status.running ? status.url : void 0;
}
async function serve(project, addr, hear) {
  const theirs = async () => {
    const url = await running(project);
    return url === void 0 ? void 0 : { url, stop: () => Promise.resolve() };
  };
  try {
    return await theirs() ?? await start(project, addr, hear);
  } catch (error) {
    const served = await theirs();
    if (served) return served;
    if (addr !== void 0) throw error;
    return start(project, "127.0.0.1:0", hear);
  }
}
async function start(project, addr, hear) {
  const { child, done } = launch(project, ["serve", "--json", ...addr === void 0 ? [] : ["--addr", addr]]);
  const kill = () => child.kill();
  process.once("exit", kill);
  const ended = done.finally(() => process.off("exit", kill));
  const url = await new Promise((resolve2, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parse(line);
      if (event.type === "ready" && event.url !== void 0) resolve2(event.url);
      else hear(event);
    });
    ended.then((result) => {
      reject(failure("serve", result));
    }, reject);
  });
  let stopping = false;
  void ended.then(({ stderr }) => {
    const message = `the daemon stopped; restart Vite to get hot reload back
${stderr}`.trim();
    if (!stopping) hear({ type: "exit", message });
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

// src/vite/outputs.ts
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
async function isOutput(file) {
  const dir = dirname(file);
  const name = basename(file);
  const ledgers = (await readdir(dir).catch(() => [])).filter((entry) => /^\..+\.packrat$/.test(entry));
  for (const ledger of ledgers) {
    const text = await readFile(join(dir, ledger), "utf8").catch(() => "");
    if (text.includes(JSON.stringify(name)) || text.split("\n").some((line) => line.endsWith(` ${name}`))) return true;
  }
  return false;
}

// src/vite/index.ts
var entries = /* @__PURE__ */ new Map([
  ["@packrat/client", { live: "../site/client/packrat.js", release: "../release/core.js" }],
  ["@packrat/client/pixi", { live: "../site/client/pixi.js", release: "../release/adapter.js" }],
  ["@packrat/client/phaser", { live: "../site/client/phaser.js", release: "../release/adapter.js" }]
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
        binary: options.binary ?? process.env.PACKRAT ?? "packrat",
        dir: resolve(config.root, options.dir ?? ".")
      };
      if (serving && await running(project) === void 0) await build(project).catch(() => void 0);
    },
    async configureServer(server) {
      const { logger } = server.config;
      const hear = ({ type, file, line, message = "" }) => {
        const place = file ? `${file}${line ? `:${String(line)}` : ""}: ` : "";
        if (type === "error" || type === "exit") logger.error(`packrat: ${place}${message}`, { timestamp: true });
        if (type === "exit") daemons.get(server.environments.client)?.forget();
      };
      const daemon = await lease(project.dir, () => serve(project, options.addr, hear));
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

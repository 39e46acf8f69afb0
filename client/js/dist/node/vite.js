var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key2 of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key2) && key2 !== except)
        __defProp(to, key2, { get: () => from[key2], enumerable: !(desc = __getOwnPropDesc(from, key2)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// node_modules/range-parser/index.js
var require_range_parser = __commonJS({
  "node_modules/range-parser/index.js"(exports, module) {
    "use strict";
    module.exports = rangeParser;
    function rangeParser(size, str, options) {
      if (typeof str !== "string") {
        throw new TypeError("argument str must be a string");
      }
      var index = str.indexOf("=");
      if (index === -1) {
        return -2;
      }
      var arr = str.slice(index + 1).split(",");
      var ranges = [];
      ranges.type = str.slice(0, index);
      for (var i = 0; i < arr.length; i++) {
        var indexOf = arr[i].indexOf("-");
        if (indexOf === -1) {
          return -2;
        }
        var startStr = arr[i].slice(0, indexOf).trim();
        var endStr = arr[i].slice(indexOf + 1).trim();
        var start2 = parsePos(startStr);
        var end = parsePos(endStr);
        if (startStr.length === 0) {
          start2 = size - end;
          end = size - 1;
        } else if (endStr.length === 0) {
          end = size - 1;
        }
        if (end > size - 1) {
          end = size - 1;
        }
        if (isNaN(start2) || isNaN(end)) {
          return -2;
        }
        if (start2 > end || start2 < 0) {
          continue;
        }
        ranges.push({
          start: start2,
          end
        });
      }
      if (ranges.length < 1) {
        return -1;
      }
      return options && options.combine ? combineRanges(ranges) : ranges;
    }
    function parsePos(str) {
      if (/^\d+$/.test(str)) return Number(str);
      return NaN;
    }
    function combineRanges(ranges) {
      var ordered = ranges.map(mapWithIndex).sort(sortByRangeStart);
      for (var j = 0, i = 1; i < ordered.length; i++) {
        var range = ordered[i];
        var current = ordered[j];
        if (range.start > current.end + 1) {
          ordered[++j] = range;
        } else if (range.end > current.end) {
          current.end = range.end;
          current.index = Math.min(current.index, range.index);
        }
      }
      ordered.length = j + 1;
      var combined = ordered.sort(sortByRangeIndex).map(mapWithoutIndex);
      combined.type = ranges.type;
      return combined;
    }
    function mapWithIndex(range, index) {
      return {
        start: range.start,
        end: range.end,
        index
      };
    }
    function mapWithoutIndex(range) {
      return {
        start: range.start,
        end: range.end
      };
    }
    function sortByRangeIndex(a, b) {
      return a.index - b.index;
    }
    function sortByRangeStart(a, b) {
      return a.start - b.start;
    }
  }
});

// src/vite/index.ts
import { isAbsolute, join as join5, resolve } from "node:path";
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

// src/vite/client.ts
function clientOf(server) {
  const { environments, config, ws: hot } = server;
  return environments?.client ?? { config, hot, moduleGraph: server.moduleGraph };
}

// src/vite/announce.ts
var event = "packrat:daemon";
function announcement({ url, id }) {
  return `globalThis.__PACKRAT_URL__ = ${JSON.stringify(url)};
globalThis.__PACKRAT_PROJECT__ = ${JSON.stringify(id)};
if (import.meta.hot) {
  import.meta.hot.on("${event}", ({ url }) => { globalThis.__PACKRAT_URL__ = url; });
  import.meta.hot.send("${event}");
}
`;
}
function announceMoves(server, tracker, ids) {
  const { hot, moduleGraph } = clientOf(server);
  const tell = () => {
    hot.send(event, { url: tracker.url });
  };
  const moved = () => {
    for (const module of ids.flatMap((id) => moduleGraph.getModuleById(id) ?? [])) moduleGraph.invalidateModule(module);
    tell();
  };
  hot.on(event, tell);
  tracker.onMove.add(moved);
  return () => tracker.onMove.delete(moved);
}

// src/vite/auto.ts
import { readFile } from "node:fs/promises";
var script = new URL("../site/client/auto.js", import.meta.url);
function scriptPath({ base }) {
  return `${base}@packrat/auto.js`;
}
function autoTags(config) {
  const classic = { src: scriptPath(config) };
  const module = { type: "module", src: `${config.base}@id/@packrat/client/auto` };
  return [classic, module].map((attrs) => ({ tag: "script", attrs, injectTo: "head-prepend" }));
}
function serveAuto(config) {
  return (req, res, next) => {
    if (req.url !== scriptPath(config)) {
      next();
      return;
    }
    readFile(script).then((code) => {
      res.writeHead(200, { ...config.server.headers, "Content-Type": "text/javascript", "Cache-Control": "no-cache" }).end(code);
    }, next);
  };
}

// src/vite/cli.ts
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
var longestOutput = 1 << 16;
var stopGrace = 3e4;
function launch({ binary, dir }, args) {
  const child = spawn(binary, ["-C", dir, ...args], { windowsHide: true });
  const output = { stdout: "", stderr: "" };
  for (const stream2 of ["stdout", "stderr"]) {
    child[stream2].setEncoding("utf8").on("data", (text) => {
      output[stream2] = (output[stream2] + text).slice(-longestOutput);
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
  return status.running && status.url !== void 0 ? { url: status.url, pid: status.pid } : void 0;
}
async function serve(project, addr, onExit) {
  const theirs = async () => {
    const daemon = await running(project);
    return daemon && { ...daemon, isOwn: false, stop: () => Promise.resolve() };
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
      const event2 = parse(line);
      if (event2.type === "ready" && event2.url !== void 0) resolve2(event2.url);
    });
    ended.then((result) => {
      reject(failure("serve", result));
    }, reject);
  });
  const pid = (await running(project))?.pid;
  let stopping = false;
  void ended.then((result) => {
    if (!stopping) onExit(lastWords(result));
  });
  return {
    url,
    pid,
    isOwn: true,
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

// src/vite/keeper.ts
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
var Keeper = class {
  #project;
  #addr;
  #log;
  #onExit;
  /** The daemon that this server started last, or is starting. */
  #own = Promise.resolve(void 0);
  /** The process ID of the daemon that was found last. */
  #pid;
  #stopped = false;
  /** `onExit` is called if a daemon that this server started ends by itself. */
  constructor(project, addr, log, onExit) {
    this.#project = project;
    this.#addr = addr;
    this.#log = log;
    this.#onExit = onExit;
  }
  /** Returns the address of the project's daemon, which it starts if there is none. */
  async start() {
    const serving = this.#serve();
    this.#own = serving.catch(() => void 0);
    return (await serving).url;
  }
  /** Returns the address of the project's daemon, which it starts only if the last went with another dev server. */
  async find() {
    const daemon = await running(this.#project);
    if (daemon) this.#pid = daemon.pid;
    else if (!this.#stopped && this.#pid !== void 0 && this.#named() === this.#pid) return this.start();
    return daemon?.url;
  }
  async stop() {
    this.#stopped = true;
    await (await this.#own)?.stop();
  }
  async #serve() {
    const served = await serve(this.#project, this.#addr, (cause) => {
      this.#name(void 0);
      if (cause !== void 0) this.#log("error", cause);
      this.#onExit();
    });
    this.#pid = served.pid;
    if (!served.isOwn) return served;
    this.#name(served.pid);
    return {
      ...served,
      stop: () => {
        if (this.#pid === served.pid) this.#name(served.pid);
        return served.stop();
      }
    };
  }
  #named() {
    const file = markOf(this.#project.dir);
    return existsSync(file) ? Number(readFileSync(file, "utf8")) : void 0;
  }
  #name(pid) {
    const file = markOf(this.#project.dir);
    if (pid === void 0) rmSync(file, { force: true });
    else if (existsSync(dirname(file))) writeFileSync(file, String(pid));
  }
};
function markOf(dir) {
  const isProject = existsSync(join(dir, "packrat.toml")) || dir === dirname(dir);
  return isProject ? join(dir, ".packrat", "vite.pid") : markOf(dirname(dir));
}

// src/vite/lease.ts
var key = /* @__PURE__ */ Symbol.for("@packrat/client/vite");
var shared = globalThis[key] ??= /* @__PURE__ */ new Map();
async function lease(dir, open2) {
  const entry = shared.get(dir) ?? { served: open2(), holders: 0 };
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
  return { tracker: served.tracker, forget, stop: () => stopped ??= release() };
}

// src/vite/access.ts
import { realpathSync } from "node:fs";
import { createRequire as createRequire2 } from "node:module";
import { join as join2 } from "node:path";
import { pathToFileURL } from "node:url";
async function accessCheck(server) {
  const vite = await viteNear(join2(server.config.root, "package.json")).catch(() => import("vite")).catch(() => viteNear(realpathSync(process.argv[1] ?? ".")));
  if (Number.parseInt(vite.version) >= 6) return (file) => vite.isFileLoadingAllowed(clientOf(server).config, file);
  return (file) => !/[?#]/.test(file) && vite.isFileServingAllowed(file, server);
}
async function viteNear(file) {
  const manifest = createRequire2(file).resolve("vite/package.json");
  return import(new URL("dist/node/index.js", pathToFileURL(manifest)).href);
}

// src/vite/modules.ts
import { stat as stat2 } from "node:fs/promises";

// src/vite/outputs.ts
import { readdir, readFile as readFile2, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname as dirname2, join as join3 } from "node:path";
var ledgerName = /^\..+\.packrat$/;
var ledgerLine = /^[0-9a-f]{64} {2}(.+)$/gm;
var tick = 2e3;
var listings = /* @__PURE__ */ new Map();
function isLedger(file) {
  return ledgerName.test(basename(file));
}
async function isOutput(file) {
  let name = basename(file);
  for (let dir = dirname2(file); ; dir = dirname2(dir)) {
    if ((await listedIn(dir)).has(name)) return true;
    if (dir === dirname2(dir)) return false;
    name = `${basename(dir)}/${name}`;
  }
}
async function listedIn(dir) {
  const now = Date.now();
  const changed = (await stat(dir).catch(() => void 0))?.ctimeMs;
  if (changed === void 0) return /* @__PURE__ */ new Set();
  const known = listings.get(dir);
  if (known?.changed === changed) return known.names;
  const names = await readLedgers(dir);
  if (now - changed > tick) listings.set(dir, { changed, names });
  return names;
}
async function readLedgers(dir) {
  const names = /* @__PURE__ */ new Set();
  for (const entry of await readdir(dir).catch(() => [])) {
    if (!isLedger(entry)) continue;
    const text = await readFile2(join3(dir, entry), "utf8").catch(() => "");
    for (const [, name = ""] of text.matchAll(ledgerLine)) names.add(name);
  }
  return names;
}
async function removeCopiedLedgers(publicDir, outDir) {
  for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) {
    if (!isLedger(path)) continue;
    const copy = await realpath(join3(outDir, path)).catch(() => void 0);
    if (copy !== void 0 && copy !== await realpath(join3(publicDir, path))) await rm(join3(outDir, path));
  }
}

// src/vite/send.ts
import { open } from "node:fs/promises";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";

// node_modules/mrmime/index.mjs
var mimes = {
  "3g2": "video/3gpp2",
  "3gp": "video/3gpp",
  "3gpp": "video/3gpp",
  "3mf": "model/3mf",
  "aac": "audio/aac",
  "ac": "application/pkix-attr-cert",
  "adp": "audio/adpcm",
  "adts": "audio/aac",
  "ai": "application/postscript",
  "aml": "application/automationml-aml+xml",
  "amlx": "application/automationml-amlx+zip",
  "amr": "audio/amr",
  "apng": "image/apng",
  "appcache": "text/cache-manifest",
  "appinstaller": "application/appinstaller",
  "appx": "application/appx",
  "appxbundle": "application/appxbundle",
  "asc": "application/pgp-keys",
  "atom": "application/atom+xml",
  "atomcat": "application/atomcat+xml",
  "atomdeleted": "application/atomdeleted+xml",
  "atomsvc": "application/atomsvc+xml",
  "au": "audio/basic",
  "avci": "image/avci",
  "avcs": "image/avcs",
  "avif": "image/avif",
  "aw": "application/applixware",
  "bdoc": "application/bdoc",
  "bin": "application/octet-stream",
  "bmp": "image/bmp",
  "bpk": "application/octet-stream",
  "btf": "image/prs.btif",
  "btif": "image/prs.btif",
  "buffer": "application/octet-stream",
  "ccxml": "application/ccxml+xml",
  "cdfx": "application/cdfx+xml",
  "cdmia": "application/cdmi-capability",
  "cdmic": "application/cdmi-container",
  "cdmid": "application/cdmi-domain",
  "cdmio": "application/cdmi-object",
  "cdmiq": "application/cdmi-queue",
  "cer": "application/pkix-cert",
  "cgm": "image/cgm",
  "cjs": "application/node",
  "class": "application/java-vm",
  "coffee": "text/coffeescript",
  "conf": "text/plain",
  "cpl": "application/cpl+xml",
  "cpt": "application/mac-compactpro",
  "crl": "application/pkix-crl",
  "css": "text/css",
  "csv": "text/csv",
  "cu": "application/cu-seeme",
  "cwl": "application/cwl",
  "cww": "application/prs.cww",
  "davmount": "application/davmount+xml",
  "dbk": "application/docbook+xml",
  "deb": "application/octet-stream",
  "def": "text/plain",
  "deploy": "application/octet-stream",
  "dib": "image/bmp",
  "disposition-notification": "message/disposition-notification",
  "dist": "application/octet-stream",
  "distz": "application/octet-stream",
  "dll": "application/octet-stream",
  "dmg": "application/octet-stream",
  "dms": "application/octet-stream",
  "doc": "application/msword",
  "dot": "application/msword",
  "dpx": "image/dpx",
  "drle": "image/dicom-rle",
  "dsc": "text/prs.lines.tag",
  "dssc": "application/dssc+der",
  "dtd": "application/xml-dtd",
  "dump": "application/octet-stream",
  "dwd": "application/atsc-dwd+xml",
  "ear": "application/java-archive",
  "ecma": "application/ecmascript",
  "elc": "application/octet-stream",
  "emf": "image/emf",
  "eml": "message/rfc822",
  "emma": "application/emma+xml",
  "emotionml": "application/emotionml+xml",
  "eps": "application/postscript",
  "epub": "application/epub+zip",
  "exe": "application/octet-stream",
  "exi": "application/exi",
  "exp": "application/express",
  "exr": "image/aces",
  "ez": "application/andrew-inset",
  "fdf": "application/fdf",
  "fdt": "application/fdt+xml",
  "fits": "image/fits",
  "g3": "image/g3fax",
  "gbr": "application/rpki-ghostbusters",
  "geojson": "application/geo+json",
  "gif": "image/gif",
  "glb": "model/gltf-binary",
  "gltf": "model/gltf+json",
  "gml": "application/gml+xml",
  "gpx": "application/gpx+xml",
  "gram": "application/srgs",
  "grxml": "application/srgs+xml",
  "gxf": "application/gxf",
  "gz": "application/gzip",
  "h261": "video/h261",
  "h263": "video/h263",
  "h264": "video/h264",
  "heic": "image/heic",
  "heics": "image/heic-sequence",
  "heif": "image/heif",
  "heifs": "image/heif-sequence",
  "hej2": "image/hej2k",
  "held": "application/atsc-held+xml",
  "hjson": "application/hjson",
  "hlp": "application/winhlp",
  "hqx": "application/mac-binhex40",
  "hsj2": "image/hsj2",
  "htm": "text/html",
  "html": "text/html",
  "ics": "text/calendar",
  "ief": "image/ief",
  "ifb": "text/calendar",
  "iges": "model/iges",
  "igs": "model/iges",
  "img": "application/octet-stream",
  "in": "text/plain",
  "ini": "text/plain",
  "ink": "application/inkml+xml",
  "inkml": "application/inkml+xml",
  "ipfix": "application/ipfix",
  "iso": "application/octet-stream",
  "its": "application/its+xml",
  "jade": "text/jade",
  "jar": "application/java-archive",
  "jhc": "image/jphc",
  "jls": "image/jls",
  "jp2": "image/jp2",
  "jpe": "image/jpeg",
  "jpeg": "image/jpeg",
  "jpf": "image/jpx",
  "jpg": "image/jpeg",
  "jpg2": "image/jp2",
  "jpgm": "image/jpm",
  "jpgv": "video/jpeg",
  "jph": "image/jph",
  "jpm": "image/jpm",
  "jpx": "image/jpx",
  "js": "text/javascript",
  "json": "application/json",
  "json5": "application/json5",
  "jsonld": "application/ld+json",
  "jsonml": "application/jsonml+json",
  "jsx": "text/jsx",
  "jt": "model/jt",
  "jxl": "image/jxl",
  "jxr": "image/jxr",
  "jxra": "image/jxra",
  "jxrs": "image/jxrs",
  "jxs": "image/jxs",
  "jxsc": "image/jxsc",
  "jxsi": "image/jxsi",
  "jxss": "image/jxss",
  "kar": "audio/midi",
  "ktx": "image/ktx",
  "ktx2": "image/ktx2",
  "less": "text/less",
  "lgr": "application/lgr+xml",
  "list": "text/plain",
  "litcoffee": "text/coffeescript",
  "log": "text/plain",
  "lostxml": "application/lost+xml",
  "lrf": "application/octet-stream",
  "m1v": "video/mpeg",
  "m21": "application/mp21",
  "m2a": "audio/mpeg",
  "m2t": "video/mp2t",
  "m2ts": "video/mp2t",
  "m2v": "video/mpeg",
  "m3a": "audio/mpeg",
  "m4a": "audio/mp4",
  "m4p": "application/mp4",
  "m4s": "video/iso.segment",
  "ma": "application/mathematica",
  "mads": "application/mads+xml",
  "maei": "application/mmt-aei+xml",
  "man": "text/troff",
  "manifest": "text/cache-manifest",
  "map": "application/json",
  "mar": "application/octet-stream",
  "markdown": "text/markdown",
  "mathml": "application/mathml+xml",
  "mb": "application/mathematica",
  "mbox": "application/mbox",
  "md": "text/markdown",
  "mdx": "text/mdx",
  "me": "text/troff",
  "mesh": "model/mesh",
  "meta4": "application/metalink4+xml",
  "metalink": "application/metalink+xml",
  "mets": "application/mets+xml",
  "mft": "application/rpki-manifest",
  "mid": "audio/midi",
  "midi": "audio/midi",
  "mime": "message/rfc822",
  "mj2": "video/mj2",
  "mjp2": "video/mj2",
  "mjs": "text/javascript",
  "mml": "text/mathml",
  "mods": "application/mods+xml",
  "mov": "video/quicktime",
  "mp2": "audio/mpeg",
  "mp21": "application/mp21",
  "mp2a": "audio/mpeg",
  "mp3": "audio/mpeg",
  "mp4": "video/mp4",
  "mp4a": "audio/mp4",
  "mp4s": "application/mp4",
  "mp4v": "video/mp4",
  "mpd": "application/dash+xml",
  "mpe": "video/mpeg",
  "mpeg": "video/mpeg",
  "mpf": "application/media-policy-dataset+xml",
  "mpg": "video/mpeg",
  "mpg4": "video/mp4",
  "mpga": "audio/mpeg",
  "mpp": "application/dash-patch+xml",
  "mrc": "application/marc",
  "mrcx": "application/marcxml+xml",
  "ms": "text/troff",
  "mscml": "application/mediaservercontrol+xml",
  "msh": "model/mesh",
  "msi": "application/octet-stream",
  "msix": "application/msix",
  "msixbundle": "application/msixbundle",
  "msm": "application/octet-stream",
  "msp": "application/octet-stream",
  "mtl": "model/mtl",
  "mts": "video/mp2t",
  "musd": "application/mmt-usd+xml",
  "mxf": "application/mxf",
  "mxmf": "audio/mobile-xmf",
  "mxml": "application/xv+xml",
  "n3": "text/n3",
  "nb": "application/mathematica",
  "nq": "application/n-quads",
  "nt": "application/n-triples",
  "obj": "model/obj",
  "oda": "application/oda",
  "oga": "audio/ogg",
  "ogg": "audio/ogg",
  "ogv": "video/ogg",
  "ogx": "application/ogg",
  "omdoc": "application/omdoc+xml",
  "onepkg": "application/onenote",
  "onetmp": "application/onenote",
  "onetoc": "application/onenote",
  "onetoc2": "application/onenote",
  "opf": "application/oebps-package+xml",
  "opus": "audio/ogg",
  "otf": "font/otf",
  "owl": "application/rdf+xml",
  "oxps": "application/oxps",
  "p10": "application/pkcs10",
  "p7c": "application/pkcs7-mime",
  "p7m": "application/pkcs7-mime",
  "p7s": "application/pkcs7-signature",
  "p8": "application/pkcs8",
  "pdf": "application/pdf",
  "pfr": "application/font-tdpfr",
  "pgp": "application/pgp-encrypted",
  "pkg": "application/octet-stream",
  "pki": "application/pkixcmp",
  "pkipath": "application/pkix-pkipath",
  "pls": "application/pls+xml",
  "png": "image/png",
  "prc": "model/prc",
  "prf": "application/pics-rules",
  "provx": "application/provenance+xml",
  "ps": "application/postscript",
  "pskcxml": "application/pskc+xml",
  "pti": "image/prs.pti",
  "qt": "video/quicktime",
  "raml": "application/raml+yaml",
  "rapd": "application/route-apd+xml",
  "rdf": "application/rdf+xml",
  "relo": "application/p2p-overlay+xml",
  "rif": "application/reginfo+xml",
  "rl": "application/resource-lists+xml",
  "rld": "application/resource-lists-diff+xml",
  "rmi": "audio/midi",
  "rnc": "application/relax-ng-compact-syntax",
  "rng": "application/xml",
  "roa": "application/rpki-roa",
  "roff": "text/troff",
  "rq": "application/sparql-query",
  "rs": "application/rls-services+xml",
  "rsat": "application/atsc-rsat+xml",
  "rsd": "application/rsd+xml",
  "rsheet": "application/urc-ressheet+xml",
  "rss": "application/rss+xml",
  "rtf": "text/rtf",
  "rtx": "text/richtext",
  "rusd": "application/route-usd+xml",
  "s3m": "audio/s3m",
  "sbml": "application/sbml+xml",
  "scq": "application/scvp-cv-request",
  "scs": "application/scvp-cv-response",
  "sdp": "application/sdp",
  "senmlx": "application/senml+xml",
  "sensmlx": "application/sensml+xml",
  "ser": "application/java-serialized-object",
  "setpay": "application/set-payment-initiation",
  "setreg": "application/set-registration-initiation",
  "sgi": "image/sgi",
  "sgm": "text/sgml",
  "sgml": "text/sgml",
  "shex": "text/shex",
  "shf": "application/shf+xml",
  "shtml": "text/html",
  "sieve": "application/sieve",
  "sig": "application/pgp-signature",
  "sil": "audio/silk",
  "silo": "model/mesh",
  "siv": "application/sieve",
  "slim": "text/slim",
  "slm": "text/slim",
  "sls": "application/route-s-tsid+xml",
  "smi": "application/smil+xml",
  "smil": "application/smil+xml",
  "snd": "audio/basic",
  "so": "application/octet-stream",
  "spdx": "text/spdx",
  "spp": "application/scvp-vp-response",
  "spq": "application/scvp-vp-request",
  "spx": "audio/ogg",
  "sql": "application/sql",
  "sru": "application/sru+xml",
  "srx": "application/sparql-results+xml",
  "ssdl": "application/ssdl+xml",
  "ssml": "application/ssml+xml",
  "stk": "application/hyperstudio",
  "stl": "model/stl",
  "stpx": "model/step+xml",
  "stpxz": "model/step-xml+zip",
  "stpz": "model/step+zip",
  "styl": "text/stylus",
  "stylus": "text/stylus",
  "svg": "image/svg+xml",
  "svgz": "image/svg+xml",
  "swidtag": "application/swid+xml",
  "t": "text/troff",
  "t38": "image/t38",
  "td": "application/urc-targetdesc+xml",
  "tei": "application/tei+xml",
  "teicorpus": "application/tei+xml",
  "text": "text/plain",
  "tfi": "application/thraud+xml",
  "tfx": "image/tiff-fx",
  "tif": "image/tiff",
  "tiff": "image/tiff",
  "toml": "application/toml",
  "tr": "text/troff",
  "trig": "application/trig",
  "ts": "video/mp2t",
  "tsd": "application/timestamped-data",
  "tsv": "text/tab-separated-values",
  "ttc": "font/collection",
  "ttf": "font/ttf",
  "ttl": "text/turtle",
  "ttml": "application/ttml+xml",
  "txt": "text/plain",
  "u3d": "model/u3d",
  "u8dsn": "message/global-delivery-status",
  "u8hdr": "message/global-headers",
  "u8mdn": "message/global-disposition-notification",
  "u8msg": "message/global",
  "ubj": "application/ubjson",
  "uri": "text/uri-list",
  "uris": "text/uri-list",
  "urls": "text/uri-list",
  "vcard": "text/vcard",
  "vrml": "model/vrml",
  "vtt": "text/vtt",
  "vxml": "application/voicexml+xml",
  "war": "application/java-archive",
  "wasm": "application/wasm",
  "wav": "audio/wav",
  "weba": "audio/webm",
  "webm": "video/webm",
  "webmanifest": "application/manifest+json",
  "webp": "image/webp",
  "wgsl": "text/wgsl",
  "wgt": "application/widget",
  "wif": "application/watcherinfo+xml",
  "wmf": "image/wmf",
  "woff": "font/woff",
  "woff2": "font/woff2",
  "wrl": "model/vrml",
  "wsdl": "application/wsdl+xml",
  "wspolicy": "application/wspolicy+xml",
  "x3d": "model/x3d+xml",
  "x3db": "model/x3d+fastinfoset",
  "x3dbz": "model/x3d+binary",
  "x3dv": "model/x3d-vrml",
  "x3dvz": "model/x3d+vrml",
  "x3dz": "model/x3d+xml",
  "xaml": "application/xaml+xml",
  "xav": "application/xcap-att+xml",
  "xca": "application/xcap-caps+xml",
  "xcs": "application/calendar+xml",
  "xdf": "application/xcap-diff+xml",
  "xdssc": "application/dssc+xml",
  "xel": "application/xcap-el+xml",
  "xenc": "application/xenc+xml",
  "xer": "application/patch-ops-error+xml",
  "xfdf": "application/xfdf",
  "xht": "application/xhtml+xml",
  "xhtml": "application/xhtml+xml",
  "xhvml": "application/xv+xml",
  "xlf": "application/xliff+xml",
  "xm": "audio/xm",
  "xml": "text/xml",
  "xns": "application/xcap-ns+xml",
  "xop": "application/xop+xml",
  "xpl": "application/xproc+xml",
  "xsd": "application/xml",
  "xsf": "application/prs.xsf+xml",
  "xsl": "application/xml",
  "xslt": "application/xml",
  "xspf": "application/xspf+xml",
  "xvm": "application/xv+xml",
  "xvml": "application/xv+xml",
  "yaml": "text/yaml",
  "yang": "application/yang",
  "yin": "application/yin+xml",
  "yml": "text/yaml",
  "zip": "application/zip"
};
function lookup(extn) {
  let tmp = ("" + extn).trim().toLowerCase();
  let idx = tmp.lastIndexOf(".");
  return mimes[!~idx ? tmp : tmp.substring(++idx)];
}

// src/vite/send.ts
var import_range_parser = __toESM(require_range_parser(), 1);
var viteTypes = /* @__PURE__ */ new Map([
  [".ico", "image/x-icon"],
  [".cur", "image/x-icon"],
  [".flac", "audio/flac"],
  [".eot", "application/vnd.ms-fontobject"],
  [".html", "text/html;charset=utf-8"],
  [".ts", "text/javascript"]
]);
var encodings = /* @__PURE__ */ new Map([
  [".gz", "gzip"],
  [".br", "br"]
]);
function tagOf({ ino, size, mtimeNs }) {
  return `"${[ino, size, mtimeNs].map((part) => part.toString(36)).join("-")}"`;
}
async function sendFile(req, res, file, configured = {}) {
  const handle = await open(file).catch(() => void 0);
  if (!handle) return false;
  try {
    const stats = await handle.stat({ bigint: true });
    if (!stats.isFile()) return false;
    const { status, headers, start: start2, length } = answerTo(req, tagOf(stats), Number(stats.size));
    for (const [name, value] of Object.entries(describe(file))) if (!res.hasHeader(name)) res.setHeader(name, value);
    for (const [name, value] of Object.entries(configured)) if (value !== void 0) res.setHeader(name, value);
    res.writeHead(status, headers);
    if (req.method === "HEAD" || length === 0) res.end();
    else await stream(handle, start2, length, res);
    return true;
  } finally {
    await handle.close();
  }
}
function describe(file) {
  const encoding = encodings.get(extname(file));
  const extension = extname(encoding ? file.slice(0, -extname(file).length) : file).toLowerCase();
  return {
    "Cache-Control": "no-cache",
    "Content-Type": viteTypes.get(extension) ?? lookup(extension) ?? "application/octet-stream",
    ...encoding && { "Content-Encoding": encoding }
  };
}
function answerTo({ headers: asked }, tag, size) {
  const answer = (status, start2, length, range2) => ({
    status,
    start: start2,
    length,
    headers: {
      ETag: tag,
      "Accept-Ranges": "bytes",
      "Content-Length": length,
      ...range2 && { "Content-Range": `bytes ${range2}/${String(size)}` }
    }
  });
  if (asked["if-none-match"]?.includes(tag)) return { status: 304, start: 0, length: 0, headers: { ETag: tag } };
  const whole = answer(200, 0, size);
  const sameVersion = (asked["if-range"] ?? tag) === tag;
  if (!asked.range?.startsWith("bytes=") || !sameVersion) return whole;
  const ranges = (0, import_range_parser.default)(size, asked.range, { combine: true });
  if (ranges === -1 && !asked.range.startsWith("bytes=-")) return answer(416, 0, 0, "*");
  const [range, another] = typeof ranges === "number" ? [] : ranges;
  if (!range || another) return whole;
  return answer(206, range.start, range.end - range.start + 1, `${String(range.start)}-${String(range.end)}`);
}
async function stream(handle, start2, length, res) {
  const bytes = handle.createReadStream({ start: start2, end: start2 + length - 1 });
  const sent = await pipeline(bytes, res, { end: false }).then(
    () => bytes.bytesRead,
    () => 0
  );
  if (sent === length) res.end();
  else res.destroy();
}

// src/vite/urls.ts
import { posix } from "node:path";
var anywhere = "/@fs/";
function fileInPublic({ publicDir }, url) {
  const path = pathOf(url);
  return publicDir && path !== void 0 ? posix.join(publicDir, path) : void 0;
}
function fileInProject(config, url) {
  const path = pathOf(url);
  if (path === void 0) return void 0;
  if (path.startsWith(anywhere)) return posix.normalize(path.slice(anywhere.length).replace(/^(?![a-z]:)/i, "/"));
  return posix.join(config.root, posix.join("/", aliased(config, path)));
}
function pathOf(url) {
  const encoded = url.replace(/\?.*/s, "");
  if (!/^\/(?!\/)/.test(encoded) || /%2f/i.test(encoded)) return void 0;
  try {
    const path = decodeURIComponent(encoded);
    return /[\\\0]/.test(path) || path.split("/").includes("..") ? void 0 : path;
  } catch {
    return void 0;
  }
}
function aliased({ resolve: resolve2, root }, path) {
  const alias = resolve2.alias.find(({ find }) => typeof find === "string" ? `${path}/`.startsWith(`${find}/`) : find.test(path));
  const target = alias ? path.replace(alias.find, alias.replacement) : path;
  return target.startsWith(`${root}/`) ? target.slice(root.length) : target;
}

// src/vite/modules.ts
function refreshModules(server) {
  const { config } = server;
  const { moduleGraph } = clientOf(server);
  const tags = /* @__PURE__ */ new Map();
  async function refresh(file) {
    if (file === void 0 || !moduleGraph.getModulesByFile(file)?.size) return;
    const tag = await stat2(file, { bigint: true }).then(tagOf, () => void 0);
    if (tag === tags.get(file)) return;
    if (await isOutput(file)) moduleGraph.onFileChange(file);
    tags.set(file, tag);
  }
  return ({ url = "" }, _, next) => {
    const path = url.startsWith(config.base) ? url.slice(config.base.length - 1) : url;
    Promise.all([fileInPublic(config, path), fileInProject(config, path)].map(refresh)).then(() => {
      next();
    }, next);
  };
}

// src/vite/public.ts
import { existsSync as existsSync2, statSync } from "node:fs";
import { readdir as readdir2 } from "node:fs/promises";
import { join as join4 } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
var longestIntroduction = 5e3;
async function introduceOutput({ config, watcher }, source, resolve2) {
  const file = source.startsWith("/") ? fileInPublic(config, source) : void 0;
  if (file === void 0 || !await isOutput(file)) return;
  const url = `${file.slice(config.publicDir.length)}?url`;
  const isUnknown = async () => isFile(file) && !await resolve2(url);
  if (!await isUnknown()) return;
  watcher.emit("add", file);
  const end = Date.now() + longestIntroduction;
  while (await isUnknown() && Date.now() < end) await sleep(2);
}
function correctLateDeletions({ config, watcher }) {
  const { publicDir } = config;
  if (publicDir === "") return;
  const emit = watcher.emit.bind(watcher);
  const isBack = (file) => typeof file === "string" && file.startsWith(join4(publicDir, "/")) && isFile(file);
  watcher.emit = (event2, ...details) => emit(event2 === "unlink" && isBack(details[0]) ? "add" : event2, ...details);
}
function refindPublicFolder({ config, watcher }) {
  const { publicDir, root } = config;
  const atRisk = publicDir !== "" && !publicDir.startsWith(`${root}/`);
  let known = atRisk ? identity(publicDir) : void 0;
  let announced = Promise.resolve();
  async function announce() {
    watcher.unwatch(publicDir).add(publicDir);
    const paths = await readdir2(publicDir, { recursive: true }).catch(() => []);
    for (const file of paths.map((path) => join4(publicDir, path)).filter(isFile)) watcher.emit("add", file);
    await nextTurn();
  }
  return (_, __, next) => {
    const now = atRisk ? identity(publicDir) : void 0;
    if (now !== void 0 && now !== known) announced = announce().catch(() => void 0);
    known = now;
    void announced.then(next);
  };
}
function isFile(path) {
  return existsSync2(path) && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
function identity(dir) {
  const stats = statSync(dir, { bigint: true, throwIfNoEntry: false });
  return stats && [stats.ino, stats.birthtimeNs].join();
}

// src/vite/middleware.ts
var asksForModule = /[?&](import=?|url)(&|$)/;
async function outputMiddleware(server) {
  const { config, middlewares } = server;
  const allowed = await accessCheck(server);
  const inPublic = (url) => asksForModule.test(url) ? void 0 : fileInPublic(config, url);
  const inProject = (url) => {
    const file = fileInProject(config, url);
    return file !== void 0 && !file.endsWith(".html") && allowed(file) ? file : void 0;
  };
  return () => {
    correctLateDeletions(server);
    const firstToServe = /^vite(CachedTransform|ServePublic|Transform)Middleware$/;
    insertBefore(middlewares, firstToServe, refindPublicFolder(server));
    insertBefore(middlewares, firstToServe, refreshModules(server));
    insertBefore(middlewares, /^viteServePublicMiddleware$/, serveOutputs(server, inPublic));
    insertBefore(middlewares, /^viteServeRawFsMiddleware$/, serveOutputs(server, inProject));
  };
}
function insertBefore({ stack }, name, handle) {
  const place = stack.findIndex((layer) => typeof layer.handle === "function" && name.test(layer.handle.name));
  if (place >= 0) stack.splice(place, 0, { route: "", handle });
}
function serveOutputs({ config }, locate) {
  const outputs = /* @__PURE__ */ new Set();
  async function answer(req, res) {
    const file = req.method === "GET" || req.method === "HEAD" ? locate(req.url ?? "") : void 0;
    if (file === void 0) return false;
    if (isLedger(file)) {
      res.writeHead(404).end();
      return true;
    }
    if (!outputs.has(file) && !await isOutput(file)) return false;
    outputs.add(file);
    return sendFile(req, res, file, config.server.headers);
  }
  return (req, res, next) => {
    answer(req, res).then((answered) => {
      if (!answered) next();
    }, next);
  };
}

// src/vite/tracker.ts
import { createInterface as createInterface2 } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep2 } from "node:timers/promises";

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
        this.#replace("warn", message.atlas, (message.warnings ?? []).map(describe2));
        if (message.repointed?.length) {
          const { place, message: text } = repointedNotice(message.atlas, message.repointed);
          this.#log("warn", `${place}: ${text}`);
        }
        break;
      case "error":
        this.#replace("error", message.atlas, [...this.#standing.error.get(message.atlas) ?? [], describe2(message)]);
        break;
      case "removed":
        this.#replace("error", message.atlas, []);
        this.#replace("warn", message.atlas, []);
        break;
    }
  }
  #replaceAll(level, problems) {
    for (const atlas of /* @__PURE__ */ new Set([...this.#standing[level].keys(), ...problems.map(({ atlas: atlas2 }) => atlas2)])) {
      this.#replace(level, atlas, problems.filter((problem) => problem.atlas === atlas).map(describe2));
    }
  }
  // Two atlases that share a file have the same problem with it, which is worth saying once.
  #replace(level, atlas, texts) {
    const known = new Set([...this.#standing[level].values()].flat());
    this.#standing[level].set(atlas, texts);
    for (const text of new Set(texts)) if (!known.has(text)) this.#log(level, text);
  }
};
function describe2({ file, line, message }) {
  return file ? `${file}${line ? `:${String(line)}` : ""}: ${message}` : message;
}

// src/vite/tracker.ts
var retryPause = 1e3;
var Tracker = class _Tracker {
  /** Where the daemon is, or last was. */
  url;
  /** The project's ID, which is the same at each start. */
  id;
  /** Called when `url` has changed. */
  onMove = /* @__PURE__ */ new Set();
  #stopping = new AbortController();
  static async start(keeper, log) {
    const url = await keeper.start();
    const hello = await fetch(resolvePath(new URL(url), "/status")).then((response) => response.json()).catch(() => void 0);
    const tracker = new _Tracker(url, hello?.project);
    void tracker.#follow(keeper, log);
    return tracker;
  }
  constructor(url, id) {
    this.url = url;
    this.id = id;
  }
  stop() {
    this.#stopping.abort();
  }
  async #follow(keeper, log) {
    const news = new News(log);
    const { signal } = this.#stopping;
    const stopped = () => signal.aborted;
    let url = this.url;
    let daemon = "here";
    while (!stopped()) {
      if (url !== void 0) {
        this.#moveTo(url);
        for await (const message of messages(url, this.id, signal)) {
          if (daemon !== "here") log("info", `the daemon is back at ${url}`);
          daemon = "here";
          news.hear(message);
        }
      }
      if (daemon === "here") daemon = "gone";
      await sleep2(retryPause, void 0, { ref: false });
      url = stopped() ? void 0 : await keeper.find().catch(() => void 0);
      if (url !== void 0 || daemon === "missed" || stopped()) continue;
      log("warn", "the daemon stopped; run `packrat serve` or restart Vite to get hot reload back");
      daemon = "missed";
    }
  }
  #moveTo(url) {
    if (url === this.url) return;
    this.url = url;
    for (const listener of this.onMove) listener();
  }
};
async function* messages(address, id, signal) {
  try {
    const url = resolvePath(new URL(address), "/events");
    url.searchParams.set("tool", "");
    if (id !== void 0) url.searchParams.set("project", id);
    const { body } = await fetch(url, { signal });
    if (!body) return;
    for await (const line of createInterface2({ input: Readable.fromWeb(body) })) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  } catch {
    return;
  }
}

// src/vite/index.ts
var entries = /* @__PURE__ */ new Map([
  ["@packrat/client", { live: "../site/client/packrat.js", release: "../release/core.js" }],
  ["@packrat/client/pixi", { live: "../site/client/pixi.js", release: "../release/pixi.js" }],
  ["@packrat/client/phaser", { live: "../site/client/phaser.js", release: "../release/phaser.js" }],
  ["@packrat/client/auto", { live: "../site/client/auto.js", release: "../release/auto.js" }]
]);
var virtual = "\0packrat:";
function packrat(options = {}) {
  let config;
  let project;
  let serving = false;
  const daemons = /* @__PURE__ */ new Map();
  let tracker;
  let devServer;
  const outputs = /* @__PURE__ */ new Set();
  async function updatable(file, modules, isDeleted) {
    if (modules.length === 0) return void 0;
    if (await isOutput(file)) outputs.add(file);
    else if (!isDeleted) outputs.delete(file);
    return outputs.has(file) ? modules.filter(onlyStyles) : void 0;
  }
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
        binary: options.binary ?? process.env.PACKRAT ?? installedBinary(join5(config.root, "package.json")) ?? "packrat",
        dir: resolve(config.root, options.dir ?? ".")
      };
      if (serving && await running(project) === void 0) await build(project).catch(() => void 0);
    },
    async configureServer(server) {
      devServer = server;
      server.middlewares.use(serveAuto(server.config));
      const addMiddleware = await outputMiddleware(server);
      const { logger } = server.config;
      const log = (level, text) => {
        logger[level](`packrat: ${text}`, { timestamp: true });
      };
      const owner = server.environments?.client ?? {};
      const forget = () => daemons.get(owner)?.forget();
      const daemon = await lease(project.dir, () => track(new Keeper(project, options.addr, log, forget), log));
      tracker = daemon.tracker;
      const stopAnnouncing = announceMoves(server, tracker, [...entries.keys()].map((source) => virtual + source));
      daemons.set(owner, {
        ...daemon,
        stop() {
          stopAnnouncing();
          return daemon.stop();
        }
      });
      const printUrls = server.printUrls.bind(server);
      server.printUrls = () => {
        printUrls();
        logger.info(`  \u279C  packrat: ${daemon.tracker.url}`);
      };
      return addMiddleware;
    },
    transformIndexHtml() {
      return serving && options.auto !== false ? autoTags(config) : [];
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
      const [owner = {}] = "environment" in this ? [this.environment] : daemons.keys();
      const daemon = daemons.get(owner);
      daemons.delete(owner);
      await daemon?.stop();
    },
    async resolveId(source, importer) {
      if (devServer) await introduceOutput(devServer, source, (url) => this.resolve(url, importer));
      const entry = entries.get(source);
      return entry && (config.command === "build" ? pathOf2(entry.release) : virtual + source);
    },
    async load(id) {
      const entry = id.startsWith(virtual) ? entries.get(id.slice(virtual.length)) : void 0;
      if (entry) {
        return `${tracker ? announcement(tracker) : ""}export * from ${JSON.stringify(pathOf2(entry.live))};
`;
      }
      const file = id.replace(/\?.*/, "");
      if (serving && isAbsolute(file) && !file.includes("/node_modules/") && await isOutput(file)) outputs.add(file);
      return void 0;
    },
    hotUpdate: {
      // After the plugins that add modules, such as the one for import.meta.glob.
      order: "post",
      handler: ({ type, file, modules }) => updatable(file, modules, type === "delete")
    },
    // Only Vite 5 calls this one.
    handleHotUpdate: ({ file, modules }) => updatable(file, modules, false)
  };
}
async function track(keeper, log) {
  const tracker = await Tracker.start(keeper, log);
  return {
    tracker,
    stop() {
      tracker.stop();
      return keeper.stop();
    }
  };
}
function pathOf2(file) {
  return fileURLToPath(new URL(file, import.meta.url)).replaceAll("\\", "/");
}
function onlyStyles(module) {
  const isStyle = ({ file }) => /\.(css|s[ac]ss|less|styl)$/.test(file ?? "");
  return isStyle(module) || module.importers.size > 0 && [...module.importers].every(isStyle);
}
export {
  packrat as default
};
/*! Bundled license information:

range-parser/index.js:
  (*!
   * range-parser
   * Copyright(c) 2012-2014 TJ Holowaychuk
   * Copyright(c) 2015-2016 Douglas Christopher Wilson
   * MIT Licensed
   *)
*/
/*! mrmime/license

The MIT License (MIT)

Copyright (c) Luke Edwards <luke.edwards05@gmail.com> (https://lukeed.com)

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN
THE SOFTWARE.
*/
/*! range-parser/LICENSE

(The MIT License)

Copyright (c) 2012-2014 TJ Holowaychuk <tj@vision-media.ca>
Copyright (c) 2015-2016 Douglas Christopher Wilson <doug@somethingdoug.com

Permission is hereby granted, free of charge, to any person obtaining
a copy of this software and associated documentation files (the
'Software'), to deal in the Software without restriction, including
without limitation the rights to use, copy, modify, merge, publish,
distribute, sublicense, and/or sell copies of the Software, and to
permit persons to whom the Software is furnished to do so, subject to
the following conditions:

The above copyright notice and this permission notice shall be
included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED 'AS IS', WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF
MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT.
IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY
CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT,
TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE
SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
*/

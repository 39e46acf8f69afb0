import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin, ResolvedConfig, ViteDevServer } from "vite";
import { installedBinary } from "../npm/binary.js";
import { announcement, announceMoves } from "./announce.js";
import { autoTags, serveAuto } from "./auto.js";
import { build, running, type Project } from "./cli.js";
import { Keeper } from "./keeper.js";
import { lease, type Tracked } from "./lease.js";
import { outputMiddleware } from "./middleware.js";
import type { Log } from "./news.js";
import { isOutput, removeCopiedLedgers } from "./outputs.js";
import { introduceOutput } from "./public.js";
import { Tracker } from "./tracker.js";

export interface PackratOptions {
  /** A folder at or below packrat.toml, relative to Vite's root. The default is the root. */
  dir?: string;
  /** The packrat program. The default is $PACKRAT, else that of the `packrat` package, else the one on the PATH. */
  binary?: string;
  /** Where a daemon that the plugin starts listens. The default is packrat's usual port, or any if that is taken. */
  addr?: string;
  /** Whether the dev server adds the script that reloads art in any engine to each page. The default is true. */
  auto?: boolean;
}

const entries = new Map([
  ["@packrat/client", { live: "../site/client/packrat.js", release: "../release/core.js" }],
  ["@packrat/client/pixi", { live: "../site/client/pixi.js", release: "../release/pixi.js" }],
  ["@packrat/client/phaser", { live: "../site/client/phaser.js", release: "../release/phaser.js" }],
  ["@packrat/client/auto", { live: "../site/client/auto.js", release: "../release/auto.js" }],
]);

const virtual = "\0packrat:";

/** A module, in any version of Vite. */
interface Imported {
  file: string | null;
  importers: ReadonlySet<Imported>;
}

/**
 * Runs the daemon beside Vite's dev server and tells `hotReload` where it is. For production, runs
 * `packrat build` first and leaves the reload code out of the bundle.
 */
export default function packrat(options: PackratOptions = {}): Plugin {
  let config: ResolvedConfig;
  let project: Project;
  let serving = false;
  // One plugin object may serve a dev server and its successor at once.
  const daemons = new Map<object, { forget(): void; stop(): Promise<void> }>();
  let tracker: Tracker | undefined;
  let devServer: ViteDevServer | undefined;
  // A deleted output has left its ledger by the time Vite reports it.
  const outputs = new Set<string>();

  /** Returns which of a changed file's modules Vite may update, or undefined for a file that is no output. */
  async function updatable<Module extends Imported>(file: string, modules: Module[], isDeleted: boolean): Promise<Module[] | undefined> {
    if (modules.length === 0) return undefined;
    if (await isOutput(file)) outputs.add(file);
    else if (!isDeleted) outputs.delete(file);
    return outputs.has(file) ? modules.filter(onlyStyles) : undefined;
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
        binary: options.binary ?? process.env.PACKRAT ?? installedBinary(join(config.root, "package.json")) ?? "packrat",
        dir: resolve(config.root, options.dir ?? "."),
      };
      // Vite lists its public folder before any server hook runs. Bad art is the overlay's to report.
      if (serving && (await running(project)) === undefined) await build(project).catch(() => undefined);
    },

    async configureServer(server) {
      devServer = server;
      server.middlewares.use(serveAuto(server.config));
      const addMiddleware = await outputMiddleware(server);
      const { logger } = server.config;
      const log: Log = (level, text) => {
        logger[level](`packrat: ${text}`, { timestamp: true });
      };
      const owner = (server as Partial<ViteDevServer>).environments?.client ?? {};
      const forget = () => daemons.get(owner)?.forget();
      const daemon = await lease(project.dir, () => track(new Keeper(project, options.addr, log, forget), log));
      tracker = daemon.tracker;
      const stopAnnouncing = announceMoves(server, tracker, [...entries.keys()].map((source) => virtual + source));
      daemons.set(owner, {
        ...daemon,
        stop() {
          stopAnnouncing();
          return daemon.stop();
        },
      });

      const printUrls = server.printUrls.bind(server);
      server.printUrls = () => {
        printUrls();
        logger.info(`  ➜  packrat: ${daemon.tracker.url}`);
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
      if (dir !== undefined && config.publicDir) await removeCopiedLedgers(config.publicDir, resolve(config.root, dir));
    },

    async closeBundle() {
      // Vite 5 does not say which server closes. In a restart it is the older one.
      const [owner = {}] = "environment" in (this as object) ? [this.environment] : daemons.keys();
      const daemon = daemons.get(owner);
      daemons.delete(owner);
      await daemon?.stop();
    },

    async resolveId(source, importer) {
      if (devServer) await introduceOutput(devServer, source, (url) => this.resolve(url, importer));
      const entry = entries.get(source);
      return entry && (config.command === "build" ? pathOf(entry.release) : virtual + source);
    },

    async load(id) {
      const entry = id.startsWith(virtual) ? entries.get(id.slice(virtual.length)) : undefined;
      if (entry) {
        return `${tracker ? announcement(tracker) : ""}export * from ${JSON.stringify(pathOf(entry.live))};\n`;
      }
      const file = id.replace(/\?.*/, "");
      if (serving && isAbsolute(file) && !file.includes("/node_modules/") && (await isOutput(file))) outputs.add(file);
      return undefined;
    },

    hotUpdate: {
      // After the plugins that add modules, such as the one for import.meta.glob.
      order: "post",
      handler: ({ type, file, modules }) => updatable(file, modules, type === "delete"),
    },

    // Only Vite 5 calls this one.
    handleHotUpdate: ({ file, modules }) => updatable(file, modules, false),
  };
}

async function track(keeper: Keeper, log: Log): Promise<Tracked> {
  const tracker = await Tracker.start(keeper, log);
  return {
    tracker,
    stop() {
      tracker.stop();
      return keeper.stop();
    },
  };
}

function pathOf(file: string): string {
  return fileURLToPath(new URL(file, import.meta.url)).replaceAll("\\", "/");
}

/** Style sheets, and the images that only they use, are swapped by Vite without a reload. */
function onlyStyles(module: Imported): boolean {
  const isStyle = ({ file }: Imported) => /\.(css|s[ac]ss|less|styl)$/.test(file ?? "");
  return isStyle(module) || (module.importers.size > 0 && [...module.importers].every(isStyle));
}

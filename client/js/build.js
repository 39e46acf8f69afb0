// Rebuilds dist/, which is committed. The bytes depend only on the sources and the lock file.
//
//   dist/site     what the daemon serves at "/"; the viewer, the canvas example in example/, and the
//                 package's browser modules in client/
//   dist/release  those modules without hot reload, for production bundles
//   dist/node     the Vite plugin, and the command of the `packrat` package
//   dist/types    declarations
//
// `node build.js PART...` rebuilds only those parts.
import { execFileSync } from "node:child_process";
import { copyFile, readFile, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/**
 * Each entry is whole, with no shared chunk: in a game on another origin, an import between files
 * would not carry the token that a daemon off loopback asks for.
 * @param {string} outdir
 * @param {Record<string, string>} entryPoints
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(outdir, entryPoints, options = {}) {
  const absWorkingDir = process.cwd();
  return build({ absWorkingDir, outdir, entryPoints, bundle: true, format: "esm", target: "es2022", ...options });
}

/**
 * Returns the licences of bundled packages as comments.
 * @param {string[]} files
 */
async function notices(...files) {
  const comments = files.map(async (file) => `/*! ${file}\n\n${await readFile(`node_modules/${file}`, "utf8")}*/`);
  return (await Promise.all(comments)).join("\n");
}

/**
 * The daemon's own pages get the token as a cookie, so they share its copy of the client.
 * @type {import("esbuild").Plugin}
 */
const servedClient = {
  name: "served-client",
  setup(builder) {
    const filter = /^(@packrat\/client|\.\.\/src\/index\.js)$/;
    builder.onResolve({ filter }, () => ({ path: "../client/packrat.js", external: true }));
  },
};

/**
 * Each part lists what it owns in dist/, which is removed before it is built.
 * @type {Record<string, { owns: string[], build(): void | Promise<void> }>}
 */
const parts = {
  client: {
    owns: ["site/client", "release", "node"],
    async build() {
      await bundle("dist/site/client", {
        packrat: "src/index.ts",
        pixi: "src/pixi/index.ts",
        phaser: "src/phaser/index.ts",
      });
      await bundle("dist/site/client", { auto: "src/auto/index.ts" }, { format: "iife", inject: ["src/auto/globals.ts"] });
      await bundle("dist/node", { launcher: "src/npm/launcher.ts" }, { platform: "node", packages: "external" });
      const footer = { js: await notices("mrmime/license", "range-parser/LICENSE") };
      await bundle("dist/node", { vite: "src/vite/index.ts" }, { platform: "node", external: ["vite"], footer });
      const released = ["core", "pixi", "phaser", "auto"].map((name) => [name, `src/release/${name}.ts`]);
      await bundle("dist/release", Object.fromEntries(released));
    },
  },
  viewer: {
    owns: ["site/index.html", "site/viewer"],
    async build() {
      await bundle("dist/site/viewer", { main: "viewer/main.ts", style: "viewer/style.css" }, { plugins: [servedClient] });
      await copyFile("viewer/icon.svg", "dist/site/viewer/icon.svg");
      await copyFile("viewer/index.html", "dist/site/index.html");
    },
  },
  example: {
    owns: ["site/example"],
    async build() {
      const entries = { main: "../../examples/canvas/main.ts", page: "../../examples/shared/page.css" };
      await bundle("dist/site/example", entries, { plugins: [servedClient] });
      await copyFile("../../examples/canvas/index.html", "dist/site/example/index.html");
    },
  },
  types: {
    owns: ["types"],
    build() {
      const tsc = "node_modules/typescript/bin/tsc";
      execFileSync(process.execPath, [tsc, "-p", "tsconfig.types.json"], { stdio: "inherit" });
    },
  },
};

const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`no part is named ${unknown}; choose from ${Object.keys(parts).join(", ")}`);
if (chosen.length === 0) await rm("dist", { recursive: true, force: true });
for (const [name, part] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const path of part.owns) await rm(`dist/${path}`, { recursive: true, force: true });
  await part.build();
}

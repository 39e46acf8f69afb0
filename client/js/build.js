// Rebuilds dist/, which is committed. The bytes depend only on the sources and the lock file.
//
//   dist/site     what the daemon serves at "/"; the package's browser modules are in client/
//   dist/release  those modules without hot reload, for production bundles
//   dist/node     the Vite plugin
//   dist/types    declarations
//
// `node build.js PART...` rebuilds only those parts.
import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

// Each entry is whole, with no shared chunk: an import between files would not carry the token
// that a daemon off loopback asks for.
function bundle(outdir, entryPoints, options = {}) {
  const absWorkingDir = process.cwd();
  return build({ absWorkingDir, outdir, entryPoints, bundle: true, format: "esm", target: "es2022", ...options });
}

/** Each part lists what it owns in dist/, which is removed before it is built. */
const parts = {
  client: {
    owns: ["site/client", "release", "node"],
    async build() {
      await bundle("dist/site/client", {
        packrat: "src/index.ts",
        pixi: "src/pixi/index.ts",
        phaser: "src/phaser/index.ts",
      });
      await bundle("dist/node", { vite: "src/vite/index.ts" }, { platform: "node", packages: "external" });
      await bundle("dist/release", { core: "src/release/core.ts", adapter: "src/release/adapter.ts" });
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

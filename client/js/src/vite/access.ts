import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { ViteDevServer } from "vite";

type Vite = typeof import("vite");

/** Returns Vite's own check of a file against `server.fs`. */
export async function accessCheck(server: ViteDevServer): Promise<(file: string) => boolean> {
  const { isFileLoadingAllowed } = await import("vite").catch(viteOfProgram);
  return (file) => isFileLoadingAllowed(server.environments.client.config, file);
}

/** Under `npx vite`, the project need not have Vite installed. */
function viteOfProgram(): Promise<Vite> {
  const manifest = createRequire(realpathSync(process.argv[1] ?? ".")).resolve("vite/package.json");
  return import(new URL("dist/node/index.js", pathToFileURL(manifest)).href) as Promise<Vite>;
}

import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ViteDevServer } from "vite";
import { clientOf } from "./client.js";

type Vite = typeof import("vite");

interface Vite5 {
  isFileServingAllowed(url: string, server: ViteDevServer): boolean;
}

/** Returns Vite's own check of a file against `server.fs`. */
export async function accessCheck(server: ViteDevServer): Promise<(file: string) => boolean> {
  // A plugin that is linked from a clone has another Vite beside it, and under `npx vite` the project need have none.
  const vite = await viteNear(join(server.config.root, "package.json"))
    .catch(() => import("vite"))
    .catch(() => viteNear(realpathSync(process.argv[1] ?? ".")));
  if (Number.parseInt(vite.version) >= 6) return (file) => vite.isFileLoadingAllowed(clientOf(server).config, file);
  // This one takes a URL, from which it drops a query.
  return (file) => !/[?#]/.test(file) && (vite as unknown as Vite5).isFileServingAllowed(file, server);
}

async function viteNear(file: string): Promise<Vite> {
  const manifest = createRequire(file).resolve("vite/package.json");
  return import(new URL("dist/node/index.js", pathToFileURL(manifest)).href) as Promise<Vite>;
}

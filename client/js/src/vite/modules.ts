import { stat } from "node:fs/promises";
import type { Connect, ViteDevServer } from "vite";
import { clientOf } from "./client.js";
import { isOutput } from "./outputs.js";
import { tagOf } from "./send.js";
import { fileInProject, fileInPublic } from "./urls.js";

/**
 * Returns middleware that has Vite read an imported output again if it has changed. Vite keeps a
 * module until its watcher objects, and that ignores `build.outDir` and can lose a deleted folder.
 */
export function refreshModules(server: ViteDevServer): Connect.NextHandleFunction {
  const { config } = server;
  const { moduleGraph } = clientOf(server);
  const tags = new Map<string, string | undefined>();

  async function refresh(file: string | undefined): Promise<void> {
    if (file === undefined || !moduleGraph.getModulesByFile(file)?.size) return;
    const tag = await stat(file, { bigint: true }).then(tagOf, () => undefined);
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

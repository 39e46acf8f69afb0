import type { IncomingMessage, ServerResponse } from "node:http";
import type { Connect, ViteDevServer } from "vite";
import { accessCheck } from "./access.js";
import { refreshModules } from "./modules.js";
import { isLedger, isOutput } from "./outputs.js";
import { correctLateDeletions, refindPublicFolder } from "./public.js";
import { sendFile } from "./send.js";
import { fileInProject, fileInPublic } from "./urls.js";

/** Vite answers these with a module, even for a file in the public folder. */
const asksForModule = /[?&](import=?|url)(&|$)/;

/**
 * Returns a hook that makes the plugin serve outputs, to be run once Vite's middleware is in place.
 * Vite measures a file before it opens it, and serves only the public files that its watcher has seen.
 *
 * Each handler goes just before the one of Vite's that it stands in for. So a request has passed
 * the host check, CORS, the proxy and the base, and imports are still Vite's to transform.
 */
export async function outputMiddleware(server: ViteDevServer): Promise<() => void> {
  const { config, middlewares } = server;
  const allowed = await accessCheck(server);

  const inPublic = (url: string) => (asksForModule.test(url) ? undefined : fileInPublic(config, url));
  const inProject = (url: string) => {
    const file = fileInProject(config, url);
    // Vite transforms the pages that are not in the public folder.
    return file !== undefined && !file.endsWith(".html") && allowed(file) ? file : undefined;
  };

  return () => {
    correctLateDeletions(server);
    // Vite 5.0 has no cache of its own before the transform, and a project may have no public folder.
    const firstToServe = /^vite(CachedTransform|ServePublic|Transform)Middleware$/;
    insertBefore(middlewares, firstToServe, refindPublicFolder(server));
    insertBefore(middlewares, firstToServe, refreshModules(server));
    insertBefore(middlewares, /^viteServePublicMiddleware$/, serveOutputs(server, inPublic));
    insertBefore(middlewares, /^viteServeRawFsMiddleware$/, serveOutputs(server, inProject));
  };
}

function insertBefore({ stack }: Connect.Server, name: RegExp, handle: Connect.NextHandleFunction): void {
  const place = stack.findIndex((layer) => typeof layer.handle === "function" && name.test(layer.handle.name));
  if (place >= 0) stack.splice(place, 0, { route: "", handle });
}

function serveOutputs({ config }: ViteDevServer, locate: (url: string) => string | undefined): Connect.NextHandleFunction {
  // While a folder is being deleted, an output may outlast its ledger.
  const outputs = new Set<string>();

  async function answer(req: IncomingMessage, res: ServerResponse): Promise<boolean> {
    const file = req.method === "GET" || req.method === "HEAD" ? locate(req.url ?? "") : undefined;
    if (file === undefined) return false;
    if (isLedger(file)) {
      res.writeHead(404).end();
      return true;
    }
    if (!outputs.has(file) && !(await isOutput(file))) return false;
    outputs.add(file);
    return sendFile(req, res, file, config.server.headers);
  }

  return (req, res, next) => {
    answer(req, res).then((answered) => {
      if (!answered) next();
    }, next);
  };
}

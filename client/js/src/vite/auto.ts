import { readFile } from "node:fs/promises";
import type { Connect, HtmlTagDescriptor, ResolvedConfig } from "vite";

const script = new URL("../site/client/auto.js", import.meta.url);

function scriptPath({ base }: ResolvedConfig): string {
  return `${base}@packrat/auto.js`;
}

/**
 * Returns the tags that make a page follow saves with no line in the game. Only a classic script runs before
 * all of the game's, and only a module can hear from Vite where the daemon is. The script starts just once.
 */
export function autoTags(config: ResolvedConfig): HtmlTagDescriptor[] {
  const classic = { src: scriptPath(config) };
  const module = { type: "module", src: `${config.base}@id/@packrat/client/auto` };
  return [classic, module].map((attrs) => ({ tag: "script", attrs, injectTo: "head-prepend" }));
}

/** Returns middleware that serves the classic script, to be placed before Vite strips the base. */
export function serveAuto(config: ResolvedConfig): Connect.NextHandleFunction {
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

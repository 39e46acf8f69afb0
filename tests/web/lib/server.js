// A plain file server, as a game with no bundler has.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const types = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
};
const imports = { "pixi.js": "/engines/pixi.js/dist/pixi.min.mjs" };
const page = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>
<style>body { margin: 0 } canvas { display: block }</style><body><script>
const game = new URLSearchParams(location.search).get("game");
if (game) window.started = import("/games/probe.js").then(({ start }) => start(JSON.parse(game)));
</script>`;

/** Serves a page that starts the game in its address, if any, and the games, engines, client and project. */
export async function serveFiles(projectDir, { port = 0, projectCaching = "no-store" } = {}) {
  const roots = new Map([
    ["games", here("../games")],
    ["engines", here("../node_modules")],
    ["packrat", here("../../../client/js/dist/site/client")],
    ["project", projectDir],
  ]);
  const server = createServer(async (request, response) => {
    const [, root, ...path] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    try {
      const body = root === "" ? page : await readFile(join(roots.get(root), ...path.map(decodeURIComponent)));
      const type = root === "" ? "text/html" : (types[extname(path.at(-1))] ?? "application/octet-stream");
      const caching = root === "project" ? projectCaching : "max-age=3600";
      response.writeHead(200, { "Content-Type": type, "Cache-Control": caching }).end(body);
    } catch (error) {
      // Any other failure must not pass for a file that packrat did not write.
      response.writeHead(error.code === "ENOENT" || !roots.has(root) ? 404 : 500).end(error.message);
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

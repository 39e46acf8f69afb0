import type { ViteDevServer } from "vite";
import { clientOf } from "./client.js";
import type { Tracker } from "./tracker.js";

const event = "packrat:daemon";

/** Returns code that tells a page its project and where the daemon is, now and whenever that changes. */
export function announcement({ url, id }: Tracker): string {
  return `globalThis.__PACKRAT_URL__ = ${JSON.stringify(url)};
globalThis.__PACKRAT_PROJECT__ = ${JSON.stringify(id)};
if (import.meta.hot) {
  import.meta.hot.on("${event}", ({ url }) => { globalThis.__PACKRAT_URL__ = url; });
  import.meta.hot.send("${event}");
}
`;
}

/** Tells open pages when the daemon moves, and renews the modules with these IDs, until the returned function is called. */
export function announceMoves(server: ViteDevServer, tracker: Tracker, ids: string[]): () => void {
  const { hot, moduleGraph } = clientOf(server);
  const tell = () => {
    hot.send(event, { url: tracker.url });
  };
  const moved = () => {
    for (const module of ids.flatMap((id) => moduleGraph.getModuleById(id) ?? [])) moduleGraph.invalidateModule(module);
    tell();
  };
  // A page asks once, since the daemon may have moved while it loaded.
  hot.on(event, tell);
  tracker.onMove.add(moved);
  return () => tracker.onMove.delete(moved);
}

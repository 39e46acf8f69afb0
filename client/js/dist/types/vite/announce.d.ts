import type { ViteDevServer } from "vite";
import type { Tracker } from "./tracker.js";
/** Returns code that tells a page its project and where the daemon is, now and whenever that changes. */
export declare function announcement({ url, id }: Tracker): string;
/** Tells open pages when the daemon moves, and renews the modules with these IDs, until the returned function is called. */
export declare function announceMoves(server: ViteDevServer, tracker: Tracker, ids: string[]): () => void;

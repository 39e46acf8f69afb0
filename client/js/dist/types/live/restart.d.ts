import type { Daemon } from "./daemon.js";
/**
 * Starts a game that could not start. An atlas that has never built has no files, and no engine
 * tries a failed load again, so the page is reloaded once they are there. `followed` gives the
 * names of the atlases that the game did load. The returned function ends the watch.
 */
export declare function restartWhenBuilt(daemon: Daemon, followed: () => Promise<(string | undefined)[]>): () => void;

import type { Daemon } from "./daemon.js";
/**
 * Starts a game that could not start. An atlas that has never built has no files, one with no sprites has
 * no pages, and no engine loads either again. So the web page is reloaded once they are there.
 */
export declare class Restarter {
    #private;
    constructor(daemon: Daemon, signal: AbortSignal);
    /** Returns the atlases that the game asked for, and that have no sprites. */
    empty(): string[];
    /** `followed` gives the names of the atlases that the game did load. The returned function ends the watch. */
    restartWhenBuilt(followed: () => Promise<(string | undefined)[]>): () => void;
}

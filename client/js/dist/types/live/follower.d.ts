import type { Daemon } from "./daemon.js";
import type { Revision } from "./message.js";
import type { Target } from "./target.js";
/** Keeps one target on the daemon's newest revision. One fetch runs at a time, so none lands out of order. */
export declare class Follower {
    #private;
    constructor(daemon: Daemon, target: Target, onUpdate: (revision: Revision) => void);
    /** Whether the game has let go of the atlas. */
    get unloaded(): boolean;
    stop(): void;
}

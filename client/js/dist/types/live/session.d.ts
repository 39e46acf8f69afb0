import type { Target } from "./target.js";
export interface HotReloadOptions {
    /** The daemon's address, with its `?token=` if it needs one. */
    url?: string | URL;
    /** Whether build errors show over the page. The default is true. */
    overlay?: boolean;
    /** Called after an atlas in the game took a revision, the daemon's first included. */
    onUpdate?: (update: {
        atlas: string;
        revision: string;
    }) => void;
}
export interface HotReload {
    /** Stops reloading. The game keeps the art it has. */
    stop(): void;
}
/** One call of `hotReload`. */
export declare class Session implements HotReload {
    #private;
    constructor(options: HotReloadOptions);
    /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
    follow(asset: object, createTarget: () => Target): void;
    /** Calls `scan` from time to time while a daemon is there, to find atlases that load later. */
    discover(scan: () => void): void;
    /** Runs `cleanup` when the session stops. */
    onStop(cleanup: () => void): void;
    stop(): void;
}

import type { Missing } from "../missing.js";
import type { Holding } from "./evidence.js";
import { type FileChange, type Replacer } from "./files.js";
import { type LinkUser } from "./link.js";
import { type Notice } from "./notices.js";
import type { Target } from "./target.js";
export interface HotReloadOptions {
    /** The daemon's address, with its `?token=` if it needs one. */
    url?: string | URL;
    /** Whether build errors, missing frames and renumbered keys show over the page. The default is true. */
    overlay?: boolean;
    /** Whether the page reloads once an atlas or a file that it could not load has built. The default is true. */
    restart?: boolean;
    /** Called after an atlas in the game took a revision, the daemon's first included. */
    onUpdate?: (update: {
        atlas: string;
        revision: string;
    }) => void;
    /** Called for each changed output of a `[[files]]` group, after an adapter has put it into the game. */
    onFile?: (change: FileChange) => void;
}
export interface HotReload {
    /** Stops reloading. The game keeps the art it has. */
    stop(): void;
}
/** How an adapter looks into its engine. */
export interface Discovery {
    /** Follows the atlases that the game has loaded by now. */
    scan(): void;
    /** Lists what the game asked of the engine as a whole, and not of one atlas. */
    missing(): Missing[];
    replaceFile: Replacer;
}
/** One call of `hotReload`. */
export declare class Session implements HotReload, LinkUser {
    #private;
    /** False on a page that has no daemon to look for, where a game must be left untouched. */
    readonly hasAddress: boolean;
    constructor(options: HotReloadOptions);
    get wantsOverlay(): boolean;
    notices(): Notice[];
    mayShow(atlas: string | undefined): boolean;
    holdings(): Holding[];
    /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
    follow(asset: object, createTarget: () => Target): void;
    /** Looks into an engine now, and from time to time while a daemon is there. */
    discover(discovery: Discovery): void;
    /** Tells of a load that failed out of the web page's sight, as in a worker. */
    noteFailedLoad(url: string): void;
    /** Runs `cleanup` when the session stops. */
    onStop(cleanup: () => void): void;
    stop(): void;
}

import type { Missing } from "../missing.js";
import type { Daemon } from "./daemon.js";
import type { Holding } from "./evidence.js";
import type { Revision } from "./message.js";
import type { Target } from "./target.js";
/** Keeps one target on the daemon's newest revision. One fetch runs at a time, so none lands out of order. */
export declare class Follower {
    #private;
    constructor(daemon: Daemon, target: Target, onUpdate: (revision: Revision) => void);
    /** Whether the game has let go of the atlas. */
    get unloaded(): boolean;
    /** The atlas's name in packrat.toml, once it is known. */
    get name(): string | undefined;
    get holding(): Holding;
    /** Reports whether the game loaded frames that may be of an atlas which the daemon does not list, or with no `atlas`, any frames. */
    mayShow(atlas: string | undefined): boolean;
    /** Lists nothing until the target has taken a revision, which may bring what the game's files lacked. */
    missing(): Missing[];
    /** Returns the atlas's name, looking for it among the daemon's atlases if it is not known. */
    identify(): Promise<string | undefined>;
    stop(): void;
}

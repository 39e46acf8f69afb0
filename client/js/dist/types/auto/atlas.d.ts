import type { Daemon } from "../live/daemon.js";
import type { Revision } from "../live/message.js";
import type { Loaded } from "./inventory.js";
import { type Target } from "./listing.js";
import { type Origin } from "./origins.js";
export type Built = Target & {
    revision: Revision;
};
/** A picture for one of the game's pages. `content` is the same for equal pictures. */
export interface Replacement {
    origin: Origin;
    content: string;
    make(): Promise<Blob>;
}
/** Either the reason to reload the web page, or what to replace. */
export type Plan = string | Replacement[];
/** An atlas whose frames the game knows as they were in one revision, until the web page is reloaded. */
export declare class LoadedAtlas {
    #private;
    /** The game's files must be outputs of `base`. */
    constructor(daemon: Daemon, base: Built);
    /** `time` is when `target` was listed. */
    plan(target: Built, files: Loaded[], time: number): Promise<Plan>;
}

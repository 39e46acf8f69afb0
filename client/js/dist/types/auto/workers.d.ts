import type { Loaded } from "./inventory.js";
import type { Listing } from "./listing.js";
export declare function watchWorkers(): void;
/** Looks on the game's server for the outputs whose URLs no worker was told. */
export declare class WorkerFiles {
    #private;
    /** Notes those that matter as loaded, and reports whether there were new ones. */
    find(listing: Listing, files: Loaded[]): Promise<boolean>;
}

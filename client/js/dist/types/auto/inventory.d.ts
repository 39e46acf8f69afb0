import { type Candidate, type Listing } from "./listing.js";
import { type Origin } from "./origins.js";
/** An output that the game has loaded, as it was listed then. */
export interface Loaded extends Candidate {
    origin: Origin;
    /** The game may have got an earlier version than the one listed. */
    outdated: boolean;
}
export declare class Inventory {
    #private;
    /** Whether another look could find more, although nothing has happened. */
    isUnsettled: boolean;
    get files(): Loaded[];
    has(origin: Origin): boolean;
    update(listing: Listing): Promise<void>;
}
/** Returns the candidates that the game's server has in the place of a file. It also renews the browser's cache. */
export declare function served({ url }: Origin, candidates: Candidate[]): Promise<Candidate[]>;

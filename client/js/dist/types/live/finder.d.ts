import { type Whereabouts } from "./address.js";
import { type Holding } from "./evidence.js";
/** A daemon that a game may listen to. */
export interface Found {
    address: URL;
    project: string | undefined;
    /** Whether it is known to be the game's. Until then the game takes only its errors. */
    trusted: boolean;
}
/** Picks the daemon of a game's own project. */
export declare class Finder {
    #private;
    /** Why the game follows no daemon, although one has answered. */
    refusal: string | undefined;
    constructor(where: Whereabouts, holdings: () => Holding[]);
    /** Reports whether all that the game holds is known to be of a project. */
    isSureOf(project: string | undefined): boolean;
    /** Reports whether a save may be taken from the daemon just found, which it may not while another fits as well. */
    allowsSaves(): boolean;
    close(): void;
    /** Reports whether another search could end otherwise, although the daemon has said nothing. */
    hasDoubts(): Promise<boolean>;
    find(): Promise<Found | undefined>;
}

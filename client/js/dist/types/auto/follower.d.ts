import type { Holding } from "../live/evidence.js";
import { type LinkUser } from "../live/link.js";
import type { Notice } from "../live/notices.js";
export declare class Follower implements LinkUser {
    #private;
    readonly wantsOverlay = true;
    /** `address` is the one that the script tag gave, if any. */
    constructor(address: string | undefined);
    notices(): Notice[];
    /** Any picture of the game may be a page. Asking for one on another origin could put an error in the console. */
    holdings(): Holding[];
    stop(): void;
}

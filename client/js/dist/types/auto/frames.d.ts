import { type Frame, type Manifest, type Rect } from "../manifest.js";
/** A frame as the game knows it, and as it is now. */
export interface Pair {
    was: Frame;
    now: Frame;
}
/** Returns the part of its source that a frame has kept. */
export declare function outline(frame: Frame): Rect;
export declare function pairs(was: Manifest, now: Manifest): Pair[];
/**
 * Says why a game that knows `was` cannot show `now`, if it cannot. Only where frames lie may differ.
 * Everything else is compared whole, and so is a property that this code has never heard of.
 */
export declare function obstacle(was: Manifest, now: Manifest): string | undefined;
/** Reports whether a page has its size, and the same frames in the same places. */
export declare function keepsLayout(was: Manifest, now: Manifest, page: number): boolean;

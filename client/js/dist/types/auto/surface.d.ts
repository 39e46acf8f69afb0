import type { Origin } from "./origins.js";
/** The oldest version of each file that went into some pixels. */
export type Marks = ReadonlyMap<Origin, number>;
export declare const unmarked: Marks;
export declare class Surface {
    readonly marks: Map<Origin, number>;
    /** The files that have been replaced since their pixels came here. */
    get outdated(): Origin[];
    absorb(marks: Marks): void;
    /** Notes that all of its pixels have been replaced. */
    clear(): void;
}
/** The pixels that the game has read, and may have put anywhere. They count as being on the screen for ever. */
export declare const escaped: Surface;
export declare const screen: {
    /** Called when old pixels spread. */
    onOutdated: (() => void) | undefined;
    /** Returns the files of which a canvas in the document may show an old version. */
    outdated(): Origin[];
};
/** Returns the surface of a canvas, a texture or a pattern. */
export declare function surfaceOf(holder: object): Surface;
/** Notes that two objects have the same pixels, now and later. */
export declare function shareSurface(holder: object, other: object): void;

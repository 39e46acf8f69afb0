import type { Animation as Run } from "../manifest.js";
/** What a game's animation was made from. */
export interface Origin {
    /** The name of an animation of the atlas. */
    name: string;
    /** The version of it that the game's has, if that is known. */
    run: Run | undefined;
}
/** Tells from a list of frames which of an atlas's animations it is. A game may make one from a file of any age. */
export declare class Origins {
    #private;
    constructor(loaded: ReadonlySet<string>);
    /** Takes the animations and the frame keys of a new revision. */
    note(runs: readonly Run[], keys: ReadonlySet<string>): void;
    /** Looks for a version with exactly these frames. `key` is what the game calls its animation. */
    exact(key: string, frames: string[]): Origin | undefined;
    /** Of the versions before the first revision, all that is known is which frames the game's files had. */
    likely(key: string, frames: string[]): Origin | undefined;
    /** Reports whether the game's files had all of these frames, and the atlas now has none. */
    areLost(frames: string[]): boolean;
}

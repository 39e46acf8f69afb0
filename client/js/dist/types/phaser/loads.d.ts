import type { Game } from "./engine.js";
/** A file that a game gave to a loader. Phaser itself forgets it once it is loaded. */
export interface Load {
    /** As Phaser's loader names it. */
    type: string;
    key: string;
    url: string;
    failed: boolean;
    /** Whether the game has made a sound of it although it failed. Phaser throws then, which stops most games. */
    missed: boolean;
}
/** The files that a game has loaded, failed to load, or is loading. */
export declare class Loads {
    #private;
    constructor(game: Game);
    /** Notes the files that the game loads from now on, until the returned function is called. */
    watch(): () => void;
    /** Returns the loads of one file, once those that are under way have ended. They may be bringing its old content. */
    of(isFile: (url: string) => boolean): Promise<Load[]>;
    /** Returns where an image came from, if the game was seen to load it. */
    urlOfImage(key: string): string | undefined;
    /** A game asks for a sound each time that it plays it. From any other file it has built what it could by now. */
    canFill({ type, missed }: Load): boolean;
}

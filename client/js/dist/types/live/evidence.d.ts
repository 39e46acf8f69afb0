import type { GroupFile } from "./message.js";
/** An atlas that a game holds. */
export interface Holding {
    /** Its name in packrat.toml, once that is known. */
    name: string | undefined;
    /** The URLs of the pages it was loaded from or, where those are not known, their file names. */
    pages: string[];
}
/** A file of the game, as the game's own server has it. */
export interface Exhibit {
    /** The name of its atlas or group, or "". */
    name: string;
    url: string;
    hash: string;
    /** The server no longer has the file, so `hash` is what it once held. */
    gone: boolean;
    /** The hash at the first look, which stands for what the game loaded. There is none if the server never had the file. */
    first: string | undefined;
}
/** Finds out what a game has loaded, by which a daemon tells whether the game is of its project. */
export declare class Evidence {
    #private;
    /** Whether the game's server has been seen to follow a save. */
    changed: boolean;
    constructor(signal: AbortSignal);
    /** Takes the first look while no daemon answers. By the time one does, another project's server may have the game's address. */
    remember(holdings: Holding[]): Promise<void>;
    /** Returns the pages of an atlas. `state` changes whenever a missing one is worth asking for again. */
    ofPages(holding: Holding, state: string): Promise<Exhibit[]>;
    /** Returns a few of the groups' files that the game has loaded. */
    ofFiles(files: GroupFile[], state: string): Promise<Exhibit[]>;
    /** For an atlas whose pages the game's server lacks, looks for one of the daemon's where that server would have it. */
    ofSample(name: string, path: string, lacking: Exhibit[], state: string): Promise<Exhibit[]>;
    /** Reports whether a page is served from the output folder of a project, and not from a copy of that folder. */
    isInProject({ url }: Exhibit): Promise<boolean>;
}

import type { Daemon } from "../live/daemon.js";
import type { Revision } from "../live/message.js";
export interface Target {
    /** An atlas has none. */
    kind?: "files" | "index";
    name: string;
    outputs: Output[];
    revision?: Revision;
    counterClockwise?: boolean;
}
export interface Output {
    path: string;
    hash: string;
    /** It was not on disk before this time, by the browser's clock. */
    written: number;
    isPage?: boolean;
    format?: string;
    scale?: number;
    /** From 1. */
    page?: number;
    map?: string;
    encoding?: string;
}
export interface Candidate {
    target: Target;
    output: Output;
}
export declare class Listing {
    #private;
    readonly targets: Target[];
    /** When it was asked for. */
    readonly time: number;
    static fetch(daemon: Daemon): Promise<Listing>;
    private constructor();
    /** A text that differs whenever any output does. */
    get state(): string;
    /** Returns the outputs that have the file name of a URL, but for the hash that it may hold. */
    named(url: string): Candidate[];
    /** Returns the atlas that a URL claims to be a page of, by its file name and its folder. */
    atlasAt(url: string): string | undefined;
    /** Returns a target of an earlier listing as it is now. */
    target({ kind, name }: Target): Target | undefined;
}
/** Returns another version of an output. */
export declare function versionIn(target: Target | undefined, output: Output): Output | undefined;
export declare function isPublished({ revision }: Target): boolean;
/** Returns those whose folders a URL repeats best. */
export declare function closest(url: string, candidates: Candidate[]): Candidate[];
export declare function pathOf(url: string): string;
export declare function baseName(path: string): string;

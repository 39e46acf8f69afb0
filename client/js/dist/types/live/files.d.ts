import { type Daemon } from "./daemon.js";
import type { GroupFile } from "./message.js";
/** An output of a `[[files]]` group that was written or removed. */
export interface FileChange {
    group: string;
    /** Below the group's output folder, with `/` and without what `hashed_names` adds. */
    path: string;
    /** Where the new content is, token included. It is undefined for a file that was removed. */
    url: string | undefined;
}
/**
 * Puts a file's new content into a game. `isFile` tells whether a URL that the game loaded is that file's.
 * It is "too late" if the game failed to load the file, and has gone on or stopped with no place for it.
 */
export type Replacer = (content: URL, isFile: (loaded: string) => boolean) => Promise<"done" | "too late">;
/** Tells a game of changed files, one at a time and in order, also of those that changed before it connected or while it was not. */
export declare class FileFollower {
    #private;
    /** Set by an adapter that replaces files itself. It runs before the game is told. */
    replacer: ((...file: Parameters<Replacer>) => Promise<unknown>) | undefined;
    constructor(daemon: Daemon, onFile?: (change: FileChange) => void);
    stop(): void;
}
/**
 * Returns the file that a game loaded from `url`: the one with the longest path that ends it. Of
 * several, the URL must name the group, since no reload is better than another file's content.
 */
export declare function fileAt(url: string, files: Iterable<GroupFile>): GroupFile | undefined;

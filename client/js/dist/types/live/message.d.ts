/** The version of the messages below. */
export declare const protocol = 1;
/** A PNG that replaces, alpha included, the rectangle at x, y of a page. */
export interface Patch {
    page: number;
    x: number;
    y: number;
    url: string;
}
/** A native manifest and the pages that stand in for its `pages[i].image`. */
export interface Sheet {
    manifest: string;
    pages: string[];
    patches?: Patch[];
}
/** Another scale of an atlas, or a companion map. */
export interface Variant extends Sheet {
    scale: number;
    map?: string;
}
/** One state of one atlas. Its URLs name their content and never change. */
export interface Revision extends Sheet {
    atlas: string;
    revision: string;
    variants?: Variant[];
    /** False while the outputs on disk are behind. */
    published?: boolean;
    /** All that stand for the atlas. */
    warnings?: Problem[];
}
export interface Problem {
    file?: string;
    line?: number;
    message: string;
}
/** A key that was there before, and now shows another source file. */
export interface Repointing {
    key: string;
    was: string;
    now: string;
}
/** The daemon's whole state, which replaces all that was known. */
export interface Hello {
    type: "hello";
    protocol: number;
    /** An opaque ID, which survives a restart. */
    project?: string;
    atlases: Revision[];
    errors: Failure[];
    files?: GroupFile[];
}
/** Whether a game is of a daemon's project. */
export interface Verdict {
    project: string;
    fit: "current" | "earlier" | "unknown" | "foreign";
    /** The other usual ports that are in use. */
    neighbours: number[];
    /** The path of one page of each atlas, relative to the project. */
    samples: Record<string, string>;
}
/** An output of a `[[files]]` group. */
export interface GroupFile {
    group: string;
    path: string;
    /** With `hashed_names`, the path without its hash, which is the same for every version of the file. */
    unhashed?: string;
    url: string;
}
/** A file that was written, or with no `url` removed. */
export interface FileUpdate extends Omit<GroupFile, "url"> {
    type: "file";
    url?: string;
}
/** A new revision. It clears the atlas's errors. */
export interface Update extends Revision {
    type: "atlas";
    previous: string;
    added: string[];
    changed: string[];
    moved: string[];
    removed: string[];
    repointed?: Repointing[];
}
/** Why an atlas stays at its last good revision. `atlas` is empty for a mistake in the config. */
export interface Failure {
    type: "error";
    atlas: string;
    /** Set, and `atlas` empty, for a problem with a group of files. */
    group?: string;
    file: string;
    line?: number;
    message: string;
}
export interface Removal {
    type: "removed";
    atlas: string;
}
export type Message = Hello | Update | Failure | Removal | FileUpdate;

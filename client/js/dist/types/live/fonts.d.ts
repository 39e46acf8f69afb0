import type { Target } from "./target.js";
/** Returns a page's URL or name without what differs between its encodings and revisions. */
export declare function pageStem(page: string): string;
/** Returns what the file names of all pages of one scale of an atlas have in common. */
export declare function pageFamily(page: string): string;
/** `page` is the URL of one of the font's pages. Another tool's font of the same name is told apart by that. */
export declare function fontTarget(name: string, page: string): Pick<Target, "identity" | "scale" | "missing">;

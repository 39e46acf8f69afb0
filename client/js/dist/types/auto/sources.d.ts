import { type Origin } from "./origins.js";
import { type Marks } from "./surface.js";
/** One way of decoding a file. It lives for as long as anything that was made with it can be repainted. */
export declare class View {
    #private;
    readonly origin: Origin;
    /** The replacement of the file, decoded in the same way. */
    standIn: HTMLImageElement | ImageBitmap | undefined;
    /** Says which version of the file the game's own picture, or the stand-in, shows. */
    marks: Marks;
    constructor(origin: Origin, start: "image" | "blob", version: number, steps?: unknown[][]);
    get version(): number;
    /** Returns the view of a bitmap that is made from this one. */
    derive(args: unknown[]): View;
    decode(file: Blob): Promise<HTMLImageElement | ImageBitmap>;
}
/** What to draw in place of a source, and where its pixels come from. */
export interface Source {
    picture: unknown;
    marks: Marks;
    view?: View;
}
export declare function sourceOf(picture: unknown): Source;
/** Decodes a page's replacement for every view. The returned function puts it in place, all at once. */
export declare function prepareReplacement(origin: Origin, file: Blob): Promise<() => void>;
export declare function watchSources(): void;

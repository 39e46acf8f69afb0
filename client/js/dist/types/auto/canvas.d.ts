import type { Rect, Size } from "../manifest.js";
import type { Origin } from "./origins.js";
import { type View } from "./sources.js";
type Context = CanvasRenderingContext2D;
/** One plain `drawImage`. It has a view if it drew a file, and can then be done again. */
export interface Stamp {
    box: Rect;
    view: View | undefined;
    matrix: DOMMatrix;
    args: number[];
    smoothing: Pick<Context, "imageSmoothingEnabled" | "imageSmoothingQuality">;
}
/** Returns the stamps of a canvas, if they would give the same pixels on any other. */
export declare function collageOf(canvas: unknown): Stamp[] | undefined;
/** Returns the stamps of a file, unless one of them shares pixels with another stamp. */
export declare function separateStamps(stamps: Stamp[], origin: Origin): Stamp[] | undefined;
/** Draws a stamp again with its file's replacement, on a canvas whose top left corner stands for `left`, `top`. */
export declare function restamp(ctx: Context, { box, view, matrix, args, smoothing }: Stamp, left?: number, top?: number): void;
/** Brings the collages that hold a page up to date. Any other canvas keeps its old marks until the game clears or covers it. */
export declare function repaintCanvases(origin: Origin): void;
export declare function watchCanvases(): void;
/** Returns the size at which a picture is drawn or uploaded. One of an unknown kind may cover anything. */
export declare function sizeOf(picture: unknown): Size;
export {};

import { type Animation, type Font, type Frame, type Manifest, type Rect } from "./manifest.js";
import { type Picture } from "./picture.js";
/** A frame's window on its page, from 0 to 1, with (0, 0) at the top left. */
export interface UV {
    page: number;
    u0: number;
    v0: number;
    u1: number;
    v1: number;
    /** The window holds the picture turned 90° clockwise. */
    rotated: boolean;
}
export interface DrawOptions {
    scale?: number;
    /** Radians, clockwise about the pivot. */
    angle?: number;
    /** Mirrors about the pivot, or within the frame's own box when it has none. */
    flipX?: boolean;
    flipY?: boolean;
}
export type TextOptions = Pick<DrawOptions, "scale">;
/** What differs after an atlas changed. */
export interface AtlasChange {
    /** Whether the manifest differs, and not only pixels. */
    frames: boolean;
    /** The parts of pages that have other pixels. */
    regions: (Rect & {
        page: number;
    })[];
}
/** Frames and their pixels. Look frames up when drawing, and a reload needs no more code. */
export declare class Atlas {
    #private;
    /** Where the manifest came from. */
    readonly url: string | undefined;
    /** The atlas owns `pages` from here on. With no arguments it is empty, for `hotReload` to fill. */
    constructor(manifest?: Manifest, pages?: readonly Picture[], url?: string);
    get manifest(): Manifest;
    /** One picture for each of the manifest's pages, valid until the next change. */
    get pages(): readonly Picture[];
    /** Page pixels for each pixel of the source art. */
    get scale(): number;
    get disposed(): boolean;
    frame(key: string): Frame | undefined;
    animation(name: string): Animation | undefined;
    font(name: string): Font | undefined;
    /** Returns the frame that shows `ms` after an animation began, following `loop` and `next`. */
    frameAt(animation: string, ms: number): Frame | undefined;
    /** Returns a frame's rectangle on its page, in pixels. */
    rect(key: string): Rect | undefined;
    uv(key: string): UV | undefined;
    /** Returns where a frame's named slice, such as a hit box, lies when `draw` is given the same arguments. */
    slice(which: string | Frame | undefined, name: string, x?: number, y?: number, { scale, flipX, flipY }?: Omit<DrawOptions, "angle">): Rect | undefined;
    /** Returns the part of `box` that is left for content when a nine-patch is stretched over it. */
    content(which: string | Frame | undefined, box: Rect): Rect | undefined;
    /**
     * Draws a frame as its source looked, at the size of the source art, with its pivot (or else
     * its top left corner) at x, y. Returns false, having drawn nothing, if there is no such frame.
     */
    draw(ctx: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D, which: string | Frame | undefined, x: number, y: number, { scale, angle, flipX, flipY }?: DrawOptions): boolean;
    /**
     * Draws text in a bitmap font, at the font's size in the config, with the top left of its first
     * line at x, y. Returns false, having drawn nothing, if there is no such font.
     */
    drawText(ctx: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D, name: string, text: string, x: number, y: number, { scale }?: TextOptions): boolean;
    /** Calls `listener` after each change, until the returned function is called. */
    onChange(listener: (change: AtlasChange) => void): () => void;
    /** Frees the pages. The atlas is empty from here on, and no longer reloads. */
    dispose(): void;
}
export interface LoadOptions {
    /** Loads that variant: with 0.5, `atlas.json` becomes `atlas@0.5x.json`. */
    scale?: number;
    signal?: AbortSignal;
}
/**
 * Loads an `atlas.json` and its pages, each from the most wanted encoding that the browser decodes.
 * A query in `url`, such as a token, is sent for the pages too.
 */
export declare function loadAtlas(url: string | URL, { scale, signal }?: LoadOptions): Promise<Atlas>;

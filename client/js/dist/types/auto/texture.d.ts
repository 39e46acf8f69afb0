import type { Rect, Size } from "../manifest.js";
import { type Canvas } from "../picture.js";
import type { Origin } from "./origins.js";
import type { Source } from "./sources.js";
import { Surface, type Marks } from "./surface.js";
/** How to do an upload again, with everything but the picture as it was. */
export interface Repeat {
    /** That of the picture that was uploaded. */
    size: Size;
    whole(picture: HTMLImageElement | ImageBitmap): void;
    /** Uploads what lay at `box` in a canvas. Absent if not all of the canvas was uploaded. */
    part?: ((picture: Canvas, box: Rect) => void) | undefined;
}
export declare class Texture extends Surface {
    #private;
    clear(): void;
    /** Notes pixels that came in a way that cannot be repeated, as by being drawn. */
    absorb(marks: Marks): void;
    /** Notes that `box` was replaced, by a picture or by bytes. `repeat` is asked only if the picture has marks. */
    upload(box: Rect, source: Source | undefined, repeat?: () => Repeat): void;
    /** Does the uploads of a page again. Those that cannot be done exactly keep their old marks. */
    repaint(origin: Origin): void;
}
export declare function repaintTextures(origin: Origin): void;

import type { Rect, Size } from "../manifest.js";
export declare function overlaps(a: Rect, b: Rect): boolean;
export declare function contains(outer: Rect, { x, y, width, height }: Rect): boolean;
/** Returns the smallest upright box that holds a transformed rectangle. */
export declare function bounds({ a, b, c, d, e, f }: DOMMatrixReadOnly, { x, y, width, height }: Rect): Rect;
/** Returns the whole pixels that a box touches. */
export declare function touched({ x, y, width, height }: Rect): Rect;
/** Returns the part of a box that lies on a picture. Its sides are not positive if there is none. */
export declare function clipped({ x, y, width, height }: Rect, size: Size): Rect;

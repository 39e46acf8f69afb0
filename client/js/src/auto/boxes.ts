import type { Rect, Size } from "../manifest.js";

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Rect, { x, y, width, height }: Rect): boolean {
  return outer.x <= x && outer.y <= y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
}

/** Returns the smallest upright box that holds a transformed rectangle. */
export function bounds({ a, b, c, d, e, f }: DOMMatrixReadOnly, { x, y, width, height }: Rect): Rect {
  return {
    x: a * x + c * y + e + Math.min(a * width, 0) + Math.min(c * height, 0),
    y: b * x + d * y + f + Math.min(b * width, 0) + Math.min(d * height, 0),
    width: Math.abs(a * width) + Math.abs(c * height),
    height: Math.abs(b * width) + Math.abs(d * height),
  };
}

/** Returns the whole pixels that a box touches. */
export function touched({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}

/** Returns the part of a box that lies on a picture. Its sides are not positive if there is none. */
export function clipped({ x, y, width, height }: Rect, size: Size): Rect {
  const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
  return { x: left, y: top, width: Math.min(x + width, size.width) - left, height: Math.min(y + height, size.height) - top };
}

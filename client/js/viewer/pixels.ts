import type { Frame, Picture, Point, Rect, Size } from "../src/index.js";
import { uprightSize } from "../src/manifest.js";
import { context, createCanvas, type Canvas } from "../src/picture.js";
import { zoomToFit } from "./camera.js";

/** Returns a frame as its source looked: upright and untrimmed. `turn` is the way that a rotated one lies on `page`. */
export function cutOut(page: Picture, frame: Frame, turn: "clockwise" | "counter-clockwise" = "clockwise"): Canvas {
  const canvas = createCanvas(frame.source);
  const ctx = context(canvas);
  const { x, y, width, height } = frame.frame;
  const upright = uprightSize(frame);
  ctx.translate(frame.offset.x, frame.offset.y);
  if (frame.rotated && turn === "clockwise") ctx.transform(0, -1, 1, 0, 0, upright.height);
  else if (frame.rotated) ctx.transform(0, 1, -1, 0, upright.width, 0);
  ctx.drawImage(page, x, y, width, height, 0, 0, width, height);
  return canvas;
}

export function readPixels(canvas: Canvas): ImageData {
  return context(canvas).getImageData(0, 0, canvas.width, canvas.height);
}

/** Returns the fidelity of `copy` in decibels, measured as the daemon does, or Infinity if it is exact. */
export function psnr(source: Canvas, copy: Canvas): number {
  const [a, b] = [readPixels(source).data, readPixels(copy).data];
  let [error, samples] = [0, 0];
  for (let i = 0; i < a.length; i += 4) {
    const [alphaA, alphaB] = [a[i + 3] ?? 0, b[i + 3] ?? 0];
    if (alphaA === 0 && alphaB === 0) continue;
    error += (alphaA - alphaB) ** 2;
    for (let c = i; c < i + 3; c++) error += (((a[c] ?? 0) * alphaA - (b[c] ?? 0) * alphaB) / 255) ** 2;
    samples += 4;
  }
  return error === 0 ? Infinity : 10 * Math.log10((255 ** 2 * samples) / error);
}

/** Returns the box that holds all of `rects`. */
export function union(rects: Rect[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Returns a picture's box, measured from a pivot. */
export function around({ width, height }: Size, pivot: Point | undefined): Rect {
  return { x: -(pivot?.x ?? 0) * width, y: -(pivot?.y ?? 0) * height, width, height };
}

/** Where the point 0, 0 lies on a canvas, and the canvas's pixels for each of the art's. */
export interface Placing extends Point {
  zoom: number;
}

/** Centres `box` on a canvas, as large as fits within `margin` CSS pixels, and sets the smoothing that suits. */
export function placeBox(ctx: CanvasRenderingContext2D, box: Rect, margin: number): Placing {
  const { width, height } = ctx.canvas;
  const spare = 2 * margin * devicePixelRatio;
  const zoom = zoomToFit(box, { width: width - spare, height: height - spare });
  ctx.imageSmoothingEnabled = zoom < 1;
  return { zoom, x: Math.round((width - box.width * zoom) / 2 - box.x * zoom), y: Math.round((height - box.height * zoom) / 2 - box.y * zoom) };
}

export function drawPlaced(ctx: CanvasRenderingContext2D, picture: Picture, rect: Rect, { x, y, zoom }: Placing): void {
  ctx.drawImage(picture, Math.round(x + rect.x * zoom), Math.round(y + rect.y * zoom), rect.width * zoom, rect.height * zoom);
}

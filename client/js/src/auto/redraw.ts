// Draws the newest frames where a game expects them.
import type { Frame, Size } from "../manifest.js";
import { outline, type Pair } from "./frames.js";
import type { Pixels } from "./pixels.js";

/** A page as the game loaded it. */
export interface Layout extends Size {
  counterClockwise: boolean;
  premultiplied: boolean;
}

/** Sampling reaches past a frame's edge, and further with mipmaps. So many pixels around each frame come with it. */
const reach = 8;

/** The bits of a pixel's colour, whatever the order of bytes. */
const [colour = 0] = new Uint32Array(Uint8Array.of(255, 255, 255, 0).buffer);

interface Page extends Pixels {
  /** For each pixel, how far it is from the frame that it came with. The nearest frame wins. */
  distances: Uint8Array;
}

/** Returns a page with each frame at its old place. `pages` are the newest, by number. */
export function redraw(layout: Layout, frames: Pair[], pages: ReadonlyMap<number, Pixels>): Pixels {
  const { width, height } = layout;
  const page = { width, height, data: new Uint32Array(width * height), distances: new Uint8Array(width * height).fill(reach + 1) };
  for (const pair of frames) {
    const source = pages.get(pair.now.page);
    if (!source) throw new Error(`the page of ${pair.now.key} is missing`);
    drawFrame(page, source, pair, layout);
  }
  return page;
}

/** `x` and `y` count from the top left of the untrimmed, upright picture. */
function drawFrame(page: Page, source: Pixels, { was, now }: Pair, layout: Layout): void {
  const [room, art] = [outline(was), outline(now)];
  const [to, from] = [placement(was, layout.counterClockwise), placement(now, false)];
  // What trimming has cut off since is transparent, though the colour under it may still be sampled.
  const cutOff = layout.premultiplied ? 0 : colour;
  for (let y = room.y - reach; y < room.y + room.height + reach; y++) {
    for (let x = room.x - reach; x < room.x + room.width + reach; x++) {
      const nearX = clamp(x, room.x, room.width);
      const nearY = clamp(y, room.y, room.height);
      const distance = Math.max(Math.abs(x - nearX), Math.abs(y - nearY));
      const index = indexOn(page, to.x(x, y), to.y(x, y));
      if (index < 0 || distance >= (page.distances[index] ?? 0)) continue;
      const pixel = sample(source, from.x(x, y), from.y(x, y));
      page.data[index] = isIn(nearX, art.x, art.width) && isIn(nearY, art.y, art.height) ? pixel : pixel & cutOff;
      page.distances[index] = distance;
    }
  }
}

/** Past a page's edge that edge repeats, as on a GPU. A frame that lies there has no other ring. */
function sample({ width, height, data }: Pixels, x: number, y: number): number {
  return data[clamp(y, 0, height) * width + clamp(x, 0, width)] ?? 0;
}

/** Returns -1 for a place that is off the page. */
function indexOn({ width, height }: Size, x: number, y: number): number {
  return isIn(x, 0, width) && isIn(y, 0, height) ? y * width + x : -1;
}

type Coordinate = (x: number, y: number) => number;

/** Returns where a pixel of a frame's source lies on its page. */
function placement({ frame, offset, rotated }: Frame, counterClockwise: boolean): { x: Coordinate; y: Coordinate } {
  if (!rotated) return { x: (x) => frame.x + x - offset.x, y: (_, y) => frame.y + y - offset.y };
  if (counterClockwise) return { x: (_, y) => frame.x + y - offset.y, y: (x) => frame.y + frame.height - 1 - (x - offset.x) };
  return { x: (_, y) => frame.x + frame.width - 1 - (y - offset.y), y: (x) => frame.y + x - offset.x };
}

function clamp(value: number, start: number, length: number): number {
  return Math.min(Math.max(value, start), start + length - 1);
}

function isIn(value: number, start: number, length: number): boolean {
  return value >= start && value < start + length;
}

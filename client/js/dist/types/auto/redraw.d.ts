import type { Size } from "../manifest.js";
import { type Pair } from "./frames.js";
import type { Pixels } from "./pixels.js";
/** A page as the game loaded it. */
export interface Layout extends Size {
    counterClockwise: boolean;
    premultiplied: boolean;
}
/** Returns a page with each frame at its old place. `pages` are the newest, by number. */
export declare function redraw(layout: Layout, frames: Pair[], pages: ReadonlyMap<number, Pixels>): Pixels;

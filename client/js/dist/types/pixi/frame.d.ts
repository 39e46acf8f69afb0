import type { SpritesheetFrameData, Texture, TextureSource } from "pixi.js";
import { type Frame, type Point, type Rect } from "../manifest.js";
/** What sprites copy from a texture when they are made. */
export interface Look {
    width: number;
    height: number;
    anchor: Point | undefined;
    borders: Frame["nineSlice"];
}
export declare function lookOf({ orig, defaultAnchor, defaultBorders }: Texture): Look;
/** Returns text that differs whenever a texture would draw another quad. */
export declare function geometryOf({ source, uvs, orig, trim, defaultAnchor, defaultBorders }: Texture): string;
/** Returns a rectangle of pixels in the units of a source. */
export declare function pageRect({ x, y, width, height }: Rect, { resolution: k }: TextureSource): Rect;
/** Makes a texture show `frame`, as a Spritesheet would have made it. */
export declare function place(texture: Texture, frame: Frame, source: TextureSource): void;
/** Makes a texture show nothing, at the size it had. */
export declare function blank(texture: Texture, source: TextureSource): void;
/** Returns a frame's entry in a sheet's `data`. */
export declare function frameData(frame: Frame, scale: number): SpritesheetFrameData;

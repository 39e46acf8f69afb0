import type { Renderer, TextureSource } from "pixi.js";
import type { PageChange } from "../live/target.js";
import type { Sampling } from "../manifest.js";
import { type Decoding, type Picture } from "../picture.js";
/** The texture sources of one atlas: those it was loaded with, and those of pages added since. */
export declare class Pages {
    #private;
    constructor(first: TextureSource, sources: TextureSource[]);
    at(page: number): TextureSource;
    get blank(): TextureSource;
    apply(pages: readonly PageChange[], resolution: number, renderer: Renderer | null): void;
    sample(sampling: Sampling): void;
}
/** Returns how a picture must be decoded to stand in for what `source` was loaded with. */
export declare function decodingOf(source: TextureSource): Decoding;
export declare function replacePicture(source: TextureSource, picture: Picture): void;

import type { Renderer, TextureSource } from "pixi.js";
import type { PageChange } from "../live/target.js";
import type { Sampling } from "../manifest.js";
/** The texture sources of one atlas: those it was loaded with, and those of pages added since. */
export declare class Pages {
    #private;
    constructor(first: TextureSource, sources: TextureSource[]);
    at(page: number): TextureSource;
    get blank(): TextureSource;
    apply(pages: readonly PageChange[], resolution: number, renderer: Renderer | null): void;
    sample(sampling: Sampling): void;
}

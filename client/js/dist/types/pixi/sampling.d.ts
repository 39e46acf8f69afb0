import type { TextureSourceOptions } from "pixi.js";
import type { Sampling } from "../manifest.js";
/** Returns the options of a texture source for what an atlas says about sampling, and none for the rest. */
export declare function samplingOptions({ filter, wrap, mipmaps }: Sampling): TextureSourceOptions;

import type { Sampling } from "../manifest.js";
import type { Game, Source } from "./engine.js";
/** Applies what an atlas says about sampling to one of its pages, and leaves the rest as it is. */
export declare function applySampling(game: Game, source: Source, { filter, wrap, mipmaps }: Sampling): void;

import type { PageChange } from "../live/target.js";
import { type Picture } from "../picture.js";
import type { Game, Source, Texture, TextureFrame } from "./engine.js";
/** Returns a source for `texture` that is filtered like `model`. */
export declare function createSource(texture: Texture, model: Source, picture: Picture): Source;
export declare function destroySource(source: Source): void;
/** Puts a frame on a page. In older versions a frame has its own copy of the page's texture. */
export declare function moveFrame(frame: TextureFrame, source: Source, sourceIndex: number): void;
/** Brings `sources`, a texture's pages or its normal maps, up to date. The first always stays. */
export declare function applyPages(game: Game, texture: Texture, sources: Source[], pages: readonly PageChange[]): void;

import type { Target } from "../live/target.js";
import { type Manifest } from "../manifest.js";
import type { FontEntry, Game, Texture } from "./engine.js";
/** Returns the game's fonts that draw from a texture. */
export declare function fontsOn({ cache: { bitmapFont } }: Game, texture: Texture): FontEntry[];
/** The atlas's fonts that draw from its texture. A font that the game has cut from a frame is none of them. */
export declare class LiveFonts {
    #private;
    constructor(game: Game, texture: Texture);
    /** `sourceOf` returns where the texture has a page of the manifest. */
    take(manifest: Manifest, sourceOf?: (page: number) => number): void;
}
/** Follows a font that `load.bitmapFont` has given a texture of its own, from the page at `url`. */
export declare function loneFontTarget(game: Game, texture: Texture, name: string, url: string): Target;

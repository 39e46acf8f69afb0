import type { Font } from "../manifest.js";
import type { FontEntry, PageData, Texture, TextureFrame } from "./engine.js";
type Figures = Pick<Font, "name" | "size" | "lineHeight" | "glyphs" | "kerning">;
/**
 * Makes the font `key` from the XML that was loaded as `key` or `key.xml`. It draws from the texture of `atlas`,
 * in one batch with the sprites. Call it in `create`, before any text is set in that font.
 */
export declare function addFont(scene: {
    sys: object;
}, key: string, atlas: string): void;
/** Returns what an atlas's JSON says about one of its pages. */
export declare function pageData({ customData }: Texture): PageData;
/** Makes an entry show a font whose glyphs lie on one of a texture's pages, as Phaser's parser would have made it. Returns its frame. */
export declare function fill(entry: FontEntry, font: Figures, texture: Texture, page: number): TextureFrame;
export {};

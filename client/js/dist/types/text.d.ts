import type { Font, Glyph } from "./manifest.js";
/** A glyph, with what is added to the advance of each character before it. */
export interface KernedGlyph extends Glyph {
    kerning: Record<number, number>;
}
/** Returns a font's glyphs by code point. */
export declare function glyphsOf(font: Pick<Font, "glyphs" | "kerning">): ReadonlyMap<number, KernedGlyph>;
/** Yields each glyph of a text with its top left corner. A character that the font lacks takes no room. */
export declare function typeset(font: Font, text: string): Generator<{
    glyph: Glyph;
    left: number;
    top: number;
}>;

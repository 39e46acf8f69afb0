import type { Font, Glyph } from "./manifest.js";

/** A glyph, with what is added to the advance of each character before it. */
export interface KernedGlyph extends Glyph {
  kerning: Record<number, number>;
}

const indexes = new WeakMap<object, Map<number, KernedGlyph>>();

/** Returns a font's glyphs by code point. */
export function glyphsOf(font: Pick<Font, "glyphs" | "kerning">): ReadonlyMap<number, KernedGlyph> {
  let glyphs = indexes.get(font);
  if (glyphs) return glyphs;
  glyphs = new Map(font.glyphs.map((glyph) => [glyph.id, { ...glyph, kerning: {} }]));
  for (const [first, second, amount] of font.kerning) {
    const glyph = glyphs.get(second);
    if (glyph) glyph.kerning[first] = amount;
  }
  indexes.set(font, glyphs);
  return glyphs;
}

/** Yields each glyph of a text with its top left corner. A character that the font lacks takes no room. */
export function* typeset(font: Font, text: string): Generator<{ glyph: Glyph; left: number; top: number }> {
  const glyphs = glyphsOf(font);
  for (const [row, line] of text.split("\n").entries()) {
    let pen = 0;
    let previous = 0;
    for (const character of line) {
      const glyph = glyphs.get(character.codePointAt(0) ?? 0);
      if (!glyph) continue;
      pen += glyph.kerning[previous] ?? 0;
      yield { glyph, left: pen + glyph.offset.x, top: row * font.lineHeight + glyph.offset.y };
      pen += glyph.advance;
      previous = glyph.id;
    }
  }
}

// Keeps bitmap fonts, and the text that is set in them, on an atlas's newest revision.
import { fontTarget } from "../live/fonts.js";
import type { Target } from "../live/target.js";
import { fontNamed, type Font, type Manifest } from "../manifest.js";
import { context, createCanvas, type Picture } from "../picture.js";
import type { FontEntry, Game, Texture } from "./engine.js";
import { fill } from "./font.js";
import { gameObjects } from "./objects.js";
import { applyPages } from "./pages.js";

/** Returns the game's fonts that draw from a texture. */
export function fontsOn({ cache: { bitmapFont } }: Game, texture: Texture): FontEntry[] {
  const entries = bitmapFont.getKeys().map((key) => bitmapFont.get(key) as FontEntry);
  return entries.filter((entry) => entry.texture === texture.key && !entry.data.retroFont);
}

/** The atlas's fonts that draw from its texture. A font that the game has cut from a frame is none of them. */
export class LiveFonts {
  readonly #game: Game;
  readonly #texture: Texture;
  /** The manifest that each font shows. */
  readonly #shown = new WeakMap<FontEntry, Manifest>();

  constructor(game: Game, texture: Texture) {
    this.#game = game;
    this.#texture = texture;
  }

  /** `sourceOf` returns where the texture has a page of the manifest. */
  take(manifest: Manifest, sourceOf = (page: number) => page): void {
    for (const entry of fontsOn(this.#game, this.#texture)) {
      const isOnPage = entry.frame === null || entry.frame.startsWith("__");
      const font = isOnPage ? fontNamed(manifest, entry.data.font) : undefined;
      if (this.#shown.get(entry) === manifest || !(font ?? this.#shown.has(entry))) continue;
      this.#shown.set(entry, manifest);
      // A font that has left the manifest draws nothing, since its places may go to sprites.
      const now = font ?? { ...entry.data, name: entry.data.font, glyphs: [], kerning: [] };
      const { size } = entry.data;
      const frame = fill(entry, now, this.#texture, sourceOf(pageOf(font)));
      for (const object of gameObjects(this.#game)) {
        if (object.fontData !== entry.data) continue;
        Object.assign(object, { frame, fromAtlas: true, _dirty: true }, object._fontSize === size && { _fontSize: now.size });
      }
    }
  }
}

/** Follows a font that `load.bitmapFont` has given a texture of its own, from the page at `url`. */
export function loneFontTarget(game: Game, texture: Texture, name: string, url: string): Target {
  const fonts = new LiveFonts(game, texture);
  let shownPage: number | undefined;
  return {
    ...fontTarget(name, url),
    alive: () => texture.manager !== null,
    decoding: () => "straight",
    apply: ({ manifest, pages }) => {
      const index = pageOf(fontNamed(manifest, name));
      const page = pages[index];
      if (!page) return;
      // The texture frees the picture that it gives up, and a later change may patch that.
      const picture = page.replaced || page.patches.length > 0 || index !== shownPage ? copyOf(page.picture) : undefined;
      shownPage = index;
      if (picture) applyPages(game, texture, texture.source, [{ picture, replaced: true, patches: [] }]);
      texture.frames.__BASE?.setSize(page.picture.width, page.picture.height, 0, 0);
      fonts.take(manifest, () => 0);
    },
  };
}

/** With the format `phaser`, all of a font's glyphs lie on one page. */
function pageOf(font: Font | undefined): number {
  return font?.glyphs.find(({ frame }) => frame.width > 0)?.page ?? 0;
}

function copyOf(picture: Picture): Picture {
  const canvas = createCanvas(picture);
  context(canvas).drawImage(picture, 0, 0);
  return canvas;
}

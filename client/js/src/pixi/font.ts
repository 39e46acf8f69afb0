import type { BitmapFont, Texture, TextureOptions, TextureSource } from "pixi.js";
import { fontTarget } from "../live/fonts.js";
import type { Target } from "../live/target.js";
import { fontNamed, type Manifest, type Rect } from "../manifest.js";
import { glyphsOf } from "../text.js";
import { pageRect } from "./frame.js";
import { decodingOf, Pages } from "./pages.js";
import type { Views } from "./views.js";

/** Reports whether an asset is a font from a file. Those that PixiJS draws itself have no URL. */
export function isFont(asset: unknown): asset is BitmapFont {
  const { url, chars, pages } = (asset ?? {}) as Partial<BitmapFont>;
  return Boolean(url && chars && pages?.[0]?.texture);
}

/**
 * A font, changed in place. It draws from the pages of its atlas's sheet or, while the game has
 * loaded none, from pages of its own. Its `pages` stay those that `Assets` will unload.
 */
export class LiveFont {
  /** The URL of a page that it was loaded with. */
  readonly page: string;
  /** Whether a sheet keeps it up to date. */
  isAdopted = false;
  readonly #font: BitmapFont;
  readonly #loaded: Texture;
  readonly #ownPages: Pages;

  constructor(font: BitmapFont) {
    this.#font = font;
    this.#loaded = font.pages[0]?.texture as Texture;
    this.#ownPages = new Pages(this.#loaded.source, []);
    this.page = this.#loaded.source.label;
  }

  target(views: Views): Target {
    const { source } = this.#loaded;
    return {
      ...fontTarget(this.#font.fontFamily, this.page),
      alive: () => !this.isAdopted && isFont(this.#font),
      decoding: () => decodingOf(source),
      apply: ({ manifest, previous, pages }) => {
        this.#ownPages.apply(pages, 1, views.renderer);
        if (manifest !== previous) this.take(manifest, this.#ownPages, views);
        views.refresh(new Map(), []);
      },
    };
  }

  /** A font that has left the manifest draws nothing, since its places may go to sprites. */
  take(manifest: Manifest, pages: Pages, views: Views): void {
    const font = this.#font;
    if (!isFont(font)) return;
    if (pages !== this.#ownPages) this.#ownPages.apply([], 1, null);
    const now = fontNamed(manifest, font.fontFamily);
    for (const [letter, { texture }] of Object.entries(font.chars)) {
      // A source holds on to each texture that listens to it. The texture may still be drawn once, so it is not destroyed.
      // eslint-disable-next-line @typescript-eslint/unbound-method -- it only names the listener
      texture?.source.off("resize", texture.update, texture);
      // PixiJS cannot lay text out without a space.
      if (letter !== " ") Reflect.deleteProperty(font.chars, letter);
    }
    views.retypeset();
    if (!now) return;

    for (const { id, page, frame, offset, advance, kerning } of glyphsOf(now).values()) {
      const byLetter = Object.entries(kerning).map(([first, amount]) => [String.fromCodePoint(Number(first)), amount] as const);
      const texture = this.#textureOf(frame, pages.at(page));
      font.chars[String.fromCodePoint(id)] = { id, xOffset: offset.x, yOffset: offset.y, xAdvance: advance, kerning: Object.fromEntries(byLetter), texture };
    }
    Object.assign(font, {
      baseRenderedFontSize: now.size,
      baseMeasurementFontSize: now.size,
      fontMetrics: { ...font.fontMetrics, fontSize: now.size },
      lineHeight: now.lineHeight,
      baseLineOffset: now.lineHeight - now.base,
      distanceField: { type: now.field === "msdf" ? "msdf" : "none", range: now.range ?? 0 },
    });
  }

  #textureOf(frame: Rect, source: TextureSource): Texture {
    const Made = this.#loaded.constructor as new (options: TextureOptions) => Texture;
    const rectangle = (rect: Rect) => Object.assign(this.#loaded.frame.clone(), rect);
    return new Made({ source, frame: rectangle(pageRect(frame, source)), orig: rectangle({ ...frame, x: 0, y: 0 }) });
  }
}

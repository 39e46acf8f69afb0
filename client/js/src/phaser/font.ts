// Phaser's bitmap fonts, on a page of an atlas's texture.
import { pageFamily, pageStem } from "../live/fonts.js";
import type { Font } from "../manifest.js";
import { glyphsOf } from "../text.js";
import type { FontEntry, PageData, Scene, Texture, TextureFrame } from "./engine.js";

type Figures = Pick<Font, "name" | "size" | "lineHeight" | "glyphs" | "kerning">;

/**
 * Makes the font `key` from the XML that was loaded as `key` or `key.xml`. It draws from the texture of `atlas`,
 * in one batch with the sprites. Call it in `create`, before any text is set in that font.
 */
export function addFont(scene: { sys: object }, key: string, atlas: string): void {
  const { cache, textures } = (scene as Scene).sys.game;
  const old = cache.bitmapFont.get(key) as FontEntry | undefined;
  if (old?.texture === atlas) return;
  const xml = (cache.xml.get(key) ?? cache.xml.get(`${key}.xml`)) as XMLDocument | undefined;
  if (!xml) throw new Error(`the font "${key}" is not loaded; call load.xml with its key and its .xml file in preload`);
  const texture = textures.list[atlas];
  const file = xml.querySelector("page")?.getAttribute("file") ?? "";
  const page = texture?.source.length === 1 ? 0 : Number(/_(\d+)$/.exec(pageStem(file))?.[1] ?? 1) - 1;
  if (!texture?.source[page] || pageFamily(pageData(texture).image ?? "") !== pageFamily(file)) {
    throw new Error(`the font "${key}" lies on ${file}, which is no page of a loaded atlas "${atlas}"`);
  }

  const font = parse(xml);
  const entry: FontEntry = { data: { font: font.name, size: 0, lineHeight: 0, chars: {} }, texture: atlas, frame: null };
  fill(entry, font, texture, page);
  // A pack file has given it a texture of its own.
  if (old?.texture === key) textures.remove(key);
  cache.bitmapFont.add(key, entry);
}

/** Returns what an atlas's JSON says about one of its pages. */
export function pageData({ customData }: Texture): PageData {
  return customData.image === undefined ? (customData.textures?.[0] ?? customData.meta ?? {}) : customData;
}

/** Makes an entry show a font whose glyphs lie on one of a texture's pages, as Phaser's parser would have made it. Returns its frame. */
export function fill(entry: FontEntry, font: Figures, texture: Texture, page: number): TextureFrame {
  const frame = pageFrame(texture, page);
  const { width, height } = frame.source;
  // Some versions and encodings keep a texture bottom row first.
  const v = (y: number) => frame.v0 + ((frame.v1 - frame.v0) * y) / height;
  const chars: Record<number, object> = {};
  for (const { id, frame: r, offset, advance, kerning } of glyphsOf(font).values()) {
    const centre = { centerX: Math.floor(r.width / 2), centerY: Math.floor(r.height / 2) };
    const uvs = { u0: r.x / width, v0: v(r.y), u1: (r.x + r.width) / width, v1: v(r.y + r.height) };
    chars[id] = { ...r, ...centre, ...uvs, xOffset: offset.x, yOffset: offset.y, xAdvance: advance, kerning, data: {} };
  }
  Object.assign(entry.data, { size: font.size, lineHeight: font.lineHeight, chars });
  Object.assign(entry, { frame: frame.name, fromAtlas: true });
  return frame;
}

/** Returns a new frame of a whole page. The texture finds it by its name, and does not list it. */
function pageFrame(texture: Texture, page: number): TextureFrame {
  const name = `__PAGE ${String(page)}`;
  const { width = 1, height = 1 } = texture.source[page] ?? {};
  const Frame = texture.frames.__BASE?.constructor as new (...args: unknown[]) => TextureFrame;
  const frame = new Frame(texture, name, page, 0, 0, width, height);
  Object.defineProperty(texture.frames, name, { value: frame, configurable: true });
  return frame;
}

function parse(xml: XMLDocument): Figures {
  const each = (tag: string) => [...xml.querySelectorAll(tag)].map((element) => (name: string) => Number(element.getAttribute(name)));
  return {
    name: xml.querySelector("info")?.getAttribute("face") ?? "",
    size: each("info")[0]?.("size") ?? 0,
    lineHeight: each("common")[0]?.("lineHeight") ?? 0,
    glyphs: each("char").map((n) => ({
      id: n("id"),
      page: n("page"),
      frame: { x: n("x"), y: n("y"), width: n("width"), height: n("height") },
      offset: { x: n("xoffset"), y: n("yoffset") },
      advance: n("xadvance"),
    })),
    kerning: each("kerning").map((n) => [n("first"), n("second"), n("amount")]),
  };
}

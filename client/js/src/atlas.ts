import { loadBest } from "./encodings.js";
import { fontNamed, uprightSize, type Animation, type Font, type Frame, type Manifest, type Point, type Rect } from "./manifest.js";
import { Misses, type Missing } from "./missing.js";
import { allPictures, fetchManifest, fetchPicture, free, shown, type Picture } from "./picture.js";
import { typeset } from "./text.js";
import { keyAt, timeline, type Timeline } from "./timing.js";

/** A frame's window on its page, from 0 to 1, with (0, 0) at the top left. */
export interface UV {
  page: number;
  u0: number;
  v0: number;
  u1: number;
  v1: number;
  /** The window holds the picture turned 90° clockwise. */
  rotated: boolean;
}

export interface DrawOptions {
  scale?: number;
  /** Radians, clockwise about the pivot. */
  angle?: number;
  /** Mirrors about the pivot, or within the frame's own box when it has none. */
  flipX?: boolean;
  flipY?: boolean;
}

export type TextOptions = Pick<DrawOptions, "scale">;

/** What differs after an atlas changed. */
export interface AtlasChange {
  /** Whether the manifest differs, and not only pixels. */
  frames: boolean;
  /** The parts of pages that have other pixels. */
  regions: (Rect & { page: number })[];
}

const noFrames: Manifest = { format: "packrat", version: 1, pages: [], frames: [], animations: [] };

/** Frames and their pixels. Look frames up when drawing, and a reload needs no more code. */
export class Atlas {
  /** Where the manifest came from. */
  readonly url: string | undefined;
  #manifest = noFrames;
  #pages: readonly Picture[] = [];
  #frames = new Map<string, Frame>();
  #timelines = new Map<string, Timeline>();
  #listeners = new Set<(change: AtlasChange) => void>();
  #disposed = false;
  readonly #misses = new Misses();

  /** The atlas owns `pages` from here on. With no arguments it is empty, for `hotReload` to fill. */
  constructor(manifest: Manifest = noFrames, pages: readonly Picture[] = [], url?: string) {
    this.url = url;
    this.replace(manifest, pages, []);
  }

  get manifest(): Manifest {
    return this.#manifest;
  }

  /** One picture for each of the manifest's pages, valid until the next change. */
  get pages(): readonly Picture[] {
    return this.#pages;
  }

  /** Page pixels for each pixel of the source art. */
  get scale(): number {
    return this.#manifest.scale ?? 1;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  frame(key: string): Frame | undefined {
    return this.#frames.get(key);
  }

  animation(name: string): Animation | undefined {
    return this.#timelines.get(name)?.animation;
  }

  font(name: string): Font | undefined {
    return fontNamed(this.#manifest, name);
  }

  /** Returns the frame that shows `ms` after an animation began, following `loop` and `next`. */
  frameAt(animation: string, ms: number): Frame | undefined {
    if (!this.#timelines.has(animation)) this.#misses.add("animation", animation);
    const key = keyAt(this.#timelines, animation, ms);
    return key === undefined ? undefined : this.frame(key);
  }

  /** Returns a frame's rectangle on its page, in pixels. */
  rect(key: string): Rect | undefined {
    return this.#needed(key)?.frame;
  }

  uv(key: string): UV | undefined {
    const frame = this.#needed(key);
    const page = frame && this.#manifest.pages[frame.page];
    if (!page) return undefined;
    const { x, y, width, height } = frame.frame;
    return {
      page: frame.page,
      u0: x / page.width,
      v0: y / page.height,
      u1: (x + width) / page.width,
      v1: (y + height) / page.height,
      rotated: frame.rotated,
    };
  }

  /** Returns where a frame's named slice, such as a hit box, lies when `draw` is given the same arguments. */
  slice(
    which: string | Frame | undefined,
    name: string,
    x = 0,
    y = 0,
    { scale = 1, flipX = false, flipY = false }: Omit<DrawOptions, "angle"> = {},
  ): Rect | undefined {
    const frame = this.#needed(which);
    const slice = frame?.slices && Object.hasOwn(frame.slices, name) ? frame.slices[name] : undefined;
    if (!frame || !slice) return undefined;
    const origin = originOf(frame, flipX, flipY);
    const k = scale / this.scale;
    const left = flipX ? origin.x - slice.x - slice.width : slice.x - origin.x;
    const top = flipY ? origin.y - slice.y - slice.height : slice.y - origin.y;
    return { x: x + left * k, y: y + top * k, width: slice.width * k, height: slice.height * k };
  }

  /** Returns the part of `box` that is left for content when a nine-patch is stretched over it. */
  content(which: string | Frame | undefined, box: Rect): Rect | undefined {
    const frame = this.#needed(which);
    if (!frame) return undefined;
    const { left = 0, top = 0, right = 0, bottom = 0 } = frame.padding ?? frame.nineSlice ?? {};
    const k = 1 / this.scale;
    const width = Math.max(box.width - (left + right) * k, 0);
    const height = Math.max(box.height - (top + bottom) * k, 0);
    return { x: box.x + left * k, y: box.y + top * k, width, height };
  }

  /**
   * Draws a frame as its source looked, at the size of the source art, with its pivot (or else
   * its top left corner) at x, y. Returns false, having drawn nothing, if there is no such frame.
   */
  draw(
    ctx: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
    which: string | Frame | undefined,
    x: number,
    y: number,
    { scale = 1, angle = 0, flipX = false, flipY = false }: DrawOptions = {},
  ): boolean {
    const frame = this.#needed(which);
    const page = frame && this.#pages[frame.page];
    if (!page) return false;

    const { frame: r, offset } = frame;
    const { filter, mipmaps } = this.#manifest;
    const k = scale / this.scale;
    const origin = originOf(frame, flipX, flipY);
    const left = offset.x - origin.x;
    const top = offset.y - origin.y;
    const smooth = filter === undefined ? undefined : filter === "linear";
    const sampledAsIs = !mipmaps && (smooth === undefined || smooth === ctx.imageSmoothingEnabled);
    if (sampledAsIs && !frame.rotated && angle === 0 && !flipX && !flipY && k > 0) {
      ctx.drawImage(page, r.x, r.y, r.width, r.height, x + left * k, y + top * k, r.width * k, r.height * k);
      return true;
    }
    ctx.save();
    if (smooth !== undefined) ctx.imageSmoothingEnabled = smooth;
    // This is the quality at which browsers shrink through mipmaps.
    if (mipmaps && ctx.imageSmoothingQuality === "low") ctx.imageSmoothingQuality = "medium";
    ctx.translate(x, y);
    ctx.rotate(angle);
    ctx.scale(flipX ? -k : k, flipY ? -k : k);
    if (frame.rotated) ctx.transform(0, -1, 1, 0, left, top + uprightSize(frame).height);
    else ctx.translate(left, top);
    ctx.drawImage(page, r.x, r.y, r.width, r.height, 0, 0, r.width, r.height);
    ctx.restore();
    return true;
  }

  /**
   * Draws text in a bitmap font, at the font's size in the config, with the top left of its first
   * line at x, y. Returns false, having drawn nothing, if there is no such font.
   */
  drawText(
    ctx: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
    name: string,
    text: string,
    x: number,
    y: number,
    { scale = 1 }: TextOptions = {},
  ): boolean {
    const font = this.font(name);
    if (!font) return false;
    if (font.field !== "bitmap") throw new Error(`a 2D canvas cannot draw the MSDF font "${name}"; set field = "bitmap"`);
    const k = scale / this.scale;
    const { filter } = this.#manifest;
    ctx.save();
    if (filter) ctx.imageSmoothingEnabled = filter === "linear";
    for (const { glyph, left, top } of typeset(font, text)) {
      const { frame: r } = glyph;
      const page = this.#pages[glyph.page];
      if (page && r.width > 0) ctx.drawImage(page, r.x, r.y, r.width, r.height, x + left * k, y + top * k, r.width * k, r.height * k);
    }
    ctx.restore();
    return true;
  }

  /** Calls `listener` after each change, until the returned function is called. */
  onChange(listener: (change: AtlasChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Frees the pages. The atlas is empty from here on, and no longer reloads. */
  dispose(): void {
    this.#listeners.clear();
    this.replace(noFrames, [], []);
    this.#disposed = true;
  }

  /**
   * Lists what the game has tried to use, and the atlas still lacks.
   * @internal
   */
  missing(): Missing[] {
    return this.#misses.remaining(({ kind, name }) => (kind === "frame" ? this.#frames : this.#timelines).has(name));
  }

  /**
   * Swaps frames and pixels in one step, and frees the pages that are no longer used.
   * @internal
   */
  replace(manifest: Manifest, pages: readonly Picture[], regions: AtlasChange["regions"]): void {
    const frames = manifest !== this.#manifest;
    if (frames) {
      this.#manifest = manifest;
      this.#frames = new Map(manifest.frames.map((frame) => [frame.key, frame]));
      this.#timelines = new Map(manifest.animations.map((animation) => [animation.name, timeline(animation)]));
    }
    for (const page of this.#pages) if (!pages.includes(page)) free(page);
    this.#pages = pages;
    for (const listener of [...this.#listeners]) {
      try {
        listener({ frames, regions });
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Looks up a frame that the game counts on. A Frame kept from before a reload is outdated, so only its key is trusted. */
  #needed(which: string | Frame | undefined): Frame | undefined {
    if (which === undefined) return undefined;
    const key = typeof which === "string" ? which : which.key;
    const frame = this.frame(key);
    if (!frame) this.#misses.add("frame", key);
    return frame;
  }
}

/** Returns the point of the untrimmed picture that lands on the x, y of a draw. */
function originOf({ pivot, source }: Frame, flipX: boolean, flipY: boolean): Point {
  return { x: (pivot?.x ?? Number(flipX)) * source.width, y: (pivot?.y ?? Number(flipY)) * source.height };
}

/**
 * Returns where a page lies, given the URL of its manifest.
 * @internal
 */
export function pageURL(image: string, manifest: URL): URL {
  const page = new URL(image.split("/").map(encodeURIComponent).join("/").replaceAll("%40", "@"), manifest);
  page.search = manifest.search;
  return page;
}

export interface LoadOptions {
  /** Loads that variant: with 0.5, `atlas.json` becomes `atlas@0.5x.json`. */
  scale?: number;
  signal?: AbortSignal;
}

/**
 * Loads an `atlas.json` and its pages, each from the most wanted encoding that the browser decodes.
 * A query in `url`, such as a token, is sent for the pages too.
 */
export async function loadAtlas(url: string | URL, { scale = 1, signal }: LoadOptions = {}): Promise<Atlas> {
  const base = typeof document === "undefined" ? (globalThis.location as Location | undefined)?.href : document.baseURI;
  const address = new URL(url, base);
  if (scale !== 1) address.pathname = address.pathname.replace(/(\.[^./]*)?$/, `@${String(scale)}x$1`);
  const init = { signal: signal ?? null };
  const manifest = await fetchManifest(address, init);
  const decoding = manifest.premultiplied ? "restore" : "straight";
  const fetchPage = (image: string) => fetchPicture(pageURL(image, address), decoding, init);
  const pages = await allPictures(manifest.pages.map((page) => loadBest(page, {}, shown(address), fetchPage)));
  return new Atlas(manifest, pages, address.href);
}

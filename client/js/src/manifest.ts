/** The native format, `atlas.json`. */
export interface Manifest extends Sampling {
  format: "packrat";
  version: 1;
  /** Left out when 1. */
  scale?: number;
  /** That of the sources, which `scale` includes. Left out when 1. */
  density?: number;
  premultiplied?: boolean;
  pages: Page[];
  frames: Frame[];
  animations: Animation[];
  fonts?: Font[];
}

/** How pages are sampled. Each is left out when the config does not say. */
export interface Sampling {
  filter?: "nearest" | "linear";
  /** The axes on which pages repeat. */
  wrap?: "x" | "y" | "xy";
  mipmaps?: boolean;
}

/** What the PixiJS and Phaser formats say about a page. Their file names are URL-escaped. */
export type PageSettings = Sampling & Pick<Manifest, "premultiplied"> & Pick<Page, "image" | "images">;

export interface Page extends Size {
  /** Relative to the manifest. */
  image: string;
  /** Companion suffix to an image with the same layout. */
  maps?: Record<string, string>;
  /** Each encoding's file, most wanted first, when the atlas has a list of them. `image` is the fallback. */
  images?: Record<string, string>;
  /** The same for each companion suffix. */
  mapImages?: Record<string, Record<string, string>>;
}

export interface Frame {
  key: string;
  name: string;
  index: number;
  page: number;
  /** As it lies on the page: the sides are swapped when rotated. */
  frame: Rect;
  /** Stored turned 90° clockwise. */
  rotated: boolean;
  /** The size before trimming. */
  source: Size;
  /** Where the upright, trimmed picture sits in the source. */
  offset: Point;
  trimmed: boolean;
  /** Fractions of the source size, from the top left. */
  pivot?: Point;
  /** The widths of the edges that do not stretch. */
  nineSlice?: Edges;
  /** From each edge of a nine-patch to its content. */
  padding?: Edges;
  /** Named rectangles in the untrimmed picture, such as hit boxes. */
  slices?: Record<string, Rect>;
  /** Named points in the untrimmed picture. */
  points?: Record<string, Point>;
}

export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Animation {
  name: string;
  frames: string[];
  fps?: number;
  loop?: boolean;
  next?: string;
  /** Milliseconds, one for each frame. They win over `fps`. */
  durations?: number[];
}

/** Its figures are pixels at the manifest's scale. */
export interface Font {
  name: string;
  /** Its `.fnt`, relative to the manifest. */
  file: string;
  field: "bitmap" | "msdf";
  /** The distance that the values of an MSDF span. */
  range?: number;
  size: number;
  lineHeight: number;
  /** From the top of a line to its baseline. */
  base: number;
  glyphs: Glyph[];
  /** Two code points, and what is added to the first one's advance before the second. */
  kerning: [first: number, second: number, amount: number][];
}

export interface Glyph {
  /** Its code point. */
  id: number;
  page: number;
  /** Empty for a blank. */
  frame: Rect;
  /** From the pen, at the top of the line. */
  offset: Point;
  advance: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

/** Returns the size of a frame's trimmed picture before rotation. */
export function uprightSize({ frame, rotated }: Frame): Size {
  return rotated ? { width: frame.height, height: frame.width } : { width: frame.width, height: frame.height };
}

export function fontNamed({ fonts }: Manifest, name: string): Font | undefined {
  return fonts?.find((font) => font.name === name);
}

/** Returns the settings in which `now` differs from `before`, if it has them. */
export function changedSampling(before: Sampling, now: Sampling): Sampling {
  return {
    ...(now.filter !== before.filter && { filter: now.filter }),
    ...(now.wrap !== before.wrap && { wrap: now.wrap }),
    ...(now.mipmaps !== before.mipmaps && { mipmaps: now.mipmaps }),
  };
}

/** Returns `json` as a manifest, or throws an error that names `file`. */
export function checkManifest(json: unknown, file: string): Manifest {
  const fail = (cause: string) => new Error(`${file}: ${cause}`);
  const head = (json ?? {}) as Record<string, unknown>;
  if (head.format !== "packrat") {
    throw fail('not a packrat manifest; list "packrat" in the atlas\'s formats and load its atlas.json');
  }
  if (head.version !== 1) {
    throw fail(`manifest version ${String(head.version)} is not supported; update @packrat/client`);
  }
  for (const list of ["pages", "frames", "animations"]) {
    if (!Array.isArray(head[list])) throw fail(`"${list}" is not a list; run packrat build again`);
  }
  const manifest = json as Manifest;
  for (const frame of manifest.frames as (Partial<Frame> | null)[]) {
    if (!frame?.frame || !frame.source || !frame.offset || !manifest.pages[frame.page ?? -1]) {
      throw fail(`frame "${String(frame?.key)}" lacks its page or rectangle; run packrat build again`);
    }
  }
  return manifest;
}

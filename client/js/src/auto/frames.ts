// Compares the frames that a game loaded with the newest.
import { uprightSize, type Frame, type Manifest, type Rect } from "../manifest.js";
import { contains } from "./boxes.js";

/** A frame as the game knows it, and as it is now. */
export interface Pair {
  was: Frame;
  now: Frame;
}

/** Returns the part of its source that a frame has kept. */
export function outline(frame: Frame): Rect {
  return { ...frame.offset, ...uprightSize(frame) };
}

/** Returns all that lies on the pages. A glyph is given as a frame, with a key that no frame has. */
function pictures({ frames, fonts = [] }: Manifest): Frame[] {
  const glyphs = fonts.flatMap(({ name, glyphs }) =>
    glyphs.map(({ id, page, frame }): Frame => {
      const source = { width: frame.width, height: frame.height };
      return { key: `/${name}/${String(id)}`, name, index: 0, page, frame, source, offset: { x: 0, y: 0 }, rotated: false, trimmed: false };
    }),
  );
  return [...frames, ...glyphs.filter(({ frame }) => frame.width > 0)];
}

export function pairs(was: Manifest, now: Manifest): Pair[] {
  const frames = new Map(pictures(now).map((frame) => [frame.key, frame]));
  return pictures(was).flatMap((frame) => {
    const successor = frames.get(frame.key);
    return successor ? { was: frame, now: successor } : [];
  });
}

/**
 * Says why a game that knows `was` cannot show `now`, if it cannot. Only where frames lie may differ.
 * Everything else is compared whole, and so is a property that this code has never heard of.
 */
export function obstacle(was: Manifest, now: Manifest): string | undefined {
  if (figuresOfFonts(was) !== figuresOfFonts(now)) return "a font changed";
  const paired = pairs(was, now);
  if (paired.length !== pictures(was).length || paired.length !== pictures(now).length) return "frames were added or removed";
  const lists = ["pages", "frames", "fonts"];
  if (without(was, lists) !== without(now, lists)) return "its animations or settings changed";
  const placing = ["page", "frame", "rotated", "offset", "trimmed"];
  /** Equal frames share a place, which can show only one picture. */
  const shared = new Map<string, string>();
  for (const pair of paired) {
    const { key } = pair.was;
    if (without(pair.was, placing) !== without(pair.now, placing)) return `the size or the data of ${key} changed`;
    if (!contains(outline(pair.was), outline(pair.now))) return `the outline of ${key} grew`;
    const shift = [pair.now.offset.x - pair.was.offset.x, pair.now.offset.y - pair.was.offset.y];
    const picture = place(pair.now) + shift.join();
    if ((shared.get(place(pair.was)) ?? picture) !== picture) return `${key} no longer equals another frame`;
    shared.set(place(pair.was), picture);
  }
  return undefined;
}

/** Reports whether a page has its size, and the same frames in the same places. */
export function keepsLayout(was: Manifest, now: Manifest, page: number): boolean {
  const layout = (manifest: Manifest) => {
    const { pages } = manifest;
    const own = pictures(manifest).filter((frame) => frame.page === page);
    return JSON.stringify([pages[page]?.width, pages[page]?.height, own.map((frame) => [frame.key, place(frame), frame.offset])]);
  };
  return layout(was) === layout(now);
}

/** Returns all about fonts but where their glyphs and files lie. */
function figuresOfFonts({ fonts = [] }: Manifest): string {
  return JSON.stringify(fonts, (name, value: unknown) => (["file", "page", "frame"].includes(name) ? undefined : value));
}

function place({ page, frame, rotated }: Frame): string {
  return JSON.stringify([page, frame, rotated]);
}

function without(value: object, names: string[]): string {
  return JSON.stringify(Object.entries(value).filter(([name]) => !names.includes(name)));
}

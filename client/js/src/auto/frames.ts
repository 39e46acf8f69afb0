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

export function pairs(was: Manifest, now: Manifest): Pair[] {
  const frames = new Map(now.frames.map((frame) => [frame.key, frame]));
  return was.frames.flatMap((frame) => {
    const successor = frames.get(frame.key);
    return successor ? { was: frame, now: successor } : [];
  });
}

/**
 * Says why a game that knows `was` cannot show `now`, if it cannot. Only where frames lie may differ.
 * Everything else is compared whole, and so is a property that this code has never heard of.
 */
export function obstacle(was: Manifest, now: Manifest): string | undefined {
  const paired = pairs(was, now);
  if (paired.length !== was.frames.length || paired.length !== now.frames.length) return "frames were added or removed";
  if (without(was, ["pages", "frames"]) !== without(now, ["pages", "frames"])) return "its animations or settings changed";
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
  const layout = ({ pages, frames }: Manifest) => {
    const own = frames.filter((frame) => frame.page === page);
    return JSON.stringify([pages[page]?.width, pages[page]?.height, own.map((frame) => [frame.key, place(frame), frame.offset])]);
  };
  return layout(was) === layout(now);
}

function place({ page, frame, rotated }: Frame): string {
  return JSON.stringify([page, frame, rotated]);
}

function without(value: object, names: string[]): string {
  return JSON.stringify(Object.entries(value).filter(([name]) => !names.includes(name)));
}

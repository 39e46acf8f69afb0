// The guarantee against wrong pictures. Each canvas, bitmap and texture carries marks that say which version of
// which file its pixels came from. Marks travel wherever pixels do, so nothing needs to understand an engine:
// if an old version is still on the screen after a save, the web page is reloaded.
import type { Origin } from "./origins.js";
import { ensure, WeakList } from "./weak.js";

/** The oldest version of each file that went into some pixels. */
export type Marks = ReadonlyMap<Origin, number>;

export const unmarked: Marks = new Map();

export class Surface {
  readonly marks = new Map<Origin, number>();

  /** The files that have been replaced since their pixels came here. */
  get outdated(): Origin[] {
    return [...this.marks].flatMap(([origin, version]) => (version < origin.version ? origin : []));
  }

  absorb(marks: Marks): void {
    for (const [origin, version] of marks) {
      if ((this.marks.get(origin) ?? Infinity) <= version) continue;
      this.marks.set(origin, version);
      if (version < origin.version) screen.onOutdated?.();
    }
  }

  /** Notes that all of its pixels have been replaced. */
  clear(): void {
    this.marks.clear();
  }
}

/** The pixels that the game has read, and may have put anywhere. They count as being on the screen for ever. */
export const escaped = new Surface();

const surfaces = new WeakMap<object, Surface>();
const elements = new WeakList<HTMLCanvasElement>();

export const screen = {
  /** Called when old pixels spread. */
  onOutdated: undefined as (() => void) | undefined,

  /** Returns the files of which a canvas in the document may show an old version. */
  outdated(): Origin[] {
    const shown = elements.list().filter((canvas) => canvas.isConnected);
    return shown.flatMap((canvas) => surfaceOf(canvas).outdated);
  },
};

/** Returns the surface of a canvas, a texture or a pattern. */
export function surfaceOf(holder: object): Surface {
  return ensure(surfaces, holder, () => {
    if (holder instanceof HTMLCanvasElement) elements.add(holder);
    return new Surface();
  });
}

/** Notes that two objects have the same pixels, now and later. */
export function shareSurface(holder: object, other: object): void {
  surfaces.set(other, surfaceOf(holder));
}

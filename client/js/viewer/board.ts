import type { Frame, Manifest, Point, Rect } from "../src/index.js";

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}

export function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function centre({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** All the pages of an atlas, laid out in rows on one surface that is measured in page pixels. */
export class Board {
  readonly pages: Rect[] = [];
  readonly bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };

  constructor({ pages }: Manifest) {
    const columns = pages.length <= 2 ? pages.length : Math.ceil(Math.sqrt(pages.length));
    const gap = Math.ceil(pages.reduce((most, page) => Math.max(most, page.width, page.height), 0) * 0.04 * columns);
    const { bounds } = this;
    let [x, y] = [0, 0];
    for (const [i, { width, height }] of pages.entries()) {
      if (i > 0 && i % columns === 0) [x, y] = [0, bounds.height + gap];
      this.pages.push({ x, y, width, height });
      bounds.width = Math.max(bounds.width, x + width);
      bounds.height = Math.max(bounds.height, y + height);
      x += width + gap;
    }
  }

  rect({ page, frame }: Frame): Rect {
    const { x = 0, y = 0 } = this.pages[page] ?? {};
    return { x: x + frame.x, y: y + frame.y, width: frame.width, height: frame.height };
  }

  /** Returns the page under a point, and the point in that page's pixels. */
  locate(point: Point): (Point & { page: number }) | undefined {
    const page = this.pages.findIndex((rect) => contains(rect, point));
    const rect = this.pages[page];
    return rect && { page, x: Math.floor(point.x - rect.x), y: Math.floor(point.y - rect.y) };
  }

  /** Returns the frames under a point: more than one where duplicates share a rectangle. */
  framesAt(frames: readonly Frame[], point: Point): Frame[] {
    const at = this.locate(point);
    return at ? frames.filter(({ page, frame }) => page === at.page && contains(frame, at)) : [];
  }

  /** Returns the nearest frame wholly beyond `from` in a direction, preferring those in line with it. */
  neighbour(frames: readonly Frame[], from: Frame, way: Point): Frame | undefined {
    const a = this.rect(from);
    let best: Frame | undefined;
    let least = Infinity;
    for (const frame of frames) {
      const b = this.rect(frame);
      const dx = centre(b).x - centre(a).x;
      const dy = centre(b).y - centre(a).y;
      const [across, down] = [(a.width + b.width) / 2, (a.height + b.height) / 2];
      const ahead = way.x ? dx * way.x - across : dy * way.y - down;
      const aside = Math.abs(way.x ? dy : dx);
      const cost = ahead + aside / 8 + 4 * Math.max(0, aside - (way.x ? down : across) + 1);
      if (ahead >= 0 && cost < least) [best, least] = [frame, cost];
    }
    return best;
  }
}

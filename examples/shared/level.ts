export const screen = { width: 320, height: 180 };
export const tile = 16;

/** Something to draw, with its pivot, or else its top left corner, at x, y. */
export interface Thing {
  atlas: "hero" | "world" | "ui";
  /** The name of an animation if `since` is set, and otherwise a frame's key. */
  name: string;
  x: number;
  y: number;
  /** When the animation began, on the game's clock. */
  since?: number;
  flipped?: boolean;
  /** Whether it keeps its place on the screen while the level scrolls. */
  fixed?: boolean;
}

export interface Point {
  x: number;
  y: number;
}

const props = { t: "tree", b: "bush", s: "sign", f: "flowers", m: "mushroom", n: "fence", r: "rock", x: "crate" };

/** The content of level.txt, whose letters examples/README.md explains. Its last row lies at the bottom of the screen. */
export class Level {
  readonly width: number;
  /** Where the hero's feet start. */
  readonly start: Point;
  /** Everything that stays where it is, from back to front. */
  readonly scenery: Thing[];
  readonly #rows: string[];
  readonly #top: number;

  constructor(text: string) {
    this.#rows = text.split(/\r?\n/).filter((row) => row !== "");
    this.#top = screen.height - this.#rows.length * tile;
    this.width = tile * Math.max(0, ...this.#rows.map((row) => row.length));
    this.start = this.#feet("@")[0] ?? { x: tile / 2, y: 0 };
    this.scenery = [
      ...Object.entries(props).flatMap(([letter, name]) => this.#feet(letter).map((place) => ({ name: `props/${name}`, ...place }))),
      ...this.#feet("l").map((place) => ({ name: "props/lantern", since: 0, ...place })),
      ...this.#corners("#").map((place) => ({ name: this.#earth(place), ...place })),
      ...this.#corners("=").map((place) => ({ name: "tiles/plank", ...place })),
    ].map((thing) => ({ atlas: "world", ...thing }));
  }

  /** Returns the letter at a point. There is earth beside the level, and air above and below it. */
  cellAt(x: number, y: number): string {
    if (x < 0 || x >= this.width) return "#";
    return this.#rows[Math.floor((y - this.#top) / tile)]?.[Math.floor(x / tile)] ?? ".";
  }

  /** Returns the top edge of the row that holds `y`. */
  rowTop(y: number): number {
    return this.#top + Math.floor((y - this.#top) / tile) * tile;
  }

  /** Returns a fresh set of things to collect. */
  treasure(since: number): Thing[] {
    const scatter = (letter: string, name: string) =>
      this.#corners(letter).map((place): Thing => ({ atlas: "world", name, since, ...place }));
    return [...scatter("o", "coin"), ...scatter("C", "cheese")];
  }

  /** Returns the top left corner of each cell that has a letter. */
  #corners(letter: string): Point[] {
    return this.#rows.flatMap((row, r) =>
      Array.from(row).flatMap((cell, c) => (cell === letter ? { x: c * tile, y: this.#top + r * tile } : [])),
    );
  }

  /** Returns the middle of the bottom edge of each cell that has a letter. */
  #feet(letter: string): Point[] {
    return this.#corners(letter).map(({ x, y }) => ({ x: x + tile / 2, y: y + tile }));
  }

  #earth({ x, y }: Point): string {
    const name = this.cellAt(x, y - tile) === "#" ? "tiles/dirt" : "tiles/grass";
    if (this.cellAt(x - tile, y) !== "#") return `${name}_left`;
    return this.cellAt(x + tile, y) === "#" ? name : `${name}_right`;
  }
}

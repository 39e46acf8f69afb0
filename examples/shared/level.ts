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
}

// # is earth, = a plank, o a coin and C the cheese.
const map = [
  "                    ",
  "                    ",
  "                  C ",
  "         o o o   ===",
  "         =====      ",
  "     o              ",
  "    ===          oo ",
  "          o         ",
  "         o o   #####",
  "#########   ########",
  "#########   ########",
];
const top = screen.height - map.length * tile;

const props: [name: string, x: number, y: number][] = [
  ["tree", 30, 148],
  ["bush", 8, 148],
  ["flowers", 52, 148],
  ["fence", 92, 148],
  ["rock", 114, 148],
  ["sign", 132, 148],
  ["mushroom", 204, 148],
  ["flowers", 226, 148],
  ["bush", 278, 132],
  ["crate", 308, 132],
];

/** Returns the map's letter at a point. The sides of the screen are walls. */
export function cellAt(x: number, y: number): string {
  if (x < 0 || x >= screen.width) return "#";
  return map[Math.floor((y - top) / tile)]?.[Math.floor(x / tile)] ?? " ";
}

/** Returns the top edge of the row that holds `y`. */
export function rowTop(y: number): number {
  return top + Math.floor((y - top) / tile) * tile;
}

function cells(letter: string): { x: number; y: number }[] {
  return map.flatMap((row, r) => Array.from(row).flatMap((cell, c) => (cell === letter ? { x: c * tile, y: top + r * tile } : [])));
}

function earth(x: number, y: number): string {
  const kind = cellAt(x, y - tile) === "#" ? "dirt" : "grass";
  const edge = cellAt(x - tile, y) !== "#" ? "_left" : cellAt(x + tile, y) !== "#" ? "_right" : "";
  return `tiles/${kind}${edge}`;
}

/** Everything that stays where it is, from back to front. */
export const scenery: Thing[] = [
  { name: "backdrop", x: 0, y: 0 },
  ...props.map(([name, x, y]) => ({ name: `props/${name}`, x, y })),
  { name: "props/lantern", x: 253, y: 132, since: 0 },
  ...cells("#").map(({ x, y }) => ({ name: earth(x, y), x, y })),
  ...cells("=").map((place) => ({ name: "tiles/plank", ...place })),
].map((thing) => ({ atlas: "world", ...thing }));

/** Returns a fresh set of things to collect. */
export function treasure(since: number): Thing[] {
  const scatter = (letter: string, name: string) =>
    cells(letter).map((place): Thing => ({ atlas: "world", name, since, ...place }));
  return [...scatter("o", "coin"), ...scatter("C", "cheese")];
}

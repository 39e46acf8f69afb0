// A board is a grid of cells with one picture in each. An engine draws it from the atlas, and the
// result must equal the same board made from the sources.
import assert from "node:assert/strict";
import path from "node:path";
import { PNG } from "pngjs";
import { animations, frames } from "./art.js";
import { write } from "./project.js";

const inset = 4;
const columns = 8;
const background = [32, 64, 96];

export const everyFrame = [...frames.keys()].map((key) => ({ key }));

/** Each step of each animation, with a time in milliseconds at which it shows. */
export const everyStep = [...animations].flatMap(([animation, { keys, durations }]) =>
  keys.map((key, step) => ({ key, animation, step, time: durations.slice(0, step).reduce((a, b) => a + b, 0) + durations[step] / 2 })),
);

export function board(items = [...everyFrame, ...everyStep], cell = 70) {
  return {
    cell,
    width: columns * cell,
    height: Math.ceil(items.length / columns) * cell,
    background,
    cells: items.map((item, i) => ({ ...item, x: (i % columns) * cell + inset, y: Math.floor(i / columns) * cell + inset })),
  };
}

/** What engines should report for the size of each cell's sprite. */
export const sizes = ({ cells }) => cells.map(({ key }) => [frames.get(key).width, frames.get(key).height]);

/**
 * Compares whole cells, so that anything drawn outside a sprite counts too.
 * `loss` is how far a lossy encoding may move a channel.
 */
export function assertDrawn(t, { width, height, cell, cells }, png, { pictures = frames, loss = 0 } = {}) {
  if (process.env.KEEP) write(path.join(process.env.KEEP, `${t.name.replace(/\W+/g, "-")}.png`), png);
  const drawn = PNG.sync.read(png);
  assert.deepEqual([drawn.width, drawn.height], [width, height]);
  assert.deepEqual(cells.flatMap((item) => firstDifference(item, cell, drawn, pictures.get(item.key), loss) ?? []), []);
}

function firstDifference(item, cell, drawn, source, loss) {
  for (let y = -inset; y < cell - inset; y++) {
    for (let x = -inset; x < cell - inset; x++) {
      const inside = x >= 0 && y >= 0 && x < source.width && y < source.height;
      const pixel = inside ? source.data.subarray(4 * (y * source.width + x)) : [0, 0, 0, 0];
      const want = background.map((under, c) => Math.round(under + ((pixel[c] - under) * pixel[3]) / 255));
      const at = 4 * ((item.y + y) * drawn.width + item.x + x);
      const got = [...drawn.data.subarray(at, at + 3)];
      // Engines round differently when they blend.
      const tolerance = (pixel[3] % 255 === 0 ? 0 : 2) + (inside ? loss : 0);
      if (got.some((value, c) => Math.abs(value - want[c]) > tolerance)) {
        return `${JSON.stringify(item)} at ${x}, ${y}: drew ${got}, not ${want}`;
      }
    }
  }
}

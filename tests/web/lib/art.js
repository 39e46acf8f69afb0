// Test pictures and sounds, and what a screen that shows them must look like.
import { PNG } from "pngjs";

export const background = [32, 32, 32];

/**
 * Returns a picture in which no two pixels are alike, so that a shift, flip or turn shows. It has
 * a clear margin on the left and top, to be trimmed, and a translucent lower right quarter.
 */
export function picture(width, height, [r, g, b], { margin = 2, alpha = 128, hole = false } = {}) {
  const png = new PNG({ width, height });
  for (let y = margin / 2; y < height; y++) {
    for (let x = margin; x < width; x++) {
      if (hole && Math.abs(x - width / 2) < 3 && Math.abs(y - height / 2) < 3) continue;
      const translucent = x >= width / 2 && y >= height / 2;
      png.data.set([r, (g + 5 * x) % 256, (b + 5 * y) % 256, translucent ? alpha : 255], 4 * (y * width + x));
    }
  }
  return png;
}

export function flat(width, height, rgba) {
  const png = new PNG({ width, height });
  for (let i = 0; i < png.data.length; i += 4) png.data.set(rgba, i);
  return png;
}

/** Returns a WAV file of silence, with one byte a sample. */
export function silence(seconds) {
  const rate = 8000;
  const file = Buffer.alloc(44 + rate * seconds, 128);
  file.write("RIFF....WAVEfmt ");
  file.write("data", 36);
  const numbers = { 4: file.length - 8, 16: 16, 20: 0x10001, 24: rate, 28: rate, 32: 0x80001, 40: rate * seconds };
  for (const [at, value] of Object.entries(numbers)) file.writeUInt32LE(value, Number(at));
  return file;
}

/** Returns the screen that shows each `{ art, left, top }` over the background. */
export function compose(width, height, layers) {
  const screen = flat(width, height, [...background, 255]);
  for (const { art, left, top } of layers) {
    for (let y = 0; y < art.height; y++) {
      for (let x = 0; x < art.width; x++) {
        const from = 4 * (y * art.width + x);
        const to = 4 * ((top + y) * width + left + x);
        const alpha = art.data[from + 3] / 255;
        for (let c = 0; c < 3; c++) {
          screen.data[to + c] = Math.round(art.data[from + c] * alpha + screen.data[to + c] * (1 - alpha));
        }
      }
    }
  }
  return screen;
}

/** Describes how two screens differ by more than `tolerance`, or returns "". The default is what blending rounds. */
export function difference(got, want, tolerance = 2) {
  const wrong = [];
  for (let i = 0; i < want.data.length; i += 4) {
    if ([0, 1, 2].some((c) => !(Math.abs(got.data[i + c] - want.data[i + c]) <= tolerance))) wrong.push(i);
  }
  if (wrong.length === 0) return "";
  const place = (i) => `${(i / 4) % want.width},${Math.floor(i / 4 / want.width)}`;
  const colour = ({ data }) => [...data.subarray(wrong[0], wrong[0] + 3)].join();
  const span = `from ${place(wrong[0])} to ${place(wrong.at(-1))}`;
  return `${wrong.length} pixels differ, ${span}; the first is ${colour(got)}, not ${colour(want)}`;
}

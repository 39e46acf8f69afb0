// The smallest Aseprite file that has a slice.
const words = (...values) => Buffer.from(new Uint16Array(values).buffer);
const longs = (...values) => Buffer.from(new Uint32Array(values).buffer);
const text = (name) => Buffer.concat([words(name.length), Buffer.from(name)]);
const sized = (...parts) => Buffer.concat([longs(4 + Buffer.concat(parts).length), ...parts]);

/** Returns a file with one frame, the picture `art`, and a slice at `[x, y, width, height]`. */
export function withSlice({ width, height, data }, name, rect) {
  const layer = sized(words(0x2004, 1, 0, 0, 0, 0, 0, 255, 0), text("art"));
  const cel = sized(words(0x2005, 0, 0, 0), Buffer.from([255]), Buffer.alloc(9), words(width, height), data);
  const slice = sized(words(0x2022), longs(1, 0, 0), text(name), longs(0, ...rect));
  const frame = sized(words(0xf1fa, 3, 100, 0), longs(3), layer, cel, slice);
  return sized(words(0xa5e0, 1, width, height, 32), longs(1), Buffer.alloc(110), frame);
}

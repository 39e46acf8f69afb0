// The test art, and what an engine should make of it. Nothing here comes from packrat's output.
import { crc32, deflateSync } from "node:zlib";
import { PNG } from "pngjs";

// Noise inside a transparent margin: any shift, mirror or turn of it changes nearly every pixel.
function noise(seed, width, height, [left, top, right, bottom] = [0, 0, 0, 0]) {
  const picture = new PNG({ width, height });
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 24;
  for (let y = top; y < height - bottom; y++) {
    for (let x = left; x < width - right; x++) {
      picture.data.set([next(), next(), next(), next() < 32 ? 128 : 255], 4 * (y * width + x));
    }
  }
  return picture;
}

function apng(pictures, durations) {
  const { width, height } = pictures[0];
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
  };
  const chunks = [
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", words(width, height), Buffer.of(8, 6, 0, 0, 0)),
    chunk("acTL", words(pictures.length, 0)),
  ];
  let sequence = 0;
  pictures.forEach((picture, i) => {
    const rows = [];
    for (let y = 0; y < height; y++) rows.push(Buffer.of(0), picture.data.subarray(4 * y * width, 4 * (y + 1) * width));
    const data = deflateSync(Buffer.concat(rows));
    chunks.push(chunk("fcTL", words(sequence++, width, height, 0, 0, (durations[i] << 16) | 1000), Buffer.of(0, 0)));
    chunks.push(i === 0 ? chunk("IDAT", data) : chunk("fdAT", words(sequence++), data));
  });
  return Buffer.concat([...chunks, chunk("IEND")]);
}

export const awkwardNames = [
  `say "hi" it's`, "a&b<c>", "colon:name", "two\nlines", "日本語/猫", "back\\slash", "100% #1?", "]] --[[ */x</style>",
  "7", "constructor", "ui-ok", "ui_ok", "😀",
];

/** File name to bytes. */
export const files = new Map();
/** Frame key to picture. */
export const frames = new Map();
/** Name to keys, durations in milliseconds, and whether it loops. */
export const animations = new Map();

function still(key, picture, file = key) {
  frames.set(key, picture);
  files.set(`${file}.png`, PNG.sync.write(picture));
}

still("ui/ok", noise(1, 16, 12));
still("ui/panel", noise(2, 20, 18));
still("lopsided", noise(3, 31, 27, [9, 2, 3, 11]));
still("twin", noise(3, 25, 20, [1, 5, 5, 1])); // the pixels of "lopsided", elsewhere in its frame
still("tall", noise(4, 14, 62, [1, 4, 4, 2]));
still("wide", noise(5, 62, 13, [2, 1, 4, 3]));
still("blank", noise(6, 10, 10, [10, 0, 0, 0]));
still("dot", noise(7, 1, 1));
awkwardNames.forEach((name, i) => still(name, noise(20 + i, 12, 15, [1, 2, 3, 0])));

// No two of these frames fit one page.
[1, 2, 10].forEach((n, i) => still(`big_000${i}`, noise(40 + i, 50, 44, [2 + i, 1, 4 - i, 5]), `big_${n}`));
animations.set("big", { keys: ["big_0000", "big_0001", "big_0002"], durations: [125, 125, 125], loop: true });

[0, 1].forEach((i) => still(`"jab" 拳_000${i}`, noise(50 + i, 12, 12, [i, 2, 1, i]), `"jab" 拳_${i}`));
animations.set(`"jab" 拳`, { keys: [`"jab" 拳_0000`, `"jab" 拳_0001`], durations: [50, 50], loop: false });

const blink = [0, 1, 2].map((i) => noise(60 + i, 10, 9, [i, 0, 1, 2]));
blink.forEach((picture, i) => frames.set(`blink_000${i}`, picture));
files.set("blink.png", apng(blink, [100, 300, 200]));
animations.set("blink", { keys: ["blink_0000", "blink_0001", "blink_0002"], durations: [100, 300, 200], loop: true });

export const pivot = { key: "ui/ok", x: 0.25, y: 1 };
export const nineSlice = { key: "ui/panel", left: 2, top: 3, right: 4, bottom: 5 };

/** The rules that give the art its timing, pivot and nine-slice. */
export const rules = `
[[atlas.sprite]]
match = "ui/ok.png"
pivot = [0.25, 1.0]

[[atlas.sprite]]
match = "ui/panel.png"
nine_slice = [2, 3, 4, 5]

[[atlas.animation]]
match = "big"
fps = 8

[[atlas.animation]]
match = "*jab*"
fps = 20
loop = false
next = "big"
`;

// Four flat squares, one of them half transparent. Block encodings keep these nearly exact, and
// a flip or the wrong kind of alpha changes them by far more.
function quarters(colours) {
  const picture = new PNG({ width: 40, height: 40 });
  for (let y = 0; y < 40; y++) {
    for (let x = 0; x < 40; x++) picture.data.set(colours[(y < 20 ? 0 : 2) + (x < 20 ? 0 : 1)], 4 * (y * 40 + x));
  }
  return picture;
}

const flatPictures = new Map([
  [pivot.key, quarters([[250, 0, 0, 255], [0, 200, 0, 255], [0, 0, 180, 255], [240, 240, 0, 128]])],
  [nineSlice.key, quarters([[200, 0, 200, 100], [0, 0, 0, 255], [0, 220, 220, 255], [255, 255, 255, 255]])],
]);

/** Art for lossy encodings, which takes two pages. */
export const flat = {
  pictures: flatPictures,
  files: new Map([...flatPictures].map(([key, picture]) => [`${key}.png`, PNG.sync.write(picture)])),
  items: [...flatPictures.keys()].map((key) => ({ key })),
  loss: 4,
};

// What text must look like, according to the browser's own rendering of the same font file.
import { readFileSync } from "node:fs";

/** Returns a font of Debian's fonts-dejavu-core. */
export const dejaVu = (name) => readFileSync(`/usr/share/fonts/truetype/dejavu/DejaVu${name}.ttf`);

/** Runs in a page. It draws larger and averages, so that neither hinting nor the browser's gamma counts. */
async function coverage({ file, text, size, zoom, left, baseline, lineHeight, width, height }) {
  const face = await new FontFace("reference", Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0))).load();
  document.fonts.add(face);
  const fine = zoom > 1 ? 2 : 8;
  const ctx = new OffscreenCanvas(fine * width, fine * height).getContext("2d", { willReadFrequently: true });
  ctx.textRendering = "geometricPrecision";
  ctx.font = "2048px reference";
  const measure = (letters) => (ctx.measureText(letters).width * size) / 2048;
  const placed = text.split("\n").flatMap((line, row) => {
    let pen = 0;
    return [...line].map((letter, i, letters) => {
      const before = letters[i - 1] ?? "";
      // BMFont has only whole pixels.
      pen += Math.round(measure(before)) - Math.round(measure(before) + measure(letter) - measure(before + letter));
      return [letter, fine * (left + zoom * pen), fine * (baseline + zoom * row * lineHeight)];
    });
  });
  ctx.font = `${fine * zoom * size}px reference`;
  for (const glyph of placed) ctx.fillText(...glyph);
  document.fonts.delete(face);

  const { data } = ctx.getImageData(0, 0, fine * width, fine * height);
  const cover = new Array(width * height).fill(0);
  for (let i = 0; i < data.length / 4; i++) {
    cover[Math.floor(i / (fine * fine * width)) * width + Math.floor((i % (fine * width)) / fine)] += data[4 * i + 3] / (fine * fine);
  }
  return cover;
}

/** Returns a picture of white text. Its glyphs are spaced as at `size`, and all is then enlarged by `zoom`. */
export async function typeset(page, { file, zoom = 1, ...setting }) {
  const cover = await page.evaluate(coverage, { file: file.toString("base64"), zoom, ...setting });
  return { width: setting.width, height: setting.height, data: Buffer.from(cover.flatMap((alpha) => [255, 255, 255, Math.round(alpha)])) };
}

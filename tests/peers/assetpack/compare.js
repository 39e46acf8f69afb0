// Compares what a PixiJS game gets through two manifests.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";

const readJSON = (file) => JSON.parse(readFileSync(file, "utf8"));

const scaleOf = (file) => Number(/@([\d.]+)x/.exec(path.basename(file))?.[1] ?? 1);

/** Returns a frame's pixels as the game draws them, on its untrimmed size. */
function draw({ frame, rotated, spriteSourceSize: at, sourceSize: size }, { data, info }) {
  const pixels = Buffer.alloc(size.w * size.h * 4);
  for (let y = 0; y < frame.h; y++) {
    for (let x = 0; x < frame.w; x++) {
      const [u, v] = rotated ? [frame.h - 1 - y, x] : [x, y];
      const from = ((frame.y + v) * info.width + frame.x + u) * 4;
      const alpha = data[from + 3];
      pixels.set([...data.subarray(from, from + 3)].map((c) => (c * alpha) / 255).concat(alpha), ((at.y + y) * size.w + at.x + x) * 4);
    }
  }
  return pixels;
}

/** Reads a sheet and those that it links to. */
async function readSheet(file, sheet = { frames: {}, animations: {} }) {
  const { frames, animations, meta } = readJSON(file);
  const beside = (name) => path.join(path.dirname(file), decodeURIComponent(name));
  const image = sharp(beside(meta.image));
  const { format, isPalette } = await image.metadata();
  const page = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  for (const [key, f] of Object.entries(frames)) {
    sheet.frames[key] = { sizes: { source: f.sourceSize, trimmed: f.spriteSourceSize }, pixels: draw(f, page) };
  }
  Object.assign(sheet, { format, scale: Number(meta.scale), isLossy: format !== "png" || isPalette });
  Object.assign(sheet.animations, animations);
  for (const linked of meta.related_multi_packs ?? []) await readSheet(beside(linked), sheet);
  return sheet;
}

function compareSheets(ours, theirs, atlas) {
  const where = `${atlas} as ${theirs.format} at ${theirs.scale}`;
  assert.deepEqual(Object.keys(ours.frames).sort(), Object.keys(theirs.frames).sort(), where);
  for (const [name, frames] of Object.entries(theirs.animations)) {
    // An animation must have a name in packrat, and gets that of its atlas.
    const played = name ? ours.animations[name] : Object.values(ours.animations).find(([first]) => first === frames[0]);
    assert.deepEqual(played, frames, `${where}: "${name}"`);
  }
  // Lossy encoders differ, and so do the filters that scale.
  const allowed = theirs.scale !== 1 ? 20 : theirs.isLossy ? 10 : 0;
  for (const [key, { sizes, pixels }] of Object.entries(theirs.frames)) {
    const frame = ours.frames[key];
    assert.deepEqual(frame.sizes.source, sizes.source, `${where}: ${key}`);
    if (theirs.scale === 1) assert.deepEqual(frame.sizes.trimmed, sizes.trimmed, `${where}: ${key}`);
    const error = pixels.reduce((sum, value, i) => sum + Math.abs(value - frame.pixels[i]), 0) / pixels.length;
    assert.ok(error <= allowed, `${where}: the pixels of ${key} differ by ${error} on average`);
  }
}

/** Returns the width at which PixiJS draws a picture. */
async function drawnWidth(file, data) {
  return (await sharp(file).metadata()).width / (data?.resolution ?? scaleOf(file));
}

/** Compares the files of two assets, whose `src` is absolute. */
async function compareFiles(ours, theirs) {
  const where = theirs.alias[0];
  const [file] = ours.src;
  const largest = theirs.src.toSorted((a, b) => scaleOf(b) - scaleOf(a))[0];
  if (largest.endsWith(".json") && readJSON(largest).frames) {
    const sheets = await Promise.all(ours.src.map((src) => readSheet(src)));
    const theirSheets = await Promise.all(theirs.src.map((src) => readSheet(src)));
    assert.deepEqual(new Set(ours.src.map(scaleOf)), new Set(theirs.src.map(scaleOf)), where);
    for (const sheet of theirSheets) {
      const twin = sheets.find(({ scale, format }) => scale === sheet.scale && format === sheet.format);
      assert.ok(twin, `${where} lacks ${sheet.format} at ${sheet.scale}`);
      compareSheets(twin, sheet, where);
    }
  } else if (/\.(png|webp|jpg)$/.test(largest)) {
    assert.equal(await drawnWidth(file, ours.data), await drawnWidth(largest, theirs.data), where);
  } else if (largest.endsWith(".json")) {
    assert.deepEqual(readJSON(file), readJSON(largest), where);
  } else if (largest.endsWith(".atlas")) {
    for (const page of readFileSync(file, "utf8").match(/^.+\.png/gm)) await sharp(path.join(path.dirname(file), page)).metadata();
  } else if (largest.endsWith(".fnt")) {
    const [our, their] = [file, largest].map((font) => /face="(.*?)" size="(\d+)"[^]*fieldType="m?sdf" distanceRange="(\d+)"/.exec(readFileSync(font, "utf8")));
    assert.deepEqual(our.slice(1), their.slice(1), where);
  } else if (/\.(woff2|mp3|ogg)$/.test(largest)) {
    assert.equal(path.extname(file), path.extname(where), `${where} is not in the format of its source`);
    assert.ok(readFileSync(file).length > 0, where);
  } else {
    assert.deepEqual(readFileSync(file), readFileSync(largest), where);
  }
}

/** Returns a manifest's bundles, with their assets in one order. */
export function readManifest(file, base) {
  const { bundles } = readJSON(file);
  for (const { assets } of bundles) {
    assets.sort((a, b) => a.alias[0].localeCompare(b.alias[0]));
    for (const asset of assets) {
      asset.src = asset.src.map((src) => path.join(base, decodeURIComponent(src.src ?? src)));
      // AssetPack lets a Spine page, which it does not list, cost the atlas its aliases without an extension.
      if (asset.alias[0].endsWith(".atlas")) asset.alias = asset.alias.filter((alias) => alias.endsWith(".atlas"));
      // AssetPack's order depends on which scale it finishes first.
      for (const holder of [asset.data, asset.data?.tags]) holder?.frameNames?.sort();
    }
  }
  return bundles;
}

export async function compareManifests(ours, theirs) {
  const outline = (bundles) => bundles.map(({ name, assets }) => ({ name, assets: assets.map(({ alias, data }) => ({ alias, data })) }));
  assert.deepEqual(outline(ours), outline(theirs));
  for (const [b, { assets }] of theirs.entries()) {
    for (const [a, asset] of assets.entries()) await compareFiles(ours[b].assets[a], asset);
  }
}

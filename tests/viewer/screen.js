// What is on the screen, and the example project that puts it there.
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Project } from "../web/lib/project.js";

const { PNG } = createRequire(new URL("../web/", import.meta.url))("pngjs");

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** Returns a project with a copy of the example art, and of the other `paths` of the checkout. */
export function exampleProject(...paths) {
  const project = new Project();
  for (const path of ["packrat.toml", "examples/art", ...paths]) {
    cpSync(join(checkout, path), join(project.dir, path), { recursive: true });
  }
  return project;
}

export const readPicture = (project, path) => PNG.sync.read(readFileSync(join(project.dir, path)));

/** Returns the screen's pixels over an element, without waiting for it to keep still. */
export async function capture(page, selector) {
  const box = await page.locator(selector).boundingBox();
  if (!box) throw new Error([`${selector} is not on show`, ...page.complaints].join("\n"));
  const { x, y, width, height } = box;
  return PNG.sync.read(await page.screenshot({ clip: { x: Math.round(x), y: Math.round(y), width, height } }));
}

/** Returns the box around the opaque pixels of one colour, written 0xRRGGBB, and their count. */
export function locate({ data, width }, colour) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity, count: 0 };
  for (let i = 0; i < data.length / 4; i++) {
    if (data.readUIntBE(4 * i, 3) !== colour || data[4 * i + 3] !== 255) continue;
    const [x, y] = [i % width, Math.floor(i / width)];
    [box.left, box.top] = [Math.min(box.left, x), Math.min(box.top, y)];
    [box.right, box.bottom] = [Math.max(box.right, x + 1), Math.max(box.bottom, y + 1)];
    box.count++;
  }
  return box;
}

/** Reports whether every opaque pixel of `art` shows, with its top left corner at left, top. */
export function holds(screen, art, left, top) {
  for (let i = 0; i < art.data.length / 4; i++) {
    const at = (top + Math.floor(i / art.width)) * screen.width + left + (i % art.width);
    if (art.data[4 * i + 3] === 255 && art.data.readUIntBE(4 * i, 3) !== screen.data.readUIntBE(4 * at, 3)) return false;
  }
  return true;
}

/** Saves a sprite with one colour replaced. */
export function recolour(project, path, from, to) {
  const art = readPicture(project, path);
  for (let i = 0; i < art.data.length; i += 4) if (art.data.readUIntBE(i, 3) === from) art.data.writeUIntBE(to, i, 3);
  project.write(path, PNG.sync.write(art));
}

/** The roll on the rat's pack. No other example sprite has this colour. */
export const teal = 0x2f9c9e;

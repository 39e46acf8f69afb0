// Measures what each frame of an atlas costs, from its pixels.
import type { Frame, Manifest } from "../src/index.js";
import type { Daemon } from "../src/live/daemon.js";
import type { Revision } from "../src/live/message.js";
import { uprightSize } from "../src/manifest.js";
import { fetchManifest, fetchPicture, free, toCanvas } from "../src/picture.js";
import { decodingOf } from "./art.js";
import { readPixels } from "./pixels.js";

/** One rectangle of a page. */
export interface Cell {
  /** The frames that share it. */
  keys: string[];
  width: number;
  height: number;
  /** Equal for equal pixels, however they are turned. Empty if nothing is visible. */
  fingerprint: string;
  /** The pixels that differ from the one before. A file's size follows this more closely than it does area. */
  detail: number;
}

export interface Survey {
  manifest: Manifest;
  cells: Cell[];
}

/** Returns the video memory that `area` pixels take, with their maps and mip levels, in an atlas's most wanted encoding. */
export function textureBytes({ pages: [page], mipmaps }: Manifest, area: number): number {
  const file = Object.values(page?.images ?? {})[0] ?? page?.image ?? "";
  const layers = 1 + Object.keys(page?.maps ?? {}).length;
  return Math.round(area * layers * (/\.ktx2?$/.test(file) ? 1 : 4) * (mipmaps ? 4 / 3 : 1));
}

export function pageArea({ pages }: Manifest): number {
  return pages.reduce((sum, { width, height }) => sum + width * height, 0);
}

// crypto.subtle is missing where the viewer is opened from another device, so this uses two 32-bit hashes.
function measure(pixels: Uint32Array, stride: number, frame: Frame): Cell {
  const { width, height } = uprightSize(frame);
  const { x, y } = frame.frame;
  const corner = y * stride + x + (frame.rotated ? height - 1 : 0);
  const [across, down] = frame.rotated ? [stride, -1] : [1, stride];
  let [first, second, previous, detail] = [0, 1, 0, 0];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const pixel = pixels[corner + row * down + column * across] ?? 0;
      first = Math.imul(first ^ pixel, 0x9e3779b1) + 1;
      first ^= first >>> 15;
      second = Math.imul(second + pixel, 0x85ebca6b) + 1;
      second ^= second >>> 13;
      if (pixel !== previous) detail++;
      previous = pixel;
    }
  }
  return { keys: [frame.key], width, height, detail, fingerprint: detail === 0 ? "" : [width, height, first, second].join() };
}

/** Reads the first scale of an atlas, holding one page at a time. */
export async function survey(daemon: Daemon, revision: Revision): Promise<Survey> {
  const manifest = await fetchManifest(daemon.resolve(revision.manifest));
  const cells = new Map<string, Cell>();
  for (const [index, url] of revision.pages.entries()) {
    const page = toCanvas(await fetchPicture(daemon.resolve(url), decodingOf(manifest, {})));
    const { data, width } = readPixels(page);
    const pixels = new Uint32Array(data.buffer);
    free(page);
    for (const frame of manifest.frames) {
      if (frame.page !== index) continue;
      const place = [index, frame.frame.x, frame.frame.y].join();
      const shared = cells.get(place);
      if (shared) shared.keys.push(frame.key);
      else cells.set(place, measure(pixels, width, frame));
    }
  }
  return { manifest, cells: [...cells.values()] };
}

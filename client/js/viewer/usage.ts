// Adds up surveys of atlases: by source folder, and by equal pixels.
import type { Sources } from "./inspect.js";
import { pageArea, textureBytes, type Cell, type Survey } from "./survey.js";

export interface Surveyed extends Survey {
  name: string;
  sources: Sources | undefined;
  /** Of all its outputs. */
  bytes: number;
}

/** A folder's figures include those of the folders in it. */
export interface Folder {
  name: string;
  frames: number;
  bytes: number;
  memory: number;
  children: Map<string, Folder>;
}

export interface Duplicate {
  cell: Cell;
  places: { atlas: string; key: string }[];
  /** The texture memory of all copies but one. */
  wasted: number;
}

const emptyFolder = (name: string): Folder => ({ name, frames: 0, bytes: 0, memory: 0, children: new Map() });

/** Returns the project's folder. Frames that share a rectangle share its cost. */
export function byFolder(atlases: Surveyed[]): Folder {
  const project = emptyFolder("");
  const charge = (path: string[], frames: number, bytes: number, memory: number) => {
    const chain = [project];
    for (const name of path) {
      const { children } = chain.at(-1) ?? project;
      const child = children.get(name) ?? emptyFolder(name);
      children.set(name, child);
      chain.push(child);
    }
    for (const folder of chain) {
      folder.frames += frames;
      folder.bytes += bytes;
      folder.memory += memory;
    }
  };
  for (const { name, manifest, cells, sources, bytes } of atlases) {
    const weight = (cell: Cell) => cell.detail + 1;
    const total = cells.reduce((sum, cell) => sum + weight(cell), 0);
    let unused = pageArea(manifest);
    for (const cell of cells) {
      const { keys, width, height } = cell;
      unused -= width * height;
      for (const key of keys) {
        const path = sources?.get(key)?.split("/").slice(0, -1) ?? [name];
        charge(path, 1, (bytes * weight(cell)) / total / keys.length, textureBytes(manifest, width * height) / keys.length);
      }
    }
    const glyphs = new Map<string, number>();
    for (const font of manifest.fonts ?? []) {
      const counted = glyphs.size;
      // Equal glyphs share a rectangle.
      for (const { page, frame } of font.glyphs) if (frame.width > 0) glyphs.set([page, frame.x, frame.y].join(), frame.width * frame.height);
      const area = [...glyphs.values()].slice(counted).reduce((sum, one) => sum + one, 0);
      unused -= area;
      charge(["Fonts", `${name}: ${font.name}`], 0, 0, textureBytes(manifest, area));
    }
    if (unused > 0) charge(["Between sprites", name], 0, 0, textureBytes(manifest, unused));
  }
  return project;
}

/** Lists the pictures that more than one atlas holds, the most wasteful first. */
export function duplicates(atlases: Surveyed[]): Duplicate[] {
  const found = new Map<string, Duplicate>();
  for (const { name, manifest, cells } of atlases) {
    for (const cell of cells) {
      if (cell.fingerprint === "") continue;
      const same = found.get(cell.fingerprint) ?? { cell, places: [], wasted: 0 };
      if (same.places.length > 0) same.wasted += textureBytes(manifest, cell.width * cell.height);
      same.places.push({ atlas: name, key: cell.keys[0] ?? "" });
      found.set(cell.fingerprint, same);
    }
  }
  const shared = [...found.values()].filter(({ places }) => places.some(({ atlas }) => atlas !== places[0]?.atlas));
  return shared.sort((a, b) => b.wasted - a.wasted);
}

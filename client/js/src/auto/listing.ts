// The daemon's /outputs, and which of them a URL may be.
import type { Daemon } from "../live/daemon.js";
import type { Revision } from "../live/message.js";
import { request } from "../picture.js";
import { ensure } from "./weak.js";

export interface Target {
  /** An atlas has none. */
  kind?: "files" | "index";
  name: string;
  outputs: Output[];
  revision?: Revision;
  counterClockwise?: boolean;
}

export interface Output {
  path: string;
  hash: string;
  /** It was not on disk before this time, by the browser's clock. */
  written: number;
  isPage?: boolean;
  format?: string;
  scale?: number;
  /** From 1. */
  page?: number;
  map?: string;
  encoding?: string;
}

export interface Candidate {
  target: Target;
  output: Output;
}

/** A file system's clock runs this many milliseconds behind, at most. */
const tick = 10;

export class Listing {
  readonly targets: Target[];
  /** When it was asked for. */
  readonly time: number;
  readonly #byName = new Map<string, Candidate[]>();

  static async fetch(daemon: Daemon): Promise<Listing> {
    const asked = Date.now();
    const response = await request(daemon.resolve("/outputs"), { cache: "no-store" });
    const answered = Date.now();
    const { project, now, targets } = (await response.json()) as { project: string; now: number; targets: Target[] };
    if (project !== daemon.project) throw new Error("another project's daemon has taken the address");
    // On another computer, times err towards being late, which can only cause a needless reload.
    const shift = now >= asked && now <= answered ? 0 : answered - now;
    for (const output of targets.flatMap(({ outputs }) => outputs)) output.written += shift + tick;
    return new Listing(targets, asked);
  }

  private constructor(targets: Target[], time: number) {
    this.targets = targets;
    this.time = time;
    for (const target of targets) {
      for (const output of target.outputs) ensure(this.#byName, unhashed(baseName(output.path)), () => []).push({ target, output });
    }
  }

  /** A text that differs whenever any output does. */
  get state(): string {
    return this.targets.flatMap(({ outputs }) => outputs.map(({ hash }) => hash.slice(0, 8))).join("");
  }

  /** Returns the outputs that have the file name of a URL, but for the hash that it may hold. */
  named(url: string): Candidate[] {
    return this.#byName.get(unhashed(baseName(pathOf(url)))) ?? [];
  }

  /** Returns the atlas that a URL claims to be a page of, by its file name and its folder. */
  atlasAt(url: string): string | undefined {
    const folder = (path: string) => path.split("/").at(-2);
    const pages = this.named(url).filter(({ output }) => output.isPage && folder(output.path) === folder(pathOf(url)));
    return closest(url, pages)[0]?.target.name;
  }

  /** Returns a target of an earlier listing as it is now. */
  target({ kind, name }: Target): Target | undefined {
    return this.targets.find((target) => target.kind === kind && target.name === name);
  }
}

/** Returns another version of an output. */
export function versionIn(target: Target | undefined, output: Output): Output | undefined {
  const path = unhashed(output.path);
  return target?.outputs.find((other) => unhashed(other.path) === path);
}

export function isPublished({ revision }: Target): boolean {
  return revision?.published !== false;
}

/** Returns those whose folders a URL repeats best. */
export function closest(url: string, candidates: Candidate[]): Candidate[] {
  const folders = pathOf(url).split("/").reverse().slice(1);
  const scores = candidates.map(({ output }) => {
    const own = output.path.split("/").reverse().slice(1);
    return [...own, undefined].findIndex((folder, i) => folder === undefined || folder !== folders[i]);
  });
  return candidates.filter((_, i) => scores[i] === Math.max(...scores));
}

export function pathOf(url: string): string {
  const { pathname } = new URL(url);
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function unhashed(path: string): string {
  return path.replace(/\.[0-9a-f]{12}(?=\.[^/]*$|$)/, ".#");
}

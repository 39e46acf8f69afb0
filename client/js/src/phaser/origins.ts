import type { Animation as Run } from "../manifest.js";
import { isStill } from "../timing.js";

/** What a game's animation was made from. */
export interface Origin {
  /** The name of an animation of the atlas. */
  name: string;
  /** The version of it that the game's has, if that is known. */
  run: Run | undefined;
}

/** Tells from a list of frames which of an atlas's animations it is. A game may make one from a file of any age. */
export class Origins {
  /** The frame keys that the game's own files had. */
  readonly #loaded: ReadonlySet<string>;
  /** By their frames, the first version of each animation that had those. */
  readonly #versions = new Map<string, Run[]>();
  /** The current animations, by those of their frames that are also loaded ones. */
  #current = new Map<string, Run[]>();
  #keys: ReadonlySet<string> = new Set();

  constructor(loaded: ReadonlySet<string>) {
    this.#loaded = loaded;
  }

  /** Takes the animations and the frame keys of a new revision. */
  note(runs: readonly Run[], keys: ReadonlySet<string>): void {
    this.#keys = keys;
    this.#current = new Map();
    for (const run of runs) {
      file(this.#versions, run.frames, run);
      file(this.#current, this.#shared(run.frames), run);
    }
  }

  /** Looks for a version with exactly these frames. `key` is what the game calls its animation. */
  exact(key: string, frames: string[]): Origin | undefined {
    const run = pick(this.#versions, key, frames);
    return run && { name: run.name, run };
  }

  /** Of the versions before the first revision, all that is known is which frames the game's files had. */
  likely(key: string, frames: string[]): Origin | undefined {
    const run = pick(this.#current, key, this.#shared(frames));
    return run && { name: run.name, run: undefined };
  }

  /** Reports whether the game's files had all of these frames, and the atlas now has none. */
  areLost(frames: string[]): boolean {
    return frames.length > 0 && frames.every((key) => this.#loaded.has(key) && !this.#keys.has(key));
  }

  #shared(frames: readonly string[]): string[] {
    return frames.filter((key) => this.#loaded.has(key) && this.#keys.has(key));
  }
}

function file(index: Map<string, Run[]>, frames: readonly string[], run: Run): void {
  const id = frames.join("\0");
  const runs = index.get(id) ?? [];
  if (!runs.some(({ name }) => name === run.name)) index.set(id, [...runs, run]);
}

function pick(index: ReadonlyMap<string, Run[]>, key: string, frames: string[]): Run | undefined {
  const runs = index.get(frames.join("\0")) ?? [];
  return runs.find(({ name }) => name === key) ?? (frames.length > 0 ? runs.find((run) => !isStill(run)) : undefined);
}

// The daemon's /inspect answers, as internal/spec/report.go defines them.
import type { Daemon } from "../src/live/daemon.js";
import { request } from "../src/picture.js";

export interface Problem {
  file?: string;
  line?: number;
  message: string;
}

export interface Report {
  name: string;
  status: "built" | "fresh" | "restored" | "stale" | "failed";
  frames: number;
  pages: number;
  fill: number;
  bytes: number;
  ms: number;
  live?: boolean;
  reasons?: string[];
  warnings?: Problem[];
  errors?: Problem[];
}

export interface Build extends Report {
  time: string;
}

export interface Overview {
  project: string;
  version: string;
  atlases: Report[];
  builds: Build[];
}

/** Each frame's source file, by its key. */
export type Sources = ReadonlyMap<string, string>;

async function get(daemon: Daemon, path: string): Promise<unknown> {
  return (await request(daemon.resolve(path), { cache: "no-store" })).json();
}

/** Keeps what the daemon says about builds and source files. Being unanswered loses nothing that is known. */
export class Inspector {
  overview: Overview = { project: "", version: "", atlases: [], builds: [] };
  readonly #daemon: Daemon;
  readonly #onNews: (what: "overview" | "sources") => void;
  readonly #origins = new Map<string, { stamp: string; sources: Sources }>();
  #busy = false;
  #due = false;

  constructor(daemon: Daemon, onNews: (what: "overview" | "sources") => void) {
    this.#daemon = daemon;
    this.#onNews = onNews;
  }

  sources(atlas: string | undefined): Sources | undefined {
    return atlas === undefined ? undefined : this.#origins.get(atlas)?.sources;
  }

  /** Asks again. One round runs at a time, so an old answer never replaces a newer one. */
  async refresh(): Promise<void> {
    this.#due = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#due && this.#daemon.connected) {
      this.#due = false;
      await this.#ask().catch(() => undefined);
    }
    this.#busy = false;
  }

  async #ask(): Promise<void> {
    this.overview = (await get(this.#daemon, "/inspect")) as Overview;
    this.#onNews("overview");

    const { atlases } = this.#daemon;
    for (const name of this.#origins.keys()) if (!atlases.has(name)) this.#origins.delete(name);
    const asked = [...atlases].flatMap(([name, { revision }]) => {
      // Moving the art to another folder changes its sources but not its revision.
      const stamp = revision + (this.overview.builds.find((build) => build.name === name)?.time ?? "");
      return this.#origins.get(name)?.stamp === stamp ? [] : this.#askSources(name, stamp);
    });
    await Promise.allSettled(asked);
    if (asked.length > 0) this.#onNews("sources");
  }

  async #askSources(name: string, stamp: string): Promise<void> {
    const origins = (await get(this.#daemon, `/inspect/${encodeURIComponent(name)}`)) as { sources: Record<string, string> };
    this.#origins.set(name, { stamp, sources: new Map(Object.entries(origins.sources)) });
  }
}

// The daemon's /inspect answers, as internal/spec/report.go defines them.
import type { Daemon } from "../src/live/daemon.js";
import { request } from "../src/picture.js";
import { matcher } from "./search.js";

export interface Problem {
  file?: string;
  line?: number;
  message: string;
}

export interface EncodingReport {
  encoding: string;
  bytes: number;
  /** In decibels. Left out when nothing is lost. */
  psnr?: number;
}

export interface Report {
  name: string;
  /** Left out for an atlas. */
  kind?: "files" | "index";
  files?: number;
  encodings?: EncodingReport[];
  status: "built" | "fresh" | "restored" | "stale" | "failed";
  frames: number;
  pages: number;
  fill: number;
  bytes: number;
  ms: number;
  reasons?: string[];
  warnings?: Problem[];
  notes?: Problem[];
  errors?: Problem[];
}

export interface Build extends Report {
  time: string;
}

export interface Overview {
  project: string;
  version: string;
  atlases: Report[];
  files?: Report[];
  builds: Build[];
}

/** Each frame's source file, by its key. */
export type Sources = ReadonlyMap<string, string>;

export interface Origins {
  /** Differs whenever the rest may. */
  stamp: string;
  sources: Sources;
  /** The folder that the globs of rules are relative to. */
  root: string;
  outputs: string[];
}

type OriginsAnswer = Pick<Origins, "root" | "outputs"> & { sources: Record<string, string> };

async function get(daemon: Daemon, path: string): Promise<unknown> {
  return (await request(daemon.resolve(path), { cache: "no-store" })).json();
}

/** Keeps what the daemon says about builds and source files. Being unanswered loses nothing that is known. */
export class Inspector {
  overview: Overview = { project: "", version: "", atlases: [], builds: [] };
  readonly #daemon: Daemon;
  readonly #onNews: (what: "overview" | "sources") => void;
  readonly #origins = new Map<string, Origins>();
  readonly #searches = new WeakMap<Sources, { query: string; keys: string[] }>();
  #busy = false;
  #due = false;

  constructor(daemon: Daemon, onNews: (what: "overview" | "sources") => void) {
    this.#daemon = daemon;
    this.#onNews = onNews;
  }

  origins(atlas: string | undefined): Origins | undefined {
    return atlas === undefined ? undefined : this.#origins.get(atlas);
  }

  sources(atlas: string | undefined): Sources | undefined {
    return this.origins(atlas)?.sources;
  }

  /** Returns the keys of any atlas that pass a search, or undefined for an empty search. */
  matches(atlas: string, query: string): string[] | undefined {
    const passes = matcher(query);
    const sources = this.sources(atlas);
    if (!passes || !sources) return undefined;
    const known = this.#searches.get(sources);
    const keys = known?.query === query ? known.keys : [...sources].flatMap(([key, file]) => (passes(key, file) ? key : []));
    this.#searches.set(sources, { query, keys });
    return keys;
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
      const built = this.overview.builds.find((build) => build.name === name && !build.kind)?.time;
      const stamp = JSON.stringify([revision, built, this.overview.atlases.find((report) => report.name === name)?.encodings]);
      return this.#origins.get(name)?.stamp === stamp ? [] : this.#askSources(name, stamp);
    });
    await Promise.allSettled(asked);
    if (asked.length > 0) this.#onNews("sources");
  }

  async #askSources(name: string, stamp: string): Promise<void> {
    const origins = (await get(this.#daemon, `/inspect/${encodeURIComponent(name)}`)) as OriginsAnswer;
    this.#origins.set(name, { ...origins, stamp, sources: new Map(Object.entries(origins.sources)) });
  }
}

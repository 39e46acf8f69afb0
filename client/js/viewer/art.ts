import { Atlas } from "../src/index.js";
import type { Daemon } from "../src/live/daemon.js";
import { Follower } from "../src/live/follower.js";
import type { Revision, Sheet } from "../src/live/message.js";
import { sheetOf } from "../src/live/plan.js";
import type { Change, Target } from "../src/live/target.js";
import type { Manifest } from "../src/manifest.js";
import { allPictures, fetchManifest, fetchPicture, free, type Decoding } from "../src/picture.js";

/** One of an atlas's scales, and one of its companion maps. Left out, they are the first scale and the colours. */
export interface Variant {
  scale?: number | undefined;
  map?: string | undefined;
}

/** Returns the files of a variant, or those of the nearest that the revision has. */
export function sheetFor(revision: Revision, { scale = 0, map }: Variant): Sheet {
  const colours = sheetOf(revision, scale);
  return revision.variants?.find((other) => map !== undefined && other.map === map && other.manifest === colours.manifest) ?? colours;
}

/** A companion map is never premultiplied, whatever its atlas is. */
export function decodingOf({ premultiplied }: Manifest, { map }: Variant): Decoding {
  return premultiplied && map === undefined ? "restore" : "straight";
}

// A revision that has not arrived after this long is fetched again, to learn whether it fails and why.
const patience = 2000;

/** The pixels of one variant of one atlas, kept on the daemon's newest revision. */
export class Art {
  readonly atlas = new Atlas();
  /** The revision that `atlas` holds. */
  revision: Revision | undefined;
  /** Why the newest revision does not load. */
  failure: string | undefined;

  readonly #daemon: Daemon;
  readonly #name: string;
  readonly #variant: Variant;
  readonly #onNews: () => void;
  readonly #follower: Follower;
  /** Owns the colour pages while a map is shown, since the follower goes on patching them. */
  readonly #colours = new Atlas();
  readonly #timer: ReturnType<typeof setInterval>;
  #checking = false;

  constructor(daemon: Daemon, name: string, variant: Variant, onNews: () => void) {
    this.#daemon = daemon;
    this.#name = name;
    this.#variant = variant;
    this.#onNews = onNews;
    this.#follower = new Follower(daemon, this.#target(), (revision) => {
      this.#took(revision);
    });

    let late: string | undefined;
    this.#timer = setInterval(() => {
      const awaited = this.current ? undefined : this.#newest?.revision;
      if (awaited !== undefined && awaited === late) void this.#fetchWhole();
      late = awaited;
    }, patience);
    // The browser's cache may hold what an absent daemon cannot send.
    if (!daemon.connected) void this.#fetchWhole();
  }

  get current(): boolean {
    return this.revision !== undefined && this.revision.revision === this.#newest?.revision;
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#follower.stop();
    this.atlas.dispose();
    this.#colours.dispose();
  }

  get #newest(): Revision | undefined {
    return this.#daemon.atlases.get(this.#name);
  }

  #target(): Target {
    const { scale = 0, map } = this.#variant;
    return {
      identity: { name: this.#name, hints: [], keys: [], pages: [] },
      scale,
      alive: () => !this.atlas.disposed,
      missing: () => [],
      decoding: (manifest) => decodingOf(manifest, this.#variant),
      chooseMap: () => map,
      apply: ({ manifest, pages, mapPages }: Change) => {
        const [colours, maps] = [pages.map(({ picture }) => picture), mapPages.map(({ picture }) => picture)];
        if (maps.length > 0) this.#colours.replace(manifest, colours, []);
        this.atlas.replace(manifest, maps.length > 0 ? maps : colours, []);
      },
    };
  }

  #took(revision: Revision): void {
    this.revision = revision;
    this.failure = undefined;
    this.#onNews();
  }

  async #fetchWhole(): Promise<void> {
    const wanted = this.#newest;
    if (!wanted || this.#checking) return;
    const daemon = this.#daemon;
    this.#checking = true;
    try {
      const sheet = sheetFor(wanted, this.#variant);
      const manifest = await fetchManifest(daemon.resolve(sheet.manifest));
      const decoding = decodingOf(manifest, this.#variant);
      const pages = await allPictures(sheet.pages.map((url) => fetchPicture(daemon.resolve(url), decoding)));
      // Pages that the follower has brought are its own to patch.
      if (this.revision || this.atlas.disposed) {
        pages.forEach(free);
        return;
      }
      this.atlas.replace(manifest, pages, []);
      this.#took(wanted);
    } catch (error) {
      if (this.current || this.atlas.disposed || wanted.revision !== daemon.atlases.get(this.#name)?.revision) return;
      this.failure = (error as Error).message;
      this.#onNews();
    } finally {
      this.#checking = false;
    }
  }
}

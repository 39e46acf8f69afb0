// Decides whether the newest revision of an atlas can be shown in place, and makes the pages that do it.
import type { Daemon } from "../live/daemon.js";
import type { Revision, Sheet } from "../live/message.js";
import { mapOf, sheetOf } from "../live/plan.js";
import type { Manifest } from "../manifest.js";
import { fetchManifest, request } from "../picture.js";
import { shownByDocument } from "./document.js";
import { keepsLayout, obstacle, pairs } from "./frames.js";
import type { Loaded } from "./inventory.js";
import { isPublished, versionIn, type Output, type Target } from "./listing.js";
import { loads, type Origin } from "./origins.js";
import { decode, encode } from "./pixels.js";
import { redraw } from "./redraw.js";

export type Built = Target & { revision: Revision };

/** A picture for one of the game's pages. `content` is the same for equal pictures. */
export interface Replacement {
  origin: Origin;
  content: string;
  make(): Promise<Blob>;
}

/** Either the reason to reload the web page, or what to replace. */
export type Plan = string | Replacement[];

/** One scale of an atlas, as the game loaded it and as it is. */
interface Versions {
  was: Manifest;
  now: Manifest;
  revision: Revision;
}

/** An atlas whose frames the game knows as they were in one revision, until the web page is reloaded. */
export class LoadedAtlas {
  readonly #daemon: Daemon;
  readonly #base: Built;
  /** The base's manifests by URL. They are fetched at once, since the daemon keeps only recent ones. */
  readonly #manifests = new Map<string, Manifest>();
  /** By scale, when its manifest was last known to be the base's. */
  readonly #confirmed = new Map<number, number>();

  /** The game's files must be outputs of `base`. */
  constructor(daemon: Daemon, base: Built) {
    this.#daemon = daemon;
    this.#base = base;
  }

  /** `time` is when `target` was listed. */
  async plan(target: Built, files: Loaded[], time: number): Promise<Plan> {
    if (loads.unwatchedSince < Infinity && target.revision.revision !== this.#base.revision.revision) return "a worker may have loaded it";
    const replacements: Replacement[] = [];
    for (const scale of new Set(files.map(({ output }) => output.scale ?? 0))) {
      const plan = await this.#planScale(target, scale, files.filter(({ output }) => (output.scale ?? 0) === scale), time);
      if (typeof plan === "string") return plan;
      replacements.push(...plan);
    }
    const shown = replacements.length > 0 ? shownByDocument() : undefined;
    const lost = replacements.find(({ origin }) => !origin.isFollowed || shown?.has(origin));
    return lost ? "the game uses a page in a way that cannot be followed" : replacements;
  }

  async #planScale(target: Built, scale: number, files: Loaded[], time: number): Promise<Plan> {
    const [before, after] = [sheetOf(this.#base.revision, scale), sheetOf(target.revision, scale)];
    const isSame = before.manifest === after.manifest;
    const was = this.#manifests.get(before.manifest) ?? (await this.#manifest(before));
    this.#manifests.set(before.manifest, was);
    const versions = { was, now: isSame ? was : await this.#manifest(after), revision: target.revision };
    if (isSame) this.#confirmed.set(scale, time);
    if (Boolean(target.counterClockwise) !== Boolean(this.#base.counterClockwise)) return "its frames are turned the other way";
    const reason = isSame ? undefined : obstacle(was, versions.now);
    if (reason !== undefined) return reason;
    if (!isSame && files.some(({ origin }) => origin.last > (this.#confirmed.get(scale) ?? 0))) return "the game may hold files of two revisions";

    const unexplained = files.find(({ output }) => isPublished(target) && !this.#isExplained(output, target, isSame));
    if (unexplained) return `${unexplained.output.path} changed`;
    const pages = files.filter(({ output }) => output.isPage);
    const unseen = (page: number) => !pages.some(({ output }) => output.page === page + 1 && !output.map);
    const hasData = pages.length < files.length;
    if (hasData && before.pages.some((url, page) => unseen(page) && (url !== after.pages[page] || !keepsLayout(was, versions.now, page)))) {
      return "the game has a page's frames, and was not seen to load the page";
    }
    const plans = pages.map((file) => this.#planPage(file, versions));
    return plans.find((plan) => typeof plan === "string") ?? (plans as Replacement[][]).flat();
  }

  /** Reports whether the native manifest tells all that has happened to an output. */
  #isExplained(loaded: Output, target: Target, keepsManifest: boolean): boolean {
    const now = versionIn(target, loaded);
    if (loaded.isPage) return now === undefined ? !keepsManifest : now.encoding === loaded.encoding;
    if (now?.hash === versionIn(this.#base, loaded)?.hash) return true;
    // A template can write anything, and Aseprite's format has layers and user data.
    return !keepsManifest && loaded.format !== undefined && !loaded.format.startsWith("aseprite");
  }

  #planPage({ origin, output }: Loaded, { was, now, revision }: Versions): Plan {
    const { scale = 1, map, encoding } = output;
    const page = (output.page ?? 1) - 1;
    const pick = (from: Revision) => (map ? mapOf(from, scale, map) : sheetOf(from, scale));
    const [before, after, size] = [pick(this.#base.revision), pick(revision), was.pages[page]];
    if (!before || !after || !size) return `${output.path} has no counterpart`;

    const frames = pairs(was, now).filter((pair) => pair.was.page === page);
    const needed = [...new Set(frames.map((pair) => pair.now.page))];
    const url = keepsLayout(was, now, page) ? after.pages[page] : undefined;
    const content = url ?? [after.manifest, ...needed.map((i) => after.pages[i])].join();
    if (content === (origin.content ?? before.pages[page])) return [];

    const counterClockwise = this.#base.counterClockwise === true && frames.some((pair) => pair.was.rotated);
    const fitting = counterClockwise ? undefined : url;
    if (encoding === "jpeg" && !fitting?.endsWith(".jpg")) return "a JPEG page has no transparency";
    if (fitting !== undefined) return [{ origin, content, make: () => this.#blob(fitting) }];
    const layout = { ...size, counterClockwise, premultiplied: was.premultiplied === true };
    const read = async (i: number) => [i, await decode(await this.#blob(after.pages[i] ?? ""))] as const;
    return [{ origin, content, make: async () => encode(redraw(layout, frames, new Map(await Promise.all(needed.map(read))))) }];
  }

  #manifest({ manifest }: Sheet): Promise<Manifest> {
    return fetchManifest(this.#daemon.resolve(manifest));
  }

  async #blob(path: string): Promise<Blob> {
    return (await request(this.#daemon.resolve(path))).blob();
  }
}

// Which of the game's files are outputs. A name only makes a file a candidate: its bytes decide.
import { baseName, closest, pathOf, type Candidate, type Listing } from "./listing.js";
import { loads, type Origin } from "./origins.js";

/** An output that the game has loaded, as it was listed then. */
export interface Loaded extends Candidate {
  origin: Origin;
  /** The game may have got an earlier version than the one listed. */
  outdated: boolean;
}

/** What a server has at a URL. There is no hash if it has nothing, or `opaque` says that there is no telling. */
interface Probe {
  hash?: string;
  opaque?: boolean;
}

/** Milliseconds. For so long after a save, a server that is given copies of the outputs may still catch up. */
const copyTime = 5000;

export class Inventory {
  readonly #found = new Map<Origin, Loaded[]>();
  /** What the game got, for each file that has the name of an output. */
  readonly #got = new Map<Origin, Probe>();
  /** For one of those that is no output, the versions that it was last compared with. */
  readonly #compared = new Map<Origin, string>();
  /** Whether another look could find more, although nothing has happened. */
  isUnsettled = false;

  get files(): Loaded[] {
    return [...this.#found.values()].flat();
  }

  has(origin: Origin): boolean {
    return this.#found.has(origin);
  }

  async update(listing: Listing): Promise<void> {
    this.isUnsettled = false;
    const unknown = [...loads.origins.values()].filter((origin) => origin.answered && !this.#found.has(origin));
    const look = async (origin: Origin) => {
      const found = await this.#identify(origin, listing.named(origin.url));
      if (found.length > 0) this.#found.set(origin, found);
      // With two outputs that are alike, only a reload shows which one the server gives.
      if (found.length > 1) origin.untraced = true;
    };
    await Promise.all(unknown.map(look));
  }

  async #identify(origin: Origin, candidates: Candidate[]): Promise<Loaded[]> {
    if (candidates.length === 0) return [];
    // The browser's cache has what the game got. If it kept nothing, the time of writing tells whether that is the same.
    const got = this.#got.get(origin) ?? (await probe(origin.url, "force-cache", candidates));
    this.#got.set(origin, got);
    if (got.opaque) origin.untraced = true;
    const equal = closest(origin.url, candidates.filter(({ output }) => got.opaque ?? output.hash === got.hash));
    if (equal.length > 0) return equal.map((found) => ({ ...found, origin, outdated: found.output.written > origin.first }));

    const versions = candidates.map(({ output }) => output.hash).join();
    const isRecent = candidates.some(({ output }) => output.written + copyTime > Date.now());
    this.isUnsettled ||= isRecent;
    if (this.#compared.get(origin) === versions && !isRecent) return [];
    const current = await served(origin, candidates);
    this.#compared.set(origin, versions);
    return closest(origin.url, current).map((found) => ({ ...found, origin, outdated: true }));
  }
}

/** Returns the candidates that the game's server has in the place of a file. It also renews the browser's cache. */
export async function served({ url }: Origin, candidates: Candidate[]): Promise<Candidate[]> {
  const names = new Set(candidates.map(({ output }) => baseName(output.path)));
  const ask = async (name: string) => {
    const renamed = name === baseName(pathOf(url)) ? url : new URL(encodeURIComponent(name) + new URL(url).search, url).href;
    const { hash, opaque } = await probe(renamed, "reload", candidates);
    return candidates.filter(({ output }) => opaque ?? output.hash === hash);
  };
  return (await Promise.all([...names].map(ask))).flat();
}

async function probe(url: string, cache: RequestCache, candidates: Candidate[]): Promise<Probe> {
  // With such a query, Vite makes a module of the file.
  const isImport = /[?&](import|raw|inline)(&|=|$)/.test(url);
  const isForeign = new URL(url).origin !== location.origin;
  const response = await fetch(isImport ? url.replace(/\?.*/, "") : url, { cache: isImport ? "no-store" : cache }).catch((error: unknown) => {
    // A server on another origin need not let its files be read.
    if (!isForeign) throw error;
  });
  if (!response) return { opaque: true };
  if (!response.ok) return {};
  const bytes = await response.arrayBuffer();
  // Browsers hash only for pages that come from this computer or over HTTPS.
  if (!isSecureContext) return { opaque: true };
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const isScript = response.headers.get("Content-Type")?.includes("javascript");
  const isCompiled = isScript && candidates.some(({ output }) => output.hash !== hash && pathOf(url).endsWith(`/${output.path}`));
  return isCompiled ? { opaque: true } : { hash };
}

import { fileAt } from "./files.js";
import { words } from "./match.js";
import type { GroupFile } from "./message.js";
import { fileName, isCode, isServed, watchRequests } from "./requests.js";

/** An atlas that a game holds. */
export interface Holding {
  /** Its name in packrat.toml, once that is known. */
  name: string | undefined;
  /** The URLs of the pages it was loaded from or, where those are not known, their file names. */
  pages: string[];
}

/** A file of the game, as the game's own server has it. */
export interface Exhibit {
  /** The name of its atlas or group, or "". */
  name: string;
  url: string;
  hash: string;
  /** The server no longer has the file, so `hash` is what it once held. */
  gone: boolean;
  /** The hash at the first look, which stands for what the game loaded. There is none if the server never had the file. */
  first: string | undefined;
}

interface Place {
  name: string;
  url: string;
}

const mostRequests = 4000;
const mostFiles = 8;
const largestFile = 4 << 20;

/** Finds out what a game has loaded, by which a daemon tells whether the game is of its project. */
export class Evidence {
  /** Whether the game's server has been seen to follow a save. */
  changed = false;
  /** The size of each file that the web page has asked for, by URL. */
  readonly #requested = new Map<string, number>();
  readonly #hashes = new Map<string, { first: string; latest: string }>();
  /** Browsers log each failed request, so none is made twice for the same reason. */
  readonly #failed = new Set<string>();
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    watchRequests(({ name, decodedBodySize }) => {
      if (this.#requested.size < mostRequests) this.#requested.set(name, decodedBodySize);
    }, signal);
  }

  /** Takes the first look while no daemon answers. By the time one does, another project's server may have the game's address. */
  async remember(holdings: Holding[]): Promise<void> {
    const pages = holdings.flatMap((holding) => this.#placesOf(holding));
    const data = [...this.#requested].filter(([url, size]) => size > 0 && size <= largestFile && !isCode(url));
    const places = pages.length > 0 ? pages : data.slice(0, mostFiles).map(([url]) => ({ name: "", url }));
    const unseen = places.filter(({ url }) => !this.#hashes.has(url));
    await this.#examine(unseen, "");
  }

  /** Returns the pages of an atlas. `state` changes whenever a missing one is worth asking for again. */
  ofPages(holding: Holding, state: string): Promise<Exhibit[]> {
    return this.#examine(this.#placesOf(holding), state);
  }

  /** Returns a few of the groups' files that the game has loaded. */
  ofFiles(files: GroupFile[], state: string): Promise<Exhibit[]> {
    const plain = files.map((file) => ({ ...file, path: file.unhashed ?? file.path }));
    const stem = (path: string) => fileName(path).split(".")[0];
    const stems = new Set(plain.map(({ path }) => stem(path)));
    const places: Place[] = [];
    for (const [url, size] of this.#requested) {
      const file = places.length < mostFiles && size <= largestFile && stems.has(stem(url)) && fileAt(url, plain);
      if (file) places.push({ name: file.group, url });
    }
    return this.#examine(places, state);
  }

  /** For an atlas whose pages the game's server lacks, looks for one of the daemon's where that server would have it. */
  ofSample(name: string, path: string, lacking: Exhibit[], state: string): Promise<Exhibit[]> {
    const escaped = path.split("/").map(encodeURIComponent);
    const manifests = [...this.#requested.keys()].filter((url) => /\.json(\?|$)/.test(url) && words(url).includes(name));
    const neighbours = lacking.length > 0 ? lacking.map(({ url }) => url) : manifests;
    const urls = neighbours.map((url) => new URL(escaped.at(-1) ?? "", url).href);
    if (urls.length === 0 && /^https?:/.test(location.href)) urls.push(new URL(escaped.join("/"), location.href).href);
    return this.#examine([...new Set(urls)].map((url) => ({ name, url })), state, true);
  }

  /** Reports whether a page is served from the output folder of a project, and not from a copy of that folder. */
  async isInProject({ url }: Exhibit): Promise<boolean> {
    const [, , basename = ""] = words(url);
    const ledger = new URL(`.${encodeURIComponent(basename)}.packrat`, url);
    const text = await (await this.#get(ledger.href, ""))?.text();
    const config = /^# project: (.+)$/m.exec(text ?? "")?.[1];
    return config !== undefined && (await this.#get(new URL(config, ledger).href, "")) !== undefined;
  }

  #placesOf({ name = "", pages }: Holding): Place[] {
    return pages.flatMap((page) => {
      if (/^https?:/.test(page)) return { name, url: page };
      const fitting = [...this.#requested.keys()].filter((url) => fileName(url) === fileName(page));
      const named = fitting.length === 1 ? fitting : fitting.filter((url) => words(url).includes(name));
      return named.length > 0 ? named.map((url) => ({ name, url })) : fitting.map((url) => ({ name: "", url }));
    });
  }

  async #examine(places: Place[], state: string, mustExist = false): Promise<Exhibit[]> {
    const exhibits = places.map(async ({ name, url }): Promise<Exhibit[]> => {
      const now = await this.#hash(url, state).catch(() => undefined);
      const before = this.#hashes.get(url);
      if (now !== undefined) {
        const first = before?.first ?? now;
        this.#hashes.set(url, { first, latest: now });
        this.changed ||= now !== first;
        return [{ name, url, hash: now, gone: false, first }];
      }
      const hash = before?.latest ?? /\.([0-9a-f]{12})\.\w+$/.exec(fileName(url))?.[1];
      return hash === undefined || mustExist ? [] : [{ name, url, hash, gone: true, first: before?.first }];
    });
    return (await Promise.all(exhibits)).flat();
  }

  async #hash(url: string, state: string): Promise<string | undefined> {
    // Browsers hash only for pages that come from this computer or over HTTPS.
    const response = isSecureContext ? await this.#get(url, state) : undefined;
    if (!response) return undefined;
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.arrayBuffer()));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  async #get(url: string, state: string): Promise<Response | undefined> {
    const attempt = `${url} ${state}`;
    if (this.#failed.has(attempt)) return undefined;
    const response = await fetch(url, { cache: "no-store", signal: this.#signal }).catch(() => undefined);
    if (response && isServed(response)) return response;
    this.#failed.add(attempt);
    return undefined;
  }
}

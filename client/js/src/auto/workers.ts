// A worker's requests cannot be watched. The files that it may have loaded are worked out instead, and then count as the
// game's: they show whose game it is, and are renewed in the browser's cache before a reload.
import { isServed } from "../live/requests.js";
import { after, afterNew, prototypeOf } from "./hooks.js";
import type { Loaded } from "./inventory.js";
import type { Listing, Output, Target } from "./listing.js";
import { absolute, loads, noteLoad, noteUnwatched } from "./origins.js";

/** A game may send large messages in every frame, so only so many values of each are looked at. */
const mostValues = 64;
const scripts = new Set<string>();

export function watchWorkers(): void {
  for (const name of ["Worker", "SharedWorker"]) {
    afterNew(name, ([script]) => {
      if (absolute(script).startsWith("http")) scripts.add(absolute(script));
      noteUnwatched();
    });
  }
  for (const name of ["Worker", "MessagePort"]) {
    after(prototypeOf(name), ["postMessage"], (_, [message]) => {
      if (loads.unwatchedSince === Infinity) return;
      for (const url of urlsIn(message)) noteLoad(url, Date.now(), Date.now());
    });
  }
}

function urlsIn(message: unknown): string[] {
  const values = [message];
  for (const value of values) {
    const room = mostValues - values.length;
    if (Array.isArray(value)) values.push(...(value as unknown[]).slice(0, room));
    else if (value?.constructor === Object) values.push(...Object.values<unknown>(value as Record<string, unknown>).slice(0, room));
  }
  const isFile = (value: unknown) => typeof value === "string" && /^(https?:)?\/[^?#]{1,1000}\.\w+([?#]|$)/.test(value);
  return values.filter(isFile).map((url) => absolute(url));
}

/** Looks on the game's server for the outputs whose URLs no worker was told. */
export class WorkerFiles {
  /** Browsers log each failed request, so a URL is tried once for each version of an output. */
  readonly #tried = new Set<string>();

  /** Notes those that matter as loaded, and reports whether there were new ones. */
  async find(listing: Listing, files: Loaded[]): Promise<boolean> {
    if (loads.unwatchedSince === Infinity) return false;
    const searches = listing.targets.flatMap((target) => {
      const own = files.filter((file) => file.target.kind === target.kind && file.target.name === target.name);
      const unseen = suspects(target, own, files).filter(({ path }) => !own.some(({ output }) => output.path === path));
      return unseen.map((output) => this.#search(output, own.length > 0 ? placesBeside(output, own) : places(output, files)));
    });
    return (await Promise.all(searches)).includes(true);
  }

  async #search({ hash }: Output, urls: string[]): Promise<boolean> {
    for (const url of new Set(urls)) {
      const attempt = `${url} ${hash}`;
      if (this.#tried.has(attempt) || loads.origins.get(url)?.answered) continue;
      this.#tried.add(attempt);
      // This leaves what the worker got in the cache, to be compared with the output.
      const response = await fetch(url, { cache: "force-cache" }).catch(() => undefined);
      await response?.blob();
      if (!response || !isServed(response)) continue;
      if (!loads.origins.get(url)?.answered) noteLoad(url, loads.unwatchedSince, Date.now());
      return true;
    }
    return false;
  }
}

/** Returns what was saved since a worker started, the pages of an atlas in use, and one page of each if none is known to be. */
function suspects({ kind, outputs }: Target, own: Loaded[], files: Loaded[]): Output[] {
  if (kind === "index") return [];
  const sample = files.length === 0 ? outputs.find(({ isPage }) => isPage) : undefined;
  return outputs.filter((output) => output === sample || output.written > loads.unwatchedSince || (output.isPage === true && own.length > 0));
}

/** Returns where an output is if the server keeps it in its place among some known files. */
function placesBeside({ path }: Output, files: Loaded[]): string[] {
  const to = path.split("/");
  return files.map(({ origin, output }) => {
    const from = output.path.split("/").slice(0, -1);
    const shared = [...from, undefined].findIndex((folder, i) => folder !== to[i]);
    return absolute("../".repeat(from.length - shared) + escaped(to.slice(shared)), origin.url);
  });
}

/** A server may have any of an output's folders as its root, or beside the web page or a worker's script. */
function places(output: Output, files: Loaded[]): string[] {
  const parts = output.path.split("/");
  const bases = [document.baseURI, ...scripts, absolute("/")];
  const below = parts.flatMap((_, i) => bases.map((base) => absolute(escaped(parts.slice(i)), base)));
  return [...placesBeside(output, files), ...below].filter((url) => url.startsWith("http"));
}

function escaped(parts: string[]): string {
  return parts.map((part) => encodeURI(part).replace(/[?#:]/g, encodeURIComponent)).join("/");
}

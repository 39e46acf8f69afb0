import type { Daemon } from "./daemon.js";
import { words } from "./match.js";
import { watchRequests } from "./requests.js";

const pause = 250;
// A dev server serves a new file only once its own watcher has seen it, and slow encodings follow the message.
const mostTries = 240;

/**
 * Starts a game that could not start. An atlas that has never built has no files, one with no sprites has
 * no pages, and no engine loads either again. So the web page is reloaded once they are there.
 */
export class Restarter {
  readonly #daemon: Daemon;
  readonly #signal: AbortSignal;
  /** The JSON files that the web page has asked for. */
  readonly #requested = new Set<string>();

  constructor(daemon: Daemon, signal: AbortSignal) {
    this.#daemon = daemon;
    this.#signal = signal;
    watchRequests(({ name }) => {
      if (/\.json(\?|$)/.test(name)) this.#requested.add(name);
    }, signal);
  }

  /** Returns the atlases that the game asked for, and that have no sprites. */
  empty(): string[] {
    const atlases = [...this.#daemon.atlases.values()];
    return atlases.flatMap(({ atlas, pages }) => (pages.length === 0 && this.#manifestsOf(atlas).length > 0 ? atlas : []));
  }

  /** `followed` gives the names of the atlases that the game did load. The returned function ends the watch. */
  restartWhenBuilt(followed: () => Promise<(string | undefined)[]>): () => void {
    const daemon = this.#daemon;
    const awaited = new Set<string>();
    return daemon.subscribe(() => {
      for (const { atlas } of daemon.errors) if (atlas !== "" && !daemon.atlases.has(atlas)) awaited.add(atlas);
      for (const { atlas, pages } of daemon.atlases.values()) {
        if (pages.length === 0) awaited.add(atlas);
        else if (awaited.delete(atlas)) void followed().then((names) => this.#restartFor(atlas, names));
      }
    });
  }

  async #restartFor(atlas: string, followed: (string | undefined)[]): Promise<void> {
    if (followed.includes(atlas)) return;
    // An output folder need not be named after its atlas, so a game with no atlas at all restarts too.
    const wanted = this.#manifestsOf(atlas);
    if (wanted.length === 0 && followed.length > 0) return;
    await untilServed(wanted, this.#signal);
    if (!this.#signal.aborted) location.reload();
  }

  #manifestsOf(atlas: string): string[] {
    return [...this.#requested].filter((url) => words(url).includes(atlas));
  }
}

/** Waits, for a limited time, until one of `urls` answers with a manifest that names a page. */
async function untilServed(urls: string[], signal: AbortSignal): Promise<void> {
  const namesPage = async (url: string) => /"image":\s*"[^"]/.test(await (await fetch(url, { cache: "no-store", signal })).text());
  for (let tries = 0; tries < mostTries && !signal.aborted; tries++) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const answers = await Promise.all(urls.map((url) => namesPage(url).catch(() => false)));
    if (urls.length === 0 || answers.includes(true)) return;
  }
}

import type { Daemon } from "./daemon.js";
import { words } from "./match.js";
import { watchRequests } from "./requests.js";

const pause = 250;
// A dev server serves a new file only once its own watcher has seen it, and slow encodings follow the message.
const mostTries = 240;

/**
 * Starts a game that could not start. An atlas that has never built has no files, and no engine
 * tries a failed load again, so the page is reloaded once they are there. `followed` gives the
 * names of the atlases that the game did load. The returned function ends the watch.
 */
export function restartWhenBuilt(daemon: Daemon, followed: () => Promise<(string | undefined)[]>): () => void {
  if (typeof document === "undefined") return () => undefined;
  const stopping = new AbortController();
  const requested = new Set<string>();
  watchRequests(({ name }) => {
    if (/\.json(\?|$)/.test(name)) requested.add(name);
  }, stopping.signal);

  const restartFor = async (atlas: string) => {
    const names = await followed();
    if (names.includes(atlas)) return;
    // An output folder need not be named after its atlas, so a game with no atlas at all restarts too.
    const wanted = [...requested].filter((url) => words(url).includes(atlas));
    if (wanted.length === 0 && names.length > 0) return;
    await untilServed(wanted, stopping.signal);
    if (!stopping.signal.aborted) location.reload();
  };

  const unbuilt = new Set<string>();
  const unsubscribe = daemon.subscribe(() => {
    for (const { atlas } of daemon.errors) if (atlas !== "" && !daemon.atlases.has(atlas)) unbuilt.add(atlas);
    for (const atlas of unbuilt) {
      if (!daemon.atlases.has(atlas)) continue;
      unbuilt.delete(atlas);
      void restartFor(atlas);
    }
  });
  return () => {
    stopping.abort();
    unsubscribe();
  };
}

/** Waits, for a limited time, until one of `urls` answers with JSON. */
async function untilServed(urls: string[], signal: AbortSignal): Promise<void> {
  const load = async (url: string) => (await fetch(url, { cache: "no-store", signal })).json() as Promise<unknown>;
  for (let tries = 0; tries < mostTries && !signal.aborted; tries++) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const answers = await Promise.allSettled(urls.map(load));
    if (urls.length === 0 || answers.some(({ status }) => status === "fulfilled")) return;
  }
}

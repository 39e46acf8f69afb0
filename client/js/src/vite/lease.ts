import type { Tracker } from "./tracker.js";

/** A project's daemon, and the way to let go of it. */
export interface Tracked {
  tracker: Tracker;
  stop(): Promise<void>;
}

interface Shared {
  served: Promise<Tracked>;
  holders: number;
}

// Vite restarts by opening the new server before it closes the old one, possibly from a fresh copy
// of this module. The count lives on globalThis so that the daemon passes from one to the other.
const key = Symbol.for("@packrat/client/vite");
const shared = ((globalThis as { [key]?: Map<string, Shared> })[key] ??= new Map<string, Shared>());

/** Shares a project's daemon between dev servers. The last to stop it does so. */
export async function lease(dir: string, open: () => Promise<Tracked>): Promise<Tracked & { forget(): void }> {
  const entry = shared.get(dir) ?? { served: open(), holders: 0 };
  shared.set(dir, entry);
  entry.holders++;
  const forget = () => {
    if (shared.get(dir) === entry) shared.delete(dir);
  };
  const served = await entry.served.catch((error: unknown) => {
    forget();
    throw error;
  });
  let stopped: Promise<void> | undefined;
  const release = async () => {
    if (--entry.holders > 0) return;
    forget();
    await served.stop();
  };
  return { tracker: served.tracker, forget, stop: () => (stopped ??= release()) };
}

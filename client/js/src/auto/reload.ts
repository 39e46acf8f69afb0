const key = "packrat:reloads";
/** A second reload may be needed for a stale file in the browser's cache, of which the first page knew nothing. */
const mostInARow = 2;

/** The reloads that led to this page, all for one state of the outputs. */
interface Streak {
  state?: string;
  count: number;
}

/** Reloads the web page, but not again and again for the same outputs. */
export class Reloader {
  #streak = takeStreak();
  #firstState: string | undefined;
  /** The game may ask the user whether to leave, and must not ask again until the next save. */
  #requested: string | undefined;

  /** Notes the state of the outputs. Any change in them is a new reason to reload. */
  observe(state: string): void {
    this.#firstState ??= state;
    const isOfStreak = (this.#streak?.state ?? state) === state;
    if (state !== this.#firstState || !isOfStreak) this.#streak = undefined;
  }

  /** Reports whether the page is being reloaded. */
  reload(state: string, reason: string): boolean {
    if (state === this.#requested) return true;
    const count = this.#streak?.count ?? 0;
    if (count >= mostInARow) return false;
    try {
      sessionStorage.setItem(key, JSON.stringify({ state, count: count + 1 } satisfies Streak));
    } catch {
      // The next page finds that it cannot use the storage.
    }
    this.#requested = state;
    console.info(`packrat: reloading the page: ${reason}`);
    location.reload();
    return true;
  }
}

function takeStreak(): Streak | undefined {
  try {
    const stored = sessionStorage.getItem(key);
    sessionStorage.setItem(key, "");
    sessionStorage.removeItem(key);
    return stored ? (JSON.parse(stored) as Streak) : undefined;
  } catch {
    // With nowhere to count, a page that was reloaded must wait for the outputs to change.
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return navigation?.type === "reload" ? { count: mostInARow } : undefined;
  }
}

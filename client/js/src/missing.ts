/** Something that a game asked for and that does not exist. */
export interface Missing {
  kind: "frame" | "animation";
  name: string;
}

// A game that makes up names in a loop must not fill the memory with them.
const mostRemembered = 256;

/** The lookups that found nothing, each remembered until its name exists. */
export class Misses {
  readonly #names = { frame: new Set<string>(), animation: new Set<string>() };

  add(kind: Missing["kind"], name: string): void {
    if (this.#names[kind].size < mostRemembered) this.#names[kind].add(name);
  }

  forget(kind: Missing["kind"], name: string): void {
    this.#names[kind].delete(name);
  }

  /** Forgets the names that exist by now, and returns the others. */
  remaining(exists: (missing: Missing) => boolean): Missing[] {
    const remaining: Missing[] = [];
    for (const kind of ["frame", "animation"] as const) {
      for (const name of this.#names[kind]) {
        if (exists({ kind, name })) this.#names[kind].delete(name);
        else remaining.push({ kind, name });
      }
    }
    return remaining;
  }
}

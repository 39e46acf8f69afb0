import type { FileChange } from "@packrat/client";

/** What a game does with each file that it wants, by the file's path in the group. */
type Readers = Partial<Record<string, (content: Response) => Promise<void>>>;

/** Hands a game the files of the group `data`: once when it starts, and again whenever one is saved. */
export class DataFiles {
  readonly #readers: Readers;
  // Files are read one at a time, so that an older version never lands after a newer one.
  #queue = Promise.resolve();

  constructor(readers: Readers) {
    this.#readers = readers;
  }

  /** Reads the files in the order of their readers. */
  load(folder: string): void {
    for (const path of Object.keys(this.#readers)) this.#read(path, `${folder}/${path}`, { saved: false });
  }

  /** For the option of that name in `hotReload`. The game keeps what it has of a file that was removed. */
  readonly onFile = ({ group, path, url }: FileChange): void => {
    if (group === "data" && url !== undefined) this.#read(path, url, { saved: true });
  };

  #read(path: string, url: string, { saved }: { saved: boolean }): void {
    const reader = this.#readers[path];
    if (!reader) return;
    const read = async () => {
      const response = await fetch(url);
      // The daemon forgets a version once a newer one is saved, and the game hears of that one next.
      if (saved && response.status === 404) return;
      if (!response.ok) throw new Error(`HTTP ${String(response.status)}`);
      await reader(response);
    };
    this.#queue = this.#queue.then(read).catch((error: unknown) => {
      console.warn(`cannot read ${path}:`, error);
    });
  }
}

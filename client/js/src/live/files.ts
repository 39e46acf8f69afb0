import { fileID, type Daemon, type DaemonEvent } from "./daemon.js";
import type { GroupFile } from "./message.js";

/** An output of a `[[files]]` group that was written or removed. */
export interface FileChange {
  group: string;
  /** Below the group's output folder, with `/` and without what `hashed_names` adds. */
  path: string;
  /** Where the new content is, token included. It is undefined for a file that was removed. */
  url: string | undefined;
}

/** Puts a file's new content into a game. `isFile` tells whether a URL that the game loaded is that file's. */
export type Replacer = (content: URL, isFile: (loaded: string) => boolean) => Promise<void>;

/** How long the message about a newer save may take, in milliseconds, once that save has made a file fail to load. */
const newerSaveWait = 1000;

/** Tells a game of changed files, one at a time and in order, also of those that changed while the daemon was away. */
export class FileFollower {
  /** Set by an adapter that replaces files itself. It runs before the game is told. */
  replacer: Replacer | undefined;
  readonly #daemon: Daemon;
  readonly #onFile: (change: FileChange) => void;
  readonly #unsubscribe: () => void;
  /** Undefined while the game may be taken to have loaded what the daemon will list. */
  #files: Map<string, GroupFile> | undefined;
  /** The project that `#files` are of. */
  #project: string | undefined;
  #queue = Promise.resolve();
  #stopped = false;
  #onChange: (() => void) | undefined;

  constructor(daemon: Daemon, onFile: (change: FileChange) => void) {
    this.#daemon = daemon;
    this.#onFile = onFile;
    if (daemon.connected) this.#files = byID(daemon.files);
    this.#project = daemon.project;
    this.#unsubscribe = daemon.subscribe((event) => {
      this.#hear(event);
    });
  }

  stop(): void {
    this.#stopped = true;
    this.#unsubscribe();
  }

  #hear(event: DaemonEvent): void {
    if (event.type === "file") this.#note(event, event.url);
    if (event.type !== "hello") return;
    const listed = byID(event.files ?? []);
    // A game that started before the daemon may have loaded any file before it was rebuilt.
    if (this.#files && event.project !== this.#project) this.#files = new Map();
    this.#files ??= this.#daemon.wasAway ? new Map() : listed;
    this.#project = event.project;
    for (const [id, file] of this.#files) if (!listed.has(id)) this.#note(file, undefined);
    for (const file of listed.values()) this.#note(file, file.url);
  }

  #note(file: Omit<GroupFile, "url">, url: string | undefined): void {
    const id = fileID(file);
    const { group } = file;
    const path = file.unhashed ?? file.path;
    const files = (this.#files ??= new Map<string, GroupFile>());
    if (files.get(id)?.url === url) return;
    if (url === undefined) files.delete(id);
    else files.set(id, { group, path, url });
    this.#onChange?.();

    const isNewest = () => !this.#stopped && files === this.#files && files.get(id)?.url === url;
    const tell = async () => {
      if (!isNewest()) return;
      const vouched = this.#project === undefined || (await this.#daemon.vouch(true));
      if (!isNewest()) return;
      if (!vouched) {
        files.set(id, { group, path, url: "" }); // unlike any that the next hello can list
        return;
      }
      const content = url === undefined ? undefined : this.#daemon.resolve(url);
      const isFile = (loaded: string) => endsWith(loaded, path) && fileAt(loaded, files.values()) === files.get(id);
      try {
        if (content) await this.replacer?.(content, isFile);
      } catch (error) {
        await this.#superseded(isNewest);
        if (isNewest()) console.warn(`packrat: cannot reload ${path}:`, error);
      }
      if (isNewest()) this.#onFile({ group, path, url: content?.href });
    };
    this.#queue = this.#queue.then(tell).catch(reportError);
  }

  /** Waits a moment for a newer save of a file, which may have been half written or be replaced already. */
  #superseded(isNewest: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, newerSaveWait);
      this.#onChange = () => {
        if (!isNewest()) resolve();
      };
      this.#onChange();
    });
  }
}

function byID(files: GroupFile[]): Map<string, GroupFile> {
  return new Map(files.map((file) => [fileID(file), { ...file, path: file.unhashed ?? file.path }]));
}

/**
 * Returns the file that a game loaded from `url`: the one with the longest path that ends it. Of
 * several, the URL must name the group, since no reload is better than another file's content.
 */
export function fileAt(url: string, files: Iterable<GroupFile>): GroupFile | undefined {
  const fitting = [...files].filter(({ path }) => endsWith(url, path));
  const longest = Math.max(...fitting.map(({ path }) => path.length));
  const best = fitting.filter(({ path }) => path.length === longest);
  const named = best.length === 1 ? best : best.filter(({ group }) => plainPath(url).includes(`/${group}/`));
  return named.length === 1 ? named[0] : undefined;
}

function endsWith(url: string, path: string): boolean {
  return plainPath(url).endsWith(`/${path}`);
}

function plainPath(url: string): string {
  const path = `/${url.replace(/[?#].*/, "")}`;
  try {
    return withoutHash(decodeURIComponent(path));
  } catch {
    return withoutHash(path);
  }
}

/** Drops what `hashed_names` adds, which differs between the file that was loaded and the new one. */
function withoutHash(path: string): string {
  return path.replace(/\.[0-9a-f]{12}(?=(\.[^./]+)?$)/, "");
}

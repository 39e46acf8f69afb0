import { fileID, type Daemon, type DaemonEvent } from "./daemon.js";
import type { GroupFile } from "./message.js";
import { plainPath } from "./requests.js";

/** An output of a `[[files]]` group that was written or removed. */
export interface FileChange {
  group: string;
  /** Below the group's output folder, with `/` and without what `hashed_names` adds. */
  path: string;
  /** Where the new content is, token included. It is undefined for a file that was removed. */
  url: string | undefined;
}

/**
 * Puts a file's new content into a game. `isFile` tells whether a URL that the game loaded is that file's.
 * It is "too late" if the game failed to load the file, and has gone on or stopped with no place for it.
 */
export type Replacer = (content: URL, isFile: (loaded: string) => boolean) => Promise<"done" | "too late">;

/** How long the message about a newer save may take, in milliseconds, once that save has made a file fail to load. */
const newerSaveWait = 1000;

/** Stands for the URL of what a game has, where that may be anything. It is unlike any that a daemon lists. */
const unknown = "";

/**
 * By file, the content that an `onFile` of this web page last heard of. A game that restarts in
 * `onFile`, and calls `hotReload` again, must not hear of the same save for ever.
 */
const told = new Map<string, string | undefined>();

/** Tells a game of changed files, one at a time and in order, also of those that changed before it connected or while it was not. */
export class FileFollower {
  /** Set by an adapter that replaces files itself. It runs before the game is told. */
  replacer: ((...file: Parameters<Replacer>) => Promise<unknown>) | undefined;
  readonly #daemon: Daemon;
  readonly #onFile: ((change: FileChange) => void) | undefined;
  readonly #unsubscribe: () => void;
  /** What the game has, or is about to be told of. It is undefined until a daemon has listed its files. */
  #files: Map<string, GroupFile> | undefined;
  /** The first list, until the daemon has said which of those files the game may have loaded too early. */
  #assumed: Map<string, GroupFile> | undefined;
  /** The project that `#files` are of. */
  #project: string | undefined;
  #queue = Promise.resolve();
  #stopped = false;
  #onChange: (() => void) | undefined;

  constructor(daemon: Daemon, onFile?: (change: FileChange) => void) {
    this.#daemon = daemon;
    this.#onFile = onFile;
    if (daemon.connected) this.#take(daemon.files, daemon.project);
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
    if (event.type === "hello") this.#take(event.files ?? [], event.project);
  }

  #take(files: GroupFile[], project: string | undefined): void {
    const listed = byID(files);
    if (!this.#files) [this.#files, this.#assumed] = [listed, new Map(listed)];
    else if (project !== this.#project) [this.#files, this.#assumed] = [new Map(), undefined];
    this.#project = project;
    for (const [id, file] of this.#files) if (!listed.has(id)) this.#note(file, undefined);
    for (const file of listed.values()) this.#note(file, file.url);
    if (this.#assumed) void this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    const changed = await this.#daemon.filesSinceLoad();
    const assumed = this.#assumed;
    if (!changed || !assumed) return;
    this.#assumed = undefined;
    for (const file of changed) {
      const id = fileID(file);
      const first = assumed.get(id);
      const isOvertaken = this.#files?.get(id) !== first;
      if (isOvertaken || (told.has(id) && told.get(id) === first?.url)) continue;
      this.#files?.set(id, { ...file, url: unknown });
      this.#note(file, first?.url);
    }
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
        files.set(id, { group, path, url: unknown });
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
      if (!isNewest() || !this.#onFile) return;
      told.set(id, url);
      this.#onFile({ group, path, url: content?.href });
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
  const named = best.length === 1 ? best : best.filter(({ group }) => pathOf(url).includes(`/${group}/`));
  return named.length === 1 ? named[0] : undefined;
}

function endsWith(url: string, path: string): boolean {
  return pathOf(url).endsWith(`/${path}`);
}

/** Drops what `hashed_names` adds, which differs between the file that was loaded and the new one. */
function pathOf(url: string): string {
  return `/${plainPath(url)}`.replace(/\.[0-9a-f]{12}(?=(\.[^./]+)?$)/, "");
}

import { pageAge } from "../clock.js";
import { decodePicture, fetchPicture, request, shown, type Decoding, type Picture } from "../picture.js";
import { daemonAddress, resolvePath } from "./address.js";
import type { Finder, Found } from "./finder.js";
import { protocol, type Failure, type GroupFile, type Hello, type Message, type Revision } from "./message.js";
import { Pushed } from "./pushed.js";

/** A message, or the news that the connection dropped. A "hello" follows when it is back. */
export type DaemonEvent = Message | { type: "offline" };

const firstRetry = 100;
// Browsers log each refused connection, so a daemon that has long been away is asked rarely.
const longestRetry = 5000;
const doubtInterval = 1000;

/** A connection to the daemon that mirrors its state and comes back by itself. */
export class Daemon {
  #address: URL | undefined;
  readonly #finder: Finder | undefined;
  #project: string | undefined;
  /** The latest search, and the one that waits for it to end. */
  #search: Promise<unknown> = Promise.resolve();
  #nextSearch: Promise<Found | undefined> | undefined;
  /** Whether something was kept from the game, which a new hello must then bring. */
  #withheld = false;
  readonly #listeners = new Set<(event: DaemonEvent) => void>();
  readonly #closing = new AbortController();
  #atlases = new Map<string, Revision>();
  #errors: Failure[] = [];
  readonly #files = new Map<string, GroupFile>();
  readonly #pushed = new Pushed();
  #connected = false;
  #socket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #delay = firstRetry;
  #heard = 0;

  /** `url` may carry a `?token=`. Without a finder, this is a tool and no game: it follows whichever project is served there. */
  constructor(url?: string | URL, finder?: Finder) {
    this.#address = daemonAddress(url);
    this.#finder = finder;
    if (this.#address) void this.#open();
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** The ID of the project that was last connected to. */
  get project(): string | undefined {
    return this.#project;
  }

  /** The newest revision of each atlas, by name. */
  get atlases(): ReadonlyMap<string, Revision> {
    return this.#atlases;
  }

  /** The outputs of the groups of files. */
  get files(): GroupFile[] {
    return [...this.#files.values()];
  }

  /** The errors that stand; none while offline. */
  get errors(): readonly Failure[] {
    return this.#errors;
  }

  /** Returns the URL, token included, of one of the daemon's paths. */
  resolve(path: string): URL {
    if (!this.#address) throw new Error("no daemon address is known; pass its url");
    return resolvePath(this.#address, path);
  }

  /**
   * Returns the page or patch at one of the daemon's paths, without a request if it came with a message.
   * @internal
   */
  picture(path: string, decoding: Decoding, init: RequestInit): Promise<Picture> {
    const url = this.resolve(path);
    const blob = this.#pushed.get(path);
    return blob ? decodePicture(blob, url, decoding) : fetchPicture(url, decoding, init);
  }

  /** Calls `listener` once each event is reflected above, until the returned function is called. */
  subscribe(listener: (event: DaemonEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#closing.abort();
    this.#finder?.close();
    clearTimeout(this.#timer);
    this.#listeners.clear();
    this.#socket?.close();
    this.#connected = false;
  }

  /**
   * Reports whether the game may take what the daemon has said so far. If not, a hello follows once it may.
   * `isSave` is false for the first revision of an atlas.
   * @internal
   */
  async vouch(isSave: boolean): Promise<boolean> {
    if (!this.#finder || this.#finder.isSureOf(this.#project)) return this.#connected;
    const socket = this.#socket;
    const project = this.#project;
    const found = await this.#find(this.#finder);
    const same = found !== undefined && found.project === project;
    if (!same) socket?.close();
    if (!same || !found.trusted || (isSave && !this.#finder.allowsSaves())) {
      this.#withheld = true;
      return false;
    }
    if (this.#withheld) void this.resync();
    return true;
  }

  /** Searches one at a time, and never answers with one that began before the call. */
  #find(finder: Finder): Promise<Found | undefined> {
    this.#nextSearch ??= this.#search.then(() => {
      this.#nextSearch = undefined;
      return finder.find().catch(() => undefined);
    });
    this.#search = this.#nextSearch;
    return this.#nextSearch;
  }

  /** While another daemon may be the game's, looks for it. */
  async #watch(socket: WebSocket, finder: Finder): Promise<void> {
    while (socket.readyState <= WebSocket.OPEN) {
      await new Promise((resolve) => setTimeout(resolve, doubtInterval));
      if (socket.readyState !== WebSocket.OPEN) continue;
      if (await finder.hasDoubts()) await this.vouch(this.#withheld);
      else if (this.#withheld) await this.resync();
    }
  }

  /**
   * Asks for the whole state again, as when a URL in it no longer answers.
   * @internal
   */
  async resync(): Promise<void> {
    const heard = this.#heard;
    const hello = await this.#status();
    // Whatever the stream said meanwhile may be newer than this answer.
    if (hello && hello.project === this.#project && this.#connected && heard === this.#heard) this.#receive(hello);
  }

  /**
   * Returns the names of the groups of files, empty ones too.
   * @internal
   */
  async groups(): Promise<string[]> {
    const overview = await this.#get<{ files?: { name: string }[] }>("/inspect");
    return overview?.files?.map(({ name }) => name) ?? [];
  }

  /**
   * Returns the files that were written or removed since the web page began to load, or undefined if there is no answer.
   * @internal
   */
  async filesSinceLoad(): Promise<Omit<GroupFile, "url">[] | undefined> {
    const groups = new Set(this.files.map(({ group }) => group));
    if (groups.size === 0) return [];
    const age = pageAge() / 1000;
    const query = new URLSearchParams({ tool: "", wait: "0", age: age.toFixed(3) });
    for (const group of groups) query.append("want", group);
    return (await this.#get<{ files?: Omit<GroupFile, "url">[] }>(`/follow?${String(query)}`))?.files;
  }

  async #status(): Promise<Hello | undefined> {
    const message = await this.#get<Message>("/status");
    return message?.type === "hello" ? message : undefined;
  }

  async #get<T>(path: string): Promise<T | undefined> {
    try {
      return (await (await request(this.resolve(path), { cache: "no-store", signal: this.#closing.signal })).json()) as T;
    } catch {
      return undefined;
    }
  }

  // A WebSocket takes none of the six HTTP connections that all tabs share for a host. Browsers
  // delay one ever longer after failures, though, so it is opened only once /status answers.
  async #open(): Promise<void> {
    const finder = this.#finder;
    const found = finder ? await this.#find(finder) : await this.#status();
    if (this.#closing.signal.aborted) return;
    if (!found) {
      this.#retry();
      return;
    }
    if ("address" in found) this.#address = found.address;
    const url = this.resolve("/ws");
    url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
    url.searchParams.set("patches", "");
    if (!finder) url.searchParams.set("tool", "");
    // Another project's daemon may have taken the port since.
    if (found.project !== undefined) url.searchParams.set("project", found.project);
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") this.#receive(JSON.parse(data) as Message);
      else this.#pushed.add(data);
    };
    socket.onclose = () => {
      if (this.#closing.signal.aborted) return;
      if (this.#connected) this.#receive({ type: "offline" });
      this.#retry();
    };
    if (finder) void this.#watch(socket, finder);
  }

  #retry(): void {
    this.#timer = setTimeout(() => void this.#open(), this.#delay);
    this.#delay = Math.min(this.#delay * 1.5, longestRetry);
  }

  #receive(event: DaemonEvent): void {
    this.#heard++;
    switch (event.type) {
      case "hello":
        if (event.protocol !== protocol) {
          const where = shown(this.resolve("/"));
          console.warn(`packrat: ${where} speaks protocol ${String(event.protocol)}; use the client that it serves`);
          this.close();
          return;
        }
        this.#connected = true;
        this.#project = event.project;
        this.#withheld = false;
        this.#delay = firstRetry;
        this.#atlases = new Map(event.atlases.map((revision) => [revision.atlas, revision]));
        this.#errors = event.errors;
        this.#files.clear();
        for (const file of event.files ?? []) this.#files.set(fileID(file), file);
        break;
      case "file":
        if (event.url === undefined) this.#files.delete(fileID(event));
        else this.#files.set(fileID(event), { ...event, url: event.url });
        break;
      case "atlas":
      case "removed":
        if (event.type === "atlas") this.#atlases.set(event.atlas, event);
        else this.#atlases.delete(event.atlas);
        this.#errors = this.#errors.filter(({ atlas }) => atlas !== event.atlas);
        break;
      case "error":
        this.#errors = [...this.#errors.filter((known) => !sameFailure(known, event)), event];
        break;
      case "offline":
        this.#connected = false;
        this.#errors = [];
        break;
    }
    for (const listener of [...this.#listeners]) {
      try {
        listener(event);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

export function fileID({ group, path, unhashed }: Omit<GroupFile, "url">): string {
  return `${group}\0${unhashed ?? path}`;
}

function sameFailure(a: Failure, b: Failure): boolean {
  return a.atlas === b.atlas && a.group === b.group && a.file === b.file && a.line === b.line && a.message === b.message;
}

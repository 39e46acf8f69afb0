import type { Missing } from "../missing.js";
import { daemonAddress } from "./address.js";
import type { Holding } from "./evidence.js";
import { FileFollower, type FileChange, type Replacer } from "./files.js";
import { Follower } from "./follower.js";
import { Link, type LinkUser } from "./link.js";
import { emptyNotice, missingNotice, type Notice } from "./notices.js";
import { Restarter } from "./restart.js";
import type { Target } from "./target.js";

export interface HotReloadOptions {
  /** The daemon's address, with its `?token=` if it needs one. */
  url?: string | URL;
  /** Whether build errors, missing frames and renumbered keys show over the page. The default is true. */
  overlay?: boolean;
  /** Whether the page reloads once an atlas or a file that it could not load has built. The default is true. */
  restart?: boolean;
  /** Called after an atlas in the game took a revision, the daemon's first included. */
  onUpdate?: (update: { atlas: string; revision: string }) => void;
  /** Called for each changed output of a `[[files]]` group, after an adapter has put it into the game. */
  onFile?: (change: FileChange) => void;
}

export interface HotReload {
  /** Stops reloading. The game keeps the art it has. */
  stop(): void;
}

/** How an adapter looks into its engine. */
export interface Discovery {
  /** Follows the atlases that the game has loaded by now. */
  scan(): void;
  /** Lists what the game asked of the engine as a whole, and not of one atlas. */
  missing(): Missing[];
  replaceFile: Replacer;
}

// Two followers of one atlas would free each other's pages, so the newer one takes over.
const followers = new WeakMap<object, Follower>();

const lookInterval = 250;

/** One call of `hotReload`. */
export class Session implements HotReload, LinkUser {
  /** False on a page that has no daemon to look for, where a game must be left untouched. */
  readonly hasAddress: boolean;
  readonly #link: Link;
  readonly #options: HotReloadOptions;
  readonly #followers = new Map<object, Follower>();
  readonly #files: FileFollower;
  readonly #cleanups: (() => void)[] = [];
  #restarter: Restarter | undefined;
  #discovery: Discovery | undefined;
  #stopped = false;

  constructor(options: HotReloadOptions) {
    const address = daemonAddress(options.url)?.href;
    this.hasAddress = address !== undefined;
    this.#options = options;
    this.#link = Link.join(options.url === undefined ? undefined : address, this);
    this.#files = new FileFollower(this.#link.daemon, options.onFile);
    if (!this.hasAddress) return;

    const { daemon } = this.#link;
    const look = () => {
      this.#look();
    };
    const timer = setInterval(look, lookInterval);
    this.onStop(() => {
      clearInterval(timer);
    });
    this.onStop(
      daemon.subscribe(({ type }) => {
        if (type === "hello") look();
      }),
    );
    if (typeof document !== "undefined") this.#watchUnbuilt();
    this.#link.refreshOverlay();
  }

  get wantsOverlay(): boolean {
    return this.#options.overlay !== false;
  }

  notices(): Notice[] {
    const ofAtlases = [...this.#followers.values()].flatMap((follower) =>
      follower.missing().map((missing) => missingNotice(missing, follower.name)),
    );
    const ofEngine = (this.#discovery?.missing() ?? []).map((missing) => missingNotice(missing, undefined));
    const followed = [...this.#followers.values()].map(({ name }) => name);
    const empty = (this.#restarter?.empty() ?? []).filter((atlas) => !followed.includes(atlas)).map(emptyNotice);
    return [...new Map([...empty, ...ofEngine, ...ofAtlases].map((notice) => [notice.place, notice])).values()];
  }

  mayShow(atlas: string | undefined): boolean {
    return [...this.#followers.values()].some((follower) => follower.mayShow(atlas));
  }

  holdings(): Holding[] {
    this.#discovery?.scan();
    return [...this.#followers.values()].flatMap((follower) => (follower.unloaded ? [] : follower.holding));
  }

  /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
  follow(asset: object, createTarget: () => Target): void {
    if (this.#followers.has(asset)) return;
    followers.get(asset)?.stop();
    const follower = new Follower(this.#link.daemon, createTarget(), ({ atlas, revision }) => {
      this.#link.refreshOverlay();
      this.#options.onUpdate?.({ atlas, revision });
    });
    followers.set(asset, follower);
    this.#followers.set(asset, follower);
  }

  /** Looks into an engine now, and from time to time while a daemon is there. */
  discover(discovery: Discovery): void {
    this.#discovery = discovery;
    this.#files.replacer = async (content, isFile) => {
      const outcome = await discovery.replaceFile(content, isFile);
      if (outcome === "too late" && this.#options.restart !== false && !this.#stopped) location.reload();
    };
    discovery.scan();
  }

  /** Tells of a load that failed out of the web page's sight, as in a worker. */
  noteFailedLoad(url: string): void {
    this.#link.absences?.noteRequest(url, true);
  }

  /** Runs `cleanup` when the session stops. */
  onStop(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  stop(): void {
    if (this.#stopped) return;
    this.#stopped = true;
    for (const cleanup of this.#cleanups.reverse()) cleanup();
    for (const follower of this.#followers.values()) follower.stop();
    this.#followers.clear();
    this.#files.stop();
    this.#link.leave(this);
  }

  #watchUnbuilt(): void {
    const stopping = new AbortController();
    this.onStop(() => {
      stopping.abort();
    });
    this.#restarter = new Restarter(this.#link.daemon, stopping.signal);
    if (this.#options.restart !== false) this.onStop(this.#restarter.restartWhenBuilt(() => this.#followedNames()));
  }

  #look(): void {
    for (const [asset, follower] of this.#followers) {
      if (!follower.unloaded) continue;
      follower.stop();
      this.#followers.delete(asset);
    }
    if (this.#link.daemon.connected) this.#discovery?.scan();
    this.#link.refreshOverlay();
  }

  async #followedNames(): Promise<(string | undefined)[]> {
    this.#look();
    return Promise.all([...this.#followers.values()].map((follower) => follower.identify().catch(() => undefined)));
  }
}

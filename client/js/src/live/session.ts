import { daemonAddress } from "./address.js";
import { Daemon } from "./daemon.js";
import { Follower } from "./follower.js";
import { Overlay } from "./overlay.js";
import type { Target } from "./target.js";

export interface HotReloadOptions {
  /** The daemon's address, with its `?token=` if it needs one. */
  url?: string | URL;
  /** Whether build errors show over the page. The default is true. */
  overlay?: boolean;
  /** Called after an atlas in the game took a revision, the daemon's first included. */
  onUpdate?: (update: { atlas: string; revision: string }) => void;
}

export interface HotReload {
  /** Stops reloading. The game keeps the art it has. */
  stop(): void;
}

/** The connection and overlay that every session with one daemon shares. */
interface Link {
  daemon: Daemon;
  overlay: Overlay;
  sessions: Map<Session, HotReloadOptions>;
}

const links = new Map<string | undefined, Link>();

// Two followers of one atlas would free each other's pages, so the newer one takes over.
const followers = new WeakMap<object, Follower>();

const discoveryInterval = 250;

/** One call of `hotReload`. */
export class Session implements HotReload {
  readonly #address: string | undefined;
  readonly #link: Link;
  readonly #options: HotReloadOptions;
  readonly #followers = new Map<object, Follower>();
  readonly #cleanups: (() => void)[] = [];

  constructor(options: HotReloadOptions) {
    this.#options = options;
    this.#address = daemonAddress(options.url)?.href;
    this.#link = links.get(this.#address) ?? createLink(this.#address);
    this.#link.sessions.set(this, options);
    links.set(this.#address, this.#link);
    showErrors(this.#link);
  }

  /** Keeps `asset`, a game's object for an atlas, up to date, unless this session already does. */
  follow(asset: object, createTarget: () => Target): void {
    if (this.#followers.has(asset)) return;
    followers.get(asset)?.stop();
    const follower = new Follower(this.#link.daemon, createTarget(), ({ atlas, revision }) => {
      this.#options.onUpdate?.({ atlas, revision });
    });
    followers.set(asset, follower);
    this.#followers.set(asset, follower);
  }

  /** Calls `scan` from time to time while a daemon is there, to find atlases that load later. */
  discover(scan: () => void): void {
    const { daemon } = this.#link;
    const look = () => {
      for (const [asset, follower] of this.#followers) {
        if (follower.unloaded) {
          follower.stop();
          this.#followers.delete(asset);
        }
      }
      if (daemon.connected) scan();
    };
    const timer = setInterval(look, discoveryInterval);
    const unsubscribe = daemon.subscribe(({ type }) => {
      if (type === "hello") look();
    });
    this.#cleanups.push(unsubscribe, () => {
      clearInterval(timer);
    });
    look();
  }

  /** Runs `cleanup` when the session stops. */
  onStop(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  stop(): void {
    const link = this.#link;
    if (!link.sessions.delete(this)) return;
    for (const cleanup of this.#cleanups) cleanup();
    for (const follower of this.#followers.values()) follower.stop();
    this.#followers.clear();
    showErrors(link);
    if (link.sessions.size > 0) return;
    link.daemon.close();
    links.delete(this.#address);
  }
}

function createLink(address: string | undefined): Link {
  const link: Link = { daemon: new Daemon(address), overlay: new Overlay(), sessions: new Map() };
  link.daemon.subscribe(() => {
    showErrors(link);
  });
  return link;
}

function showErrors({ daemon, overlay, sessions }: Link): void {
  const wanted = [...sessions.values()].some((options) => options.overlay !== false);
  overlay.show(wanted ? daemon.errors : []);
}

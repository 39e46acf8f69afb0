import { Absences } from "./absences.js";
import { whereabouts } from "./address.js";
import { Daemon, type DaemonEvent } from "./daemon.js";
import type { Holding } from "./evidence.js";
import { Finder } from "./finder.js";
import { words } from "./match.js";
import type { Failure } from "./message.js";
import { awayNotice, failureNotice, repointedNotice, type Notice } from "./notices.js";
import { Overlay } from "./overlay.js";

/** One of those who share a link. */
export interface LinkUser {
  readonly wantsOverlay: boolean;
  notices(): Notice[];
  holdings(): Holding[];
  /** Reports whether the game has art that may be from an atlas, or with none given, any art. Without this, its holdings decide. */
  mayShow?(atlas: string | undefined): boolean;
}

const links = new Map<string | undefined, Link>();

/** Milliseconds. A daemon that is only restarted is back before the overlay speaks of it. */
const restartTime = 5000;

/** The connection and the overlay that every session with one daemon shares. */
export class Link {
  readonly daemon: Daemon;
  readonly absences: Absences | undefined;
  readonly #closing = new AbortController();
  readonly #address: string | undefined;
  readonly #finder: Finder | undefined;
  readonly #overlay = new Overlay();
  readonly #users = new Set<LinkUser>();
  /** By atlas. Each stands until that atlas changes again. */
  readonly #repointed = new Map<string, Notice>();
  /** When the daemon that the game followed went away. */
  #lost: number | undefined;

  /** `address` is the one that the game gave, if any. */
  static join(address: string | undefined, user: LinkUser): Link {
    const link = links.get(address) ?? new Link(address);
    links.set(address, link);
    link.#users.add(user);
    return link;
  }

  private constructor(address: string | undefined) {
    this.#address = address;
    const where = whereabouts(address);
    this.#finder = where && new Finder(where, () => [...this.#users].flatMap((user) => user.holdings()));
    this.daemon = new Daemon(address, this.#finder);
    this.absences = where && typeof location !== "undefined" ? new Absences(this.daemon, this.#closing.signal) : undefined;
    this.daemon.subscribe((event) => {
      this.#hear(event);
      this.refreshOverlay();
    });
  }

  /** The last to leave closes the connection. */
  leave(user: LinkUser): void {
    this.#users.delete(user);
    this.refreshOverlay();
    if (this.#users.size > 0) return;
    this.#closing.abort();
    this.daemon.close();
    links.delete(this.#address);
  }

  refreshOverlay(): void {
    const users = [...this.#users].filter((user) => user.wantsOverlay);
    this.#overlay.show(users.length > 0 ? this.#notices(users) : []);
  }

  #notices(users: LinkUser[]): Notice[] {
    const refusal = this.#finder?.refusal;
    if (refusal !== undefined) return [{ kind: "stranger", place: "daemon", message: refusal }];
    if (!this.daemon.connected) return this.#lost !== undefined && Date.now() - this.#lost > restartTime ? [awayNotice] : [];
    const unbuilt = this.daemon.errors.filter((failure) => !this.#hasBuilt(failure));
    return [
      ...unbuilt.map((failure): Notice => ({ ...failureNotice(failure), kind: "unbuilt" })),
      ...this.daemon.errors.filter((failure) => !unbuilt.includes(failure)).map(failureNotice),
      ...users.flatMap((user) => user.notices()),
      ...(this.absences?.notices ?? []),
      ...this.#repointed.values(),
    ];
  }

  /** A daemon does not list what has failed ever since it started, but the game may have loaded that from an earlier build. */
  #hasBuilt({ atlas, group }: Failure): boolean {
    const { atlases, files } = this.daemon;
    const mayShow = (name?: string) => [...this.#users].some((user) => user.mayShow?.(name) ?? holds(user, name));
    if (atlas !== "") return atlases.has(atlas) || mayShow(atlas);
    if (group) return files.some((file) => file.group === group) || this.absences?.concern(group) !== true;
    return atlases.size > 0 || mayShow();
  }

  #hear(event: DaemonEvent): void {
    if (event.type === "offline") {
      this.#lost = Date.now();
      this.#repointed.clear();
    }
    if (event.type === "removed") this.#repointed.delete(event.atlas);
    if (event.type !== "atlas" || event.previous === event.revision) return;
    if (event.repointed?.length) this.#repointed.set(event.atlas, repointedNotice(event.atlas, event.repointed));
    else this.#repointed.delete(event.atlas);
  }
}

function holds(user: LinkUser, atlas: string | undefined): boolean {
  return user.holdings().some(({ pages }) => atlas === undefined || pages.flatMap(words).includes(atlas));
}

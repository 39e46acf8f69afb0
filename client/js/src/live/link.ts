import { whereabouts } from "./address.js";
import { Daemon, type DaemonEvent } from "./daemon.js";
import type { Holding } from "./evidence.js";
import { Finder } from "./finder.js";
import { failureNotice, repointedNotice, type Notice } from "./notices.js";
import { Overlay } from "./overlay.js";

/** One of those who share a link. */
export interface LinkUser {
  readonly wantsOverlay: boolean;
  notices(): Notice[];
  holdings(): Holding[];
}

const links = new Map<string | undefined, Link>();

/** The connection and the overlay that every session with one daemon shares. */
export class Link {
  readonly daemon: Daemon;
  readonly #address: string | undefined;
  readonly #finder: Finder | undefined;
  readonly #overlay = new Overlay();
  readonly #users = new Set<LinkUser>();
  /** By atlas. Each stands until that atlas changes again. */
  readonly #repointed = new Map<string, Notice>();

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
    this.daemon.close();
    links.delete(this.#address);
  }

  refreshOverlay(): void {
    const users = [...this.#users].filter((user) => user.wantsOverlay);
    const refusal = this.#finder?.refusal;
    if (users.length > 0 && refusal !== undefined) {
      this.#overlay.show([{ kind: "stranger", place: "daemon", message: refusal }]);
      return;
    }
    if (users.length === 0 || !this.daemon.connected) {
      this.#overlay.show([]);
      return;
    }
    const failures = this.daemon.errors.map(failureNotice);
    this.#overlay.show([...failures, ...users.flatMap((user) => user.notices()), ...this.#repointed.values()]);
  }

  #hear(event: DaemonEvent): void {
    if (event.type === "offline") this.#repointed.clear();
    if (event.type === "removed") this.#repointed.delete(event.atlas);
    if (event.type !== "atlas" || event.previous === event.revision) return;
    if (event.repointed?.length) this.#repointed.set(event.atlas, repointedNotice(event.atlas, event.repointed));
    else this.#repointed.delete(event.atlas);
  }
}

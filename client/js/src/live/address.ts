const loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const firstPort = 7225;

/** A daemon that is given no address takes the first of these that is free. */
export function usualPorts(): number[] {
  return Array.from({ length: 8 }, (_, i) => firstPort + i);
}

/** Where a game looks for its daemon. */
export interface Whereabouts {
  address: URL;
  /** Whether the game, its dev server or its script tag gave the address. */
  named: boolean;
  /** Whether the daemon may be on any of the usual ports instead. */
  roams: boolean;
  /** The ID of the game's project, if its dev server has told it. */
  project?: string | undefined;
  /** Returns what the dev server says by now. */
  renew?: () => Whereabouts | undefined;
}

/** What the Vite plugin sets, and keeps up to date. */
const fromVite = globalThis as { __PACKRAT_URL__?: string; __PACKRAT_PROJECT__?: string };

/** A script tag names the first port whichever daemon has it, so only its `url` keeps a game to one. */
export function whereabouts(given?: string | URL): Whereabouts | undefined {
  const address = daemonAddress(given);
  if (!address) return undefined;
  if (given !== undefined) return { address, named: true, roams: false };
  if (fromVite.__PACKRAT_URL__ !== undefined) {
    return { address, named: true, roams: false, project: fromVite.__PACKRAT_PROJECT__, renew: () => whereabouts() };
  }
  const usual = loopback.test(address.hostname) && usualPorts().includes(Number(address.port));
  return { address, named: isServedByDaemon(), roams: usual && address.search === "" && address.origin !== location.origin };
}

function isServedByDaemon(): boolean {
  return /^https?:\/\/[^/]+\/client\/(packrat|pixi|phaser)\.js(\?|$)/.test(import.meta.url);
}

/**
 * Returns where the daemon is: `given`, else what the Vite plugin says, else the server of this
 * module if it is one of the daemon's own, else the default port. A page that is not itself served
 * from this computer gets no default, so that a released game never probes its players' machines.
 */
export function daemonAddress(given?: string | URL): URL | undefined {
  const page = (globalThis.location as Location | undefined)?.href;
  const chosen = given ?? fromVite.__PACKRAT_URL__;
  const address = chosen === undefined ? guess(page) : new URL(chosen, page);
  if (!address) return undefined;
  if (!address.pathname.endsWith("/")) address.pathname += "/";
  if (page !== undefined && !address.searchParams.has("token")) {
    const { origin, searchParams } = new URL(page);
    const token = searchParams.get("token");
    if (token !== null && origin === address.origin) address.searchParams.set("token", token);
  }
  return address;
}

function guess(page: string | undefined): URL | undefined {
  if (isServedByDaemon()) {
    const self = import.meta.url;
    return new URL(`/${new URL(self).search}`, self);
  }
  // A page with no host (srcdoc, data:, blob:, or file: as in a packaged app) may be on anyone's computer.
  const local = page !== undefined && /^https?:/.test(page) && loopback.test(new URL(page).hostname);
  return local ? new URL(`http://127.0.0.1:${String(firstPort)}/`) : undefined;
}

/** Returns the URL of a path in a message, with the token of `address`. */
export function resolvePath(address: URL, path: string): URL {
  const url = new URL(`./${path.replace(/^\/+/, "")}`, address);
  const token = address.searchParams.get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

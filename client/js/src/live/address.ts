const loopback = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * Returns where the daemon is: `given`, else what the Vite plugin says, else the server of this
 * module if it is one of the daemon's own, else the default port. A page that is not itself served
 * from this computer gets no default, so that a released game never probes its players' machines.
 */
export function daemonAddress(given?: string | URL): URL | undefined {
  const page = (globalThis.location as Location | undefined)?.href;
  const chosen = given ?? (globalThis as { __PACKRAT_URL__?: string }).__PACKRAT_URL__;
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
  const self = import.meta.url;
  if (/^https?:\/\/[^/]+\/client\/(packrat|pixi|phaser)\.js(\?|$)/.test(self)) {
    return new URL(`/${new URL(self).search}`, self);
  }
  // A page with no host (srcdoc, data:, blob:, or file: as in a packaged app) may be on anyone's computer.
  const local = page !== undefined && /^https?:/.test(page) && loopback.test(new URL(page).hostname);
  return local ? new URL("http://127.0.0.1:7225/") : undefined;
}

/** Returns the URL of a path in a message, with the token of `address`. */
export function resolvePath(address: URL, path: string): URL {
  const url = new URL(`./${path.replace(/^\/+/, "")}`, address);
  const token = address.searchParams.get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

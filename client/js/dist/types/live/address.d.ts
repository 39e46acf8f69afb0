/**
 * Returns where the daemon is: `given`, else what the Vite plugin says, else the server of this
 * module if it is one of the daemon's own, else the default port. A page that is not itself served
 * from this computer gets no default, so that a released game never probes its players' machines.
 */
export declare function daemonAddress(given?: string | URL): URL | undefined;
/** Returns the URL of a path in a message, with the token of `address`. */
export declare function resolvePath(address: URL, path: string): URL;

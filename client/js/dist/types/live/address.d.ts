/** A daemon that is given no address takes the first of these that is free. */
export declare function usualPorts(): number[];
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
/** A script tag names the first port whichever daemon has it, so only its `url` keeps a game to one. */
export declare function whereabouts(given?: string | URL): Whereabouts | undefined;
/**
 * Returns where the daemon is: `given`, else what the Vite plugin says, else the server of this
 * module if it is one of the daemon's own, else the default port. A page that is not itself served
 * from this computer gets no default, so that a released game never probes its players' machines.
 */
export declare function daemonAddress(given?: string | URL): URL | undefined;
/** Returns the URL of a path in a message, with the token of `address`. */
export declare function resolvePath(address: URL, path: string): URL;

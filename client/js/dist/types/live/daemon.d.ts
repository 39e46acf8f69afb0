import type { Finder } from "./finder.js";
import { type Failure, type GroupFile, type Message, type Revision } from "./message.js";
/** A message, or the news that the connection dropped. A "hello" follows when it is back. */
export type DaemonEvent = Message | {
    type: "offline";
};
/** A connection to the daemon that mirrors its state and comes back by itself. */
export declare class Daemon {
    #private;
    /** `url` may carry a `?token=`. Without a finder, this is a tool and no game: it follows whichever project is served there. */
    constructor(url?: string | URL, finder?: Finder);
    get connected(): boolean;
    /** The ID of the project that was last connected to. */
    get project(): string | undefined;
    /** The newest revision of each atlas, by name. */
    get atlases(): ReadonlyMap<string, Revision>;
    /** The outputs of the groups of files. */
    get files(): GroupFile[];
    /** The errors that stand; none while offline. */
    get errors(): readonly Failure[];
    /** Returns the URL, token included, of one of the daemon's paths. */
    resolve(path: string): URL;
    /** Calls `listener` once each event is reflected above, until the returned function is called. */
    subscribe(listener: (event: DaemonEvent) => void): () => void;
    close(): void;
}
export declare function fileID({ group, path, unhashed }: Omit<GroupFile, "url">): string;

import { type Project } from "./cli.js";
import type { Log } from "./news.js";
/**
 * Gives a dev server a daemon. One that a dev server started stops with that server, and then any
 * other that used it starts the next. A daemon that the user started or stopped is the user's to start again.
 *
 * Ctrl+C leaves a server no time to say that it is going. So it names its daemon in a file from the
 * start, and takes that back if it outlives the daemon.
 */
export declare class Keeper {
    #private;
    /** `onExit` is called if a daemon that this server started ends by itself. */
    constructor(project: Project, addr: string | undefined, log: Log, onExit: () => void);
    /** Returns the address of the project's daemon, which it starts if there is none. */
    start(): Promise<string>;
    /** Returns the address of the project's daemon, which it starts only if the last went with another dev server. */
    find(): Promise<string | undefined>;
    stop(): Promise<void>;
}

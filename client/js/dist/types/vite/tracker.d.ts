import { type Project } from "./cli.js";
import { type Log } from "./news.js";
/** Follows a project's daemon through its restarts, whoever starts it and at whatever address, and logs its news. */
export declare class Tracker {
    #private;
    /** Where the daemon is, or last was. */
    url: string;
    /** The project's ID, which is the same at each start. */
    readonly id: string | undefined;
    /** Called when `url` has changed. */
    readonly onMove: Set<() => void>;
    /** `url` is where the project's daemon is now. */
    static start(project: Project, url: string, log: Log): Promise<Tracker>;
    private constructor();
    stop(): void;
}

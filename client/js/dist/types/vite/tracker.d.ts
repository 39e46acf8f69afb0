import type { Keeper } from "./keeper.js";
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
    static start(keeper: Keeper, log: Log): Promise<Tracker>;
    private constructor();
    stop(): void;
}

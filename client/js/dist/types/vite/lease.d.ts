import type { Tracker } from "./tracker.js";
/** A project's daemon, and the way to let go of it. */
export interface Tracked {
    tracker: Tracker;
    stop(): Promise<void>;
}
/** Shares a project's daemon between dev servers. The last to stop it does so. */
export declare function lease(dir: string, open: () => Promise<Tracked>): Promise<Tracked & {
    forget(): void;
}>;

import { type Origin } from "./origins.js";
/** Checks, from the first change that is made in place, that no old art is left on the screen or comes back. */
export declare class Audit {
    #private;
    /** A page of which an old version has been seen. */
    fault: Origin | undefined;
    constructor(onFault: () => void);
    /** Whether the game has had time to draw every change. */
    get isDone(): boolean;
    /** Begins to expect the newest art. */
    expect(): Promise<void>;
    stop(): void;
}

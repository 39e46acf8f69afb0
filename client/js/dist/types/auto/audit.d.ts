/** Checks, from the first change that is made in place, that no old art is left on the screen or comes back. */
export declare class Audit {
    #private;
    /** Says which page an old version has been seen of, and how that can be. */
    fault: string | undefined;
    constructor(onFault: () => void);
    /** Whether the game has had time to draw every change. */
    get isDone(): boolean;
    /** Begins to expect the newest art. */
    expect(): Promise<void>;
    stop(): void;
}

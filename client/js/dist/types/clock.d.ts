/**
 * Returns the time on the `performance` clock, which stands still while the computer sleeps. It does not ask
 * `performance.now`, because recorders and slow-motion tools replace that to set a game's pace.
 */
export declare function pageTime(): number;
/** Converts a time on the `performance` clock to one like `Date.now()`. */
export declare function wallTime(time: number): number;
/** Returns how long ago the web page began to load, in milliseconds. Sleep counts, and a clock that was set back does not. */
export declare function pageAge(): number;

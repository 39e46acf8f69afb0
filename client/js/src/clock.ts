// Real time, for comparing a load with a save.

/**
 * Returns the time on the `performance` clock, which stands still while the computer sleeps. It does not ask
 * `performance.now`, because recorders and slow-motion tools replace that to set a game's pace.
 */
export function pageTime(): number {
  return new Event("").timeStamp;
}

/** Converts a time on the `performance` clock to one like `Date.now()`. */
export function wallTime(time: number): number {
  return Date.now() - (pageTime() - time);
}

/** Returns how long ago the web page began to load, in milliseconds. Sleep counts, and a clock that was set back does not. */
export function pageAge(): number {
  return Math.max(Date.now() - performance.timeOrigin, pageTime());
}

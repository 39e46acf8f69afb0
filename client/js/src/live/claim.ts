/** Tells the script for engines with no adapter that an adapter follows this page's game, so that it stands back. */
export function claimPage(): void {
  Reflect.set(globalThis, Symbol.for("packrat.adapter"), true);
  // Node.js has no events on its global object.
  (globalThis as Partial<EventTarget>).dispatchEvent?.(new Event("packrat:adapter"));
}

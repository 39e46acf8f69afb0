import type { Thing } from "./level.js";

/** How an engine that keeps display objects shows a thing. */
export interface Binding<View> {
  /** Returns nothing if the thing cannot be shown yet. It is then tried again on the next frame. */
  create(thing: Thing): View | undefined;
  /** `depth` grows from back to front. */
  update(view: View, thing: Thing, depth: number): void;
}

/** Returns a function that keeps one view for each thing. A thing with other art gets a new one. */
export function mirror<View extends { destroy(): void }>(binding: Binding<View>): (things: Thing[]) => void {
  const shown = new Map<Thing, { name: string; view: View }>();
  return (things) => {
    for (const [thing, { name, view }] of shown) {
      if (thing.name === name && things.includes(thing)) continue;
      view.destroy();
      shown.delete(thing);
    }
    for (const [depth, thing] of things.entries()) {
      const view = shown.get(thing)?.view ?? binding.create(thing);
      if (!view) continue;
      shown.set(thing, { name: thing.name, view });
      binding.update(view, thing, depth);
    }
  };
}

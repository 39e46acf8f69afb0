import type { Animation } from "./manifest.js";

/** The speed of an animation that has neither `fps` nor `durations`. */
export const defaultFPS = 12;

/** Returns how long each frame shows, in milliseconds. */
export function frameDurations(animation: Animation): number[] {
  const usual = 1000 / (animation.fps ?? defaultFPS);
  return animation.frames.map((_, i) => animation.durations?.[i] ?? usual);
}

/** Reports whether an animation merely stands for a static frame. Engine formats leave those out. */
export function isStill({ name, frames, fps, loop, next, durations }: Animation): boolean {
  const stem = (path: string) => path.replace(/\.[^./]*$/, "");
  const [key = ""] = frames;
  const untimed = [fps, loop, next, durations].every((value) => value === undefined);
  return frames.length === 1 && untimed && (key === name || stem(key) === name || key === stem(name));
}

/** An animation with the time at which each of its frames ends. */
export interface Timeline {
  animation: Animation;
  ends: number[];
}

export function timeline(animation: Animation): Timeline {
  const { durations, frames, fps = defaultFPS } = animation;
  let sum = 0;
  // Summing a repeating fraction would move a boundary such as 6 frames at 12 fps off 500 ms.
  const ends = durations
    ? frameDurations(animation).map((ms) => (sum += ms))
    : frames.map((_, i) => ((i + 1) * 1000) / fps);
  return { animation, ends };
}

/**
 * Returns the key that shows `ms` after `name` began. An animation that does not loop hands over
 * to its `next`, or stays on its last frame.
 */
export function keyAt(timelines: ReadonlyMap<string, Timeline>, name: string, ms: number): string | undefined {
  let left = Number.isFinite(ms) ? Math.max(ms, 0) : 0;
  const start = new Map<Timeline, number>();
  let played = 0;
  for (let line = timelines.get(name); line;) {
    const { animation, ends } = line;
    const before = start.get(line);
    if (before !== undefined) {
      // A ring of `next`s: skip its whole laps, so that the cost does not grow with `ms`.
      if (played === before) return animation.frames.at(-1);
      left %= played - before;
      start.clear();
    }
    start.set(line, played);

    const total = ends.at(-1) ?? 0;
    if (animation.loop !== false && total > 0) left %= total;
    if (left < total) return animation.frames[ends.findIndex((end) => left < end)];
    line = animation.next === undefined ? undefined : timelines.get(animation.next);
    if (!line) return animation.frames.at(-1);
    left -= total;
    played += total;
  }
  return undefined;
}

import type { Animation } from "./manifest.js";
/** The speed of an animation that has neither `fps` nor `durations`. */
export declare const defaultFPS = 12;
/** Returns how long each frame shows, in milliseconds. */
export declare function frameDurations(animation: Animation): number[];
/** Reports whether an animation merely stands for a static frame. Engine formats leave those out. */
export declare function isStill({ name, frames, fps, loop, next, durations }: Animation): boolean;
/** An animation with the time at which each of its frames ends. */
export interface Timeline {
    animation: Animation;
    ends: number[];
}
export declare function timeline(animation: Animation): Timeline;
/**
 * Returns the key that shows `ms` after `name` began. An animation that does not loop hands over
 * to its `next`, or stays on its last frame.
 */
export declare function keyAt(timelines: ReadonlyMap<string, Timeline>, name: string, ms: number): string | undefined;

import type { Animation, Atlas, Size } from "../src/index.js";
import { frameDurations, timeline } from "../src/timing.js";
import { calmMotion, find, prepare } from "./dom.js";
import { drawFrame, extent } from "./preview.js";
import { duration, number } from "./wording.js";

// How long an animation that does not loop rests on its last frame before it is shown again.
const rest = 700;

/** Says how fast an animation runs: its rate, or its length if its frames differ. */
export function pace(animation: Animation): string {
  const times = frameDurations(animation);
  const [first = 0] = times;
  const even = first > 0 && times.every((ms) => ms === first);
  return even ? `${number(1000 / first, 2)} fps` : duration(times.reduce((sum, ms) => sum + ms, 0));
}

/** Plays animations on canvases, all by one clock, so that a reload or a redrawn list restarts none. */
export class Player {
  readonly #playing = new Map<HTMLCanvasElement, (ms: number) => void>();
  #pausedAt = calmMotion.matches ? 0 : undefined;
  #start = 0;
  #tickDue = false;

  constructor() {
    const button = find("#pause");
    const label = () => (button.textContent = this.#pausedAt === undefined ? "Pause" : "Play");
    label();
    button.onclick = () => {
      const now = this.#now;
      this.#start = performance.now() - now;
      this.#pausedAt = this.#pausedAt === undefined ? now : undefined;
      label();
      this.#schedule();
    };
  }

  get #now(): number {
    return this.#pausedAt ?? performance.now() - this.#start;
  }

  /** Plays an animation of `atlas`, as large as fits. `size` is in CSS pixels. */
  play(canvas: HTMLCanvasElement, size: Size, atlas: Atlas, animation: Animation): void {
    const box = extent(animation.frames.flatMap((key) => atlas.frame(key) ?? []));
    this.run(canvas, animation, (key) => {
      const frame = atlas.frame(key);
      if (frame) drawFrame(prepare(canvas, size.width, size.height), atlas, frame, box, 4);
    });
  }

  /** Calls `show` with each key in its turn, until the canvas leaves the document or is stopped. */
  run(canvas: HTMLCanvasElement, animation: Animation, show: (key: string) => void): void {
    const { ends } = timeline(animation);
    const period = (ends.at(-1) ?? 0) + (animation.loop === false ? rest : 0);
    let shown: string | undefined;
    const draw = (ms: number) => {
      const key = animation.frames.at(ends.findIndex((end) => ms % period < end));
      if (key !== shown && key !== undefined) show(key);
      shown = key;
    };
    draw(this.#now);
    this.#playing.set(canvas, draw);
    this.#schedule();
  }

  stop(canvas: HTMLCanvasElement): void {
    this.#playing.delete(canvas);
  }

  #schedule(): void {
    if (this.#tickDue || this.#playing.size === 0) return;
    this.#tickDue = true;
    requestAnimationFrame(() => {
      this.#tickDue = false;
      for (const [canvas, draw] of this.#playing) {
        if (canvas.isConnected) draw(this.#now);
        else this.stop(canvas);
      }
      if (this.#pausedAt === undefined) this.#schedule();
    });
  }
}

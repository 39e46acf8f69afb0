// Proves that a game has painted over all of a 2D canvas. What it draws after a save is drawn on a blank canvas too:
// once that is opaque, nothing earlier can show through, whatever the pictures, gradients and shapes were.
import { prototypeOf } from "./hooks.js";

type Context = CanvasRenderingContext2D;
type Method = (...args: unknown[]) => unknown;

export const pathMethods = ["beginPath", "closePath", "moveTo", "lineTo", "rect", "roundRect", "arc", "arcTo", "ellipse", "bezierCurveTo", "quadraticCurveTo"];

/** Reading pixels is slow, so a canvas that is not covered after so many looks is given up. */
const mostLooks = 30;

/** The browser's own methods, taken before they are hooked, so that the proof is not mistaken for the game's drawing. */
const native = Object.getOwnPropertyDescriptors(prototypeOf("OffscreenCanvasRenderingContext2D") ?? {});

export class Cover {
  readonly #ctx: Context;
  #proof: OffscreenCanvasRenderingContext2D | null = null;
  /** Whether the proof has all of the game's current path. */
  #hasPath = false;
  #hasNews = false;
  #looks = 0;

  constructor(ctx: Context) {
    this.#ctx = ctx;
  }

  /** Forgets what has been covered, since old pixels were drawn again. */
  restart(): void {
    this.#proof = null;
    this.#hasPath = this.#hasNews = false;
  }

  /** Repeats one of the `pathMethods`. */
  trace(method: string, args: unknown[]): void {
    this.#hasPath ||= method === "beginPath";
    if (this.#hasPath) this.#repeat(method, args, {});
  }

  /** Repeats an unclipped `drawImage`, `fill`, `fillRect` or `clearRect`. */
  paint(method: string, args: unknown[]): void {
    const { fillStyle, globalAlpha, globalCompositeOperation, imageSmoothingEnabled, filter = "none" } = this.#ctx as Partial<Context>;
    const hasShape = method !== "fill" || this.#hasPath || args[0] instanceof Path2D;
    const isOnTop = filter === "none" && (globalCompositeOperation === "source-over" || globalCompositeOperation === "copy");
    if (method === "clearRect") this.#repeat("fillRect", args, { fillStyle: "#000", globalAlpha: 1 });
    else if (hasShape && isOnTop) this.#repeat(method, args, { fillStyle, globalAlpha, imageSmoothingEnabled });
    else return;
    this.#hasNews = true;
  }

  /** Reports whether what was painted since the last call has completed the cover. */
  check(): boolean {
    if (!this.#hasNews || !this.#proof) return false;
    this.#hasNews = false;
    const { width, height } = this.#proof.canvas;
    try {
      const { data } = this.#call("getImageData", [0, 0, width, height]) as ImageData;
      let alpha = 3;
      while (data[alpha] === 255) alpha += 4;
      if (alpha > data.length) return true;
    } catch {
      // A picture from another origin cannot be read, and so proves nothing.
    }
    if (++this.#looks >= mostLooks) this.restart();
    return false;
  }

  #repeat(method: string, args: unknown[], style: object): void {
    if (this.#looks >= mostLooks || !("drawImage" in native)) return;
    const { width, height } = this.#ctx.canvas;
    this.#proof ??= new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!this.#proof) return;
    Object.assign(this.#proof, style).setTransform(this.#ctx.getTransform());
    this.#call(method, args);
  }

  #call(method: string, args: unknown[]): unknown {
    return (native[method]?.value as Method).apply(this.#proof, args);
  }
}

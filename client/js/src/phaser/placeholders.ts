import { intercept } from "../intercept.js";
import { Misses, type Missing } from "../missing.js";
import { blankPicture } from "../picture.js";
import type { GameObject, Source, Texture, TextureFrame } from "./engine.js";
import { createSource, destroySource, moveFrame } from "./pages.js";

/** The name of the frame that stands for an animation which does not exist. */
export const blankName = "__BLANK";

const byTexture = new WeakMap<Texture, Placeholders>();

/** Returns a frame of `texture` that shows nothing, if it is an atlas that hot reload knows. */
export function blankFrame(texture: Texture): TextureFrame | undefined {
  return byTexture.get(texture)?.get(blankName);
}

/**
 * The frames of one texture that show nothing: those that are gone, and those that the game asked
 * for though they were never there. Whatever holds one recovers when the atlas has its name.
 */
export class Placeholders {
  readonly #texture: Texture;
  readonly #frames = new Map<string, TextureFrame>();
  readonly #misses = new Misses();
  #blank: Source | undefined;

  constructor(texture: Texture) {
    this.#texture = texture;
    byTexture.set(texture, this);
  }

  get frames(): Iterable<TextureFrame> {
    return this.#frames.values();
  }

  /** Answers for a name that the texture lacks, where Phaser would give its first frame. Returns how to stop. */
  watch(): () => void {
    const texture = this.#texture;
    return intercept(texture, "get", (get) => (name) => {
      if (!name || typeof name === "object" || texture.has(String(name))) return get.call(texture, name);
      const key = String(name);
      if (key !== blankName) this.#misses.add("frame", key);
      // Phaser logs its own warning, which is all there is to see while no daemon runs.
      if (key !== blankName && !this.#frames.has(key)) get.call(texture, name);
      return this.get(key);
    });
  }

  /** Returns the placeholder of a name that the texture lacks. */
  get(key: string): TextureFrame | undefined {
    if (!this.#frames.has(key)) {
      // With a centre that does not span it, a NineSlice made from it has all nine parts.
      this.#texture.add(key, 0, 0, 0, 1, 1)?.setScale9?.(0, 0, 0, 0);
      this.retire(key);
    }
    return this.#frames.get(key);
  }

  /** Takes a frame out of the texture, and makes it show nothing at the size it had. */
  retire(key: string): void {
    const texture = this.#texture;
    const frame = texture.frames[key];
    const [first] = texture.source;
    if (!frame || !first) return;
    this.#blank ??= createSource(texture, first, blankPicture());
    // One clear pixel, not none: an object given an empty frame stays hidden after its next one.
    const { realWidth, realHeight } = frame;
    moveFrame(frame, this.#blank, 0);
    frame.rotated = false;
    frame.setSize(1, 1, 0, 0);
    frame.setTrim(realWidth, realHeight, 0, 0, 1, 1);
    Reflect.deleteProperty(texture.frames, key);
    texture.frameTotal--;
    this.#frames.set(key, frame);
  }

  /** Puts a placeholder back into the texture, if there is one of that name. */
  revive(key: string): TextureFrame | undefined {
    const frame = this.#frames.get(key);
    if (!frame) return undefined;
    this.#frames.delete(key);
    this.#texture.frames[key] = frame;
    this.#texture.frameTotal++;
    return frame;
  }

  /** Forgets that names were asked for, because that was on behalf of an animation which speaks for itself. */
  excuse(keys: string[]): void {
    for (const key of keys) this.#misses.forget("frame", key);
  }

  /** Lists the names that were asked for, or that one of `objects` shows. */
  missing(objects: () => Iterable<GameObject>): Missing[] {
    for (const object of this.#frames.size > 0 ? objects() : []) {
      const frame = object.displayFrame ?? object.frame;
      if (frame && frame.name !== blankName && this.#frames.get(frame.name) === frame) this.#misses.add("frame", frame.name);
    }
    return this.#misses.remaining(({ name }) => this.#texture.has(name));
  }

  destroy(): void {
    if (this.#blank) destroySource(this.#blank);
  }
}

import { intercept } from "../intercept.js";
import { Misses, type Missing } from "../missing.js";
import type { AnimationState, Game, PlayRequest } from "./engine.js";
import { blankFrame } from "./placeholders.js";

/** Remembers the sprites that were told to play an animation which does not exist, and plays it once it does. */
export class Plays {
  readonly #game: Game;
  readonly #onOwnAnimation: () => void;
  readonly #misses = new Misses();
  readonly #waiting = new Map<AnimationState, PlayRequest>();
  #stopIntercepting: (() => void) | undefined;

  /** `onOwnAnimation` is called when a sprite plays one of its own, of whose making Phaser tells nobody. */
  constructor(game: Game, onOwnAnimation: () => void) {
    this.#game = game;
    this.#onOwnAnimation = onOwnAnimation;
  }

  /** Begins to watch, if it has not yet and the game has a scene to make a sprite in. */
  watch(): void {
    if (this.#stopIntercepting) return;
    const make = this.#game.scene.scenes.find(({ sys }) => sys.make)?.sys.make;
    if (!make) return;
    const sample = make.sprite({ key: "__DEFAULT" }, false);
    const shared = Object.getPrototypeOf(sample.anims) as AnimationState;
    sample.destroy();

    const noteStart = (state: AnimationState, request: PlayRequest) => {
      if (state.animationManager === this.#game.anims) this.#noteStart(state, request);
    };
    this.#stopIntercepting = intercept(shared, "startAnimation" in shared ? "startAnimation" : "_startAnimation", (start) => {
      return function (this: AnimationState, request: PlayRequest, ...rest: unknown[]) {
        noteStart(this, request);
        return start.call(this, request, ...rest);
      };
    });
  }

  /** The names of the animations that were asked for in vain. */
  missing(): Missing[] {
    // A sprite that is destroyed leaves its state without a parent.
    for (const state of this.#waiting.keys()) if (!state.parent) this.#waiting.delete(state);
    return this.#misses.remaining(({ name }) => this.#game.anims.exists(name));
  }

  resume(): void {
    for (const [state, request] of [...this.#waiting]) {
      if (state.parent && this.#game.anims.exists(nameOf(request))) state.play(request);
    }
  }

  stop(): void {
    this.#stopIntercepting?.();
  }

  #noteStart(state: AnimationState, request: PlayRequest): void {
    const name = nameOf(request);
    this.#waiting.delete(state);
    const isOwn = state.exists?.(name) === true;
    if (isOwn) this.#onOwnAnimation();
    if (isOwn || this.#game.anims.exists(name)) return;
    this.#misses.add("animation", name);
    this.#waiting.set(state, request);

    // A sprite that was made only to play shows the atlas's first frame, whatever that is.
    const frame = state.parent?.frame;
    if (state.currentAnim || !frame?.texture || frame.name !== frame.texture.firstFrame) return;
    const blank = blankFrame(frame.texture);
    if (blank) state.parent?.setFrame?.(blank.name);
  }
}

function nameOf(request: PlayRequest): string {
  return typeof request === "string" ? request : nameOf(request.key);
}

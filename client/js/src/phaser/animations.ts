import { sameList } from "../live/lists.js";
import type { Animation as Run, Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import { defaultFPS, isStill } from "../timing.js";
import type { Animation, Animations, FrameConfig, Game, GameObject, Pace, Texture } from "./engine.js";
import { Origins, type Origin } from "./origins.js";
import { blankName, type Placeholders } from "./placeholders.js";

/**
 * Keeps a game's animations in step with an atlas's. One follows the atlas animation whose frames
 * it had, so those the game put together in another way are left as they are.
 */
export class LiveAnimations {
  readonly #game: Game;
  readonly #texture: Texture;
  readonly #placeholders: Placeholders;
  readonly #origins: Origins;
  /** "lost" is for one whose frames were all gone before it could be told from the game's "own". */
  readonly #known = new WeakMap<Animation, Origin | "own" | "lost">();
  /** The names of the animations that show nothing, because the atlas no longer has their frames. */
  readonly #gone = new Map<Animation, string>();
  #runs: ReadonlyMap<string, Run> | undefined;
  /** The atlas's animations that the game's files lack, until it is known that the game would have loaded them. */
  readonly #added = new Set<string>();

  /** `loaded` holds the frame keys that the game's files had. */
  constructor(game: Game, texture: Texture, placeholders: Placeholders, loaded: ReadonlySet<string>) {
    this.#game = game;
    this.#texture = texture;
    this.#placeholders = placeholders;
    this.#origins = new Origins(loaded);
  }

  /** Takes a new revision. `had` holds the frame keys of before it. */
  take({ animations, frames }: Manifest, had: ReadonlySet<string>): void {
    for (const { name, frames } of animations) {
      if (this.#runs ? !this.#runs.has(name) : frames.some((key) => !had.has(key))) this.#added.add(name);
    }
    this.#runs = new Map(animations.map((run) => [run.name, run]));
    this.#origins.note(animations, new Set(frames.map(({ key }) => key)));
  }

  /** Brings the game's animations to the last revision that was taken, and adds those of the `awaited` names. */
  apply(objects: () => Set<GameObject>, awaited: string[]): void {
    const runs = this.#runs;
    if (!runs) return;
    const owners: Animations[] = [this.#game.anims];
    const players = new Map<Animation | null, GameObject[]>();
    for (const object of objects()) {
      if (object.anims) owners.push(object.anims);
      const playing = object.anims?.currentAnim;
      if (playing && !players.get(playing)?.push(object)) players.set(playing, [object]);
    }

    let namesakes = false;
    this.#gone.clear();
    for (const animation of owners.flatMap((owner) => owner.anims?.getArray() ?? [])) {
      if (!animation.frames.every(({ frame }) => frame.texture === this.#texture)) continue;
      const origin = this.#recognise(animation);
      if (origin === "lost") this.#gone.set(animation, animation.key);
      if (typeof origin === "string") continue;
      const { name } = origin;
      namesakes ||= animation.key === name;
      const run = runs.get(name);
      if (!run) this.#gone.set(animation, name);
      this.#update(animation, run ?? { name, frames: [blankName] }, run && origin.run, players.get(animation) ?? []);
      origin.run = run;
    }

    // A game that uses the atlas's own names would have loaded a new animation with the others.
    for (const name of [...awaited, ...(namesakes ? this.#added : [])]) {
      const run = runs.get(name);
      if (run && !isStill(run) && !this.#game.anims.exists(name)) this.#create(run);
    }
    if (namesakes) this.#added.clear();
  }

  /** Returns the name of the animation that an object plays, if that is gone. */
  goneFrom({ anims }: GameObject): string | undefined {
    return anims?.currentAnim ? this.#gone.get(anims.currentAnim) : undefined;
  }

  /** Lists the animations that are gone, and that one of `objects` still plays. */
  missing(objects: () => Iterable<GameObject>): Missing[] {
    if (this.#gone.size === 0) return [];
    const names = new Set([...objects()].flatMap((object) => this.goneFrom(object) ?? []));
    return [...names].map((name) => ({ kind: "animation", name }));
  }

  #recognise(animation: Animation): Origin | "own" | "lost" {
    const known = this.#known.get(animation);
    if (typeof known === "object") return known;
    const { key } = animation;
    const frames = frameKeys(animation);
    // Deletions could make any of the game's own look like one of the atlas's, so a guess is made only once.
    const guess = () => this.#origins.likely(key, frames) ?? (this.#origins.areLost(frames) ? "lost" : "own");
    const origin = this.#origins.exact(key, frames) ?? (known === "own" ? known : guess());
    this.#known.set(animation, origin);
    if (origin !== "own") this.#placeholders.excuse(frames);
    return origin;
  }

  /** Adds an animation of the atlas to the game's, as atlas.anims.json would have. */
  #create(run: Run): void {
    this.#game.anims.create({ key: run.name, frames: this.#configs(run), frameRate: rateOf(run), repeat: repeatOf(run) });
  }

  #configs(run: Run): FrameConfig[] {
    const durations = unevenDurations(run);
    return run.frames.map((frame, i) => ({ key: this.#texture.key, frame, duration: durations?.[i] ?? 0 }));
  }

  #update(animation: Animation, run: Run, former: Run | undefined, players: GameObject[]): void {
    const old = animation.frames;
    const reframed = !sameList(frameKeys(animation), run.frames);
    // Timing that the game chose stays until the art's own timing changes.
    const retimed = former !== undefined && !sameList(unevenDurations(former), unevenDurations(run));
    const frameRate = former && rateOf(former) !== rateOf(run) ? rateOf(run) : animation.frameRate;
    const repeat = former && repeatOf(former) !== repeatOf(run) ? repeatOf(run) : animation.repeat;
    if (!reframed && !retimed && frameRate === animation.frameRate && repeat === animation.repeat) return;

    // A sprite keeps its last animation even after the game gave it another frame.
    const showing = new Set(players.filter(({ frame, anims }) => frame === anims?.currentFrame?.frame));

    // Playing sprites point at AnimationFrame objects, so those are reused, place by place.
    const timed = retimed || (run.durations !== undefined && old.some(({ duration }) => duration > 0));
    const frames = animation.getFrames(this.#game.textures, this.#configs(run)).map((fresh, i) => {
      const { textureFrame, frame } = fresh;
      return Object.assign(old[i] ?? fresh, {
        textureFrame,
        frame,
        duration: timed ? fresh.duration : (old[i]?.duration ?? 0),
      });
    });
    const [first, last] = [frames[0], frames.at(-1)];
    if (!first || !last) return;
    animation.frames = frames;
    animation.updateFrameSequence();
    for (const surplus of old.slice(frames.length))
      Object.assign(surplus, { isLast: true, nextFrame: first, prevFrame: last });

    for (const player of players) {
      const state = player.anims;
      if (!state?.currentFrame) continue;
      if (!frames.includes(state.currentFrame)) state.currentFrame = last;
      const { frame } = state.currentFrame;
      if (showing.has(player) && player.frame !== frame) player.setFrame?.(frame.name);
      const rate = state.frameRate === animation.frameRate ? frameRate : state.frameRate;
      setPace(state, frames.length, rate);
      const field = "_repeat" in state ? "_repeat" : "repeat";
      if (state[field] === animation.repeat && repeat !== state[field]) {
        Object.assign(state, { [field]: repeat, repeatCounter: repeat < 0 ? Number.MAX_VALUE : repeat });
      }
    }
    animation.repeat = repeat;
    setPace(animation, frames.length, frameRate);
  }
}

function frameKeys({ frames }: Animation): string[] {
  return frames.map(({ textureFrame }) => String(textureFrame));
}

/** Sets the speed of an animation, or of a sprite that plays one. Phaser has a call for it only since 3.50. */
function setPace(target: Pace, frames: number, frameRate: number): void {
  Object.assign(target, { frameRate, duration: (1000 * frames) / frameRate, msPerFrame: 1000 / frameRate });
}

// The next three agree with what packrat writes in atlas.anims.json.
function rateOf({ fps = defaultFPS, durations }: Run): number {
  return durations ? (1000 * durations.length) / durations.reduce((sum, ms) => sum + Math.max(ms, 1), 0) : fps;
}

function unevenDurations({ durations }: Run): number[] | undefined {
  return durations?.some((ms) => ms !== durations[0]) ? durations.map((ms) => Math.max(ms, 1)) : undefined;
}

function repeatOf({ loop }: Run): number {
  return loop === false ? 0 : -1;
}

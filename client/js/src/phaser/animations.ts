import { sameList } from "../live/lists.js";
import type { Animation as Run, Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import { defaultFPS, isStill } from "../timing.js";
import type { Animation, FrameConfig, Game, GameObject, Texture } from "./engine.js";
import { blankName } from "./placeholders.js";

/**
 * Keeps a game's animations in step with an atlas's. One follows the atlas animation whose frames
 * it had, so those the game put together in another way are left as they are.
 */
export class LiveAnimations {
  readonly #game: Game;
  readonly #texture: Texture;
  readonly #names = new WeakMap<Animation, string>();
  /** The animations that play nothing, because the atlas no longer has theirs. */
  readonly #gone = new Set<Animation>();

  constructor(game: Game, texture: Texture) {
    this.#game = game;
    this.#texture = texture;
  }

  /** `had` holds the frame keys of before this change. */
  apply(manifest: Manifest, previous: Manifest | undefined, had: ReadonlySet<string>, objects: Set<GameObject>): void {
    const byName = (runs: Run[] = []) => new Map(runs.map((run) => [run.name, run]));
    const runs = byName(manifest.animations);
    const formerRuns = byName(previous?.animations);
    // At the first change, all that is known of the past is which frames the game's files had.
    const recognise = previous
      ? recogniser(formerRuns, () => true)
      : recogniser(runs, (key) => had.has(key) && this.#texture.has(key));
    const owners = [this.#game.anims, ...[...objects].flatMap(({ anims }) => anims ?? [])];
    const players = new Map<Animation | null, GameObject[]>();
    for (const object of objects) {
      const playing = object.anims?.currentAnim;
      if (playing && !players.get(playing)?.push(object)) players.set(playing, [object]);
    }

    let namesakes = false;
    this.#gone.clear();
    for (const animation of owners.flatMap((owner) => owner.anims?.getArray() ?? [])) {
      if (!animation.frames.every(({ frame }) => frame.texture === this.#texture)) continue;
      const name = this.#names.get(animation) ?? recognise(animation);
      if (name === undefined) continue;
      this.#names.set(animation, name);
      namesakes ||= animation.key === name;
      const run = runs.get(name);
      if (!run) this.#gone.add(animation);
      const former = run && formerRuns.get(name);
      this.#update(animation, run ?? { name, frames: [blankName] }, former, players.get(animation) ?? []);
    }

    // A game that uses the atlas's own names would have loaded a new animation with the others.
    for (const run of namesakes ? manifest.animations : []) {
      const isNew = previous ? !formerRuns.has(run.name) : run.frames.some((key) => !had.has(key));
      if (isNew && !isStill(run) && !this.#game.anims.exists(run.name)) this.create(run);
    }
  }

  /** Adds an animation of the atlas to the game's, as atlas.anims.json would have. */
  create(run: Run): void {
    this.#game.anims.create({ key: run.name, frames: this.#configs(run), frameRate: rateOf(run), repeat: repeatOf(run) });
  }

  /** Lists the animations that are gone, and that one of `objects` still plays. */
  missing(objects: () => Iterable<GameObject>): Missing[] {
    if (this.#gone.size === 0) return [];
    const played = new Set([...objects()].map(({ anims }) => anims?.currentAnim));
    const names = [...this.#gone].flatMap((animation) => (played.has(animation) ? (this.#names.get(animation) ?? []) : []));
    return names.map((name) => ({ kind: "animation", name }));
  }

  #configs(run: Run): FrameConfig[] {
    const durations = unevenDurations(run);
    return run.frames.map((frame, i) => ({ key: this.#texture.key, frame, duration: durations?.[i] ?? 0 }));
  }

  #update(animation: Animation, run: Run, former: Run | undefined, players: GameObject[]): void {
    const old = animation.frames;
    const reframed = !sameList(
      old.map(({ textureFrame }) => String(textureFrame)),
      run.frames,
    );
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
      if (showing.has(player) && player.frame !== frame) player.setFrame?.(frame);
      const rate = state.frameRate === animation.frameRate ? frameRate : state.frameRate;
      animation.calculateDuration(state, frames.length, null, rate);
      if (state.repeat === animation.repeat && repeat !== state.repeat) {
        Object.assign(state, { repeat, repeatCounter: repeat < 0 ? Number.MAX_VALUE : repeat });
      }
    }
    animation.repeat = repeat;
    animation.calculateDuration(animation, frames.length, null, frameRate);
  }
}

/** Returns a function that names the one of `runs` an animation has the frames of, counting only `shared` keys. */
function recogniser(
  runs: ReadonlyMap<string, Run>,
  shared: (key: string) => boolean,
): (animation: Animation) => string | undefined {
  const listKey = (keys: string[]) => keys.filter(shared).join("\0");
  const byFrames = new Map(
    [...runs.values()].filter((run) => !isStill(run)).map((run) => [listKey(run.frames), run.name]),
  );
  return (animation) => {
    const keys = animation.frames.map(({ textureFrame }) => String(textureFrame));
    const namesake = runs.get(animation.key);
    if (namesake && keys.length > 0 && listKey(keys) === listKey(namesake.frames)) return namesake.name;
    return keys.some(shared) ? byFrames.get(listKey(keys)) : undefined;
  };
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

import type { Application, Container, Renderer, Texture } from "pixi.js";
import { sameList } from "../live/lists.js";
import type { Point } from "../manifest.js";
import { lookOf, type Look } from "./frame.js";

/** An animation whose frames or timing changed. */
export interface Rerun {
  former: Texture[];
  /** The sheet's own list, already up to date. */
  list: Texture[];
  /** Milliseconds for each frame, if the art says. */
  durations: number[] | undefined;
}

/** The members of PixiJS's many kinds of view that a reload must reach, private ones included. */
interface View {
  uid: number;
  children: View[];
  scale: Point;
  texture?: Texture | null;
  onViewUpdate?(): void;
  isCachedAsTexture?: boolean;
  updateCacheTexture(): void;
  anchor?: Point & { set(x: number, y: number): void };
  // Sprite
  _width?: number;
  _height?: number;
  // NineSliceSprite
  leftWidth?: number;
  topHeight?: number;
  rightWidth?: number;
  bottomHeight?: number;
  // ParticleContainer
  particleChildren?: unknown[];
  update?(): void;
  // BitmapText
  renderPipeId?: string;
  style?: { update(): void };
  unload?(): void;
  // Graphics
  context?: { instructions?: { data: { image?: Texture; style?: { texture?: Texture } } }[]; onUpdate(): void };
}

interface AnimatedView extends View {
  _textures: Texture[];
  _durations: number[] | null;
  _currentTime: number;
  _previousFrame: number | null;
}

const mostReruns = 256;

// What a NineSliceSprite takes when it is given no texture.
const defaultBorders = { left: 10, top: 10, right: 10, bottom: 10 };

/**
 * Brings the display objects of one application in line with textures that changed in place.
 *
 * Marking textures `dynamic` would miss sprites made earlier, and would keep every later one in
 * memory through its listener. So the tree is walked instead: at each change, and from then on
 * before each render, which catches what was off the stage at the time.
 */
export class Views {
  readonly #app: Pick<Application, "renderer" | "stage">;
  readonly #textureFor: (uid: number) => Texture | undefined;
  readonly #moved = new WeakSet<Texture>();
  readonly #seen = new WeakMap<View, number>();
  #reruns: (Rerun & { generation: number })[] = [];
  #generation = 0;
  /** The last generation in which a font changed. */
  #fontGeneration = 0;
  #hooked: Renderer | undefined;

  /** `textureFor` gives what a view with no texture was meant to show. */
  constructor(app: Pick<Application, "renderer" | "stage">, textureFor: (uid: number) => Texture | undefined) {
    this.#app = app;
    this.#textureFor = textureFor;
  }

  /** Null once the application is destroyed. */
  get renderer(): Renderer | null {
    return this.#app.renderer;
  }

  /** `moved` holds the textures whose geometry changed, each with how it looked before. */
  refresh(moved: ReadonlyMap<Texture, Look>, reruns: readonly Rerun[]): void {
    const renderer = this.renderer;
    if (!renderer) return;
    if (moved.size > 0 || reruns.length > 0) {
      const generation = this.#advance(renderer);
      for (const texture of moved.keys()) this.#moved.add(texture);
      this.#reruns = [...this.#reruns.slice(-mostReruns), ...reruns.map((rerun) => ({ ...rerun, generation }))];
    }
    walk(this.#app.stage, (view) => {
      const look = view.texture && moved.get(view.texture);
      if (look && view.texture) keepUp(view, look, lookOf(view.texture));
      if (view.isCachedAsTexture) view.updateCacheTexture();
      if (this.#generation > 0) this.#visit(view);
    });
  }

  /** Has all text laid out again, at the next refresh or render. */
  retypeset(): void {
    if (this.renderer) this.#fontGeneration = this.#advance(this.renderer);
  }

  /** Returns the textures that the stage shows. */
  shown(): Set<Texture> {
    const textures = new Set<Texture>();
    if (!this.renderer) return textures;
    walk(this.#app.stage, ({ texture }) => {
      if (texture) textures.add(texture);
    });
    return textures;
  }

  /** Called by the renderer. */
  prerender({ container }: { container: Container }): void {
    walk(container, this.#visit);
  }

  stop(): void {
    const runners = this.#hooked?.runners as Partial<Renderer["runners"]> | null | undefined;
    if (this.renderer) runners?.prerender?.remove(this);
  }

  #advance(renderer: Renderer): number {
    if (!this.#hooked) (this.#hooked = renderer).runners.prerender.add(this);
    return ++this.#generation;
  }

  readonly #visit = (view: View): void => {
    if (!view.onViewUpdate) return;
    const seen = this.#seen.get(view) ?? 0;
    if (seen === this.#generation) return;
    this.#seen.set(view, this.#generation);

    if (view.texture?.label === "EMPTY") this.#fill(view);
    if (view.renderPipeId === "bitmapText" && seen < this.#fontGeneration) {
      view.unload?.(); // for the shader, which goes with the font's field
      view.style?.update(); // measurements are cached for each version of a style
    }
    if ("_textures" in view) {
      for (const rerun of this.#reruns) if (rerun.generation > seen) carryOn(view as AnimatedView, rerun);
    }
    const moved = (texture: Texture | null | undefined) => !!texture && this.#moved.has(texture);
    if (view.particleChildren) view.update?.();
    if (view.context?.instructions?.some(({ data }) => moved(data.image ?? data.style?.texture)))
      view.context.onUpdate();
    if (moved(view.texture)) view.onViewUpdate();
  };

  /** Gives an empty view the frame that it was made for, if a reload has brought it. */
  #fill(view: View): void {
    const texture = this.#textureFor(view.uid);
    if (!texture || !this.#moved.has(texture)) return;
    view.texture = texture;
    const look = lookOf(texture);
    keepUp(view, { ...look, anchor: undefined, borders: defaultBorders }, look);
  }
}

function walk(view: View, visit: (view: View) => void): void {
  visit(view);
  for (const child of view.children) walk(child, visit);
}

/** Updates what a view copied from its texture, but nothing that the game has set since. */
function keepUp(view: View, was: Look, now: Look): void {
  const { anchor, scale } = view;
  if (anchor && anchor.x === (was.anchor?.x ?? 0) && anchor.y === (was.anchor?.y ?? 0)) {
    anchor.set(now.anchor?.x ?? 0, now.anchor?.y ?? 0);
  }
  if (view.leftWidth !== undefined) {
    const edges = { left: "leftWidth", top: "topHeight", right: "rightWidth", bottom: "bottomHeight" } as const;
    for (const side of ["left", "top", "right", "bottom"] as const) {
      if (now.borders && view[edges[side]] === was.borders?.[side]) view[edges[side]] = now.borders[side];
    }
  } else if (!("tileScale" in view)) {
    // A sprite that was given a width keeps it.
    const holds = (size: number | undefined, k: number, old: number) =>
      !!size && Math.abs(Math.abs(k * old) - size) < 1e-6;
    if (holds(view._width, scale.x, was.width)) scale.x *= was.width / now.width;
    if (holds(view._height, scale.y, was.height)) scale.y *= was.height / now.height;
  }
}

/** Gives an AnimatedSprite its animation's new frames, at the place it had reached and with no callback. */
function carryOn(sprite: AnimatedView, { former, list, durations }: Rerun): void {
  if (sprite._textures !== list) {
    if (!sameList(sprite._textures, former)) return;
    sprite._textures = [...list];
  }
  const old = sprite._durations;
  if (old) sprite._durations = list.map((_, i) => durations?.[i] ?? old[i] ?? old.at(-1) ?? 0);
  const frame = Math.min(sprite._previousFrame ?? 0, list.length - 1);
  sprite._currentTime = frame + (sprite._currentTime - Math.floor(sprite._currentTime));
  sprite._previousFrame = frame;
  sprite.texture = list[frame] ?? null;
}

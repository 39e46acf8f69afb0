import type { Change, Target } from "../live/target.js";
import { changedSampling, uprightSize, type Frame, type Manifest } from "../manifest.js";
import { free, type Picture } from "../picture.js";
import { LiveAnimations } from "./animations.js";
import type { Game, Source, Texture, TextureFrame } from "./engine.js";
import { pageData } from "./font.js";
import { gameObjects, lookOf, refreshObject, type Look } from "./objects.js";
import { applyPages, moveFrame } from "./pages.js";
import { Placeholders } from "./placeholders.js";
import type { Plays } from "./plays.js";
import { applySampling } from "./sampling.js";
import { LiveFonts } from "./text.js";

const base = "__BASE";

/** A texture changed in place. Objects and animations hold its Frame objects, so none is ever destroyed. */
export class LiveTexture {
  readonly placeholders: Placeholders;
  readonly #game: Game;
  readonly #texture: Texture;
  readonly #animations: LiveAnimations;
  /** The frames that came from the atlas, as against those the game added. */
  #keys: Set<string>;
  /** Whether premultiplied pages were loaded as such. Phaser's own loader takes every image to be straight. */
  readonly #knowsAlpha: boolean;
  /** The early versions of Phaser 3 do not read them, and a reload must not move what they drew. */
  readonly #knowsPivots: boolean;
  readonly #fonts: LiveFonts;
  #pictures: Picture[] = [];
  /** What the pages show, once they have taken a revision. */
  #manifest: Manifest | undefined;

  /** Reports whether a texture came from a JSON atlas. */
  static isAtlas(texture: Texture): boolean {
    return pageData(texture).image !== undefined;
  }

  constructor(game: Game, texture: Texture) {
    this.#game = game;
    this.#texture = texture;
    this.placeholders = new Placeholders(texture);
    this.#fonts = new LiveFonts(game, texture);
    this.#knowsAlpha = !(texture.source[0]?.image instanceof HTMLImageElement);
    const names = Object.keys(texture.frames).filter((name) => name !== base);
    // The JSON parsers leave each frame's entry on it.
    const parsed = names.filter(
      (name) => (texture.frames[name] as { customData?: { frame?: object } }).customData?.frame,
    );
    this.#keys = new Set(parsed.length > 0 ? parsed : names);
    this.#animations = new LiveAnimations(game, texture, this.placeholders, this.#keys);
    this.#knowsPivots = !Object.values(texture.frames).some(({ customData, customPivot }) => "pivot" in customData && !customPivot);
    const onRemoved = (key: string) => {
      if (key !== texture.key) return;
      game.textures.off("removetexture", onRemoved);
      this.placeholders.destroy();
      this.#pictures.forEach(free);
    };
    game.textures.on("removetexture", onRemoved);
  }

  target(name: string | undefined, plays: Plays): Target {
    const texture = this.#texture;
    const { image = "", normalMap = "", scale } = pageData(texture);
    const objects = () => gameObjects(this.#game);
    const unexplained = () => [...objects()].filter((object) => this.#animations.goneFrom(object) === undefined);
    const pages = texture.customData.textures?.flatMap((page) => page.image ?? []) ?? [image];
    return {
      identity: { name, hints: [texture.key, image], keys: [...this.#keys], pages },
      scale: Number(/@([\d.]+)x/.exec(image)?.[1] ?? scale ?? 1),
      alive: () => texture.manager !== null,
      missing: () => [...this.placeholders.missing(unexplained), ...this.#animations.missing(objects)],
      decoding: ({ premultiplied }) => (premultiplied && this.#knowsAlpha ? "restore" : "straight"),
      chooseMap: (available) => {
        if (texture.dataSource.length === 0) return undefined;
        const named = available.filter((map) => normalMap.includes(map)).sort((a, b) => b.length - a.length);
        return named[0] ?? available[0];
      },
      apply: (change) => {
        this.#apply(change, plays);
      },
    };
  }

  /** Brings the game's animations up to date, also those that it has made since the last change. */
  animate(plays: Plays): void {
    const awaited = plays.missing().map(({ name }) => name);
    this.#animations.apply(() => gameObjects(this.#game), awaited);
    plays.resume();
  }

  /** Brings the game's fonts up to date, also those that it has added since the last change. */
  typeset(): void {
    if (this.#manifest) this.#fonts.take(this.#manifest);
  }

  #apply({ manifest, previous, pages, mapPages }: Change, plays: Plays): void {
    const texture = this.#texture;
    const objects = gameObjects(this.#game);
    applyPages(this.#game, texture, texture.source, pages);
    applyPages(this.#game, texture, texture.dataSource, mapPages);
    this.#pictures = [...pages, ...mapPages].map(({ picture }) => picture);
    const sampling = changedSampling(previous ?? manifest, manifest);
    for (const source of [...texture.source, ...texture.dataSource]) applySampling(this.#game, source, sampling);

    const looks = new Map<TextureFrame, Look>();
    const had = this.#keys;
    if (manifest !== previous) {
      for (const frame of [...Object.values(texture.frames), ...this.placeholders.frames])
        looks.set(frame, lookOf(frame));
      this.#placeFrames(manifest);
    }
    for (const object of objects) refreshObject(object, texture, looks);
    if (manifest === previous) return;
    this.#manifest = manifest;
    this.typeset();
    this.#animations.take(manifest, had);
    this.animate(plays);
  }

  #placeFrames(manifest: Manifest): void {
    const texture = this.#texture;
    const keys = new Set(manifest.frames.map(({ key }) => key));
    for (const frame of manifest.frames) {
      const source = texture.source[frame.page];
      const live = this.#list(frame.key);
      if (live && source) place(live, this.#knowsPivots ? frame : { ...frame, pivot: undefined }, source);
    }
    for (const key of this.#keys) if (!keys.has(key)) this.placeholders.retire(key);
    this.#keys = keys;

    const [first] = texture.source;
    if (first) texture.frames[base]?.setSize(first.width, first.height, 0, 0);
    if (!texture.has(texture.firstFrame)) texture.firstFrame = manifest.frames[0]?.key ?? base;
  }

  #list(key: string): TextureFrame | null | undefined {
    const texture = this.#texture;
    if (texture.has(key)) return texture.frames[key];
    return this.placeholders.revive(key) ?? texture.add(key, 0, 0, 0, 1, 1);
  }
}

/** Makes a Frame show `frame`, as Phaser's JSON parser would have made it. */
function place(live: TextureFrame, frame: Frame, source: Source): void {
  const { width, height } = uprightSize(frame);
  const { offset, pivot, nineSlice, rotated } = frame;
  moveFrame(live, source, frame.page);
  Object.assign(live, { rotated, customPivot: pivot !== undefined, pivotX: pivot?.x ?? 0, pivotY: pivot?.y ?? 0 });
  live.setSize(width, height, frame.frame.x, frame.frame.y);
  // Also for a frame that is not trimmed, because setSize leaves old offsets behind.
  live.setTrim(frame.source.width, frame.source.height, offset.x, offset.y, width, height);
  Object.assign(live.data, { trim: frame.trimmed, scale9: false, is3Slice: false });
  for (const field of ["padding", "slices", "points"] as const) Object.assign(live.customData, { [field]: frame[field] });
  if (rotated) live.updateUVsInverted();
  if (nineSlice) {
    const { left, top, right, bottom } = nineSlice;
    live.setScale9?.(left, top, frame.source.width - left - right, frame.source.height - top - bottom);
  }
}

import type { AssetsClass, Spritesheet, Texture, TextureOptions } from "pixi.js";
import { pageStem } from "../live/fonts.js";
import { refill, sameList } from "../live/lists.js";
import type { Change, Target } from "../live/target.js";
import { changedSampling, type Frame, type Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import { frameDurations, isStill } from "../timing.js";
import type { LiveFont } from "./font.js";
import { blank, frameData, geometryOf, lookOf, place, type Look } from "./frame.js";
import { decodingOf, Pages } from "./pages.js";
import type { Rerun, Views } from "./views.js";

/** A frame's texture and the sheet that lists it, whichever page it has moved to since. */
interface Entry {
  texture: Texture;
  sheet: Spritesheet;
  present: boolean;
}

/** An animation's list of textures, and the sheet that holds it. */
interface Run {
  sheet: Spritesheet;
  list: Texture[];
  durations: number[] | undefined;
  /** All that the list holds while the atlas has no such animation. */
  placeholder?: Texture;
}

interface Sequence {
  frames: string[];
  durations: number[];
  loop: boolean;
  next?: string;
}

/**
 * A sheet and its linked sheets, changed in place. Sprites hold Texture objects and animated
 * sprites hold the sheet's lists, so neither is ever replaced or destroyed.
 */
export class LiveSheet {
  /** In the order of their pages. */
  readonly sheets: Spritesheet[];
  readonly #main: Spritesheet;
  readonly #cache: AssetsClass["cache"];
  readonly #pages: Pages;
  readonly #entries = new Map<string, Entry>();
  readonly #runs = new Map<string, Run>();
  readonly #Texture: new (options: TextureOptions) => Texture;
  readonly #fonts: LiveFont[] = [];
  /** What the pages show, once they have taken a revision. */
  #manifest: Manifest | undefined;

  /** Reports whether a sheet is parsed, not destroyed, and made from an image or a compressed texture. */
  static usable(sheet: Spritesheet): boolean {
    if (!(sheet.textures as unknown) || !["image", "compressed"].includes(sheet.textureSource.uploadMethodId)) return false;
    for (const key in sheet.textures) if (Object.hasOwn(sheet.textures, key)) return true;
    return false;
  }

  constructor(main: Spritesheet, cache: AssetsClass["cache"]) {
    const image = (sheet: Spritesheet) => sheet.data.meta.image ?? "";
    this.sheets = [main, ...main.linkedSheets].sort((a, b) =>
      image(a).localeCompare(image(b), "en", { numeric: true }),
    );
    this.#main = main;
    this.#cache = cache;
    this.#pages = new Pages(
      main.textureSource,
      this.sheets.map((sheet) => sheet.textureSource),
    );
    for (const sheet of this.sheets) {
      for (const [key, texture] of Object.entries(sheet.textures)) {
        this.#entries.set(key, { texture, sheet, present: true });
      }
      for (const [name, list] of Object.entries(sheet.animations)) {
        this.#runs.set(name, { sheet, list, durations: undefined });
      }
    }
    for (const [name, { frames, durations }] of Object.entries(this.#sequences ?? {})) {
      const list = frames.flatMap((key) => this.#entries.get(key)?.texture ?? []);
      this.#runs.set(name, { sheet: main, list, ...this.#runs.get(name), durations });
    }
    this.#Texture = Object.values(main.textures)[0]?.constructor as new () => Texture;
  }

  target(name: string | undefined, aliases: string[], views: Views): Target {
    const source = this.#main.textureSource;
    const keys = [...this.#entries].flatMap(([key, { present }]) => (present ? [key] : []));
    const pages = this.sheets.map(({ textureSource: { label }, data }) => (/^https?:/.test(label) ? label : (data.meta.image ?? "")));
    return {
      identity: { name, hints: [...aliases, source.label], keys, pages },
      scale: this.#main.resolution,
      alive: () => this.sheets.every((sheet) => (sheet.textures as unknown) && !sheet.textureSource.destroyed),
      missing: () => this.#missing(views),
      decoding: () => decodingOf(source),
      apply: (change) => {
        this.#apply(change, views);
      },
    };
  }

  /** Takes charge of a font if that lies on these pages. It may have been loaded from files of any revision. */
  adopt(font: LiveFont, views: Views): void {
    if (font.isAdopted || !this.sheets.some(({ textureSource }) => pageStem(textureSource.label) === pageStem(font.page))) return;
    font.isAdopted = true;
    this.#fonts.push(font);
    if (this.#manifest) font.take(this.#manifest, this.#pages, views);
  }

  /** Lists the frames and animations that are gone, and that the stage still shows. */
  #missing(views: Views): Missing[] {
    const gone = new Map<Texture, Missing>();
    for (const [name, { texture, present }] of this.#entries) if (!present) gone.set(texture, { kind: "frame", name });
    for (const [name, { list, placeholder }] of this.#runs) {
      if (placeholder && list.includes(placeholder)) gone.set(placeholder, { kind: "animation", name });
    }
    return gone.size === 0 ? [] : [...views.shown()].flatMap((texture) => gone.get(texture) ?? []);
  }

  #apply({ manifest, previous, pages }: Change, views: Views): void {
    if (manifest === previous) {
      this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
      views.refresh(new Map(), []);
      return;
    }
    // Taken first, because a page that changes size moves its textures' UVs.
    const before = new Map([...this.#entries.values()].map(({ texture }) => [texture, geometryOf(texture)]));
    this.#pages.apply(pages, manifest.scale ?? 1, views.renderer);
    if (previous) this.#pages.sample(changedSampling(previous, manifest));
    this.#manifest = manifest;
    for (const font of this.#fonts) font.take(manifest, this.#pages, views);

    const moved = new Map<Texture, Look>();
    for (const frame of manifest.frames) {
      const { texture } = this.#list(frame, manifest.scale ?? 1);
      const look = lookOf(texture);
      place(texture, frame, this.#pages.at(frame.page));
      texture.updateUvs();
      if (geometryOf(texture) === before.get(texture)) continue;
      texture.update();
      moved.set(texture, look);
    }
    const keys = new Set(manifest.frames.map(({ key }) => key));
    for (const [key, entry] of this.#entries) {
      if (!entry.present || keys.has(key)) continue;
      moved.set(entry.texture, lookOf(entry.texture));
      this.#unlist(key, entry);
    }
    views.refresh(moved, [...this.#animate(manifest), ...this.#emptyGoneRuns(manifest)]);
  }

  #list(frame: Frame, scale: number): Entry {
    const { key } = frame;
    let entry = this.#entries.get(key);
    if (!entry) {
      const texture = new this.#Texture({ source: this.#pages.at(frame.page), label: key });
      const added = (entry = { texture, sheet: this.sheets[frame.page] ?? this.#main, present: false });
      // Unloading the sheet drops only the cache keys it was loaded with.
      texture.once("destroy", () => {
        this.#uncache(key, added);
      });
      this.#entries.set(key, entry);
    }
    const { sheet, texture } = entry;
    sheet.data.frames[key] = frameData(frame, scale);
    if (!entry.present) {
      entry.present = true;
      sheet.textures[key] = texture;
      if (!this.#cache.has(cacheKey(key, sheet))) this.#cache.set(cacheKey(key, sheet), texture);
    }
    return entry;
  }

  // The entry stays, so that sprites which still hold its texture recover if the frame returns.
  #unlist(key: string, entry: Entry): void {
    entry.present = false;
    blank(entry.texture, this.#pages.blank);
    Reflect.deleteProperty(entry.sheet.textures, key);
    Reflect.deleteProperty(entry.sheet.data.frames, key);
    this.#uncache(key, entry);
  }

  #uncache(key: string, { sheet, texture }: Entry): void {
    // Cache.remove would take all of the sheet's keys, or warn about one that came with the sheet.
    const cached = (this.#cache as unknown as { _cache: Map<string, unknown> })._cache;
    if (cached.get(cacheKey(key, sheet)) === texture) cached.delete(cacheKey(key, sheet));
  }

  // An animation that is gone keeps a list, of one blank texture: AnimatedSprite throws without one.
  #emptyGoneRuns(manifest: Manifest): Rerun[] {
    const names = new Set(manifest.animations.map(({ name }) => name));
    const reruns: Rerun[] = [];
    for (const [name, run] of this.#runs) {
      if (names.has(name) || run.list[0] === run.placeholder) continue;
      run.placeholder ??= new this.#Texture({ source: this.#pages.blank, label: name });
      reruns.push({ former: [...run.list], list: run.list, durations: undefined });
      refill(run.list, [run.placeholder]);
    }
    return reruns;
  }

  #animate(manifest: Manifest): Rerun[] {
    const reruns: Rerun[] = [];
    for (const animation of manifest.animations) {
      const { name, frames, next } = animation;
      let run = this.#runs.get(name);
      if (!run && isStill(animation)) continue;
      const entries = frames.flatMap((key) => this.#entries.get(key) ?? []);
      const textures = entries.map(({ texture }) => texture);
      const durations = frameDurations(animation);
      if (!run) this.#runs.set(name, (run = { sheet: entries[0]?.sheet ?? this.#main, list: textures, durations }));

      // The file's durations are rounded.
      const retimed = run.durations?.some((ms, i) => Math.abs(ms - (durations[i] ?? ms)) > 0.01) ?? false;
      if (retimed || !sameList(run.list, textures)) {
        const timed = retimed || animation.durations !== undefined;
        reruns.push({ former: [...run.list], list: run.list, durations: timed ? durations : undefined });
        refill(run.list, textures);
      }
      run.durations = durations;
      run.sheet.animations[name] = run.list;
      (run.sheet.data.animations ??= {})[name] = [...frames];
      const sequences = this.#sequences;
      if (sequences) sequences[name] = { frames, durations, loop: animation.loop !== false, ...(next && { next }) };
    }
    return reruns;
  }

  /** What packrat's first file says about timing, and about animations that cross pages. */
  get #sequences(): Record<string, Sequence> | undefined {
    return this.sheets.map(({ data }) => (data as { sequences?: Record<string, Sequence> }).sequences).find(Boolean);
  }
}

function cacheKey(key: string, sheet: Spritesheet): string {
  return ((sheet.cachePrefix as string | undefined) ?? "") + key;
}

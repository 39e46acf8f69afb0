import type { Application, AssetsClass, Container, Spritesheet, Texture } from "pixi.js";
import { intercept } from "../intercept.js";
import { Misses, type Missing } from "../missing.js";

/** The display objects, by `uid`, that were made right after a lookup of `key` found nothing. */
interface Span {
  key: string;
  after: number;
  before: number;
}

const mostSpans = 65536;

// What promises, JSON, consoles and UI frameworks look for on any object.
const notNames = /^(then|toJSON|length|splice|nodeType|[_$].*)$/;

/**
 * Watches a game's lookups of frames and animations. One that finds nothing still gives
 * `undefined`, as it will in production, so a sprite made from it is empty and bears no name.
 * PixiJS numbers its display objects in order, though, and that ties the sprite to the lookup.
 */
export class Lookups {
  readonly #cache: AssetsClass["cache"];
  readonly #Container: new () => Container;
  readonly #misses = new Misses();
  readonly #sheets = new Set<Spritesheet>();
  readonly #stopIntercepting: () => void;
  readonly #spans: Span[] = [];
  #open: Omit<Span, "before"> | undefined;

  constructor(app: Pick<Application, "stage">, cache: AssetsClass["cache"]) {
    this.#cache = cache;
    this.#Container = containerClass(app.stage);
    this.#stopIntercepting = intercept(cache, "get", (get) => (key) => {
      if (typeof key === "string") this.#lookedForFrame(key);
      return get.call(cache, key) as never;
    });
  }

  /** Notices the names that `sheet` lacks. Those it has are its own properties, and cost nothing. */
  watch(sheet: Spritesheet): void {
    if (this.#sheets.has(sheet)) return;
    this.#sheets.add(sheet);
    onAbsentName(sheet.textures, (key) => {
      const elsewhere = [sheet, ...sheet.linkedSheets].some(({ textures }) => Object.hasOwn(textures, key));
      if (!elsewhere) this.#lookedForFrame(((sheet.cachePrefix as string | undefined) ?? "") + key);
    });
    onAbsentName(sheet.animations, (name) => {
      this.#misses.add("animation", name);
    });
  }

  missing(): Missing[] {
    for (const sheet of this.#sheets) if (!(sheet.textures as unknown)) this.#sheets.delete(sheet);
    const hasAnimation = (name: string) =>
      [...this.#sheets].some(({ animations, data }) => name in animations || name in sequencesOf(data));
    return this.#misses.remaining(({ kind, name }) => (kind === "frame" ? this.#cache.has(name) : hasAnimation(name)));
  }

  /** Returns the texture that an empty display object was meant to show, if it exists by now. */
  textureFor(uid: number): Texture | undefined {
    const key = this.#spans.find(({ after, before }) => after < uid && uid < before)?.key;
    return key !== undefined && this.#cache.has(key) ? this.#cache.get<Texture>(key) : undefined;
  }

  stop(): void {
    this.#stopIntercepting();
    for (const { textures, animations } of this.#sheets) {
      for (const table of [textures as object | null, animations]) if (table) Object.setPrototypeOf(table, Object.prototype);
    }
  }

  #lookedForFrame(key: string): void {
    if (this.#cache.has(key)) return;
    this.#misses.add("frame", key);
    if (this.#open?.key === key) return;
    const after = this.#closeSpan();
    this.#open = { key, after };
    queueMicrotask(() => {
      if (this.#open) this.#closeSpan();
    });
  }

  /** Ends the open span, if there is one, and returns the newest `uid`. */
  #closeSpan(): number {
    const before = new this.#Container().uid;
    const open = this.#open;
    this.#open = undefined;
    if (open && before > open.after + 1 && this.#spans.length < mostSpans) this.#spans.push({ ...open, before });
    return before;
  }
}

function sequencesOf(data: object): object {
  return (data as { sequences?: object }).sequences ?? {};
}

function onAbsentName(table: object, listener: (name: string) => void): void {
  const watcher = new Proxy(
    {},
    {
      get(plain, name, receiver): unknown {
        if (typeof name === "string" && !(name in plain) && !notNames.test(name)) listener(name);
        return Reflect.get(plain, name, receiver);
      },
    },
  );
  Object.setPrototypeOf(table, watcher);
}

/** Returns Container itself. A game's stage may be of a subclass that needs arguments. */
function containerClass(stage: Container): new () => Container {
  let prototype = Object.getPrototypeOf(stage) as object;
  while ("addChild" in Object.getPrototypeOf(prototype)) prototype = Object.getPrototypeOf(prototype) as object;
  return prototype.constructor as new () => Container;
}

import { intercept } from "../intercept.js";
import type { Game, Loader, LoaderFile } from "./engine.js";

/** A file that a game gave to a loader. Phaser itself forgets it once it is loaded. */
export interface Load {
  /** As Phaser's loader names it. */
  type: string;
  key: string;
  url: string;
  failed: boolean;
  /** Whether the game has made a sound of it although it failed. Phaser throws then, which stops most games. */
  missed: boolean;
}

/** Phaser's FILE_COMPLETE. */
const complete = 17;
const lookInterval = 20;

/** The files that a game has loaded, failed to load, or is loading. */
export class Loads {
  readonly #game: Game;
  /** By type and key. */
  readonly #finished = new Map<string, Load>();
  readonly #pending = new Map<LoaderFile, Loader>();

  constructor(game: Game) {
    this.#game = game;
  }

  /** Notes the files that the game loads from now on, until the returned function is called. */
  watch(): () => void {
    const { scene, events } = this.#game;
    const stops: (() => void)[] = [];
    const begin = () => {
      if (stops.length > 0) return;
      const loaders = [scene.systemScene, ...scene.scenes].flatMap((other) => other?.load ?? []);
      if (loaders.length > 0) stops.push(...this.#watchLoaders(Object.getPrototypeOf(loaders[0]) as Loader));
      for (const loader of loaders) this.#noteStarted(loader);
    };
    // Before 3.60 there is no loader until a scene boots.
    const starts = ["systemready", "ready", "poststep"];
    begin();
    for (const event of starts) events.on(event, begin);
    return () => {
      for (const event of starts) events.off(event, begin);
      for (const stop of stops) stop();
    };
  }

  /** Returns the loads of one file, once those that are under way have ended. They may be bringing its old content. */
  async of(isFile: (url: string) => boolean): Promise<Load[]> {
    while (this.#isLoading(isFile)) await new Promise((resolve) => setTimeout(resolve, lookInterval));
    return [...this.#finished.values()].filter(({ url }) => isFile(url));
  }

  /** Returns where an image came from, if the game was seen to load it. */
  urlOfImage(key: string): string | undefined {
    const load = this.#finished.get(`image ${key}`);
    return load && new URL(load.url, document.baseURI).href;
  }

  /** A game asks for a sound each time that it plays it. From any other file it has built what it could by now. */
  canFill({ type, missed }: Load): boolean {
    return type === "audio" && !missed && this.#game.sound.context !== undefined;
  }

  #isLoading(isFile: (url: string) => boolean): boolean {
    // A scene that stops drops its files without a word.
    for (const [file, loader] of this.#pending) if (!loader.isLoading()) this.#pending.delete(file);
    // No part of an atlas or a font is in the game before all are.
    return [...this.#pending.keys()].some((file) => (file.multiFile?.files ?? [file]).some(({ src }) => isFile(src)));
  }

  #noteStarted(loader: Loader): void {
    // Phaser 3 has a kind of set of its own.
    const { inflight } = loader;
    for (const file of inflight instanceof Set ? inflight : inflight.entries) this.#pending.set(file, loader);
  }

  #watchLoaders(shared: Loader): (() => void)[] {
    const isOurs = (loader: Loader) => loader.systems?.game === this.#game;
    const started = (loader: Loader) => {
      this.#noteStarted(loader);
    };
    const ended = (file: LoaderFile) => {
      const { type, key, src: url } = file;
      this.#pending.delete(file);
      this.#finished.set(`${type} ${key}`, { type, key, url, failed: file.state !== complete, missed: false });
    };
    const { audio } = this.#game.cache;
    return [
      intercept(audio, "get", (get) => (key) => {
        const load = this.#finished.get(`audio ${key}`);
        if (load?.failed) load.missed = true;
        return get.call(audio, key);
      }),
      intercept(shared, "checkLoadQueue", (check) => {
        return function (this: Loader) {
          check.call(this);
          if (isOurs(this)) started(this);
        };
      }),
      intercept(shared, "fileProcessComplete", (finish) => {
        return function (this: Loader, file) {
          if (isOurs(this)) ended(file);
          finish.call(this, file);
        };
      }),
    ];
  }
}

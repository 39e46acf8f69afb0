import { shownByDocument } from "./document.js";
import { pathOf } from "./listing.js";
import { loads, type Origin } from "./origins.js";
import { escaped, screen } from "./surface.js";

/** A game has both so many frames and so many milliseconds to draw over the old art. */
const grace = { frames: 10, time: 300 };
const interval = 500;

/** Checks, from the first change that is made in place, that no old art is left on the screen or comes back. */
export class Audit {
  /** Says which page an old version has been seen of, and how that can be. */
  fault: string | undefined;
  readonly #onFault: () => void;
  #timer: ReturnType<typeof setInterval> | undefined;
  /** The changes that the game has not yet had time to draw. */
  #pending = 0;

  constructor(onFault: () => void) {
    this.#onFault = onFault;
  }

  /** Whether the game has had time to draw every change. */
  get isDone(): boolean {
    return this.#pending === 0;
  }

  /** Begins to expect the newest art. */
  async expect(): Promise<void> {
    this.#pending++;
    this.#timer ??= setInterval(() => {
      this.#checkAll();
    }, interval);
    // Old art may be drawn for a single frame, so it is looked for as soon as the game's code has run.
    screen.onOutdated = () => {
      queueMicrotask(() => {
        this.#checkScreen();
      });
    };
    const end = performance.now() + grace.time;
    for (let frame = 0; frame < grace.frames || performance.now() < end; frame++) await new Promise(requestAnimationFrame);
    this.#pending--;
    this.#checkScreen();
  }

  stop(): void {
    clearInterval(this.#timer);
    screen.onOutdated = undefined;
  }

  #checkAll(): void {
    if (document.hidden) return;
    const shown = shownByDocument();
    const lost = [...loads.origins.values()].find((origin) => origin.version > 0 && (!origin.isFollowed || shown.has(origin)));
    this.#report(lost, "it is used in a way that cannot be followed, as by CSS or an <img>");
    this.#checkScreen();
  }

  #checkScreen(): void {
    if (!this.isDone) return;
    this.#report(escaped.outdated[0], "its pixels were read, as by getImageData or toDataURL");
    this.#report(screen.outdated()[0], "a canvas was not wholly cleared or painted over since the save, or is drawn from a copy made before it");
  }

  #report(page: Origin | undefined, cause: string): void {
    if (!page || this.fault) return;
    this.fault = `the game still shows the old ${pathOf(page.url)}: ${cause}`;
    this.#onFault();
  }
}

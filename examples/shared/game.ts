import type { Controls } from "./controls.js";
import { Hero } from "./hero.js";
import { scenery, screen, tile, treasure, type Thing } from "./level.js";

/** The nine-slice behind the score. It is drawn under every thing but the backdrop. */
export const panel = { x: 4, y: 4, width: 89, height: 24 };

// In milliseconds.
const [longestStep, longestFrame, sparkleTime] = [8, 100, 320];

/** The rules, with no engine in them: collect everything, and keep out of the gap. */
export class Game {
  /** Milliseconds played. */
  now = 0;
  readonly #controls: Controls;
  readonly #hero = new Hero();
  readonly #hearts = [50, 62, 74].map((x): Thing => ({ atlas: "ui", name: "heart", x, y: 11 }));
  readonly #digits = [0, 1, 2, 3].map((i): Thing => ({ atlas: "ui", name: "digit_0", x: 12 + 8 * i, y: 11 }));
  #treasure = treasure(0);
  #sparkles: (Thing & { since: number })[] = [];
  #lives = this.#hearts.length;
  #score = 0;

  constructor(controls: Controls) {
    this.#controls = controls;
  }

  /** What to draw, from back to front. A thing stays the same object for as long as it is listed. */
  get things(): Thing[] {
    return [...scenery, ...this.#treasure, this.#hero.thing, ...this.#sparkles, ...this.#digits, ...this.#hearts.slice(0, this.#lives)];
  }

  advance(ms: number): void {
    for (let left = Math.min(ms, longestFrame); left > 0; left -= longestStep) {
      const step = Math.min(left, longestStep);
      this.now += step;
      this.#hero.step(step / 1000, this.now, this.#controls);
      this.#collect();
      if (this.#hero.thing.y > screen.height + 2 * tile) this.#loseLife();
    }
    this.#sparkles = this.#sparkles.filter(({ since }) => this.now - since < sparkleTime);
    if (this.#treasure.length + this.#sparkles.length === 0) this.#treasure = treasure(this.now);
    for (const [i, digit] of this.#digits.toReversed().entries()) {
      digit.name = `digit_${String(Math.floor(this.#score / 10 ** i) % 10)}`;
    }
  }

  #collect(): void {
    const { x, y } = this.#hero.thing;
    const found = this.#treasure.find((thing) => Math.abs(thing.x + tile / 2 - x) < 11 && Math.abs(thing.y + tile / 2 - (y - 12)) < 16);
    if (!found) return;
    this.#treasure = this.#treasure.filter((thing) => thing !== found);
    this.#sparkles.push({ ...found, name: "sparkle", since: this.now });
    this.#score += found.name === "cheese" ? 50 : 10;
  }

  #loseLife(): void {
    this.#hero.respawn();
    if (--this.#lives === 0) [this.#lives, this.#score, this.#treasure] = [this.#hearts.length, 0, treasure(this.now)];
  }
}

import type { Controls } from "./controls.js";
import { Hero } from "./hero.js";
import { Level, screen, tile, type Thing } from "./level.js";

/** The nine-slice behind the score. It is drawn under every thing but the backdrop. */
export const panel = { x: 4, y: 4, width: 112, height: 36 };

/** The font of the score, its size in packrat.toml, and the top left of its line. */
export const scoreLine = { font: "score", size: 8, x: 12, y: 21 };

const backdrop: Thing = { atlas: "world", name: "backdrop", x: 0, y: 0, fixed: true };

// In milliseconds.
const [longestStep, longestFrame, sparkleTime] = [8, 100, 320];

/** The rules, with no engine in them: collect everything, and keep out of the gap. */
export class Game {
  /** Milliseconds played. */
  now = 0;
  readonly #controls: Controls;
  readonly #onCollect: () => void;
  readonly #hero = new Hero();
  readonly #hearts = [12, 24, 36].map((x): Thing => ({ atlas: "ui", name: "heart", x, y: 11, fixed: true }));
  #level: Level | undefined;
  #treasure: Thing[] = [];
  #sparkles: (Thing & { since: number })[] = [];
  #lives = this.#hearts.length;
  #score = 0;
  #label = "";

  constructor(controls: Controls, onCollect: () => void) {
    this.#controls = controls;
    this.#onCollect = onCollect;
  }

  /** Takes a version of level.txt. The game begins with the first, and later the hero keeps its score, and its place if that is free. */
  async readLevel(content: Response): Promise<void> {
    const level = new Level(await content.text());
    if (level.width === 0) return;
    if (!this.#level) this.#hero.respawn(level.start);
    this.#hero.settle(level);
    this.#level = level;
    this.#treasure = level.treasure(this.now);
  }

  /** Takes a version of score.txt. */
  async readLabel(content: Response): Promise<void> {
    this.#label = (await content.text()).trim();
  }

  get scoreText(): string {
    return `${this.#label} ${String(this.#score).padStart(4, "0")}`;
  }

  /** What to draw, from back to front. A thing stays the same object for as long as it is listed. */
  get things(): Thing[] {
    const world = this.#level ? [...this.#level.scenery, ...this.#treasure, this.#hero.thing, ...this.#sparkles] : [];
    return [backdrop, ...world, ...this.#hearts.slice(0, this.#lives)];
  }

  /** Returns where a thing is on the screen, which follows the hero. */
  screenX({ x, fixed }: Thing): number {
    if (fixed || !this.#level) return x;
    const scrolled = Math.min(this.#hero.thing.x - screen.width / 2, this.#level.width - screen.width);
    return x - Math.max(scrolled, 0);
  }

  advance(ms: number): void {
    const level = this.#level;
    if (!level) return;
    for (let left = Math.min(ms, longestFrame); left > 0; left -= longestStep) {
      const step = Math.min(left, longestStep);
      this.now += step;
      this.#hero.step(level, step / 1000, this.now, this.#controls);
      this.#collect();
      if (this.#hero.thing.y > screen.height + 2 * tile) this.#loseLife(level);
    }
    this.#sparkles = this.#sparkles.filter(({ since }) => this.now - since < sparkleTime);
    if (this.#treasure.length + this.#sparkles.length === 0) this.#treasure = level.treasure(this.now);
  }

  #collect(): void {
    const { x, y } = this.#hero.thing;
    const found = this.#treasure.find((thing) => Math.abs(thing.x + tile / 2 - x) < 11 && Math.abs(thing.y + tile / 2 - (y - 12)) < 16);
    if (!found) return;
    this.#treasure = this.#treasure.filter((thing) => thing !== found);
    this.#sparkles.push({ ...found, name: "sparkle", since: this.now });
    this.#score += found.name === "cheese" ? 50 : 10;
    this.#onCollect();
  }

  #loseLife(level: Level): void {
    this.#hero.respawn(level.start);
    this.#lives--;
    if (this.#lives > 0) return;
    this.#lives = this.#hearts.length;
    this.#score = 0;
    this.#treasure = level.treasure(this.now);
  }
}

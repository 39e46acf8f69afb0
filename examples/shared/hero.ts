import type { Controls } from "./controls.js";
import type { Level, Point, Thing } from "./level.js";

// In pixels and seconds. The body is narrower than the picture, whose tail and nose touch nothing.
const [speed, leap, gravity] = [90, 290, 760];
const [halfWidth, height] = [5, 22];
// Walls stop the body from just above its feet. Any higher, and a rat that turns back as it starts
// to fall would slip into the wall and stick there.
const sole = 0.001;
// A jump still counts this long after running off an edge.
const grace = 0.08;

/** The rat. Its place is the point between its feet. */
export class Hero {
  readonly thing: Thing = { atlas: "hero", name: "idle", since: 0, x: 0, y: 0 };
  #x = 0;
  #y = 0;
  #fall = 0;
  #airborne = 0;

  respawn(start: Point): void {
    [this.#x, this.#y, this.#fall] = [start.x, start.y - height, 0];
  }

  /** Finds a place in a level that has changed: on top of whatever covers the hero, or else at the start. */
  settle(level: Level): void {
    if (this.#x + halfWidth > level.width) this.respawn(level.start);
    while (this.#touchesWall(level, this.#x - halfWidth + 1) || this.#touchesWall(level, this.#x + halfWidth - 1)) {
      [this.#y, this.#fall] = [level.rowTop(this.#y - sole), 0];
    }
  }

  /** Moves on by `dt` seconds, which must be too few to cross a tile in. */
  step(level: Level, dt: number, now: number, { left, right, jump }: Controls): void {
    const way = Number(right) - Number(left);
    const x = this.#x + way * speed * dt;
    if (!this.#touchesWall(level, x + way * halfWidth)) this.#x = x;

    if (jump && this.#airborne < grace && this.#fall >= 0) this.#fall = -leap;
    // Letting go early makes a lower jump.
    this.#fall += gravity * dt * (this.#fall < 0 && !jump ? 2.5 : 1);
    this.#descend(level, dt);

    const name = this.#airborne > 0 ? (this.#fall < 0 ? "jump" : "fall") : way === 0 ? "idle" : "run";
    if (name !== this.thing.name) Object.assign(this.thing, { name, since: now });
    if (way !== 0) this.thing.flipped = way < 0;
    Object.assign(this.thing, { x: Math.round(this.#x), y: Math.round(this.#y) });
  }

  #touchesWall(level: Level, x: number): boolean {
    return [sole, height / 2, height].some((up) => "#x".includes(level.cellAt(x, this.#y - up)));
  }

  /** Lands only on a top edge, and only from above, so that planks let a jump through. */
  #descend(level: Level, dt: number): void {
    const y = this.#y + this.#fall * dt;
    const edge = level.rowTop(y);
    const floor = [-1, 1].some((side) => "#x=".includes(level.cellAt(this.#x + side * (halfWidth - 1), y)));
    if (floor && this.#fall >= 0 && this.#y <= edge) [this.#y, this.#fall, this.#airborne] = [edge, 0, 0];
    else [this.#y, this.#airborne] = [y, this.#airborne + dt];
  }
}

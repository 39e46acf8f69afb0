import type { Point, Rect, Size } from "../src/index.js";
import { centre } from "./board.js";

const steps = [1 / 256, 1 / 128, 1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
const [leastZoom, mostZoom] = [Math.min(...steps), Math.max(...steps)];

function clamp(n: number, least: number, most: number): number {
  return Math.min(Math.max(n, least), most);
}

/** Returns the largest zoom at which `content` fits `room`. Enlargements are whole, so pixels stay square. */
export function zoomToFit(content: Size, room: Size): number {
  const zoom = Math.min(room.width / content.width, room.height / content.height);
  return zoom >= 1 ? Math.floor(zoom) : Math.max(zoom, leastZoom);
}

/** Maps the board to the canvas. Everything on the canvas's side is in the screen's own pixels. */
export class Camera {
  view: Size = { width: 1, height: 1 };
  /** The point of the board in the middle of the view. */
  #focus: Point = { x: 0, y: 0 };
  // Kept unrounded, so that a touchpad's small steps add up.
  #wanted = 1;

  get zoom(): number {
    return this.#wanted >= 1 ? Math.round(this.#wanted) : this.#wanted;
  }

  get #origin(): Point {
    const { view, zoom } = this;
    return { x: Math.round(view.width / 2 - this.#focus.x * zoom), y: Math.round(view.height / 2 - this.#focus.y * zoom) };
  }

  get #middle(): Point {
    return { x: this.view.width / 2, y: this.view.height / 2 };
  }

  toBoard({ x, y }: Point): Point {
    const origin = this.#origin;
    return { x: (x - origin.x) / this.zoom, y: (y - origin.y) / this.zoom };
  }

  toCanvas({ x, y, width, height }: Rect): Rect {
    const { zoom } = this;
    const origin = this.#origin;
    const [left, top] = [Math.round(x * zoom), Math.round(y * zoom)];
    return {
      x: origin.x + left,
      y: origin.y + top,
      width: Math.max(Math.round((x + width) * zoom) - left, 1),
      height: Math.max(Math.round((y + height) * zoom) - top, 1),
    };
  }

  pan(dx: number, dy: number): void {
    this.#focus = { x: this.#focus.x - dx / this.zoom, y: this.#focus.y - dy / this.zoom };
  }

  /** Zooms, keeping what is under `anchor` there. */
  zoomTo(zoom: number, anchor = this.#middle): void {
    const before = this.zoom;
    this.#wanted = clamp(zoom, leastZoom, mostZoom);
    const shift = 1 - this.zoom / before;
    this.pan((anchor.x - this.#middle.x) * shift, (anchor.y - this.#middle.y) * shift);
  }

  zoomBy(factor: number, anchor: Point): void {
    this.zoomTo(this.#wanted * factor, anchor);
  }

  step(way: 1 | -1, anchor?: Point): void {
    const next = way > 0 ? steps.find((zoom) => zoom > this.zoom) : steps.findLast((zoom) => zoom < this.zoom);
    this.zoomTo(next ?? this.zoom, anchor);
  }

  /** Leaves `margin` above and below, where labels go, and less at the sides. */
  fit(rect: Rect, margin: number): void {
    const room = { width: this.view.width - (2 * margin) / 3, height: this.view.height - 2 * margin };
    this.zoomTo(zoomToFit(rect, room));
    this.#focus = centre(rect);
  }

  /** Centres `rect` unless all of it shows. */
  reveal(rect: Rect): void {
    const { x, y, width, height } = this.toCanvas(rect);
    const whole = x >= 0 && y >= 0 && x + width <= this.view.width && y + height <= this.view.height;
    const filling = x <= 0 && y <= 0 && x + width >= this.view.width && y + height >= this.view.height;
    if (!whole && !filling) this.#focus = centre(rect);
  }

  /** Keeps part of `bounds` in sight. */
  confine({ width, height }: Size): void {
    const [slackX, slackY] = [(0.4 * this.view.width) / this.zoom, (0.4 * this.view.height) / this.zoom];
    this.#focus = { x: clamp(this.#focus.x, -slackX, width + slackX), y: clamp(this.#focus.y, -slackY, height + slackY) };
  }
}

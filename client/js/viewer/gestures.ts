import type { Point } from "../src/index.js";

/** Points and distances are in the screen's own pixels, from the element's top left. */
export interface Gestures {
  pan(dx: number, dy: number): void;
  pinch(factor: number, at: Point): void;
  /** One notch of a mouse wheel. */
  notch(way: 1 | -1, at: Point): void;
  tap(at: Point): void;
  /** Without it, the second click of two is a tap like the first. */
  doubleTap?(at: Point): void;
  hover?(at: Point | undefined): void;
}

const dragThreshold = 4;
const smallestNotch = 50;

/** Turns mouse, pen, touch and wheel input on an element into gestures. */
export function listen(target: HTMLElement, gestures: Gestures): void {
  const pointOf = ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = target.getBoundingClientRect();
    return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
  };
  const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
  const held = new Map<number, Point>();
  let dragging = false;

  target.onpointerdown = (event) => {
    if (event.button > 1) return;
    target.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    dragging = held.size > 1 || event.button === 1;
  };
  target.onpointermove = (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    if (!from) {
      gestures.hover?.(to);
      return;
    }
    dragging ||= distance(from, to) > dragThreshold * devicePixelRatio;
    if (!dragging) return;
    target.classList.add("dragging");
    held.set(event.pointerId, to);
    const other = [...held.values()].find((point) => point !== to);
    gestures.pan((to.x - from.x) / held.size, (to.y - from.y) / held.size);
    if (other && distance(from, other) > 0) {
      gestures.pinch(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    }
  };
  target.onpointerup = target.onpointercancel = (event) => {
    if (held.delete(event.pointerId)) target.classList.remove("dragging");
  };
  target.onclick = (event) => {
    if (!dragging && (event.detail < 2 || !gestures.doubleTap)) gestures.tap(pointOf(event));
  };
  target.ondblclick = (event) => {
    gestures.doubleTap?.(pointOf(event));
  };
  target.onpointerleave = () => {
    gestures.hover?.(undefined);
  };
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const { deltaMode, deltaY, ctrlKey } = event;
    if (deltaY === 0) return;
    // A touchpad sends many small steps, and sets ctrlKey for a pinch.
    if (deltaMode !== event.DOM_DELTA_PIXEL || Math.abs(deltaY) >= smallestNotch) gestures.notch(deltaY < 0 ? 1 : -1, pointOf(event));
    else gestures.pinch(Math.exp(-deltaY / (ctrlKey ? 100 : 200)), pointOf(event));
  };
  target.addEventListener("wheel", wheel, { passive: false });
}

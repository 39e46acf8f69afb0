// The geometry and the drawing of pivots and nine-slice guides.
import type { Edges, Picture, Point, Size } from "../src/index.js";
import { themeColours } from "./painter.js";
import type { Placing } from "./pixels.js";
import { sides } from "./rule.js";

export type Side = (typeof sides)[number];

const opposite = { left: "right", top: "bottom", right: "left", bottom: "top" } as const;
const isUpright = (side: Side) => side === "left" || side === "right";

/** Keeps a fraction within what the config accepts, and short enough to read. */
export function pivotFraction(n: number): number {
  return Number(Math.min(Math.max(n, -2), 3).toFixed(4));
}

/** Returns the pivot at the corner of a pixel nearest to `point`, or in the middle of a side if that is nearer. */
export function pivotAt(point: Point, { width, height }: Size): Point {
  const snap = (at: number, length: number) => pivotFraction(Math.abs(at - length / 2) < 0.5 ? 0.5 : Math.round(at) / length);
  return { x: snap(point.x, width), y: snap(point.y, height) };
}

/** Returns `edges` with one changed, as far as that leaves a pixel to stretch. */
export function withEdge(edges: Edges, side: Side, length: number, size: Size): Edges {
  const room = (isUpright(side) ? size.width : size.height) - edges[opposite[side]] - 1;
  return { ...edges, [side]: Math.max(Math.min(Math.round(length), room), 0) };
}

/** Returns how far inside one side of a picture a point lies. */
export function depth({ x, y }: Point, side: Side, { width, height }: Size): number {
  return { left: x, top: y, right: width - x, bottom: height - y }[side];
}

export function nearestGuide(point: Point, edges: Edges, size: Size): Side {
  const distance = (side: Side) => Math.abs(depth(point, side, size) - edges[side]);
  return sides.reduce((best, side) => (distance(side) < distance(best) ? side : best));
}

export function cursorFor(side: Side): string {
  return isUpright(side) ? "ew-resize" : "ns-resize";
}

/** Draws a line across the whole canvas, with a rim that sets it off from any art. */
function drawLine(ctx: CanvasRenderingContext2D, upright: boolean, at: number, colour: string): void {
  const hair = Math.max(Math.round(devicePixelRatio), 1);
  for (const [style, rim] of [["#00000070", hair], [colour, 0]] as const) {
    ctx.fillStyle = style;
    if (upright) ctx.fillRect(Math.round(at) - rim, 0, hair + 2 * rim, ctx.canvas.height);
    else ctx.fillRect(0, Math.round(at) - rim, ctx.canvas.width, hair + 2 * rim);
  }
}

export function drawGuides(ctx: CanvasRenderingContext2D, edges: Edges, size: Size, { x, y, zoom }: Placing): void {
  const { added } = themeColours();
  for (const at of [edges.left, size.width - edges.right]) drawLine(ctx, true, x + at * zoom, added);
  for (const at of [edges.top, size.height - edges.bottom]) drawLine(ctx, false, y + at * zoom, added);
}

export function drawPivot(ctx: CanvasRenderingContext2D, { x, y }: Point, radius: number): void {
  const { accent, text } = themeColours();
  drawLine(ctx, true, x, accent);
  drawLine(ctx, false, y, accent);
  ctx.beginPath();
  ctx.arc(x, y, radius * devicePixelRatio, 0, 2 * Math.PI);
  Object.assign(ctx, { fillStyle: text, strokeStyle: accent, lineWidth: 2 * devicePixelRatio });
  ctx.fill();
  ctx.stroke();
}

/** Draws `picture` at `size`, stretching only what lies between the guides. */
export function drawStretched(ctx: CanvasRenderingContext2D, picture: Picture, edges: Edges, size: Size, { x, y, zoom }: Placing): void {
  const bands = (before: number, after: number, from: number, to: number, origin: number) => {
    const stops = (length: number) => [0, before, length - after, length];
    const [source, target] = [stops(from), stops(to).map((at) => Math.round(origin + at * zoom))];
    const band = (list: number[], i: number) => ({ start: list[i] ?? 0, length: (list[i + 1] ?? 0) - (list[i] ?? 0) });
    return [0, 1, 2].map((i) => ({ from: band(source, i), to: band(target, i) })).filter((one) => one.from.length > 0);
  };
  for (const row of bands(edges.top, edges.bottom, picture.height, size.height, y)) {
    for (const { from, to } of bands(edges.left, edges.right, picture.width, size.width, x)) {
      ctx.drawImage(picture, from.start, row.from.start, from.length, row.from.length, to.start, row.to.start, to.length, row.to.length);
    }
  }
}

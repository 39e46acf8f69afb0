import type { Atlas, Frame, Rect } from "../src/index.js";
import { uprightSize } from "../src/manifest.js";
import { zoomToFit } from "./camera.js";
import { frameRect, themeColours } from "./painter.js";
import { around, union } from "./pixels.js";

/** Returns a frame's untrimmed picture, measured from its pivot. */
function sourceRect({ source, pivot }: Frame): Rect {
  return around(source, pivot);
}

/** Returns what is left of that after trimming. */
function trimmedRect(frame: Frame): Rect {
  const { x, y } = sourceRect(frame);
  return { x: x + frame.offset.x, y: y + frame.offset.y, ...uprightSize(frame) };
}

/** Returns the box, measured from the pivot, that holds the pixels of all `frames`. */
export function extent(frames: Frame[]): Rect {
  return union(frames.map(trimmedRect));
}

/**
 * Draws a frame so that `box` fills the canvas but for a margin. Returns the function that maps a
 * rectangle, measured from the pivot, to the canvas.
 */
export function drawFrame(ctx: CanvasRenderingContext2D, atlas: Atlas, frame: Frame, box: Rect, margin: number): (rect: Rect) => Rect {
  const { width, height } = ctx.canvas;
  const spare = 2 * margin * devicePixelRatio;
  const zoom = zoomToFit(box, { width: width - spare, height: height - spare });
  const [left, top] = [Math.round((width - box.width * zoom) / 2), Math.round((height - box.height * zoom) / 2)];
  const place = (rect: Rect) => ({
    x: left + Math.round((rect.x - box.x) * zoom),
    y: top + Math.round((rect.y - box.y) * zoom),
    width: Math.round(rect.width * zoom),
    height: Math.round(rect.height * zoom),
  });

  // A pivot may lie within a pixel; the picture's corner must not.
  const corner = trimmedRect(frame);
  const { x, y } = place(corner);
  ctx.imageSmoothingEnabled = zoom < 1;
  atlas.draw(ctx, frame, x - corner.x * zoom, y - corner.y * zoom, { scale: zoom * atlas.scale });
  return place;
}

/** Draws a frame in its untrimmed box, with lines for its trim, nine-slice, slices, points and pivot. */
export function drawDiagram(ctx: CanvasRenderingContext2D, atlas: Atlas, frame: Frame): void {
  const colours = themeColours();
  const hair = Math.max(Math.round(devicePixelRatio), 1);
  const source = sourceRect(frame);
  const place = drawFrame(ctx, atlas, frame, source, 9);

  ctx.strokeStyle = colours.muted;
  ctx.setLineDash([3 * hair, 3 * hair]);
  if (frame.trimmed) frameRect(ctx, place(source), hair);
  ctx.setLineDash([]);
  ctx.strokeStyle = colours.accent;
  frameRect(ctx, place(trimmedRect(frame)), hair);

  if (frame.nineSlice) {
    const { left, top, right, bottom } = frame.nineSlice;
    const outer = place(source);
    const inner = place({ x: source.x + left, y: source.y + top, width: source.width - left - right, height: source.height - top - bottom });
    ctx.fillStyle = colours.added;
    for (const x of [inner.x, inner.x + inner.width - hair]) ctx.fillRect(x, outer.y, hair, outer.height);
    for (const y of [inner.y, inner.y + inner.height - hair]) ctx.fillRect(outer.x, y, outer.width, hair);
  }
  const inSource = (rect: Rect) => place({ ...rect, x: source.x + rect.x, y: source.y + rect.y });
  ctx.strokeStyle = colours.changed;
  for (const slice of Object.values(frame.slices ?? {})) frameRect(ctx, inSource(slice), hair);
  for (const point of Object.values(frame.points ?? {})) frameRect(ctx, inSource({ ...point, width: 0, height: 0 }), 2 * hair, hair);
  ctx.strokeStyle = colours.accent;
  if (frame.pivot) {
    const { x, y } = place({ x: 0, y: 0, width: 0, height: 0 });
    ctx.beginPath();
    ctx.arc(x, y, 4 * hair, 0, 2 * Math.PI);
    ctx.fillStyle = colours.text;
    ctx.fill();
    ctx.lineWidth = 2 * hair;
    ctx.stroke();
  }
}

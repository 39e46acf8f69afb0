// Follows pixels through 2D canvases, and repaints those that are mere collages of pictures.
import type { Rect, Size } from "../manifest.js";
import type { Canvas } from "../picture.js";
import { bounds, contains, overlaps, touched } from "./boxes.js";
import { Cover, pathMethods } from "./cover.js";
import { after, afterAccess, around, prototypeOf } from "./hooks.js";
import type { Origin } from "./origins.js";
import { sourceOf, type Source, type View } from "./sources.js";
import { escaped, surfaceOf, type Marks } from "./surface.js";
import { ensure, WeakList } from "./weak.js";

type Context = CanvasRenderingContext2D;

/** One plain `drawImage`. It has a view if it drew a file, and can then be done again. */
export interface Stamp {
  box: Rect;
  view: View | undefined;
  matrix: DOMMatrix;
  args: number[];
  smoothing: Pick<Context, "imageSmoothingEnabled" | "imageSmoothingQuality">;
}

/** What is known of a canvas that has a 2D context. */
interface Drawing {
  ctx: Context;
  /** All that was drawn since it was blank, unless some of that was more than a stamp. */
  stamps: Stamp[] | undefined;
  /** How many states are saved, and how many were when a clip began. */
  depth: number;
  clipDepth: number;
  /** How far the old pixels have been painted over, while it has any. */
  cover?: Cover | undefined;
}

const mostStamps = 2048;
const drawings = new WeakMap<object, Drawing>();
const allDrawings = new WeakList<Drawing>();
let hasPatterns = false;
let repainting = false;
/** Until a page has been replaced, no pixels are old. */
let hasReplaced = false;

function drawingOf(ctx: Context): Drawing {
  return ensure(drawings, ctx.canvas, () => {
    const drawing = { ctx, stamps: [], depth: 0, clipDepth: Infinity };
    allDrawings.add(drawing);
    return drawing;
  });
}

/** Returns the stamps of a canvas, if they would give the same pixels on any other. */
export function collageOf(canvas: unknown): Stamp[] | undefined {
  const drawing = drawings.get(canvas as object);
  const { alpha = true, colorSpace = "srgb" } = (drawing?.ctx as Partial<Context> | undefined)?.getContextAttributes?.() ?? {};
  return alpha && colorSpace === "srgb" ? drawing?.stamps?.slice() : undefined;
}

/** Returns the stamps of a file, unless one of them shares pixels with another stamp. */
export function separateStamps(stamps: Stamp[], origin: Origin): Stamp[] | undefined {
  const own = stamps.filter(({ view }) => view?.origin === origin);
  const isSeparate = (stamp: Stamp) => !stamps.some((other) => other !== stamp && overlaps(other.box, stamp.box));
  return own.every((stamp) => stamp.view?.version === origin.version && isSeparate(stamp)) ? own : undefined;
}

/** Draws a stamp again with its file's replacement, on a canvas whose top left corner stands for `left`, `top`. */
export function restamp(ctx: Context, { box, view, matrix, args, smoothing }: Stamp, left = 0, top = 0): void {
  if (!view?.standIn) return;
  repainting = true;
  ctx.save();
  try {
    Object.assign(ctx, smoothing, { globalAlpha: 1, globalCompositeOperation: "source-over", shadowColor: "transparent" });
    if ("filter" in ctx) ctx.filter = "none";
    ctx.setTransform(1, 0, 0, 1, -left, -top);
    ctx.clearRect(box.x, box.y, box.width, box.height);
    ctx.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
    ctx.drawImage(view.standIn, ...(args as [number, number]));
  } finally {
    ctx.restore();
    repainting = false;
  }
}

/** Brings the collages that hold a page up to date. Any other canvas keeps its old marks until the game clears or covers it. */
export function repaintCanvases(origin: Origin): void {
  hasReplaced = true;
  for (const drawing of allDrawings.list()) {
    const { ctx, stamps, clipDepth } = drawing;
    const { marks } = surfaceOf(ctx.canvas);
    // What has been painted so far may be of the page that is old now.
    if (marks.has(origin)) drawing.cover?.restart();
    const own = stamps && marks.has(origin) && clipDepth === Infinity ? separateStamps(stamps, origin) : undefined;
    if (!own) {
      if (marks.has(origin)) drawing.cover = new Cover(ctx);
      continue;
    }
    for (const stamp of own) restamp(ctx, stamp);
    marks.set(origin, origin.version);
  }
}

export function watchCanvases(): void {
  for (const name of ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D"]) watchContexts(prototypeOf(name));
  for (const name of ["HTMLCanvasElement", "OffscreenCanvas"]) {
    for (const side of ["width", "height"]) afterAccess(prototypeOf(name), side, "set", noteReset);
  }
  after<OffscreenCanvas>(prototypeOf("OffscreenCanvas"), ["transferToImageBitmap"], (canvas) => {
    const drawing = drawings.get(canvas);
    if (drawing) drawing.stamps = [];
  });
  after<Element>(Element.prototype, ["setAttribute"], (element, [name]) => {
    if (element instanceof HTMLCanvasElement && (name === "width" || name === "height")) noteReset(element);
  });
}

function watchContexts(prototype: object | undefined): void {
  around<Context>(prototype, ["drawImage"], (ctx, [given, ...args], call) => {
    if (repainting) return call(given, ...args);
    const source = sourceOf(given);
    call(source.picture, ...args);
    if (hasReplaced) {
      // A back buffer is covered and shown within one frame.
      checkCover(drawings.get(given as object));
      noteCover(ctx, "drawImage", [source.picture, ...args]);
    }
    noteImage(ctx, source, args as number[]);
    return undefined;
  });
  around<Context>(prototype, ["createPattern"], (_, [given, ...args], call) => {
    const { picture, marks } = sourceOf(given);
    const pattern = call(picture, ...args) as CanvasPattern | null;
    if (pattern) surfaceOf(pattern).absorb(marks);
    hasPatterns ||= marks.size > 0;
    return pattern;
  });
  after<Context>(prototype, ["clearRect"], (ctx, args) => {
    if (repainting) return;
    if (covers(ctx, args)) noteBlank(ctx);
    else drawingOf(ctx).stamps = undefined;
    noteCover(ctx, "clearRect", args);
  });
  after<Context>(prototype, ["fillRect"], (ctx, args) => {
    if (surfaceOf(ctx.canvas).marks.size > 0 && covers(ctx, args) && fillsOpaquely(ctx)) noteBlank(ctx);
    noteCover(ctx, "fillRect", args);
    notePaint(ctx, "fillStyle");
  });
  after<Context>(prototype, ["fill"], (ctx, args) => {
    noteCover(ctx, "fill", args);
    notePaint(ctx, "fillStyle");
  });
  for (const method of pathMethods) {
    after<Context>(prototype, [method], (ctx, args) => {
      if (hasReplaced) drawings.get(ctx.canvas)?.cover?.trace(method, args);
    });
  }
  after<Context>(prototype, ["fillText", "putImageData", "drawFocusIfNeeded"], (ctx) => {
    notePaint(ctx, "fillStyle");
  });
  after<Context>(prototype, ["stroke", "strokeRect", "strokeText"], (ctx) => {
    notePaint(ctx, "strokeStyle");
  });
  after<Context>(prototype, ["getImageData"], ({ canvas }) => {
    escaped.absorb(surfaceOf(canvas).marks);
  });
  watchClips(prototype);
}

function watchClips(prototype: object | undefined): void {
  after<Context>(prototype, ["save"], (ctx) => drawingOf(ctx).depth++);
  after<Context>(prototype, ["restore"], (ctx) => {
    const drawing = drawingOf(ctx);
    drawing.depth = Math.max(drawing.depth - 1, 0);
    if (drawing.depth < drawing.clipDepth) drawing.clipDepth = Infinity;
  });
  after<Context>(prototype, ["clip"], (ctx) => {
    const drawing = drawingOf(ctx);
    drawing.clipDepth = Math.min(drawing.clipDepth, drawing.depth);
  });
  after<Context>(prototype, ["reset"], ({ canvas }) => {
    noteReset(canvas);
  });
}

function noteReset(canvas: Canvas): void {
  const drawing = drawings.get(canvas);
  if (!drawing) return;
  Object.assign(drawing, { depth: 0, clipDepth: Infinity });
  noteBlank(drawing.ctx);
}

function noteBlank(ctx: Context): void {
  surfaceOf(ctx.canvas).clear();
  Object.assign(drawingOf(ctx), { stamps: [], cover: undefined });
}

/** It must come before the marks of what is painted are absorbed, since old ones undo it. */
function noteCover(ctx: Context, method: string, args: unknown[]): void {
  const drawing = drawingOf(ctx);
  if (!drawing.cover || drawing.clipDepth !== Infinity) return;
  drawing.cover.paint(method, args);
  queueMicrotask(() => {
    checkCover(drawing);
  });
}

/** All that shows on a covered canvas was drawn from the newest pages. */
function checkCover(drawing: Drawing | undefined): void {
  if (!drawing?.cover?.check()) return;
  drawing.cover = undefined;
  const { marks } = surfaceOf(drawing.ctx.canvas);
  for (const origin of marks.keys()) marks.set(origin, origin.version);
}

function absorb(drawing: Drawing, marks: Marks): void {
  surfaceOf(drawing.ctx.canvas).absorb(marks);
  if (!hasReplaced) return;
  for (const [origin, version] of marks) {
    if (version < origin.version) (drawing.cover ??= new Cover(drawing.ctx)).restart();
  }
}

function notePaint(ctx: Context, style: "fillStyle" | "strokeStyle"): void {
  drawingOf(ctx).stamps = undefined;
  const paint = hasPatterns && ctx[style];
  if (paint instanceof CanvasPattern) absorb(drawingOf(ctx), surfaceOf(paint).marks);
}

function noteImage(ctx: Context, { picture, marks, view }: Source, args: number[]): void {
  const drawing = drawingOf(ctx);
  absorb(drawing, marks);
  if (!drawing.stamps) return;
  const canRepeat = view !== undefined || marks.size === 0;
  if (!canRepeat || drawing.stamps.length >= mostStamps || !isPlain(drawing)) {
    drawing.stamps = undefined;
    return;
  }
  const matrix = ctx.getTransform();
  const { imageSmoothingEnabled, imageSmoothingQuality } = ctx;
  const box = touched(bounds(matrix, destination(picture, args)));
  drawing.stamps.push({ box, view, matrix, args, smoothing: { imageSmoothingEnabled, imageSmoothingQuality } });
}

function destination(picture: unknown, args: number[]): Rect {
  const [x = 0, y = 0, width, height] = (args.length === 8 ? args.slice(4) : args).map(Number);
  return width === undefined || height === undefined ? { x, y, ...sizeOf(picture) } : { x, y, width, height };
}

/** Returns the size at which a picture is drawn or uploaded. One of an unknown kind may cover anything. */
export function sizeOf(picture: unknown): Size {
  if (picture instanceof HTMLImageElement) return { width: picture.naturalWidth, height: picture.naturalHeight };
  const { width, height } = picture as Partial<Size>;
  const isKnown = typeof width === "number" && typeof height === "number" && !(picture instanceof HTMLVideoElement);
  return isKnown ? { width, height } : { width: 2 ** 30, height: 2 ** 30 };
}

/** Reports whether a context draws things as they are. */
function isPlain({ ctx, clipDepth }: Drawing): boolean {
  const hasShadow = ctx.shadowBlur !== 0 || ctx.shadowOffsetX !== 0 || ctx.shadowOffsetY !== 0;
  const hasFilter = "filter" in ctx && ctx.filter !== "none";
  return clipDepth === Infinity && ctx.globalAlpha === 1 && ctx.globalCompositeOperation === "source-over" && !hasShadow && !hasFilter;
}

/** Reports whether a rectangle is sure to reach every pixel. */
function covers(ctx: Context, args: unknown[]): boolean {
  const [x = 0, y = 0, width = 0, height = 0] = args.map(Number);
  const matrix = ctx.getTransform();
  const isUpright = matrix.b === 0 && matrix.c === 0;
  const whole = { x: 0, y: 0, width: ctx.canvas.width, height: ctx.canvas.height };
  return isUpright && drawingOf(ctx).clipDepth === Infinity && contains(touched(bounds(matrix, { x, y, width, height })), whole);
}

/** A context gives a colour as #rrggbb only if it is opaque. */
function fillsOpaquely(ctx: Context): boolean {
  const { fillStyle } = ctx;
  return typeof fillStyle === "string" && fillStyle.startsWith("#") && isPlain(drawingOf(ctx));
}

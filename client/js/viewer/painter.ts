import type { Frame, Picture, Rect, Size } from "../src/index.js";
import { overlap, type Board } from "./board.js";
import type { Camera } from "./camera.js";
import type { Store } from "./store.js";
import { size } from "./wording.js";

const colourNames = ["canvas", "muted", "check-a", "check-b", "edge", "outline", "veil", "accent", "changed", "added", "text"] as const;
type Colours = Record<(typeof colourNames)[number], string>;

/** Returns the style sheet's colours, for a canvas. */
export function themeColours(): Colours {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(colourNames.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Colours;
}

/** Draws a line of `weight` pixels just outside a rectangle, so that it covers none of the sprite. */
export function frameRect(ctx: CanvasRenderingContext2D, { x, y, width, height }: Rect, weight: number, gap = 0): void {
  const out = gap + weight / 2;
  ctx.lineWidth = weight;
  ctx.strokeRect(x - out, y - out, width + 2 * out, height + 2 * out);
}

export interface Scene {
  board: Board;
  camera: Camera;
  hovered: Frame | undefined;
  /** How far the ripple around changed frames has spread, from 0 to 1. */
  ripple: number;
}

// Smaller than this on the screen, a frame would be all outline. A reduced page hides its padding too.
const smallestOutlined = { enlarged: 10, reduced: 20 };
// Smaller than this, the selection is hard to find without lines that lead to it.
const smallestUnaided = 28;
const mostRipples = 64;
const gridZoom = 16;

/** Draws the pages and what is marked on them. Only what is in sight costs anything. */
export class Painter {
  readonly #store: Store;
  #colours = themeColours();
  readonly #checks = document.createElement("canvas");
  #layer: CanvasRenderingContext2D | null = null;
  #reductions = new WeakMap<Picture, HTMLCanvasElement>();

  constructor(store: Store) {
    this.#store = store;
    // A patch changes a page's pixels in place.
    store.watch(["art"], () => {
      this.#reductions = new WeakMap();
    });
  }

  /** Takes up the theme, the backdrop and the screen's density. */
  restyle(): void {
    this.#colours = themeColours();
    const side = Math.round(8 * devicePixelRatio);
    this.#checks.width = this.#checks.height = 2 * side;
    const ctx = this.#checks.getContext("2d");
    if (!ctx) return;
    ctx.fillStyle = this.#colours["check-a"];
    ctx.fillRect(0, 0, 2 * side, 2 * side);
    ctx.fillStyle = this.#colours["check-b"];
    for (const at of [0, side]) ctx.fillRect(at, at, side, side);
  }

  paint(ctx: CanvasRenderingContext2D, { board, camera, hovered, ripple }: Scene): void {
    const store = this.#store;
    const colours = this.#colours;
    const view = { x: 0, y: 0, ...camera.view };
    const hair = Math.max(Math.round(devicePixelRatio), 1);
    const place = (frame: Frame) => camera.toCanvas(board.rect(frame));
    const inSight = (frames: readonly Frame[]) => frames.map(place).filter((rect) => overlap(rect, view));

    const pages = board.pages.map((page) => camera.toCanvas(page));
    for (const [i, rect] of pages.entries()) if (overlap(rect, view)) this.#page(ctx, i, rect, camera);

    const listed = inSight(store.frames);
    if (store.filtered) this.#veil(ctx, pages, listed);
    if (store.settings.outlines) {
      ctx.strokeStyle = colours.outline;
      const smallest = smallestOutlined[camera.zoom < 1 ? "reduced" : "enlarged"] * hair;
      for (const rect of listed) if (Math.max(rect.width, rect.height) >= smallest) frameRect(ctx, rect, 1);
    }
    if (hovered) {
      ctx.strokeStyle = colours.text;
      frameRect(ctx, place(hovered), hair);
    }

    const marks = store.change()?.marks ?? new Map<string, never>();
    for (const [key, mark] of marks) {
      const frame = store.atlas.frame(key);
      const rect = frame && place(frame);
      if (!rect || !overlap(rect, view)) continue;
      ctx.strokeStyle = colours[mark];
      frameRect(ctx, rect, 2 * hair, key === store.key ? 3 * hair : 0);
      if (ripple >= 1 || marks.size > mostRipples) continue;
      ctx.globalAlpha = 1 - ripple;
      frameRect(ctx, rect, 3 * hair, (3 + 28 * Math.sqrt(ripple)) * hair);
      ctx.globalAlpha = 1;
    }
    if (store.selected) this.#selection(ctx, place(store.selected), hair);
  }

  #selection(ctx: CanvasRenderingContext2D, rect: Rect, hair: number): void {
    const { canvas: halo, accent } = this.#colours;
    if (Math.max(rect.width, rect.height) < smallestUnaided * hair) {
      const [x, y, gap] = [Math.floor(rect.x + rect.width / 2), Math.floor(rect.y + rect.height / 2), 8 * hair];
      for (const [colour, weight] of [[halo, 3 * hair], [accent, hair]] as const) {
        const half = Math.floor(weight / 2);
        ctx.fillStyle = colour;
        for (const left of [rect.x - 4 * gap, rect.x + rect.width + gap]) ctx.fillRect(left, y - half, 3 * gap, weight);
        for (const top of [rect.y - 4 * gap, rect.y + rect.height + gap]) ctx.fillRect(x - half, top, weight, 3 * gap);
      }
    }
    ctx.strokeStyle = halo;
    frameRect(ctx, rect, 3 * hair);
    ctx.strokeStyle = accent;
    frameRect(ctx, rect, 2 * hair);
  }

  #page(ctx: CanvasRenderingContext2D, index: number, rect: Rect, { zoom, view }: Camera): void {
    const { atlas } = this.#store;
    const [page, picture] = [atlas.manifest.pages[index], atlas.pages[index]];
    if (!page || !picture) return;

    const checks = ctx.createPattern(this.#checks, "repeat");
    checks?.setTransform(new DOMMatrix().translate(rect.x, rect.y));
    ctx.fillStyle = checks ?? this.#colours["check-a"];
    ctx.fillRect(rect.x, rect.y, rect.width, rect.height);
    ctx.strokeStyle = this.#colours.edge;
    frameRect(ctx, rect, 1);

    ctx.imageSmoothingEnabled = zoom < 1;
    ctx.imageSmoothingQuality = "medium";
    if (zoom < 1) {
      ctx.drawImage(this.#reduce(picture, rect, view), rect.x, rect.y, rect.width, rect.height);
    } else {
      // Browsers place pixels inexactly in a picture enlarged far beyond the screen, so it is cut first.
      const [left, top] = [Math.max(Math.floor(-rect.x / zoom), 0), Math.max(Math.floor(-rect.y / zoom), 0)];
      const width = Math.min(Math.ceil(view.width / zoom) + 1, page.width - left);
      const height = Math.min(Math.ceil(view.height / zoom) + 1, page.height - top);
      const [x, y] = [rect.x + left * zoom, rect.y + top * zoom];
      ctx.drawImage(picture, left, top, width, height, x, y, width * zoom, height * zoom);
      if (zoom >= gridZoom * devicePixelRatio && this.#store.settings.outlines) {
        ctx.fillStyle = "#80808030";
        for (let i = 1; i < width; i++) ctx.fillRect(x + i * zoom, y, 1, height * zoom);
        for (let i = 1; i < height; i++) ctx.fillRect(x, y + i * zoom, width * zoom, 1);
      }
    }

    ctx.font = `${String(12 * devicePixelRatio)}px system-ui, sans-serif`;
    ctx.fillStyle = this.#colours.muted;
    const room = atlas.pages.length === 1 ? Infinity : rect.width;
    const image = page.maps?.[this.#store.variant.map ?? ""] ?? page.image;
    const label = [`${image}   ${size(page)}`, image].find((text) => ctx.measureText(text).width <= room);
    if (label) ctx.fillText(label, rect.x, rect.y - 9 * devicePixelRatio);
  }

  /** Returns a page at `size`, so that panning does not filter it again, unless the copy would dwarf the view. */
  #reduce(picture: Picture, { width, height }: Size, view: Size): CanvasImageSource {
    if (width * height > 2 * view.width * view.height) return picture;
    const copy = this.#reductions.get(picture) ?? Object.assign(document.createElement("canvas"), { width: 0 });
    if (copy.width === width && copy.height === height) return copy;
    const ctx = Object.assign(copy, { width, height }).getContext("2d");
    if (!ctx) return picture;
    ctx.imageSmoothingQuality = "medium";
    ctx.drawImage(picture, 0, 0, width, height);
    this.#reductions.set(picture, copy);
    return copy;
  }

  /** Dims the pages, except over `spared`. */
  #veil(ctx: CanvasRenderingContext2D, pages: Rect[], spared: Rect[]): void {
    const layer = (this.#layer ??= document.createElement("canvas").getContext("2d"));
    if (!layer) return;
    const { width, height } = ctx.canvas;
    if (layer.canvas.width !== width || layer.canvas.height !== height) Object.assign(layer.canvas, { width, height });
    layer.clearRect(0, 0, width, height);
    layer.fillStyle = this.#colours.veil;
    for (const rect of pages) layer.fillRect(rect.x, rect.y, rect.width, rect.height);
    for (const rect of spared) layer.clearRect(rect.x, rect.y, rect.width, rect.height);
    ctx.drawImage(layer.canvas, 0, 0);
  }
}

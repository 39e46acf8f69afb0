// What the game draws from: images and bitmaps of files, and what stands in for them once a page has changed.
import { wallTime } from "../clock.js";
import { after, afterNew, around, prototypeOf } from "./hooks.js";
import { absolute, decodeBlob, noteLoad, noteUnwatched, originAt, type Origin } from "./origins.js";
import { escaped, shareSurface, surfaceOf, unmarked, type Marks } from "./surface.js";
import { ensure, WeakList } from "./weak.js";

/** One way of decoding a file. It lives for as long as anything that was made with it can be repainted. */
export class View {
  readonly origin: Origin;
  /** The replacement of the file, decoded in the same way. */
  standIn: HTMLImageElement | ImageBitmap | undefined;
  /** Says which version of the file the game's own picture, or the stand-in, shows. */
  marks: Marks;
  /** The arguments of each `createImageBitmap` on the way, after the source. */
  readonly #steps: unknown[][];
  readonly #start: "image" | "blob";

  constructor(origin: Origin, start: "image" | "blob", version: number, steps: unknown[][] = []) {
    this.origin = origin;
    this.marks = new Map([[origin, version]]);
    this.#start = start;
    this.#steps = steps;
    ensure(viewsByOrigin, origin, () => new WeakList<View>()).add(this);
  }

  get version(): number {
    return this.marks.get(this.origin) ?? 0;
  }

  /** Returns the view of a bitmap that is made from this one. */
  derive(args: unknown[]): View {
    return new View(this.origin, this.#start, this.version, [...this.#steps, copied(args)]);
  }

  async decode(file: Blob): Promise<HTMLImageElement | ImageBitmap> {
    let picture: Blob | HTMLImageElement | ImageBitmap = this.#start === "image" ? await decodeImage(file) : file;
    for (const args of this.#steps) picture = await createImageBitmap(picture, ...(args as []));
    return picture as HTMLImageElement | ImageBitmap;
  }
}

/** What to draw in place of a source, and where its pixels come from. */
export interface Source {
  picture: unknown;
  marks: Marks;
  view?: View;
}

const viewsByOrigin = new WeakMap<Origin, WeakList<View>>();
const imageViews = new WeakMap<Origin, View>();
/** Has every bitmap that was seen to be made, with or without a view. */
const bitmapViews = new WeakMap<ImageBitmap, View | undefined>();
/** A game may draw an image thousands of times in a frame. */
const lastDrawn = new WeakMap<HTMLImageElement, { url: string; view: View | undefined }>();

export function sourceOf(picture: unknown): Source {
  const view = viewOf(picture);
  if (view) return { picture: view.standIn ?? picture, marks: view.marks, view };
  if (picture instanceof SVGImageElement) noteUntraced(absolute(picture.href.baseVal));
  return { picture, marks: typeof picture === "object" && picture !== null ? surfaceOf(picture).marks : unmarked };
}

/** Returns the marks of a picture that is used as it is, and not through its stand-in. */
function ownMarksOf(picture: unknown): Marks {
  const { marks, view } = sourceOf(picture);
  return view?.standIn ? new Map([[view.origin, 0]]) : marks;
}

function viewOf(picture: unknown): View | undefined {
  // It was cloned, or came in a message, so it may show anything.
  if (picture instanceof ImageBitmap && !bitmapViews.has(picture)) noteUnwatched();
  // A closed bitmap, and an image that has not loaded, must fail as they would have.
  if (picture instanceof ImageBitmap) return picture.width > 0 ? bitmapViews.get(picture) : undefined;
  if (!(picture instanceof HTMLImageElement) || picture.naturalWidth === 0) return undefined;
  const url = picture.currentSrc;
  const known = lastDrawn.get(picture);
  if (known?.url === url) return known.view;
  const origin = originAt(url);
  // The timeline has not told of it yet, and of an image from a browser's memory it may never.
  if (origin?.last === 0) setTimeout(noteIfUnlisted, 1000, origin);
  const view = origin && imageViewOf(origin);
  lastDrawn.set(picture, { url, view });
  return view;
}

function noteIfUnlisted(origin: Origin): void {
  if (origin.last === 0) noteLoad(origin.url, wallTime(0), wallTime(0));
}

function noteUntraced(url: string): void {
  const origin = originAt(url);
  if (origin) origin.untraced = true;
}

/** All images of one file share a view, so one that is first drawn after a save has a stand-in too. */
function imageViewOf(origin: Origin): View {
  return ensure(imageViews, origin, () => new View(origin, "image", 0));
}

/** Decodes a page's replacement for every view. The returned function puts it in place, all at once. */
export async function prepareReplacement(origin: Origin, file: Blob): Promise<() => void> {
  imageViewOf(origin);
  const decoded = new Map<View, HTMLImageElement | ImageBitmap>();
  const views = () => viewsByOrigin.get(origin)?.list() ?? [];
  await Promise.all(views().map(async (view) => decoded.set(view, await view.decode(file))));
  return () => {
    origin.replacement = file;
    origin.version++;
    // A view that was made meanwhile stays at its version, and its marks tell if that matters.
    for (const [view, standIn] of decoded) {
      if (view.standIn instanceof ImageBitmap) view.standIn.close();
      Object.assign(view, { standIn, marks: new Map([[origin, origin.version]]) });
    }
  };
}

async function decodeImage(file: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  // A hidden tab decodes nothing, but it does load.
  const loaded = new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  image.src = URL.createObjectURL(file);
  await loaded.finally(() => {
    URL.revokeObjectURL(image.src);
  });
  return image;
}

/** Engines reuse their objects of options. */
function copied(args: unknown[]): unknown[] {
  return args.map((arg) => (typeof arg === "object" ? { ...arg } : arg));
}

export function watchSources(): void {
  around(globalThis, ["createImageBitmap"], (_, [given, ...args], call) => {
    const source = given instanceof Blob ? sourceOfBlob(given) : sourceOf(given);
    const view = source.view?.derive(args);
    const marks = new Map(source.marks);
    return (call(source.picture, ...args) as Promise<ImageBitmap>).then((bitmap) => {
      bitmapViews.set(bitmap, view);
      if (!view) surfaceOf(bitmap).absorb(marks);
      return bitmap;
    });
  });
  after<HTMLCanvasElement>(HTMLCanvasElement.prototype, ["transferControlToOffscreen"], (canvas, _, offscreen) => {
    shareSurface(canvas, offscreen as OffscreenCanvas);
  });
  after<OffscreenCanvas>(prototypeOf("OffscreenCanvas"), ["transferToImageBitmap"], (canvas, _, bitmap) => {
    bitmapViews.set(bitmap as ImageBitmap, undefined);
    surfaceOf(bitmap as ImageBitmap).absorb(surfaceOf(canvas).marks);
    surfaceOf(canvas).clear();
  });
  const presenter = prototypeOf("ImageBitmapRenderingContext");
  around<ImageBitmapRenderingContext>(presenter, ["transferFromImageBitmap"], ({ canvas }, args, call) => {
    const marks = ownMarksOf(args[0]);
    call(...args);
    surfaceOf(canvas).clear();
    surfaceOf(canvas).absorb(marks);
  });
  watchEscapes();
}

function sourceOfBlob(blob: Blob): Source {
  const origin = decodeBlob(blob);
  if (!origin) return { picture: blob, marks: unmarked };
  const view = new View(origin, "blob", origin.version);
  return { picture: origin.replacement ?? blob, marks: view.marks, view };
}

function watchEscapes(): void {
  const escape = (picture: unknown) => {
    escaped.absorb(ownMarksOf(picture));
  };
  for (const name of ["HTMLCanvasElement", "OffscreenCanvas"]) {
    after(prototypeOf(name), ["toDataURL", "toBlob", "convertToBlob", "captureStream"], escape);
  }
  afterNew("VideoFrame", ([picture]) => {
    escape(picture);
  });
}

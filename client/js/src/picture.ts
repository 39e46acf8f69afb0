import { checkManifest, type Manifest, type Size } from "./manifest.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** The pixels of a page: a source for `drawImage` and `texImage2D`. */
export type Picture = ImageBitmap | Canvas;

/**
 * How a file's colours become a picture's. "straight" is what browsers do with any image. The
 * other two are for files that hold premultiplied colours: "restore" makes them look right on a
 * 2D canvas, and "raw" hands their bytes to the GPU untouched.
 */
export type Decoding = "straight" | "restore" | "raw";

/** Names a URL in a message without its query, which may hold a token. */
export function shown(url: URL): string {
  return url.href.replace(/[?#].*/, "");
}

export async function request(url: URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error(`${shown(url)}: no answer; check that its server runs and allows this origin`, { cause });
  });
  if (!response.ok) throw new Error(`${shown(url)}: HTTP ${String(response.status)}; check the address`);
  return response;
}

export async function fetchManifest(url: URL, init?: RequestInit): Promise<Manifest> {
  const response = await request(url, init);
  const json: unknown = await response.json().catch((cause: unknown) => {
    throw new Error(`${shown(url)}: not JSON; check the address and run packrat build`, { cause });
  });
  return checkManifest(json, shown(url));
}

export async function fetchPicture(url: URL, decoding: Decoding, init?: RequestInit): Promise<Picture> {
  return decodePicture(await (await request(url, init)).blob(), url, decoding);
}

/** `url` is where the file came from, for messages. */
export async function decodePicture(blob: Blob, url: URL, decoding: Decoding): Promise<Picture> {
  const premultiplyAlpha = decoding === "raw" ? "none" : "premultiply";
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha }).catch((cause: unknown) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return decoding === "restore" ? restore(bitmap) : bitmap;
}

function restore(bitmap: ImageBitmap): Canvas {
  const canvas = toCanvas(bitmap);
  const image = context(canvas).getImageData(0, 0, canvas.width, canvas.height);
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    const alpha = data[i + 3] ?? 0;
    if (alpha === 0 || alpha === 255) continue;
    for (let c = i; c < i + 3; c++) data[c] = ((data[c] ?? 0) * 255) / alpha;
  }
  context(canvas).putImageData(image, 0, 0);
  return canvas;
}

export function createCanvas({ width, height }: Size): Canvas {
  if (typeof document === "undefined") return new OffscreenCanvas(width, height);
  return Object.assign(document.createElement("canvas"), { width, height });
}

export function context(canvas: Canvas): CanvasRenderingContext2D {
  const ctx = (canvas as HTMLCanvasElement).getContext("2d");
  if (!ctx) throw new Error("the browser has no memory for another canvas; lower the atlas's max_size");
  return ctx;
}

/** Returns a canvas with the pixels of `picture`, which must not be used afterwards. */
export function toCanvas(picture: Picture): Canvas {
  if ("getContext" in picture) return picture;
  const canvas = createCanvas(picture);
  context(canvas).drawImage(picture, 0, 0);
  picture.close();
  return canvas;
}

/** Gives a picture's memory back now: the garbage collector does not feel its weight. */
export function free(picture: Picture): void {
  if ("close" in picture) picture.close();
  else picture.width = picture.height = 0;
}

/** Waits for every picture. If one fails, frees the others and throws. */
export async function allPictures(loads: Promise<Picture>[]): Promise<Picture[]> {
  const results = await Promise.allSettled(loads);
  const pictures = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const failure = results.find((result) => result.status === "rejected");
  if (!failure) return pictures;
  pictures.forEach(free);
  throw failure.reason;
}

/** Frees what an engine held as a page's pixels, unless it is an element that the browser manages. */
export function freeResource(resource: unknown): void {
  const owned = ["ImageBitmap", "HTMLCanvasElement", "OffscreenCanvas"].some(
    (kind) => Object.prototype.toString.call(resource) === `[object ${kind}]`,
  );
  if (owned) free(resource as Picture);
}

/** Returns one transparent pixel, for the frames that an atlas no longer has. */
export function blankPicture(): Canvas {
  const canvas = createCanvas({ width: 1, height: 1 });
  context(canvas); // WebGPU refuses a canvas that has no context
  return canvas;
}

import { type Manifest, type Size } from "./manifest.js";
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
export declare function shown(url: URL): string;
export declare function request(url: URL, init?: RequestInit): Promise<Response>;
export declare function fetchManifest(url: URL, init?: RequestInit): Promise<Manifest>;
export declare function fetchPicture(url: URL, decoding: Decoding, init?: RequestInit): Promise<Picture>;
/** `url` is where the file came from, for messages. */
export declare function decodePicture(blob: Blob, url: URL, decoding: Decoding): Promise<Picture>;
export declare function createCanvas({ width, height }: Size): Canvas;
export declare function context(canvas: Canvas): CanvasRenderingContext2D;
/** Returns a canvas with the pixels of `picture`, which must not be used afterwards. */
export declare function toCanvas(picture: Picture): Canvas;
/** Gives a picture's memory back now: the garbage collector does not feel its weight. */
export declare function free(picture: Picture): void;
/** Waits for every picture. If one fails, frees the others and throws. */
export declare function allPictures(loads: Promise<Picture>[]): Promise<Picture[]>;
/** Frees what an engine held as a page's pixels, unless it is an element that the browser manages. */
export declare function freeResource(resource: unknown): void;
/** Returns one transparent pixel, for the frames that an atlas no longer has. */
export declare function blankPicture(): Canvas;

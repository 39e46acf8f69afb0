// What WebGL and WebGPU have in common: the uploads into a texture, and doing them again.
import type { Rect, Size } from "../manifest.js";
import { context, createCanvas, free, type Canvas } from "../picture.js";
import { clipped, contains, overlaps } from "./boxes.js";
import { collageOf, restamp, separateStamps, type Stamp } from "./canvas.js";
import type { Origin } from "./origins.js";
import type { Source, View } from "./sources.js";
import { Surface, type Marks } from "./surface.js";
import { WeakList } from "./weak.js";

/** How to do an upload again, with everything but the picture as it was. */
export interface Repeat {
  /** That of the picture that was uploaded. */
  size: Size;
  whole(picture: HTMLImageElement | ImageBitmap): void;
  /** Uploads what lay at `box` in a canvas. Absent if not all of the canvas was uploaded. */
  part?: ((picture: Canvas, box: Rect) => void) | undefined;
}

interface Upload {
  box: Rect;
  marks: Map<Origin, number>;
  view: View | undefined;
  stamps: Stamp[] | undefined;
  repeat: Repeat | undefined;
}

const mostUploads = 2048;
const textures = new WeakList<Texture>();

export class Texture extends Surface {
  /** Those since the first that had marks, in order, unless pixels have also come in some other way. */
  #uploads: Upload[] | undefined = [];

  override clear(): void {
    super.clear();
    this.#uploads = [];
  }

  /** Notes pixels that came in a way that cannot be repeated, as by being drawn. */
  override absorb(marks: Marks): void {
    if (marks.size > 0 || this.marks.size > 0) this.#uploads = undefined;
    super.absorb(marks);
  }

  /** Notes that `box` was replaced, by a picture or by bytes. `repeat` is asked only if the picture has marks. */
  upload(box: Rect, source: Source | undefined, repeat?: () => Repeat): void {
    const marks = new Map(source?.marks);
    if (marks.size === 0 && this.marks.size === 0) return;
    if (!this.#uploads || this.#uploads.length >= mostUploads) {
      this.absorb(marks);
      return;
    }
    const isMarked = source !== undefined && marks.size > 0;
    const stamps = isMarked ? collageOf(source.picture) : undefined;
    const upload = { box, marks, view: source?.view, stamps, repeat: isMarked ? repeat?.() : undefined };
    this.#uploads = [...this.#uploads.filter((earlier) => !contains(box, earlier.box)), upload];
    this.#gatherMarks();
    textures.add(this);
  }

  /** Does the uploads of a page again. Those that cannot be done exactly keep their old marks. */
  repaint(origin: Origin): void {
    const uploads = this.#uploads;
    if (!uploads || !this.marks.has(origin)) return;
    for (const [i, upload] of uploads.entries()) {
      if (!upload.marks.has(origin) || uploads.slice(i + 1).some(({ box }) => overlaps(box, upload.box))) continue;
      if (redo(upload, origin)) upload.marks.set(origin, origin.version);
    }
    this.#gatherMarks();
  }

  #gatherMarks(): void {
    super.clear();
    for (const { marks } of this.#uploads ?? []) super.absorb(marks);
  }
}

export function repaintTextures(origin: Origin): void {
  for (const texture of textures.list()) texture.repaint(origin);
}

function redo({ view, stamps, repeat }: Upload, origin: Origin): boolean {
  if (view?.standIn && repeat && view.version === origin.version) {
    repeat.whole(view.standIn);
    return true;
  }
  const own = stamps && separateStamps(stamps, origin);
  if (!own || !repeat?.part) return false;
  // The game may have used its canvas for something else since.
  for (const stamp of own) {
    const box = clipped(stamp.box, repeat.size);
    if (box.width <= 0 || box.height <= 0) continue;
    const canvas = createCanvas(box);
    restamp(context(canvas), stamp, box.x, box.y);
    repeat.part(canvas, box);
    free(canvas);
  }
  return true;
}

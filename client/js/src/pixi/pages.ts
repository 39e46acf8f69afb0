import type { Renderer, TextureSource, TextureSourceOptions } from "pixi.js";
import type { PageChange, PatchPicture } from "../live/target.js";
import { uploadPatches } from "../live/upload.js";
import type { Sampling } from "../manifest.js";
import { blankPicture, freeResource, type Decoding, type Picture } from "../picture.js";
import { samplingOptions } from "./sampling.js";

/** The texture sources of one atlas: those it was loaded with, and those of pages added since. */
export class Pages {
  readonly #first: TextureSource;
  readonly #sources: TextureSource[];
  readonly #compressed: boolean;
  #used: number;
  /** Whether the sources hold our pictures rather than the loader's. */
  #taken = false;
  #blank: TextureSource | undefined;

  constructor(first: TextureSource, sources: TextureSource[]) {
    this.#first = first;
    this.#sources = sources;
    this.#compressed = first.uploadMethodId === "compressed";
    this.#used = sources.length;
    for (const source of sources) {
      source.once("destroy", () => {
        if (this.#taken) freeResource(source.resource);
      });
    }
  }

  at(page: number): TextureSource {
    return this.#sources[page] ?? this.blank;
  }

  get blank(): TextureSource {
    return (this.#blank ??= this.#create(blankPicture()));
  }

  apply(pages: readonly PageChange[], resolution: number, renderer: Renderer | null): void {
    pages.forEach(({ picture, replaced, patches }, i) => {
      const source = (this.#sources[i] ??= this.#create(picture));
      source.resolution = resolution;
      if (replaced) replacePicture(source, picture);
      else if (patches.length > 0 && !(renderer && patch(renderer, source, patches))) source.update();
    });
    // Assets owns the sources it loaded, so one whose page is gone is emptied, not destroyed.
    for (const source of this.#sources.slice(pages.length, this.#used)) replacePicture(source, blankPicture());
    this.#used = pages.length;
    this.#taken = true;
  }

  sample(sampling: Sampling): void {
    const { autoGenerateMipmaps, ...style } = samplingOptions(sampling);
    for (const source of this.#sources) {
      if (Object.keys(style).length > 0) Object.assign(source.style, style).update();
      if (!autoGenerateMipmaps) continue;
      source.autoGenerateMipmaps = true;
      source.unload();
    }
  }

  #create(resource: Picture): TextureSource {
    const first = this.#first;
    // A CompressedSource takes no picture, but the class that it extends does.
    const Source = (this.#compressed ? Object.getPrototypeOf(first.constructor) : first.constructor) as new (options: TextureSourceOptions) => TextureSource;
    const { alphaMode, autoGenerateMipmaps, format, style } = first;
    const { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy } = style;
    const sampling = { addressModeU, addressModeV, magFilter, minFilter, mipmapFilter, maxAnisotropy };
    const source = new Source({ resource, alphaMode, autoGenerateMipmaps, format });
    source.uploadMethodId = "image";
    Object.assign(source.style, sampling).update();
    first.once("destroy", () => {
      freeResource(source.resource);
      source.destroy();
    });
    return source;
  }
}

/** Returns how a picture must be decoded to stand in for what `source` was loaded with. */
export function decodingOf(source: TextureSource): Decoding {
  return source.alphaMode === "premultiply-alpha-on-upload" ? "straight" : "raw";
}

export function replacePicture(source: TextureSource, picture: Picture): void {
  const old: unknown = source.resource;
  if (old === picture) return;
  if (source.uploadMethodId === "compressed") {
    source.unload();
    const autoGenerateMipmaps = source.mipLevelCount > 1;
    Object.assign(source, { uploadMethodId: "image", format: "bgra8unorm", mipLevelCount: 1, autoGenerateMipmaps });
  }
  // A texture's mipmap count is worked out only when it is created.
  if (source.pixelWidth !== picture.width || source.pixelHeight !== picture.height) source.unload();
  source.resource = picture;
  source.update();
  freeResource(old);
}

/** Uploads only the patched rectangles, and reports whether that was possible. */
function patch(renderer: Renderer, source: TextureSource, patches: readonly PatchPicture[]): boolean {
  // Each renderer that holds a copy listens for updates; this reaches only the one.
  const copies = source._gpuData as Record<number, unknown> | undefined;
  if (source.listenerCount("update") !== 1 || (copies && !copies[renderer.uid])) return false;

  if ("gl" in renderer) {
    const { gl, texture: system } = renderer;
    const { texture } = system.getGlSource(source);
    const mipmaps = source.autoGenerateMipmaps && source.mipLevelCount > 1;
    uploadPatches(gl, { texture, height: source.pixelHeight, flipY: false, premultiplied: true, mipmaps }, patches);
    return true;
  }
  if ("gpu" in renderer) {
    const { gpu, texture: system } = renderer;
    const texture = system.getGpuSource(source);
    for (const { x, y, picture } of patches) {
      const target = { texture, origin: { x, y }, premultipliedAlpha: true };
      gpu.device.queue.copyExternalImageToTexture({ source: picture }, target, [picture.width, picture.height]);
    }
    source.updateMipmaps();
    return true;
  }
  return false;
}

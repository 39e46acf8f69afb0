import type { PageChange } from "../live/target.js";
import { uploadPatches } from "../live/upload.js";
import { freeResource, type Picture } from "../picture.js";
import type { Game, Source, Texture } from "./engine.js";

/** Returns a source for `texture` that is filtered like `model`. */
export function createSource(texture: Texture, model: Source, picture: Picture): Source {
  const source = new (model.constructor as new (texture: Texture, picture: Picture) => Source)(texture, picture);
  if (source.scaleMode !== model.scaleMode) source.setFilter(model.scaleMode);
  return source;
}

export function destroySource(source: Source): void {
  const { image } = source;
  source.destroy();
  freeResource(image);
}

/** Brings `sources`, a texture's pages or its normal maps, up to date. The first always stays. */
export function applyPages(game: Game, texture: Texture, sources: Source[], pages: readonly PageChange[]): void {
  const [first] = sources;
  if (!first || pages.length === 0) return;
  const gl = game.renderer?.gl;
  pages.forEach(({ picture, replaced, patches }, i) => {
    const source = sources[i];
    if (!source) sources[i] = createSource(texture, first, picture);
    else if (replaced) replace(gl, source, picture);
    else if (gl && source.glTexture && patches.length > 0) {
      const { webGLTexture, flipY, pma, minFilter } = source.glTexture;
      const mipmaps = minFilter !== gl.NEAREST && minFilter !== gl.LINEAR;
      uploadPatches(gl, { texture: webGLTexture, height: source.height, flipY, premultiplied: pma, mipmaps }, patches);
    }
  });
  sources.splice(pages.length).forEach(destroySource);
}

// Phaser 4's updateSource swaps the two filters, and Phaser 3 has no such call.
function replace(gl: WebGLRenderingContext | null | undefined, source: Source, picture: Picture): void {
  const { width, height } = picture;
  const { image: old, glTexture } = source;
  const isPowerOf2 = (width & (width - 1)) === 0 && (height & (height - 1)) === 0;
  Object.assign(source, { source: picture, image: picture, width, height, isPowerOf2, compressionAlgorithm: null });
  if (gl && glTexture) {
    const { flipY, wrapS, wrapT, minFilter, magFilter, format } = glTexture;
    // WebGL 1 draws black from a texture of any other size that repeats or has mipmaps.
    const sampling = isPowerOf2 ? [wrapS, wrapT, minFilter] : [gl.CLAMP_TO_EDGE, gl.CLAMP_TO_EDGE, magFilter];
    glTexture.update(picture, width, height, flipY, ...sampling, magFilter, format);
  }
  freeResource(old);
}

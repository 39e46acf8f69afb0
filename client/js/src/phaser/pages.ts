import type { PageChange, PatchPicture } from "../live/target.js";
import { uploadPatches } from "../live/upload.js";
import { freeResource, type Picture } from "../picture.js";
import type { Game, Source, Texture, TextureFrame } from "./engine.js";
import { glTextureOf, usesMipmaps } from "./gl.js";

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

/** Puts a frame on a page. In older versions a frame has its own copy of the page's texture. */
export function moveFrame(frame: TextureFrame, source: Source, sourceIndex: number): void {
  Object.assign(frame, { source, sourceIndex }, Object.hasOwn(frame, "glTexture") && { glTexture: source.glTexture });
}

/** Brings `sources`, a texture's pages or its normal maps, up to date. The first always stays. */
export function applyPages(game: Game, texture: Texture, sources: Source[], pages: readonly PageChange[]): void {
  const [first] = sources;
  if (!first || pages.length === 0) return;
  pages.forEach(({ picture, replaced, patches }, i) => {
    const source = sources[i];
    if (!source) sources[i] = createSource(texture, first, picture);
    else if (replaced) replace(game, source, picture);
    else if (patches.length > 0) patch(game, source, patches);
  });
  sources.splice(pages.length).forEach(destroySource);
}

function patch(game: Game, source: Source, patches: readonly PatchPicture[]): void {
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  if (!gl || !glTexture) return;
  const { webGLTexture: texture, flipY, pma: premultiplied, minFilter } = glTexture;
  uploadPatches(gl, { texture, height: source.height, flipY, premultiplied, mipmaps: usesMipmaps(gl, minFilter) }, patches);
}

// Phaser 4's updateSource swaps the two filters, and Phaser 3 has no such call.
function replace(game: Game, source: Source, picture: Picture): void {
  const { width, height } = picture;
  const { image: old } = source;
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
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

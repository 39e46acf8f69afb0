import type { Sampling } from "../manifest.js";
import type { Game, Source } from "./engine.js";
import { glTextureOf } from "./gl.js";

const filterModes = { linear: 0, nearest: 1 };

/** Applies what an atlas says about sampling to one of its pages, and leaves the rest as it is. */
export function applySampling(game: Game, source: Source, { filter, wrap, mipmaps }: Sampling): void {
  if (filter) source.setFilter(filterModes[filter]);
  // WebGL 1 draws black from a texture of any other size that repeats or has mipmaps.
  if (!source.isPowerOf2 || !(wrap ?? mipmaps)) return;
  const gl = game.renderer?.gl;
  const glTexture = glTextureOf(game, source);
  if (!gl || !glTexture) return;

  const { width, height } = source;
  const { pixels, flipY, magFilter, format } = glTexture;
  const mode = (axis: string) => (wrap?.includes(axis) ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  const wraps = wrap ? [mode("x"), mode("y")] : [glTexture.wrapS, glTexture.wrapT];
  const mipmapFilter = magFilter === gl.NEAREST ? gl.NEAREST_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR;
  glTexture.update(pixels, width, height, flipY, ...wraps, mipmaps ? mipmapFilter : glTexture.minFilter, magFilter, format);
}

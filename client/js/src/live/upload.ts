import type { PatchPicture } from "./target.js";

/** How an engine uploaded a page. */
export interface Uploaded {
  texture: WebGLTexture;
  height: number;
  flipY: boolean;
  premultiplied: boolean;
  mipmaps: boolean;
}

let scratch: OffscreenCanvas | undefined;

/**
 * Copies patches into a page's texture. Engines cache WebGL's state, so all of it is put back.
 */
export function uploadPatches(gl: WebGLRenderingContext, page: Uploaded, patches: readonly PatchPicture[]): void {
  // The engine restores a lost context from the whole page, which is already patched.
  if (gl.isContextLost()) return;
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null;
  const flipY = gl.getParameter(gl.UNPACK_FLIP_Y_WEBGL) as boolean;
  const premultiplied = gl.getParameter(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL) as boolean;
  gl.bindTexture(gl.TEXTURE_2D, page.texture);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, page.flipY);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, page.premultiplied);

  for (const { x, y, picture } of patches) {
    let source = picture;
    if (page.flipY || !page.premultiplied) {
      // WebGL takes a bitmap as it is, upright and premultiplied, but obeys both flags for a canvas.
      source = scratch ??= new OffscreenCanvas(0, 0);
      source.width = picture.width;
      source.height = picture.height;
      source.getContext("2d", { willReadFrequently: true })?.drawImage(picture, 0, 0);
    }
    const top = page.flipY ? page.height - y - picture.height : y;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, top, gl.RGBA, gl.UNSIGNED_BYTE, source);
  }
  if (scratch) scratch.width = scratch.height = 0;
  if (page.mipmaps) gl.generateMipmap(gl.TEXTURE_2D);

  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplied);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
  gl.bindTexture(gl.TEXTURE_2D, bound);
}

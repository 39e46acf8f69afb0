import type { Game, GLTexture, Source } from "./engine.js";

/** Returns a page's texture, if the game draws with WebGL. Before 3.80 that is a bare WebGLTexture, which this wraps. */
export function glTextureOf(game: Game, { glTexture, image }: Source): GLTexture | undefined {
  const gl = game.renderer?.gl;
  if (!gl || !glTexture) return undefined;
  if ("webGLTexture" in glTexture) return glTexture;

  const whileBound = <T>(action: () => T): T => {
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D) as WebGLTexture | null;
    gl.bindTexture(gl.TEXTURE_2D, glTexture);
    const result = action();
    gl.bindTexture(gl.TEXTURE_2D, bound);
    return result;
  };
  const parameters = [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER];
  const values = whileBound(() => parameters.map((name) => gl.getTexParameter(gl.TEXTURE_2D, name) as number));
  const [wrapS = 0, wrapT = 0, minFilter = 0, magFilter = 0] = values;
  return {
    webGLTexture: glTexture,
    pixels: image,
    flipY: false,
    pma: true,
    format: gl.RGBA,
    ...{ wrapS, wrapT, minFilter, magFilter },
    update(pixels, width, height, flipY, ...sampling) {
      whileBound(() => {
        parameters.forEach((name, i) => {
          gl.texParameteri(gl.TEXTURE_2D, name, sampling[i] ?? 0);
        });
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
        gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, pixels as TexImageSource);
        if (usesMipmaps(gl, sampling[2])) gl.generateMipmap(gl.TEXTURE_2D);
      });
      Object.assign(glTexture, { width, height });
    },
  };
}

export function usesMipmaps(gl: WebGLRenderingContext, minFilter: number | undefined): boolean {
  return minFilter !== gl.NEAREST && minFilter !== gl.LINEAR;
}

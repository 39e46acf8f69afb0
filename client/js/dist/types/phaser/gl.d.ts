import type { Game, GLTexture, Source } from "./engine.js";
/** Returns a page's texture, if the game draws with WebGL. Before 3.80 that is a bare WebGLTexture, which this wraps. */
export declare function glTextureOf(game: Game, { glTexture, image }: Source): GLTexture | undefined;
export declare function usesMipmaps(gl: WebGLRenderingContext, minFilter: number | undefined): boolean;

import type { PatchPicture } from "./target.js";
/** How an engine uploaded a page. */
export interface Uploaded {
    texture: WebGLTexture;
    height: number;
    flipY: boolean;
    premultiplied: boolean;
    mipmaps: boolean;
}
/**
 * Copies patches into a page's texture. Engines cache WebGL's state, so all of it is put back.
 */
export declare function uploadPatches(gl: WebGLRenderingContext, page: Uploaded, patches: readonly PatchPicture[]): void;

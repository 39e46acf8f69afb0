import type { Page } from "./manifest.js";
/** What draws a page. With neither member it is a 2D canvas. */
export interface Device {
    gl?: Pick<WebGLRenderingContext, "getExtension"> | null | undefined;
    features?: {
        has(feature: string): boolean;
    } | undefined;
}
export declare function isGPUTexture(file: string): boolean;
/**
 * Loads the most wanted of a page's files that `device` can draw. A file that fails, as WebP does
 * in an old browser, gives way to the next. `where` names the manifest in an error.
 */
export declare function loadBest<T>({ image, images }: Pick<Page, "image" | "images">, device: Device, where: string, load: (file: string) => Promise<T>): Promise<T>;

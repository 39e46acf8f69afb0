import type { Application, AssetsClass } from "pixi.js";
/**
 * Makes `assets` load each packrat sheet from the best encoding that the renderer can draw, with
 * the atlas's `filter`, `wrap`, `mipmaps` and `alpha`. A font that is loaded with or after its sheet shares
 * those pages, at every scale. Call it after `app.init()`, before loading.
 */
export declare function configureAssets(app: Pick<Application, "renderer">, assets: AssetsClass): void;

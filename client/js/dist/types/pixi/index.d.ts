import type { Application, AssetsClass, Spritesheet } from "pixi.js";
import { type HotReload, type HotReloadOptions } from "../live/session.js";
export { configureAssets } from "./loader.js";
export type { HotReload };
export interface PixiHotReloadOptions extends HotReloadOptions {
    /** Sheets by their atlas's name: ones that `Assets` did not load, or whose name cannot be told. */
    sheets?: Readonly<Record<string, Spritesheet>>;
}
/**
 * Keeps every packrat sheet and font that `assets` has loaded, or loads later, on the daemon's newest
 * revision, along with the sprites and text that show it. With no daemon, the game draws what it loaded.
 */
export declare function hotReload(app: Pick<Application, "renderer" | "stage">, assets: AssetsClass, options?: PixiHotReloadOptions): HotReload;

import { type HotReload, type HotReloadOptions } from "../live/session.js";
export { addFont } from "./font.js";
export { loadAtlas } from "./loader.js";
export type { HotReload };
export interface PhaserHotReloadOptions extends HotReloadOptions {
    /** Texture keys by their atlas's name, for atlases whose name cannot be told. */
    textures?: Readonly<Record<string, string>>;
}
/**
 * Keeps every packrat atlas that a Phaser 3 or 4 game has loaded, or loads later, on the daemon's
 * newest revision, along with its animations, its fonts and the objects that show it. With no daemon,
 * the game draws what it loaded. A game has one reloader: another call, as from a scene that restarts,
 * replaces it.
 */
export declare function hotReload(gameOrScene: {
    textures: object;
    anims: object;
}, options?: PhaserHotReloadOptions): HotReload;

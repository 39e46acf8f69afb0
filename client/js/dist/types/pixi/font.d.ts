import type { BitmapFont } from "pixi.js";
import type { Target } from "../live/target.js";
import { type Manifest } from "../manifest.js";
import { Pages } from "./pages.js";
import type { Views } from "./views.js";
/** Reports whether an asset is a font from a file. Those that PixiJS draws itself have no URL. */
export declare function isFont(asset: unknown): asset is BitmapFont;
/**
 * A font, changed in place. It draws from the pages of its atlas's sheet or, while the game has
 * loaded none, from pages of its own. Its `pages` stay those that `Assets` will unload.
 */
export declare class LiveFont {
    #private;
    /** The URL of a page that it was loaded with. */
    readonly page: string;
    /** Whether a sheet keeps it up to date. */
    isAdopted: boolean;
    constructor(font: BitmapFont);
    target(views: Views): Target;
    /** A font that has left the manifest draws nothing, since its places may go to sprites. */
    take(manifest: Manifest, pages: Pages, views: Views): void;
}

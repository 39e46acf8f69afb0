import type { AssetsClass, Spritesheet } from "pixi.js";
import type { Target } from "../live/target.js";
import type { LiveFont } from "./font.js";
import type { Views } from "./views.js";
/**
 * A sheet and its linked sheets, changed in place. Sprites hold Texture objects and animated
 * sprites hold the sheet's lists, so neither is ever replaced or destroyed.
 */
export declare class LiveSheet {
    #private;
    /** In the order of their pages. */
    readonly sheets: Spritesheet[];
    /** Reports whether a sheet is parsed, not destroyed, and made from an image or a compressed texture. */
    static usable(sheet: Spritesheet): boolean;
    constructor(main: Spritesheet, cache: AssetsClass["cache"]);
    target(name: string | undefined, aliases: string[], views: Views): Target;
    /** Takes charge of a font if that lies on these pages. It may have been loaded from files of any revision. */
    adopt(font: LiveFont, views: Views): void;
}

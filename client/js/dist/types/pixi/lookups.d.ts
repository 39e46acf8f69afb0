import type { Application, AssetsClass, Spritesheet, Texture } from "pixi.js";
import { type Missing } from "../missing.js";
/**
 * Watches a game's lookups of frames and animations. One that finds nothing still gives
 * `undefined`, as it will in production, so a sprite made from it is empty and bears no name.
 * PixiJS numbers its display objects in order, though, and that ties the sprite to the lookup.
 */
export declare class Lookups {
    #private;
    constructor(app: Pick<Application, "stage">, cache: AssetsClass["cache"]);
    /** Notices the names that `sheet` lacks. Those it has are its own properties, and cost nothing. */
    watch(sheet: Spritesheet): void;
    missing(): Missing[];
    /** Returns the texture that an empty display object was meant to show, if it exists by now. */
    textureFor(uid: number): Texture | undefined;
    stop(): void;
}

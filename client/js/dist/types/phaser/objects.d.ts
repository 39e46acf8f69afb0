import type { Game, GameObject, Texture, TextureFrame } from "./engine.js";
/** What game objects copy from a frame when it is set. */
export interface Look {
    width: number;
    height: number;
    originX: number;
    originY: number;
}
export declare function lookOf({ realWidth, realHeight, customPivot, pivotX, pivotY }: TextureFrame): Look;
/** Returns the objects of every scene, sleeping ones too, with those inside containers and layers. */
export declare function gameObjects(game: Game): Set<GameObject>;
/**
 * Updates what an object cached from its frame, but nothing that the game has set since. `looks`
 * says how the texture's frames were before, and is empty when only pixels changed.
 */
export declare function refreshObject(object: GameObject, texture: Texture, looks: ReadonlyMap<TextureFrame, Look>): void;

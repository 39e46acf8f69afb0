import type { Manifest } from "../manifest.js";
import type { Game, GameObject, Texture } from "./engine.js";
/**
 * Keeps a game's animations in step with an atlas's. One follows the atlas animation whose frames
 * it had, so those the game put together in another way are left as they are.
 */
export declare class LiveAnimations {
    #private;
    constructor(game: Game, texture: Texture);
    /** `had` holds the frame keys of before this change. */
    apply(manifest: Manifest, previous: Manifest | undefined, had: ReadonlySet<string>, objects: Set<GameObject>): void;
}

import type { Animation as Run, Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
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
    /** Adds an animation of the atlas to the game's, as atlas.anims.json would have. */
    create(run: Run): void;
    /** Lists the animations that are gone, and that one of `objects` still plays. */
    missing(objects: () => Iterable<GameObject>): Missing[];
}

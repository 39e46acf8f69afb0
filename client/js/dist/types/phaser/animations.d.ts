import type { Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import type { Game, GameObject, Texture } from "./engine.js";
import { type Placeholders } from "./placeholders.js";
/**
 * Keeps a game's animations in step with an atlas's. One follows the atlas animation whose frames
 * it had, so those the game put together in another way are left as they are.
 */
export declare class LiveAnimations {
    #private;
    /** `loaded` holds the frame keys that the game's files had. */
    constructor(game: Game, texture: Texture, placeholders: Placeholders, loaded: ReadonlySet<string>);
    /** Takes a new revision. `had` holds the frame keys of before it. */
    take({ animations, frames }: Manifest, had: ReadonlySet<string>): void;
    /** Brings the game's animations to the last revision that was taken, and adds those of the `awaited` names. */
    apply(objects: () => Set<GameObject>, awaited: string[]): void;
    /** Returns the name of the animation that an object plays, if that is gone. */
    goneFrom({ anims }: GameObject): string | undefined;
    /** Lists the animations that are gone, and that one of `objects` still plays. */
    missing(objects: () => Iterable<GameObject>): Missing[];
}
